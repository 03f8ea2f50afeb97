#pragma once

#include <memory>

#include "server/catalog/map_store.h"
#include "server/store/change_log.h"
#include "server/store/sql.h"

namespace gridwend::server {

struct SqlStoreOptions {
  // A map's log is folded into a layer once this much of it is not.
  LogSize fold_after{.changes = 512, .bytes = 1 << 20};
  // No request id is dropped until this server has been up for as long as an edit's is kept.
  Retention kept;
};

std::unique_ptr<MapStore> MakeSqlStore(std::unique_ptr<SqlDatabase> database,
                                       SqlStoreOptions options = {});

}  // namespace gridwend::server
