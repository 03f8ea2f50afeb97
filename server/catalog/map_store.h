#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/interrupt.h"
#include "server/catalog/map_version.h"

namespace gridwend::server {

// Identifies a write, so that its retry can be told from a new one.
struct RequestKey {
  // Empty if the write has none.
  std::string id;
  // A digest of what it asked for.
  uint32_t digest = 0;
};

struct Receipt {
  Version version = 0;
  uint32_t digest = 0;
};

// By request id.
using Receipts = std::map<std::string, Receipt>;

// The least time for which a store remembers a request id. Edits are many. The other writes are
// few, and one that was applied twice could cost a whole map.
struct ReceiptLifetimes {
  std::chrono::milliseconds edit = std::chrono::minutes(10);
  std::chrono::milliseconds other = std::chrono::days(7);
};

struct LoggedChange {
  std::shared_ptr<const Revision> change;
  RequestKey request;
};

// What stays the same from a map's upload or cloning until it is replaced.
struct MapTraits {
  BuildOptions options;
  GridKind grid = GridKind::kSquare;
  // Of floor 0, whose size is in the layers.
  Point origin;
  std::vector<FloorInfo> upper_floors;
  std::chrono::milliseconds ttl{0};
  // The map that it was cloned from, which may be gone.
  std::string source;
  // Maps that stem from one upload have the same family.
  int64_t family = 0;
};

struct MapHead {
  std::string name;
  Version version = 0;
  int64_t family = 0;
};

// A world and rules that several maps may build on. An id always stands for the same content.
struct StoredLayer {
  int64_t id = 0;
  Rules rules;
  // The first layer of a chain has a world of cells alone.
  std::optional<core::World> bare_world;
  // To that world, or else to the layer before.
  core::WorldChange change;
};

struct StoredMap {
  Version version = 0;
  MapTraits traits;
  // The layers give the map at `layered_version`. They are left out for a reader that can reach
  // `version` by the changes alone, and start with a bare id if it has that layer already.
  std::vector<StoredLayer> layers;
  Version layered_version = 0;
  // Consecutive, up to `version`. With layers, they may start before `layered_version`.
  Revisions changes;
};

// What a reader has already.
struct Known {
  Version version = 0;
  std::function<bool(int64_t)> has_layer;
};

// The start of a map's life under a name. Its version is at least `min_version`, and above any that
// the store has held under the name.
struct NewMap {
  std::string name;
  Version min_version = 1;
  Cause kind = Cause::kUploaded;
  // The store assigns the family.
  MapTraits traits;
  RequestKey request;
};

// The sole right to write some maps, among all servers on the store. It allows any number of reads
// and then one write, which is durable when it returns. A write that fails has no effect, unless
// the error is Unknown. A caller must itself keep its own threads from writing the same map.
class StoreWriter {
 public:
  virtual ~StoreWriter() = default;

  // As MapStore::Read, but gives only the version to a reader that is up to date.
  virtual absl::StatusOr<std::optional<StoredMap>> Read(const std::string& name,
                                                        const Known& known) = 0;
  virtual absl::StatusOr<Receipts> FindReceipts(const std::string& name,
                                                std::span<const std::string> request_ids) = 0;
  // A history that the store has lost, as by a restore, may have used the versions up to this.
  virtual absl::StatusOr<Version> LostVersion() { return Version{0}; }
  // For a shared store: 0 or less once every server that may have the map has reported no use of
  // it for its ttl. Otherwise, when to ask again.
  virtual absl::StatusOr<std::chrono::milliseconds> TimeToLive(const std::string& /*name*/) {
    return std::chrono::milliseconds(0);
  }

  // Takes the further locks that Delete needs, so that what is read next still holds for it.
  virtual absl::Status LockForDelete() { return absl::OkStatus(); }

  // Each creates or replaces a map. Clone shares the storage of `map.traits.source`.
  virtual absl::StatusOr<MapHead> Put(const NewMap& map, const core::World& world,
                                      const Rules& rules) = 0;
  virtual absl::StatusOr<MapHead> Clone(const NewMap& map) = 0;
  // The changes' versions are consecutive, and follow on from the map's or from LostVersion.
  virtual absl::Status Append(const std::string& name, std::span<const LoggedChange> changes) = 0;
  // `version` is the one that the delete takes. Without such a map, it only keeps the request's id.
  virtual absl::Status Delete(const std::string& name, Version version,
                              const RequestKey& request) = 0;
};

struct StoreNews {
  // Maps that have changed, with their new versions.
  std::vector<MapHead> changed;
  // News may have been lost before this call.
  bool gap = false;
};

// What one server tells a shared store, twice a second, about the maps that have a ttl.
struct UseReport {
  // Unique to this run of the server.
  std::string replica;
  // The maps whose ttl starts again.
  std::vector<std::string> used;
  // Time in which the server could not serve, which counts toward no ttl.
  std::chrono::milliseconds unserved{0};
  // Forgets the servers that have been silent for this long.
  std::optional<std::chrono::milliseconds> forget_after;
  // The server is stopping, so nothing waits for its next report.
  bool is_last = false;
};

struct OpenOptions {
  // False makes it NotFound, and creates nothing, where there is no store yet.
  bool create = true;
  // Once it fails, calls give up on a database that does not answer. Any thread polls it, for as
  // long as the store lasts.
  core::Interrupt interrupt;
  // A server that hangs within a write to a shared store loses its locks after this long.
  std::chrono::seconds hang_limit{60};
  // Takes a line when a store is created, migrated or found restored.
  std::function<void(const std::string&)> log = [](const std::string&) {};
};

// Where maps outlast the process. Any thread may call it, and calls block. Unavailable means that
// the store is away, ResourceExhausted that it is full, and DataLoss that it is damaged.
class MapStore {
 public:
  virtual ~MapStore() = default;

  // Whether other servers may write to it too.
  virtual bool shared() const = 0;

  virtual absl::StatusOr<std::vector<MapHead>> ListHeads() = 0;
  // Empty if there is no such map.
  virtual absl::StatusOr<std::optional<StoredMap>> Read(const std::string& name,
                                                        const Known& known) = 0;
  virtual absl::StatusOr<std::unique_ptr<StoreWriter>> Lock(std::vector<std::string> names) = 0;

  // No map that is gone had a higher version than this.
  virtual absl::StatusOr<Version> RetiredVersion() = 0;
  // Raises RetiredVersion, to cover maps that are not stored.
  virtual absl::Status ReserveVersions(Version version) = 0;

  // Does the upkeep that writes have made due. Call it often.
  virtual absl::Status Tidy() = 0;
  // True once the store's files have been taken from under it. It then takes no more writes.
  virtual bool gone() const { return false; }

  // For a shared store, one at a time.
  virtual absl::Status Report(const UseReport& /*report*/) { return absl::OkStatus(); }
  // For a shared store in which a map's version has gone back: raises LostVersion.
  virtual absl::Status NoteLostHistory() { return absl::OkStatus(); }
  // For a shared store, from one thread: waits up to `patience` for news of writes.
  virtual absl::StatusOr<StoreNews> AwaitNews(std::chrono::milliseconds /*patience*/) {
    return StoreNews{};
  }
};

}  // namespace gridwend::server
