#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>

#include "server/catalog/job_queue.h"
#include "server/catalog/map_store.h"
#include "server/catalog/map_table.h"
#include "server/catalog/memory_store.h"
#include "server/catalog/version_waits.h"

namespace gridwend::server {

// How often something was done, and for how long in all.
class Meter {
 public:
  template <typename Work>
  auto Time(Work work) {
    const Clock::time_point start = Clock::now();
    auto result = work();
    ticks_ += (Clock::now() - start).count();
    ++count_;
    return result;
  }

  int64_t count() const { return count_; }
  double seconds() const { return std::chrono::duration<double>(Clock::duration(ticks_)).count(); }

 private:
  std::atomic<int64_t> count_{0};
  std::atomic<Clock::rep> ticks_{0};
};

// What the parts of a catalog share. Only a job that holds a map's name as its key may change it.
struct CatalogState {
  CatalogState(std::unique_ptr<MapStore> durable_store, CatalogOptions catalog_options);

  // Unavailable while loading or stopping.
  absl::Status CheckOpen() const;
  // As CheckOpen, and also while the store is known to be away.
  absl::Status CheckWritable() const;
  // Whether the store has been away for longer than reads wait.
  bool OutOfPatience() const;
  void Log(LogLevel level, const std::string& line) const;
  // Counts a failure of the store, and logs at most one every 10 s.
  void NoteStoreError(const absl::Status& error);

  // Each changes the table, and completes the waits that this answers. Publish sets the map's
  // `edited` and `load`.
  void Publish(MapVersion map, int64_t family, const Revisions& changes);
  void Remove(const std::string& name, Version version);

  int64_t BytesHeld() const;
  // ResourceExhausted unless `bytes` more fit within the limit. Its message starts with `cause`.
  absl::Status CheckRoom(int64_t bytes, const char* cause = "") const;
  // For a build that must not be refused. It stops with `interrupt`, or with the catalog.
  core::BuildControl UnlimitedControl(core::Interrupt interrupt = {}) const;
  core::BuildControl LimitedControl(core::Interrupt interrupt = {}) const;

  const CatalogOptions options;
  // No other run of any server has it.
  const std::string run_id;
  const std::unique_ptr<MapStore> store;
  MemoryStore ephemeral_store;
  MapTable table;
  // Shared, since a wait may be cancelled after the catalog is gone.
  const std::shared_ptr<VersionWaits> waits;

  std::atomic<bool> loaded{false};
  std::atomic<bool> stopping{false};
  std::atomic<bool> store_reachable{true};
  std::atomic<Clock::time_point> store_heard_at{Clock::now()};
  // No map that is gone from this catalog or its store had a higher version.
  std::atomic<Version> retired_version{0};
  // How far the store's RetiredVersion covers ephemeral maps.
  std::atomic<Version> reserved_version{0};

  Meter builds;
  Meter rebuilds;
  Meter commits;
  std::atomic<int64_t> edits{0};
  std::atomic<int64_t> store_errors{0};
  std::atomic<Clock::time_point> log_store_error_at{Clock::time_point::min()};
  std::atomic<int64_t> expired_maps{0};

  JobQueue jobs;
};

// Adds the remedy to the error of a build that LimitedControl refused.
absl::StatusOr<core::Snapshot> WithMemoryAdvice(absl::StatusOr<core::Snapshot> built);

inline void RaiseTo(std::atomic<Version>& value, Version least) {
  Version seen = value;
  while (seen < least && !value.compare_exchange_weak(seen, least)) {
  }
}

}  // namespace gridwend::server
