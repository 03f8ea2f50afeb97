#include "server/store/stored_maps.h"

#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"
#include "server/store/leases.h"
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

absl::Status FoldRow(SqlConnection& sql, CounterRow& counters, MapRow& row, const Retention& kept) {
  if (row.layered_version == row.version) return absl::OkStatus();
  GRIDWEND_ASSIGN_OR_RETURN(const Revisions changes,
                            ReadLog(sql, row.name, row.layered_version, row.version));
  GRIDWEND_RETURN_IF_ERROR(CheckLogReaches(row, changes));
  GRIDWEND_ASSIGN_OR_RETURN(const MapTraits traits, DecodeTraits(row.traits));
  const int64_t old_layer = row.layer_id;
  GRIDWEND_ASSIGN_OR_RETURN(row.layer_id, AddChildLayer(sql, counters, traits, old_layer, changes));
  row.layered_version = row.version;
  row.unfolded_bytes = 0;
  GRIDWEND_RETURN_IF_ERROR(WriteMapRow(sql, row));
  GRIDWEND_RETURN_IF_ERROR(ReleaseLayer(sql, traits, old_layer));
  return TrimLog(sql, row.name, kept);
}

// A log has no gaps, so one whose map passes over lost versions starts afresh.
absl::Status SkipLostVersions(SqlConnection& sql, MapRow& row, Version next,
                              const Retention& kept) {
  GRIDWEND_ASSIGN_OR_RETURN(CounterRow counters, LockCounters(sql));
  if (next <= row.version || next > counters.lost_version + 1) {
    return absl::InternalError(absl::StrCat("version ", next, " of map ", Quoted(row.name),
                                            " cannot follow the stored ", row.version));
  }
  GRIDWEND_RETURN_IF_ERROR(FoldRow(sql, counters, row, kept));
  GRIDWEND_RETURN_IF_ERROR(DropLog(sql, row.name, row.version, kept));
  row.layered_version = next - 1;
  return WriteCounters(sql, counters);
}

// Drops what belonged to a map whose row has been deleted or replaced.
absl::Status DropRemains(SqlConnection& sql, const MapRow& old, const Retention& kept,
                         Merge merge) {
  GRIDWEND_RETURN_IF_ERROR(DropLog(sql, old.name, old.version, kept));
  GRIDWEND_RETURN_IF_ERROR(EndLease(sql, old.name));
  GRIDWEND_ASSIGN_OR_RETURN(const MapTraits traits, DecodeTraits(old.traits));
  return ReleaseLayer(sql, traits, old.layer_id, merge);
}

absl::StatusOr<MapHead> StartMap(SqlConnection& sql, const CounterRow& counters, const NewMap& map,
                                 int64_t family, int64_t layer, const Retention& kept) {
  GRIDWEND_ASSIGN_OR_RETURN(const std::optional<MapRow> old, FindMapRow(sql, map.name));
  const Version version =
      std::max(map.min_version, (old ? old->version : counters.retired_version) + 1);
  GRIDWEND_RETURN_IF_ERROR(
      WriteMapRow(sql, {map.name, version, family, layer, version, 0, EncodeTraits(map.traits)}));
  if (old) GRIDWEND_RETURN_IF_ERROR(DropRemains(sql, *old, kept, Merge::kYes));
  const LoggedChange first{BareChange(version, map.kind), map.request};
  GRIDWEND_RETURN_IF_ERROR(AppendToLog(sql, map.name, {&first, 1}).status());
  if (map.traits.ttl.count() > 0) GRIDWEND_RETURN_IF_ERROR(StartLease(sql, map.name));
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
  GRIDWEND_ASSIGN_OR_RETURN(map.layers,
                            ReadLayerChain(sql, map.traits, row->layer_id, known.has_layer));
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
                                     const core::World& world, const Rules& rules,
                                     const Retention& kept) {
  GRIDWEND_ASSIGN_OR_RETURN(CounterRow counters, LockCounters(sql));
  GRIDWEND_ASSIGN_OR_RETURN(const int64_t layer,
                            AddRootLayer(sql, counters, map.traits, world, rules));
  return StartMap(sql, counters, map, /*family=*/layer, layer, kept);
}

absl::StatusOr<MapHead> CloneStoredMap(SqlConnection& sql, const NewMap& map,
                                       const Retention& kept) {
  GRIDWEND_ASSIGN_OR_RETURN(CounterRow counters, LockCounters(sql));
  GRIDWEND_ASSIGN_OR_RETURN(MapRow source, ReadMapRow(sql, map.traits.source));
  GRIDWEND_RETURN_IF_ERROR(FoldRow(sql, counters, source, kept));
  return StartMap(sql, counters, map, source.family, source.layer_id, kept);
}

absl::StatusOr<LogSize> AppendToStoredMap(SqlConnection& sql, const std::string& name,
                                          std::span<const LoggedChange> changes,
                                          const Retention& kept) {
  GRIDWEND_ASSIGN_OR_RETURN(MapRow row, ReadMapRow(sql, name));
  if (const Version next = changes.front().change->version; next != row.version + 1) {
    GRIDWEND_RETURN_IF_ERROR(SkipLostVersions(sql, row, next, kept));
  }
  GRIDWEND_ASSIGN_OR_RETURN(const int64_t bytes, AppendToLog(sql, name, changes));
  row.version = changes.back().change->version;
  row.unfolded_bytes += bytes;
  GRIDWEND_RETURN_IF_ERROR(WriteMapRow(sql, row));
  GRIDWEND_RETURN_IF_ERROR(sql.Announce(name, row.version));
  return LogSize{static_cast<int64_t>(row.version - row.layered_version), row.unfolded_bytes};
}

absl::Status FoldStoredMap(SqlConnection& sql, const std::string& name, const Retention& kept) {
  GRIDWEND_ASSIGN_OR_RETURN(CounterRow counters, LockCounters(sql));
  GRIDWEND_ASSIGN_OR_RETURN(std::optional<MapRow> row, FindMapRow(sql, name));
  if (!row) return absl::OkStatus();
  GRIDWEND_RETURN_IF_ERROR(FoldRow(sql, counters, *row, kept));
  return WriteCounters(sql, counters);
}

absl::Status DeleteStoredMap(SqlConnection& sql, const std::string& name, Version version,
                             const RequestKey& request, const Retention& kept, Merge merge) {
  GRIDWEND_ASSIGN_OR_RETURN(CounterRow counters, LockCounters(sql));
  GRIDWEND_ASSIGN_OR_RETURN(const std::optional<MapRow> row, FindMapRow(sql, name));
  GRIDWEND_RETURN_IF_ERROR(sql.Run("DELETE FROM gridwend_maps WHERE name = $1", {name}));
  if (row) GRIDWEND_RETURN_IF_ERROR(DropRemains(sql, *row, kept, merge));
  GRIDWEND_RETURN_IF_ERROR(AddReceipt(sql, name, version, request, kept));
  counters.retired_version = std::max(counters.retired_version, version);
  GRIDWEND_RETURN_IF_ERROR(WriteCounters(sql, counters));
  return sql.Announce(name, version);
}

absl::StatusOr<std::chrono::milliseconds> StoredTimeToLive(SqlConnection& sql,
                                                           const std::string& name) {
  GRIDWEND_ASSIGN_OR_RETURN(const MapRow row, ReadMapRow(sql, name));
  GRIDWEND_ASSIGN_OR_RETURN(const MapTraits traits, DecodeTraits(row.traits));
  return LeaseLeft(sql, name, traits.ttl);
}

}  // namespace gridwend::server
