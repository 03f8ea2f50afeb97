#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "server/catalog/change_feed.h"
#include "server/catalog/map_catalog.h"

namespace gridwend::server {

using Clock = std::chrono::steady_clock;

struct HeldMap {
  // Null if there is no such map.
  PinnedMap map;
  // As in MapTraits; 0 for a map that is not stored.
  int64_t family = 0;
  std::shared_ptr<ChangeFeed> feed;

  Version version() const { return map ? map->version : 0; }
};

// The latest version of each map, and when it was last used. Its locks are held only to copy or
// swap pointers. Any thread may read it; one at a time may write under a name.
//
// Uses are timed by a clock of the table's own, which runs only while the server can serve.
class MapTable {
 public:
  explicit MapTable(const CatalogOptions& options);

  PinnedMap Find(const std::string& name, MapUse use);
  HeldMap Held(const std::string& name);
  std::vector<HeldMap> All();
  CatalogPage List(const std::string& prefix, const std::string& after, int limit);

  // `changes` lead up to the map's version.
  void Publish(PinnedMap map, int64_t family, const Revisions& changes);
  void Remove(const std::string& name, Version version);
  void EndWatches();

  // Moves the clock on, by less than `elapsed` if that is so long that the process must have been
  // paused. Returns by how much.
  Clock::duration Advance(Clock::duration elapsed);
  // The maps that have gone unused here for their ttl. Each comes again only after a second, or
  // after PostponeExpiry's delay.
  std::vector<std::string> TakeIdle();
  bool IsIdle(const std::string& name);
  void PostponeExpiry(const std::string& name, Clock::duration delay);
  // The maps with a ttl that have been used since they were last taken, each at most four times in
  // its ttl.
  std::vector<std::string> TakeUsed();

  int64_t size() const { return size_; }
  // The memory that it holds beside snapshots, roughly.
  int64_t bytes() const;
  int64_t waiting_watches() const { return feeds_->waiting; }

 private:
  struct Entry {
    HeldMap held;
    Clock::duration used_at{0};
    Clock::duration reported_at{0};
    Clock::duration spared_until{0};
    bool unreported = false;

    Clock::duration ttl() const { return TtlOf(held.map->lifetime); }
    void Use(Clock::duration now);
    bool IdleAt(Clock::duration now) const;
  };
  struct alignas(64) Shard {
    std::mutex mutex;
    absl::flat_hash_map<std::string, Entry> entries;
  };

  Shard& ShardOf(const std::string& name);
  template <typename Visit>
  void VisitEntry(const std::string& name, Visit visit);
  template <typename Visit>
  void VisitAll(Visit visit);

  std::array<Shard, 32> shards_;
  std::mutex names_mutex_;
  std::set<std::string> names_;
  std::atomic<int64_t> size_{0};
  std::atomic<Clock::duration> now_{Clock::duration::zero()};
  const std::shared_ptr<FeedCommons> feeds_ = std::make_shared<FeedCommons>();
};

}  // namespace gridwend::server
