#include "server/store/stored_maps.h"

#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"
#include "server/store/layers.h"
#include "server/store/records.h"

namespace gridwend::server {
namespace {

struct MapRow {
  std::string name;
  Version version = 0;
  int64_t family = 0;
  int64_t layer_id = 0;
  Version layered_version = 0;
  int64_t unfolded_bytes = 0;
  std::string traits;
};

absl::StatusOr<std::optional<MapRow>> FindMapRow(SqlConnection& sql, const std::string& name) {
  GRIDWEND_ASSIGN_OR_RETURN(const SqlRows rows, Select(sql, kMapsTable, "name = $1", {name}));
  if (rows.empty()) return std::nullopt;
  const SqlRow& row = rows[0];
  return MapRow{name,           static_cast<Version>(IntOf(row[1])), IntOf(row[2]),
                IntOf(row[3]),  static_cast<Version>(IntOf(row[4])), IntOf(row[5]),
                BytesOf(row[6])};
}

absl::StatusOr<MapRow> ReadMapRow(SqlConnection& sql, const std::string& name) {
  GRIDWEND_ASSIGN_OR_RETURN(std::optional<MapRow> row, FindMapRow(sql, name));
  if (!row) return NoSuchMap(name);
  return *std::move(row);
}

absl::Status WriteMapRow(SqlConnection& sql, const MapRow& row) {
  return Upsert(sql, kMapsTable,
                {{row.name, SqlVersion(row.version), row.family, row.layer_id,
                  SqlVersion(row.layered_version), row.unfolded_bytes, Blob{row.traits}}});
}

absl::Status CheckLogReaches(const MapRow& row, const Revisions& changes) {
  if (changes.front()->version <= row.layered_version + 1) return absl::OkStatus();
  return absl::DataLossError(absl::StrCat("the log of map ", Quoted(row.name), " lacks version ",
                                          row.layered_version + 1));
}

absl::Status FoldRow(SqlConnection& sql, CounterRow& counters, MapRow& row, LogSize kept) {
  if (row.layered_version == row.version) return absl::OkStatus();
  GRIDWEND_ASSIGN_OR_RETURN(const Revisions changes,
                            ReadLog(sql, row.name, row.layered_version, row.version));
  GRIDWEND_RETURN_IF_ERROR(CheckLogReaches(row, changes));
  const int64_t old_layer = row.layer_id;
  GRIDWEND_ASSIGN_OR_RETURN(row.layer_id, AddChildLayer(sql, counters, old_layer, changes));
  row.layered_version = row.version;
  row.unfolded_bytes = 0;
  GRIDWEND_RETURN_IF_ERROR(WriteMapRow(sql, row));
  GRIDWEND_RETURN_IF_ERROR(ReleaseLayer(sql, old_layer));
  return TrimLog(sql, row.name, kept);
}

// Drops what belonged to a map whose row has been deleted or replaced.
absl::Status DropRemains(SqlConnection& sql, const MapRow& old) {
  GRIDWEND_RETURN_IF_ERROR(DropLog(sql, old.name, old.version));
  GRIDWEND_RETURN_IF_ERROR(sql.Run("DELETE FROM gridwend_leases WHERE name = $1", {old.name}));
  return ReleaseLayer(sql, old.layer_id);
}

absl::StatusOr<MapHead> StartMap(SqlConnection& sql, const CounterRow& counters, const NewMap& map,
                                 int64_t family, int64_t layer) {
  GRIDWEND_ASSIGN_OR_RETURN(const std::optional<MapRow> old, FindMapRow(sql, map.name));
  const Version version =
      std::max(map.min_version, (old ? old->version : counters.retired_version) + 1);
  GRIDWEND_RETURN_IF_ERROR(
      WriteMapRow(sql, {map.name, version, family, layer, version, 0, EncodeTraits(map.traits)}));
  if (old) GRIDWEND_RETURN_IF_ERROR(DropRemains(sql, *old));
  const LoggedChange first{BareChange(version, map.kind), map.request};
  GRIDWEND_RETURN_IF_ERROR(AppendToLog(sql, map.name, {&first, 1}).status());
  if (map.traits.ttl.count() > 0) {
    GRIDWEND_RETURN_IF_ERROR(
        sql.Run(absl::StrCat("INSERT INTO gridwend_leases (name, used_at) VALUES ($1, ",
                             sql.dialect().now, ")"),
                {map.name}));
  }
  GRIDWEND_RETURN_IF_ERROR(WriteCounters(sql, counters));
  GRIDWEND_RETURN_IF_ERROR(sql.Announce(map.name, version));
  return MapHead{map.name, version, family};
}

}  // namespace

absl::StatusOr<std::vector<MapHead>> ListStoredMaps(SqlConnection& sql) {
  GRIDWEND_ASSIGN_OR_RETURN(const SqlRows rows,
                            sql.Query("SELECT name, version, family FROM gridwend_maps", {}));
  std::vector<MapHead> heads;
  for (const SqlRow& row : rows) {
    heads.push_back({BytesOf(row[0]), static_cast<Version>(IntOf(row[1])), IntOf(row[2])});
  }
  return heads;
}

absl::StatusOr<Version> StoredVersion(SqlConnection& sql, const std::string& name) {
  GRIDWEND_ASSIGN_OR_RETURN(const std::optional<MapRow> row, FindMapRow(sql, name));
  return row ? row->version : 0;
}

absl::StatusOr<std::optional<StoredMap>> ReadStoredMap(SqlConnection& sql, const std::string& name,
                                                       const Known& known) {
  GRIDWEND_ASSIGN_OR_RETURN(const std::optional<MapRow> row, FindMapRow(sql, name));
  if (!row) return std::nullopt;
  StoredMap map{.version = row->version, .layered_version = row->layered_version};
  GRIDWEND_ASSIGN_OR_RETURN(map.traits, DecodeTraits(row->traits));
  map.traits.family = row->family;
  if (known.version == row->version) return map;

  const Version after = known.version < row->version ? known.version : 0;
  GRIDWEND_ASSIGN_OR_RETURN(map.changes, ReadLog(sql, name, after, row->version));
  const Revision& first = *map.changes.front();
  if (after > 0 && first.version == after + 1 && !StartsAMap(first.kind)) return map;
  GRIDWEND_RETURN_IF_ERROR(CheckLogReaches(*row, map.changes));
  GRIDWEND_ASSIGN_OR_RETURN(map.layers, ReadLayerChain(sql, row->layer_id, known.has_layer));
  return map;
}

absl::Status VerifyStoredMaps(SqlConnection& sql) {
  GRIDWEND_RETURN_IF_ERROR(ReadCounters(sql).status());
  GRIDWEND_ASSIGN_OR_RETURN(const std::vector<MapHead> heads, ListStoredMaps(sql));
  std::set<int64_t> verified;
  const Known known{.has_layer = [&](int64_t id) { return !verified.insert(id).second; }};
  for (const MapHead& head : heads) {
    GRIDWEND_ASSIGN_OR_RETURN(const auto map, ReadStoredMap(sql, head.name, known));
    if (!map) return absl::DataLossError(absl::StrCat("map ", Quoted(head.name), " is lost"));
  }
  return absl::OkStatus();
}

absl::StatusOr<MapHead> PutStoredMap(SqlConnection& sql, const NewMap& map,
                                     const core::TerrainGrid& cells, const Rules& rules) {
  GRIDWEND_ASSIGN_OR_RETURN(CounterRow counters, LockCounters(sql));
  GRIDWEND_ASSIGN_OR_RETURN(const int64_t layer, AddRootLayer(sql, counters, cells, rules));
  return StartMap(sql, counters, map, /*family=*/layer, layer);
}

absl::StatusOr<MapHead> CloneStoredMap(SqlConnection& sql, const NewMap& map, LogSize kept) {
  GRIDWEND_ASSIGN_OR_RETURN(CounterRow counters, LockCounters(sql));
  GRIDWEND_ASSIGN_OR_RETURN(MapRow source, ReadMapRow(sql, map.traits.source));
  GRIDWEND_RETURN_IF_ERROR(FoldRow(sql, counters, source, kept));
  return StartMap(sql, counters, map, source.family, source.layer_id);
}

absl::StatusOr<LogSize> AppendToStoredMap(SqlConnection& sql, const std::string& name,
                                          std::span<const LoggedChange> changes) {
  GRIDWEND_ASSIGN_OR_RETURN(MapRow row, ReadMapRow(sql, name));
  if (changes.front().change->version != row.version + 1) {
    return absl::InternalError(absl::StrCat("version ", changes.front().change->version, " of map ",
                                            Quoted(name), " cannot follow the stored ",
                                            row.version));
  }
  GRIDWEND_ASSIGN_OR_RETURN(const int64_t bytes, AppendToLog(sql, name, changes));
  row.version = changes.back().change->version;
  row.unfolded_bytes += bytes;
  GRIDWEND_RETURN_IF_ERROR(WriteMapRow(sql, row));
  GRIDWEND_RETURN_IF_ERROR(sql.Announce(name, row.version));
  return LogSize{static_cast<int64_t>(row.version - row.layered_version), row.unfolded_bytes};
}

absl::Status FoldStoredMap(SqlConnection& sql, const std::string& name, LogSize kept) {
  GRIDWEND_ASSIGN_OR_RETURN(CounterRow counters, LockCounters(sql));
  GRIDWEND_ASSIGN_OR_RETURN(std::optional<MapRow> row, FindMapRow(sql, name));
  if (!row) return absl::OkStatus();
  GRIDWEND_RETURN_IF_ERROR(FoldRow(sql, counters, *row, kept));
  return WriteCounters(sql, counters);
}

absl::Status DeleteStoredMap(SqlConnection& sql, const std::string& name, Version version,
                             const RequestKey& request) {
  GRIDWEND_ASSIGN_OR_RETURN(CounterRow counters, LockCounters(sql));
  GRIDWEND_ASSIGN_OR_RETURN(const MapRow row, ReadMapRow(sql, name));
  GRIDWEND_RETURN_IF_ERROR(sql.Run("DELETE FROM gridwend_maps WHERE name = $1", {name}));
  GRIDWEND_RETURN_IF_ERROR(DropRemains(sql, row));
  GRIDWEND_RETURN_IF_ERROR(AddReceipt(sql, name, version, request));
  counters.retired_version = std::max(counters.retired_version, version);
  GRIDWEND_RETURN_IF_ERROR(WriteCounters(sql, counters));
  return sql.Announce(name, version);
}

absl::Status RenewLeases(SqlConnection& sql, std::span<const std::string> names) {
  constexpr size_t kNamesPerStatement = 512;
  for (size_t first = 0; first < names.size(); first += kNamesPerStatement) {
    const auto some = names.subspan(first, std::min(kNamesPerStatement, names.size() - first));
    // Whoever has a lease locked is renewing or ending it, and to wait could be a deadlock.
    GRIDWEND_RETURN_IF_ERROR(sql.Run(
        absl::StrCat("UPDATE gridwend_leases SET used_at = ", sql.dialect().now,
                     " WHERE name IN (SELECT name FROM gridwend_leases WHERE name IN (",
                     Placeholders(1, some.size()), ")", sql.dialect().for_update_if_free, ")"),
        SqlRow(some.begin(), some.end())));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::chrono::milliseconds> LeaseLeft(SqlConnection& sql, const std::string& name) {
  GRIDWEND_ASSIGN_OR_RETURN(const MapRow row, ReadMapRow(sql, name));
  GRIDWEND_ASSIGN_OR_RETURN(const MapTraits traits, DecodeTraits(row.traits));
  GRIDWEND_ASSIGN_OR_RETURN(
      const SqlRows idle, sql.Query(absl::StrCat("SELECT ", sql.dialect().now,
                                                 " - used_at FROM gridwend_leases WHERE name = $1"),
                                    {name}));
  if (idle.empty()) return -traits.ttl;
  return traits.ttl - std::chrono::milliseconds(IntOf(idle[0][0]));
}

}  // namespace gridwend::server
