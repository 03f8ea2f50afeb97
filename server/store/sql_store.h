#pragma once

#include <chrono>
#include <memory>

#include "server/catalog/map_store.h"
#include "server/store/change_log.h"
#include "server/store/sql.h"

namespace gridwend::server {

struct SqlStoreOptions {
  // A map's log is folded into a layer once this much of it is not.
  LogSize fold_after{.changes = 512, .bytes = 1 << 20};
  // How much stays after a fold, for watches that resume and replicas that lag.
  LogSize kept{.changes = 1024, .bytes = 1 << 20};
  // How long a request id outlasts its change. None is dropped until this server has been up as
  // long.
  std::chrono::milliseconds receipt_lifetime = kReceiptLifetime;
};

std::unique_ptr<MapStore> MakeSqlStore(std::unique_ptr<SqlDatabase> database,
                                       SqlStoreOptions options = {});

}  // namespace gridwend::server
