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
  // The schema that it names first, if that is missing or closed to this role.
  std::string skipped;
};

absl::StatusOr<SearchPath> ReadSearchPath(SqlConnection& sql) {
  // Most roles have no schema of their own, so a "$user" that is missing does not count.
  constexpr const char* kQuery = R"sql(
      SELECT setting, quote_ident(current_schema()), source, (
        SELECT CASE WHEN to_regnamespace(schema) = quote_ident(current_schema())::regnamespace
               THEN '' ELSE schema END
        FROM regexp_matches(setting, '(?:"[^"]*")+|[^, ]+', 'g') WITH ORDINALITY path (entry, place),
             regexp_replace(entry[1], '^"?[$]user"?$', quote_ident(current_user)) schema
        WHERE schema = entry[1] OR to_regnamespace(schema) IS NOT NULL ORDER BY place LIMIT 1)
      FROM pg_settings WHERE name = 'search_path')sql";
  GRIDWEND_ASSIGN_OR_RETURN(const SqlRows rows, sql.Query(kQuery, {}));
  const SqlRow& row = rows.at(0);
  return SearchPath{BytesOf(row[0]), BytesOf(row[1]), BytesOf(row[2]) == "client", BytesOf(row[3])};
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
  GRIDWEND_ASSIGN_OR_RETURN(
      const SqlRows stores,
      sql.Query("SELECT quote_ident(schemaname), (tableowner = current_user)::text FROM pg_tables "
                "JOIN unnest(current_schemas(false)) WITH ORDINALITY path "
                "(name, place) ON name = schemaname "
                "WHERE tablename = 'gridwend_format' ORDER BY place",
                {}));
  for (const SqlRow& store : stores) {
    const std::string& schema = BytesOf(store[0]);
    if (schema == path.first_schema && path.skipped.empty()) return schema;
    if (BytesOf(store[1]) != "true") continue;
    if (!path.is_connections_own) return schema;
    GRIDWEND_ASSIGN_OR_RETURN(const FormatRow row, ReadFormatRow(sql, schema));
    if (row.format == 1 || row.search_path == path.text) return schema;
  }
  if (stores.empty() || BytesOf(stores[0][0]) != path.first_schema) return std::nullopt;
  return absl::FailedPreconditionError(absl::StrCat(
      "the schema ", path.skipped,
      ", which comes first in its search_path, is missing or not open to this role, and ",
      path.first_schema, " has another deployment's store"));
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
  if (schema.name != path.first_schema)
    schema.news.push_back(absl::StrCat("using this role's store in the schema ", schema.name));
  GRIDWEND_RETURN_IF_ERROR(found ? BringUpToDate(sql, path, description, schema)
                                 : CreateSchemaTables(sql, path));
  return schema;
}

}  // namespace gridwend::server
