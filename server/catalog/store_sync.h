#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "server/catalog/catalog_state.h"
#include "server/catalog/restore.h"

namespace gridwend::server {

// Brings what the store holds into the table: all of it at the start, and on a shared store
// whatever the other servers write.
class StoreSync {
 public:
  explicit StoreSync(CatalogState& state) : state_(state) {}

  absl::Status LoadAll(const core::Interrupt& interrupt);
  // Follows a shared store until the catalog stops.
  void Follow();

  // Queues a job that brings one map level with the store. `heard` is a version known to exist.
  void Request(const std::string& name, Version heard = 0, std::function<void()> done = {});
  // The same for every map that differs.
  void RequestAll(std::function<void()> done = {});
  // For a job that holds the name, and the store's lock on it.
  absl::Status Refresh(const std::string& name, StoreWriter& writer);

  double LagSeconds();

 private:
  struct Pending {
    Version heard = 0;
    // Whether the store must be read even if the map is at `heard` by then.
    bool must_read = false;
    std::vector<std::function<void()>> callbacks;
  };
  // A map to build, and the snapshot in memory that it is most like.
  struct Plan {
    MapContent content;
    PinnedMap base;

    bool quick() const { return base && base->snapshot.rules() == content.rules; }
  };

  absl::Status Load(const std::string& name, LayerBuilder& layers,
                    const core::Interrupt& interrupt);
  absl::Status Listen(Clock::time_point& next_poll);
  void NoteReachable(const absl::Status& status);
  void CompareAll();

  void Run(const std::string& name, const Pending& pending, JobLane lane);
  void Finish(const std::string& name, const Pending& pending, const absl::Status& status);
  absl::StatusOr<std::optional<Plan>> PlanFor(const std::string& name,
                                              const std::optional<StoredMap>& stored);
  PinnedMap NearestRelative(const HeldMap& held, const StoredMap& stored, const core::World& world);
  absl::Status Apply(const std::string& name, const std::optional<StoredMap>& stored,
                     const std::optional<Plan>& plan, Version heard);
  void Publish(const std::string& name, const StoredMap& stored, core::Snapshot snapshot);

  CatalogState& state_;
  std::mutex mutex_;
  // The requests whose job has not started.
  std::map<std::string, Pending> pending_;
  std::optional<Pending> pending_all_;
  // Since when each map has been known to be behind the store.
  std::map<std::string, Clock::time_point> behind_since_;
};

}  // namespace gridwend::server
