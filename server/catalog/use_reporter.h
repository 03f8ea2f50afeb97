#pragma once

#include <atomic>
#include <set>
#include <string>

#include "server/catalog/catalog_state.h"

namespace gridwend::server {

// Tells a shared store which maps this server has used. No server lets a map expire before all
// that may have it have reported, so a report that is late or fails loses nothing.
class UseReporter {
 public:
  explicit UseReporter(CatalogState& state) : state_(state) {}

  // For any thread.
  void AddUnserved(Clock::duration time) { unserved_ += time.count(); }
  // For one thread at a time. What a failed report had goes into the next.
  void Report(bool is_last = false);

 private:
  CatalogState& state_;
  std::atomic<Clock::rep> unserved_{0};
  std::set<std::string> used_;
  // Since when reports have got through without a break.
  Clock::time_point steady_since_ = Clock::now();
  Clock::time_point last_success_ = Clock::now();
};

}  // namespace gridwend::server
