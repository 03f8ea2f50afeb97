#pragma once

#include <atomic>
#include <functional>

#include "server/catalog/catalog_state.h"
#include "server/catalog/map_writer.h"
#include "server/catalog/use_reporter.h"

namespace gridwend::server {

// The catalog's clock: it ends overdue waits, and queues expiry, reports of use and the store's
// upkeep. Its thread never waits for the store.
class Housekeeper {
 public:
  Housekeeper(CatalogState& state, MapWriter& writer, UseReporter& reporter)
      : state_(state), writer_(writer), reporter_(reporter) {}

  // Until the catalog stops. Its jobs may still be queued afterwards.
  void Run();

 private:
  void Tick(Clock::duration elapsed);
  // Queues `work` unless it is `queued` already.
  void SubmitOnce(JobLane lane, std::atomic<bool>& queued, std::function<void()> work);
  void Tidy();

  CatalogState& state_;
  MapWriter& writer_;
  UseReporter& reporter_;
  std::atomic<bool> reporting_{false};
  Clock::time_point report_after_;
  std::atomic<bool> tidying_{false};
  Clock::time_point tidy_after_;
};

}  // namespace gridwend::server
