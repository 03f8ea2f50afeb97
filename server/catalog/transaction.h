#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <string>

#include "server/catalog/catalog_state.h"
#include "server/catalog/requests.h"
#include "server/catalog/store_sync.h"

namespace gridwend::server {

// One write to one map, from locking it to publishing the result. It belongs to a job that holds
// the map's name. It knows which maps are ephemeral, and keeps their writes from the store.
class Transaction {
 public:
  // Locks the map, and a clone's `source`, and brings both level with the store.
  static absl::StatusOr<Transaction> Begin(CatalogState& state, StoreSync& sync,
                                           const std::string& name, const std::string& source = "");

  // Null if there is no such map.
  const PinnedMap& map() const { return held_.map; }
  // The version that a change makes of a map at `version`.
  Version After(Version version) const { return std::max(version, lost_version_) + 1; }

  absl::StatusOr<Receipts> FindReceipts(std::span<const std::string> request_ids, Cause kind);
  absl::StatusOr<std::chrono::milliseconds> TimeToLive();
  absl::Status LockForDelete() { return durable_->LockForDelete(); }

  // Each commits and publishes. Only one may be called.
  absl::StatusOr<WriteResult> Create(MapVersion map, const MapVersion* source,
                                     const RequestKey& request);
  absl::StatusOr<WriteResult> Append(core::Snapshot snapshot,
                                     std::span<const LoggedChange> changes);
  absl::StatusOr<WriteResult> Delete(const RequestKey& request);

 private:
  Transaction(CatalogState& state, std::string name) : state_(state), name_(std::move(name)) {}

  bool ephemeral() const { return held_.map && held_.map->lifetime.ephemeral; }
  absl::StatusOr<MapHead> Store(const NewMap& start, const MapVersion& map,
                                const MapVersion* source);
  // The writer for a change that makes `version`.
  absl::StatusOr<StoreWriter*> WriterFor(bool ephemeral, Version version);
  absl::Status Commit(const std::function<absl::Status()>& write);

  CatalogState& state_;
  std::string name_;
  HeldMap held_;
  Version lost_version_ = 0;
  std::unique_ptr<StoreWriter> durable_;
  std::unique_ptr<StoreWriter> ephemeral_;
};

// The error for a map at `version` (0 if there is none) that fails the write's condition.
absl::Status CheckCondition(const std::string& name, Version version, const WriteTerms& write);

// The error for an upload or a clone, of this lifetime, that may not take the place of `old`.
absl::Status CheckReplacement(const MapVersion& old, const Lifetime& lifetime,
                              const WriteTerms& write);

// The answer to a write whose request id has a receipt. `map` is the latest version, or null.
absl::StatusOr<WriteResult> AnswerRepeat(const RequestKey& request, const Receipt& receipt,
                                         Cause kind, const PinnedMap& map);

}  // namespace gridwend::server
