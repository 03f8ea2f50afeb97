#pragma once

#include <memory>
#include <string>

#include "server/store/sql.h"

namespace gridwend::server {

// Takes the file for this process alone, and sets it up if it is missing or empty. Any other file
// is verified in full before a byte of it changes. The errors are those of OpenStore.
absl::StatusOr<std::unique_ptr<SqlDatabase>> OpenSqlite(const std::string& path,
                                                        const OpenOptions& options = {});

}  // namespace gridwend::server
