#pragma once

#include <string>
#include <vector>

#include "server/store/sql.h"

namespace gridwend::server {

struct PreparedSchema {
  // Quoted for SQL.
  std::string name;
  // For the log, once the transaction has committed.
  std::vector<std::string> news;
};

// Finds the schema that has this connection's store, and migrates its tables or makes them, within
// the caller's transaction. With `create` false, it is NotFound if there are none.
absl::StatusOr<PreparedSchema> PrepareSchema(SqlConnection& sql, const std::string& description,
                                             bool create);

}  // namespace gridwend::server
