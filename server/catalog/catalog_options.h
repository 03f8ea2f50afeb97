#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>

#include "server/catalog/budget.h"

namespace gridwend::server {

enum class LogLevel : uint8_t { kDebug, kInfo, kWarning, kError };

struct CatalogOptions {
  // For all maps together. Negative means no limit. Stored maps are loaded even beyond it.
  int64_t max_bytes = -1;
  // A build works in the room that the maps leave, and then in this, if it is set.
  Budget* working_memory = nullptr;
  // The threads of one build; 0 means one a core.
  int build_threads = 0;
  // How many maps can be edited at once. These threads mostly wait for the store.
  int write_threads = 4;
  // Beyond these, a request fails at once with ResourceExhausted.
  int max_queued_writes = 4096;
  int max_queued_uploads = 64;
  int max_waits = 65536;
  // How far back a watch can resume, for each map. The latest change is always kept.
  int history_changes = 1024;
  int64_t history_bytes = int64_t{4} << 20;
  // How often a replica compares all versions with the store, in case it missed a notification.
  std::chrono::milliseconds poll_interval{1000};
  // Once the store has been away this long, a read that needs it fails and can go elsewhere.
  std::chrono::milliseconds outage_patience{1000};
  // A replica that falls silent may still be using its maps, so they do not expire for this long.
  std::chrono::milliseconds absence_limit = std::chrono::hours(1);
  // Whether every caller has been heard since it was last asked. Other time counts toward no ttl.
  std::function<bool()> heard_everyone;
  // Takes one line about something that no caller sees: an expiry, or trouble with the store.
  std::function<void(LogLevel, const std::string&)> log;
};

// For metrics. Counts and seconds are totals since the start, unless they say "now".
struct CatalogFigures {
  int64_t maps = 0;   // Now.
  int64_t bytes = 0;  // Now, as counted against CatalogOptions::max_bytes.
  int64_t max_bytes = -1;
  int64_t queued_writes = 0;  // Now, with uploads.
  int64_t waits = 0;          // Now: for a version, or for a watch's next change.

  // Uploads, changes of rules, and maps loaded from the store.
  int64_t builds = 0;
  double build_seconds = 0;
  // Edits accepted here, and the rebuilds that they shared.
  int64_t edits = 0;
  int64_t rebuilds = 0;
  double rebuild_seconds = 0;
  int64_t commits = 0;
  double commit_seconds = 0;
  int64_t store_errors = 0;
  int64_t expired_maps = 0;

  bool store_reachable = true;
  // Now: how long this replica has known of a change without having it, or has been cut off.
  double replica_lag_seconds = 0;
};

}  // namespace gridwend::server
