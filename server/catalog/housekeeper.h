#pragma once

#include <atomic>

#include "server/catalog/catalog_state.h"
#include "server/catalog/map_writer.h"

namespace gridwend::server {

// The catalog's clock: it ends overdue waits, and queues expiry, renewal and the store's upkeep.
// Its thread never waits for the store.
class Housekeeper {
 public:
  Housekeeper(CatalogState& state, MapWriter& writer) : state_(state), writer_(writer) {}

  // Until the catalog stops. Its jobs may still be queued afterwards.
  void Run();

 private:
  void Tick();
  void Renew(const std::vector<std::string>& names);
  void Tidy();

  CatalogState& state_;
  MapWriter& writer_;
  std::atomic<bool> tidying_{false};
  Clock::time_point tidy_after_;
};

}  // namespace gridwend::server
