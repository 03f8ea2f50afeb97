#include "server/catalog/edit_batch.h"

#include <utility>

#include "core/base/status_macros.h"

namespace gridwend::server {
namespace {

// The change that `request` makes to the map, once earlier edits have brought that to `version`.
absl::StatusOr<Revision> ResolveEdit(const EditRequest& request, const Transaction& transaction,
                                     Version version) {
  const PinnedMap& map = transaction.map();
  if (!map) return NoSuchMap(request.name);
  GRIDWEND_RETURN_IF_ERROR(core::Poll(request.write.interrupt));
  GRIDWEND_RETURN_IF_ERROR(CheckCondition(request.name, version, request.write));
  Revision change{.version = transaction.After(version), .kind = Cause::kEdited};
  GRIDWEND_ASSIGN_OR_RETURN(change.edits, core::Interruptibly(request.write.interrupt, [&] {
                              return map->snapshot.ResolveEdits(request.edits);
                            }));
  for (size_t i = 0; i < change.edits.size(); ++i)
    change.terrains.try_emplace(change.edits[i].symbol, request.edits[i].terrain);
  return change;
}

// Edits share their rebuild, so it goes on while any of them is wanted.
absl::Status PollAll(std::span<const QueuedEdit> edits) {
  absl::Status status;
  for (const QueuedEdit& edit : edits) {
    if (status = core::Poll(edit.request.write.interrupt); status.ok()) break;
  }
  return status;
}

absl::StatusOr<WriteResult> CommitEdits(CatalogState& state, Transaction& transaction,
                                        std::span<const LoggedChange> changes,
                                        core::Interrupt interrupt) {
  std::vector<core::SymbolEdit> merged;
  for (const auto& [change, request] : changes) {
    merged.insert(merged.end(), change->edits.begin(), change->edits.end());
  }
  const auto rebuild = [&] {
    return transaction.map()->snapshot.WithEdits(merged,
                                                 state.LimitedControl(std::move(interrupt)));
  };
  GRIDWEND_ASSIGN_OR_RETURN(core::Snapshot snapshot,
                            WithMemoryAdvice(state.rebuilds.Time(rebuild)));
  GRIDWEND_ASSIGN_OR_RETURN(WriteResult result, transaction.Append(std::move(snapshot), changes));
  state.edits += std::ssize(changes);
  return result;
}

}  // namespace

absl::StatusOr<EditResults> ApplyEdits(CatalogState& state, Transaction& transaction,
                                       std::span<const QueuedEdit> edits) {
  std::vector<std::string> ids;
  for (const QueuedEdit& edit : edits) {
    if (!edit.key.id.empty()) ids.push_back(edit.key.id);
  }
  GRIDWEND_ASSIGN_OR_RETURN(Receipts receipts, transaction.FindReceipts(ids, Cause::kEdited));

  const PinnedMap& map = transaction.map();
  Version version = map ? map->version : 0;
  std::vector<LoggedChange> changes;
  const auto accept = [&](const QueuedEdit& edit) -> absl::StatusOr<WriteResult> {
    if (const auto receipt = receipts.find(edit.key.id); receipt != receipts.end()) {
      return AnswerRepeat(edit.key, receipt->second, Cause::kEdited, map);
    }
    GRIDWEND_ASSIGN_OR_RETURN(Revision change, ResolveEdit(edit.request, transaction, version));
    version = change.version;
    changes.push_back({std::make_shared<const Revision>(std::move(change)), edit.key});
    if (!edit.key.id.empty()) receipts[edit.key.id] = {version, edit.key.digest};
    return WriteResult{version};
  };
  EditResults results;
  for (const QueuedEdit& edit : edits) results.push_back(accept(edit));
  if (changes.empty()) return results;

  GRIDWEND_ASSIGN_OR_RETURN(
      const WriteResult last,
      CommitEdits(state, transaction, changes, [edits] { return PollAll(edits); }));
  for (absl::StatusOr<WriteResult>& result : results) {
    if (result.ok()) result->map = last.map;
  }
  return results;
}

}  // namespace gridwend::server
