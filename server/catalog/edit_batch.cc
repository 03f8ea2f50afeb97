#include "server/catalog/edit_batch.h"

#include <optional>
#include <utility>

#include "core/base/status_macros.h"

namespace gridwend::server {
namespace {

// Makes `change` to `world`, which is the map's after the batch's earlier edits, unless any of it
// is refused. The shared rebuild then has nothing left to refuse but its own memory.
absl::Status TryOut(const CatalogState& state, const core::Snapshot& map, const Revision& change,
                    core::World& world) {
  GRIDWEND_ASSIGN_OR_RETURN(core::World next, world.With(change.edit));
  if (!change.edit.links.empty() || !change.edit.fences.empty()) {
    GRIDWEND_RETURN_IF_ERROR(core::CheckQuality(next, map.options()));
    GRIDWEND_RETURN_IF_ERROR(next.CheckRules(map.rules(), &world));
    GRIDWEND_RETURN_IF_ERROR(state.CheckRoom(ApproximateBytes(change), kLinksCause));
  }
  world = std::move(next);
  return absl::OkStatus();
}

// The change that `request` makes to the map, once earlier edits have brought that to `version`
// and `world`.
absl::StatusOr<Revision> TakeEdit(const CatalogState& state, const EditRequest& request,
                                  const Transaction& transaction, Version version,
                                  core::World& world) {
  const core::Snapshot& map = transaction.map()->snapshot;
  GRIDWEND_RETURN_IF_ERROR(core::Poll(request.write.interrupt));
  GRIDWEND_RETURN_IF_ERROR(CheckCondition(request.name, version, request.write));
  return core::Interruptibly(request.write.interrupt, [&]() -> absl::StatusOr<Revision> {
    Revision change{.version = transaction.After(version), .kind = Cause::kEdited};
    GRIDWEND_ASSIGN_OR_RETURN(change.edit, core::ResolveEdit(map.rules(), request.edit));
    for (size_t i = 0; i < change.edit.cells.size(); ++i)
      change.terrains.try_emplace(change.edit.cells[i].symbol, request.edit.cells[i].terrain);
    GRIDWEND_RETURN_IF_ERROR(TryOut(state, map, change, world));
    return change;
  });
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
                                        const core::World& world,
                                        std::span<const LoggedChange> changes,
                                        core::Interrupt interrupt) {
  const auto rebuild = [&] {
    return transaction.map()->snapshot.WithWorld(world, state.LimitedControl(std::move(interrupt)));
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
  std::optional<core::World> world;
  if (map) world = map->snapshot.world();
  std::vector<LoggedChange> changes;
  const auto accept = [&](const QueuedEdit& edit) -> absl::StatusOr<WriteResult> {
    if (const auto receipt = receipts.find(edit.key.id); receipt != receipts.end()) {
      return AnswerRepeat(edit.key, receipt->second, Cause::kEdited, map);
    }
    if (!map) return NoSuchMap(edit.request.name);
    GRIDWEND_ASSIGN_OR_RETURN(Revision change,
                              TakeEdit(state, edit.request, transaction, version, *world));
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
      CommitEdits(state, transaction, *world, changes, [edits] { return PollAll(edits); }));
  for (absl::StatusOr<WriteResult>& result : results) {
    if (result.ok()) result->map = last.map;
  }
  return results;
}

}  // namespace gridwend::server
