#include "server/store/postgres_setup.h"

#include <optional>

#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"
#include "server/store/migrations.h"
#include "server/store/tables.h"

namespace gridwend::server {
namespace {

// The row of gridwend_format. In format 1 it has only the number.
struct FormatRow {
  int64_t format = 0;
  // Of the connection that made or migrated the store.
  std::string search_path;
};

// Where a connection looks for tables.
struct SearchPath {
  std::string text;
  // Quoted, or empty if none of the schemas exists.
  std::string first_schema;
  // The URI or PGOPTIONS set it, and not the role or the database.
  bool is_connections_own = false;
};

absl::StatusOr<SearchPath> ReadSearchPath(SqlConnection& sql) {
  GRIDWEND_ASSIGN_OR_RETURN(const SqlRows rows,
                            sql.Query("SELECT setting, quote_ident(current_schema()), source FROM "
                                      "pg_settings WHERE name = 'search_path'",
                                      {}));
  return SearchPath{BytesOf(rows.at(0)[0]), BytesOf(rows[0][1]), BytesOf(rows[0][2]) == "client"};
}

absl::StatusOr<FormatRow> ReadFormatRow(SqlConnection& sql, const std::string& schema) {
  GRIDWEND_ASSIGN_OR_RETURN(
      SqlRows rows, sql.Query(absl::StrCat("SELECT * FROM ", schema, ".gridwend_format"), {}));
  if (rows.size() != 1) return FormatRow{};
  rows[0].resize(2);
  return FormatRow{IntOf(rows[0][0]), BytesOf(rows[0][1])};
}

// The store is in the first schema of the path. One further down is another deployment's, unless
// this role owns it: then the first schema came later. But a connection that sets a path of its
// own, other than the store's, means a store of its own.
absl::StatusOr<std::optional<std::string>> FindSchema(SqlConnection& sql, const SearchPath& path) {
  // A plain query, since a look-up by name could come from a cache that no lock has refreshed.
  GRIDWEND_ASSIGN_OR_RETURN(const SqlRows candidates,
                            sql.Query("SELECT quote_ident(schemaname) FROM pg_tables "
                                      "JOIN unnest(current_schemas(false)) WITH ORDINALITY path "
                                      "(name, place) ON name = schemaname "
                                      "WHERE tablename = 'gridwend_format' AND (place = 1 OR "
                                      "tableowner = current_user) ORDER BY place",
                                      {}));
  for (const SqlRow& candidate : candidates) {
    const std::string& schema = BytesOf(candidate[0]);
    if (schema == path.first_schema || !path.is_connections_own) return schema;
    GRIDWEND_ASSIGN_OR_RETURN(const FormatRow row, ReadFormatRow(sql, schema));
    if (row.format == 1 || row.search_path == path.text) return schema;
  }
  return std::nullopt;
}

// The part of the latest format that only PostgreSQL has.
absl::Status StampSchema(SqlConnection& sql, const SearchPath& path) {
  GRIDWEND_RETURN_IF_ERROR(
      sql.Run("ALTER TABLE gridwend_format ADD search_path TEXT, ADD table_oid BIGINT"));
  return sql.Run(
      "UPDATE gridwend_format SET version = $1, search_path = $2, table_oid = tableoid::bigint",
      {kStoreFormat, path.text});
}

absl::Status CreateSchemaTables(SqlConnection& sql, const SearchPath& path) {
  GRIDWEND_RETURN_IF_ERROR(sql.Run("CREATE TABLE gridwend_format (version BIGINT NOT NULL)"));
  GRIDWEND_RETURN_IF_ERROR(sql.Run("INSERT INTO gridwend_format VALUES (0)"));
  GRIDWEND_RETURN_IF_ERROR(StampSchema(sql, path));
  return CreateTables(sql);
}

absl::Status BringUpToDate(SqlConnection& sql, const SearchPath& path,
                           const std::string& description, PreparedSchema& schema) {
  GRIDWEND_ASSIGN_OR_RETURN(FormatRow row, ReadFormatRow(sql, schema.name));
  if (row.format < kStoreFormat) {
    // Every write holds a weaker lock on it, and then reads the number.
    GRIDWEND_RETURN_IF_ERROR(sql.Run("LOCK TABLE gridwend_format IN ACCESS EXCLUSIVE MODE"));
    GRIDWEND_ASSIGN_OR_RETURN(row, ReadFormatRow(sql, schema.name));
  }
  GRIDWEND_RETURN_IF_ERROR(CheckFormat(row.format, description));
  if (row.format < kStoreFormat) {
    schema.news.push_back(MigratedNews(description));
    GRIDWEND_RETURN_IF_ERROR(MigrateTables(sql, row.format));
    return StampSchema(sql, path);
  }
  // A restore from a dump gives the table another oid.
  GRIDWEND_ASSIGN_OR_RETURN(const SqlRows moved,
                            sql.Query("UPDATE gridwend_format SET table_oid = tableoid::bigint "
                                      "WHERE table_oid != tableoid::bigint RETURNING 1",
                                      {}));
  if (moved.empty()) return absl::OkStatus();
  schema.news.push_back(RestoredNews(description));
  return RaiseLostVersion(sql);
}

}  // namespace

absl::StatusOr<PreparedSchema> PrepareSchema(SqlConnection& sql, const std::string& description,
                                             bool create) {
  GRIDWEND_ASSIGN_OR_RETURN(const SearchPath path, ReadSearchPath(sql));
  if (path.first_schema.empty()) {
    return absl::FailedPreconditionError(absl::StrCat("no schema of its search_path (", path.text,
                                                      ") exists and is open to this role"));
  }
  // Replicas that start together must not all make the tables.
  GRIDWEND_RETURN_IF_ERROR(
      sql.Run("SELECT pg_advisory_xact_lock($1::regnamespace::int, 0)", {path.first_schema}));
  GRIDWEND_ASSIGN_OR_RETURN(const std::optional<std::string> found, FindSchema(sql, path));
  if (!found && !create) return absl::NotFoundError(description + " has no gridwend tables");
  PreparedSchema schema{.name = found.value_or(path.first_schema)};
  GRIDWEND_RETURN_IF_ERROR(sql.Run("SET LOCAL search_path = " + schema.name));
  if (!found)
    schema.news.push_back(absl::StrCat("created ", description, ", in the schema ", schema.name));
  GRIDWEND_RETURN_IF_ERROR(found ? BringUpToDate(sql, path, description, schema)
                                 : CreateSchemaTables(sql, path));
  return schema;
}

}  // namespace gridwend::server
