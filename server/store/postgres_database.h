#pragma once

#include <memory>
#include <string>

#include "server/store/sql.h"

namespace gridwend::server {

// Connects, and makes the tables if the database has none of them. It reconnects by itself from
// then on. The errors are those of OpenStore.
absl::StatusOr<std::unique_ptr<SqlDatabase>> OpenPostgres(const std::string& uri,
                                                          const OpenOptions& options = {});

}  // namespace gridwend::server
