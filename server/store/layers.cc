#include "server/store/layers.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"
#include "server/store/cell_plane.h"
#include "server/store/records.h"

namespace gridwend::server {
namespace {

struct LayerRow {
  int64_t id = 0;
  // 0 for a root.
  int64_t parent_id = 0;
  int64_t width = 0;
  int64_t height = 0;
  std::string rules;
  std::string cells;
};

absl::StatusOr<LayerRow> ReadLayerRow(SqlConnection& sql, int64_t id) {
  GRIDWEND_ASSIGN_OR_RETURN(const SqlRows rows, Select(sql, kLayersTable, "id = $1", {id}));
  // A parent is older than its child, so no chain is a loop.
  if (rows.empty() || IntOf(rows[0][1]) >= id) {
    return absl::DataLossError(absl::StrCat("layer ", id, " is missing or out of order"));
  }
  const SqlRow& row = rows[0];
  return LayerRow{
      id, IntOf(row[1]), IntOf(row[2]), IntOf(row[3]), BytesOf(row[4]), BytesOf(row[5])};
}

// Writes the layer with `plane` for its cells.
absl::Status WriteLayerRow(SqlConnection& sql, const LayerRow& layer, const CellPlane& plane) {
  GRIDWEND_ASSIGN_OR_RETURN(std::string cells, plane.Pack());
  return Upsert(sql, kLayersTable,
                {{layer.id, layer.parent_id, layer.width, layer.height, Blob{layer.rules},
                  Blob{std::move(cells)}}});
}

absl::Status MergeIntoChild(SqlConnection& sql, const LayerRow& parent, int64_t child_id) {
  GRIDWEND_ASSIGN_OR_RETURN(LayerRow child, ReadLayerRow(sql, child_id));
  GRIDWEND_ASSIGN_OR_RETURN(CellPlane plane, CellPlane::Create(child.width, child.height));
  GRIDWEND_RETURN_IF_ERROR(plane.PaintPacked(parent.cells));
  GRIDWEND_RETURN_IF_ERROR(plane.PaintPacked(child.cells));
  child.parent_id = parent.parent_id;
  return WriteLayerRow(sql, child, plane);
}

absl::StatusOr<StoredLayer> DecodeLayer(const LayerRow& row) {
  StoredLayer layer{.id = row.id};
  GRIDWEND_ASSIGN_OR_RETURN(layer.rules, DecodeRules(row.rules));
  if (row.parent_id != 0) {
    GRIDWEND_ASSIGN_OR_RETURN(layer.edits, UnpackEdits(row.cells, row.width, row.height));
    return layer;
  }
  GRIDWEND_ASSIGN_OR_RETURN(CellPlane plane, CellPlane::Create(row.width, row.height));
  GRIDWEND_RETURN_IF_ERROR(plane.PaintPacked(row.cells));
  GRIDWEND_ASSIGN_OR_RETURN(layer.cells, plane.ToGrid());
  return layer;
}

}  // namespace

absl::StatusOr<int64_t> AddRootLayer(SqlConnection& sql, CounterRow& counters,
                                     const core::TerrainGrid& cells, const Rules& rules) {
  const LayerRow layer{++counters.last_layer_id, 0, cells.width(), cells.height(),
                       EncodeRules(rules)};
  GRIDWEND_RETURN_IF_ERROR(WriteLayerRow(sql, layer, CellPlane(cells)));
  return layer.id;
}

absl::StatusOr<int64_t> AddChildLayer(SqlConnection& sql, CounterRow& counters, int64_t parent,
                                      const Revisions& changes) {
  GRIDWEND_ASSIGN_OR_RETURN(LayerRow layer, ReadLayerRow(sql, parent));
  layer.id = ++counters.last_layer_id;
  layer.parent_id = parent;
  GRIDWEND_ASSIGN_OR_RETURN(CellPlane plane, CellPlane::Create(layer.width, layer.height));
  for (const auto& change : changes) {
    GRIDWEND_RETURN_IF_ERROR(plane.Paint(change->edits));
    if (change->rules) layer.rules = EncodeRules(*change->rules);
  }
  GRIDWEND_RETURN_IF_ERROR(WriteLayerRow(sql, layer, plane));
  return layer.id;
}

absl::Status ReleaseLayer(SqlConnection& sql, int64_t id, Merge merge) {
  while (id != 0) {
    GRIDWEND_ASSIGN_OR_RETURN(
        const SqlRows maps,
        sql.Query("SELECT name FROM gridwend_maps WHERE layer_id = $1 LIMIT 1", {id}));
    GRIDWEND_ASSIGN_OR_RETURN(
        const SqlRows children,
        sql.Query("SELECT id FROM gridwend_layers WHERE parent_id = $1 LIMIT 2", {id}));
    if (!maps.empty() || children.size() > (merge == Merge::kYes ? 1 : 0)) break;
    GRIDWEND_ASSIGN_OR_RETURN(const LayerRow layer, ReadLayerRow(sql, id));
    GRIDWEND_RETURN_IF_ERROR(sql.Run("DELETE FROM gridwend_layers WHERE id = $1", {id}));
    if (!children.empty()) return MergeIntoChild(sql, layer, IntOf(children[0][0]));
    id = layer.parent_id;
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<StoredLayer>> ReadLayerChain(
    SqlConnection& sql, int64_t id, const std::function<bool(int64_t)>& has_layer) {
  std::vector<StoredLayer> chain;
  do {
    if (has_layer && has_layer(id)) {
      chain.push_back({.id = id});
      break;
    }
    GRIDWEND_ASSIGN_OR_RETURN(const LayerRow row, ReadLayerRow(sql, id));
    GRIDWEND_ASSIGN_OR_RETURN(chain.emplace_back(), DecodeLayer(row));
    id = row.parent_id;
  } while (id != 0);
  std::reverse(chain.begin(), chain.end());
  return chain;
}

}  // namespace gridwend::server
