#pragma once

#include <cstdint>
#include <string>

#include "server/store/sql.h"

namespace gridwend::server {

// Brings the tables that both databases have from `format` to kStoreFormat, within the caller's
// transaction. The caller keeps all other writers out, and stores the new number.
absl::Status MigrateTables(SqlConnection& sql, int64_t format);

// Lines for the log, about the store that `description` names.
std::string MigratedNews(const std::string& description);
std::string RestoredNews(const std::string& description);

}  // namespace gridwend::server
