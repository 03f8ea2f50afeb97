#pragma once

#include <memory>
#include <string>

#include "server/store/open_store.h"
#include "server/store/postgres_connection.h"
#include "server/store/postgres_database.h"
#include "server/store/sql_store.h"
#include "server/store/sqlite_connection.h"
#include "server/store/sqlite_database.h"
#include "tests/catalog/test_catalog.h"
#include "tests/store/scratch_postgres.h"

namespace gridwend::server {

using absl::StatusCode;
using harness::Eventually;

using Catalog = std::unique_ptr<TestCatalog>;

// Folds after a few changes, so that short tests go through many folds.
inline constexpr SqlStoreOptions kEagerFolding{.fold_after = {3, 1000}, .kept = {.log = {4, 1000}}};

inline Catalog OpenCatalog(const std::string& location, SqlStoreOptions store = {},
                           CatalogOptions options = {}) {
  auto database = IsPostgresUri(location) ? OpenPostgres(location) : OpenSqlite(location);
  return std::make_unique<TestCatalog>(MakeSqlStore(std::move(database).value(), store),
                                       std::move(options));
}

// Looks into a store from outside, beside any catalog that has it open.
inline SqlRows QueryStore(const std::string& location, const std::string& sql) {
  if (IsPostgresUri(location)) {
    return PostgresConnection::Open(location).value()->Query(sql, {}).value();
  }
  return SqliteConnection::Open(location).value()->Query(sql, {}).value();
}

inline int64_t QueryNumber(const std::string& location, const std::string& sql) {
  return IntOf(QueryStore(location, sql).at(0).at(0));
}

inline std::string CellsOf(const Catalog& catalog, const std::string& name) {
  return AllCells(catalog->Get(name).value());
}

}  // namespace gridwend::server
