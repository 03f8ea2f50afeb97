#include "server/catalog/transaction.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"

namespace gridwend::server {

absl::StatusOr<Transaction> Transaction::Begin(CatalogState& state, StoreSync& sync,
                                               const std::string& name, const std::string& source) {
  GRIDWEND_RETURN_IF_ERROR(state.CheckWritable());
  std::vector<std::string> names = {name};
  if (!source.empty()) names.push_back(source);
  Transaction transaction(state, name);
  auto durable = state.store->Lock(names);
  if (!durable.ok()) state.NoteStoreError(durable.status());
  GRIDWEND_ASSIGN_OR_RETURN(transaction.durable_, std::move(durable));
  GRIDWEND_ASSIGN_OR_RETURN(transaction.ephemeral_, state.ephemeral_store.Lock(names));
  if (state.store->shared()) {
    for (const std::string& locked : names) {
      GRIDWEND_RETURN_IF_ERROR(sync.Refresh(locked, *transaction.durable_));
    }
  }
  GRIDWEND_ASSIGN_OR_RETURN(transaction.lost_version_, transaction.durable_->LostVersion());
  transaction.held_ = state.table.Held(name);
  return transaction;
}

absl::StatusOr<Receipts> Transaction::FindReceipts(std::span<const std::string> request_ids,
                                                   Cause kind) {
  GRIDWEND_ASSIGN_OR_RETURN(Receipts receipts, ephemeral_->FindReceipts(name_, request_ids));
  // Edits to an ephemeral map never wait for the disk.
  if (request_ids.empty() || (ephemeral() && kind == Cause::kEdited)) return receipts;
  GRIDWEND_ASSIGN_OR_RETURN(Receipts stored, durable_->FindReceipts(name_, request_ids));
  receipts.merge(stored);
  return receipts;
}

absl::StatusOr<std::chrono::milliseconds> Transaction::TimeToLive() {
  return (ephemeral() ? ephemeral_ : durable_)->TimeToLive(name_);
}

absl::StatusOr<StoreWriter*> Transaction::WriterFor(bool ephemeral, Version version) {
  constexpr Version kVersionsReservedAtOnce = 100'000;
  if (!ephemeral) return durable_.get();
  if (version > state_.reserved_version) {
    GRIDWEND_RETURN_IF_ERROR(state_.store->ReserveVersions(version + kVersionsReservedAtOnce));
    RaiseTo(state_.reserved_version, version + kVersionsReservedAtOnce);
  }
  return ephemeral_.get();
}

absl::Status Transaction::Commit(const std::function<absl::Status()>& write) {
  absl::Status status = state_.commits.Time(write);
  if (!status.ok()) state_.NoteStoreError(status);
  return status;
}

absl::StatusOr<MapHead> Transaction::Store(const NewMap& start, const MapVersion& map,
                                           const MapVersion* source) {
  GRIDWEND_ASSIGN_OR_RETURN(StoreWriter* const writer,
                            WriterFor(map.lifetime.ephemeral, start.min_version));
  if (map.lifetime.ephemeral && held_.map && !ephemeral()) {
    GRIDWEND_RETURN_IF_ERROR(durable_->Delete(name_, start.min_version, {}));
  }
  if (source != nullptr && !source->lifetime.ephemeral) return writer->Clone(start);
  return writer->Put(start, map.snapshot.world(), map.snapshot.rules());
}

absl::StatusOr<WriteResult> Transaction::Create(MapVersion map, const MapVersion* source,
                                                const RequestKey& request) {
  const core::World& world = map.snapshot.world();
  const NewMap start{
      .name = name_,
      .min_version = After(held_.map ? held_.version() : state_.retired_version.load()),
      .kind = source != nullptr ? Cause::kCloned : Cause::kUploaded,
      .traits = {.options = map.snapshot.options(),
                 .grid = world.kind(),
                 .origin = world.origin(0),
                 .upper_floors = UpperFloorsOf(world),
                 .ttl = TtlOf(map.lifetime),
                 .source = source != nullptr ? source->name : ""},
      .request = request};
  MapHead head;
  GRIDWEND_RETURN_IF_ERROR(Commit([&]() -> absl::Status {
    GRIDWEND_ASSIGN_OR_RETURN(head, Store(start, map, source));
    return absl::OkStatus();
  }));
  map.version = head.version;
  state_.Publish(std::move(map), head.family, {BareChange(head.version, start.kind)});
  WriteResult result{head.version, state_.table.Find(name_, MapUse::kPeek)};
  if (const PinnedMap& old = held_.map) {
    const core::TerrainGrid& cells = old->snapshot.world().cells(0);
    result.replaced = {old->version, cells.width(), cells.height(), old->lifetime, old->edited};
  }
  return result;
}

absl::StatusOr<WriteResult> Transaction::Append(core::Snapshot snapshot,
                                                std::span<const LoggedChange> changes) {
  const Version version = changes.back().change->version;
  GRIDWEND_ASSIGN_OR_RETURN(StoreWriter* const writer, WriterFor(ephemeral(), version));
  GRIDWEND_RETURN_IF_ERROR(Commit([&] { return writer->Append(name_, changes); }));
  Revisions published;
  for (const LoggedChange& logged : changes) published.push_back(logged.change);
  state_.Publish({name_, version, std::move(snapshot), map()->lifetime}, held_.family, published);
  return WriteResult{version, state_.table.Find(name_, MapUse::kUse)};
}

absl::StatusOr<WriteResult> Transaction::Delete(const RequestKey& request) {
  const Version version = After(held_.version());
  GRIDWEND_ASSIGN_OR_RETURN(StoreWriter* const writer, WriterFor(ephemeral(), version));
  GRIDWEND_RETURN_IF_ERROR(Commit([&] { return writer->Delete(name_, version, request); }));
  // After a restart, a repeat would delete a later map. But memory is freed even on a bad disk.
  if (ephemeral() && !request.id.empty()) durable_->Delete(name_, version, request).IgnoreError();
  state_.Remove(name_, version);
  return WriteResult{version};
}

absl::Status CheckCondition(const std::string& name, Version version, const WriteTerms& write) {
  if (!write.if_version || *write.if_version == version) return absl::OkStatus();
  if (version == 0) return NoSuchMap(name);
  return absl::AbortedError(
      absl::StrCat("map ", Quoted(name), " is at version ", version, ", not ", *write.if_version));
}

absl::Status CheckReplacement(const MapVersion& old, const Lifetime& lifetime,
                              const WriteTerms& write) {
  if (write.if_version == Version{0}) {
    return absl::AlreadyExistsError(absl::StrCat("map ", Quoted(old.name), " exists already"));
  }
  const bool loses_something = old.lifetime.lasting() && (old.edited || !lifetime.lasting());
  if (!loses_something || write.replace || write.if_version) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrCat(
      "map ", Quoted(old.name),
      old.edited
          ? " has edits, which this would discard"
          : " lasts until it is deleted, and this would put one that ends by itself in its place",
      "; if that is meant, set replace, or if_version ", old.version,
      " (on the command line, --replace or --if-version)"));
}

absl::StatusOr<WriteResult> AnswerRepeat(const RequestKey& request, const Receipt& receipt,
                                         Cause kind, const PinnedMap& map) {
  if (receipt.digest != request.digest) {
    return Invalid("request id ", Quoted(request.id), " belongs to a different write, which made ",
                   "version ", receipt.version, "; give each write its own");
  }
  if (kind == Cause::kDeleted) return WriteResult{receipt.version, nullptr, true};
  if (map) return WriteResult{receipt.version, map, true};
  return absl::NotFoundError(absl::StrCat("request ", Quoted(request.id), " made version ",
                                          receipt.version, ", but the map has since been deleted"));
}

}  // namespace gridwend::server
