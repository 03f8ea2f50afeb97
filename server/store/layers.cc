#include "server/store/layers.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"
#include "server/store/cell_plane.h"
#include "server/store/frames.h"
#include "server/store/links_and_fences.h"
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
  // The two frames of the column `cells`.
  std::string cells;
  std::string links_and_fences;
};

absl::StatusOr<LayerRow> ReadLayerRow(SqlConnection& sql, int64_t id) {
  GRIDWEND_ASSIGN_OR_RETURN(const SqlRows rows, Select(sql, kLayersTable, "id = $1", {id}));
  // A parent is older than its child, so no chain is a loop.
  if (rows.empty() || IntOf(rows[0][1]) >= id) {
    return absl::DataLossError(absl::StrCat("layer ", id, " is missing or out of order"));
  }
  const SqlRow& row = rows[0];
  const auto [cells, rest] = SplitFrames(BytesOf(row[5]));
  return LayerRow{id,
                  IntOf(row[1]),
                  IntOf(row[2]),
                  IntOf(row[3]),
                  BytesOf(row[4]),
                  std::string(cells),
                  std::string(rest)};
}

// Writes the layer with `plane` for its cells.
absl::Status WriteLayerRow(SqlConnection& sql, const LayerRow& layer, const CellPlane& plane) {
  GRIDWEND_ASSIGN_OR_RETURN(const std::string cells, plane.Pack());
  return Upsert(sql, kLayersTable,
                {{layer.id, layer.parent_id, layer.width, layer.height, Blob{layer.rules},
                  Blob{cells + layer.links_and_fences}}});
}

absl::StatusOr<CellPlane> EmptyPlane(const LayerRow& layer, const MapTraits& traits) {
  GRIDWEND_ASSIGN_OR_RETURN(CellOrder order, CellOrder::Create(layer.width, layer.height, traits));
  return CellPlane(std::move(order));
}

// Those of the map that the layer `id` gives. There are none for 0.
absl::StatusOr<LinksAndFences> ReadLinksAndFences(SqlConnection& sql, int64_t id) {
  std::vector<std::string> chain;
  while (id != 0) {
    GRIDWEND_ASSIGN_OR_RETURN(LayerRow row, ReadLayerRow(sql, id));
    chain.insert(chain.begin(), std::move(row.links_and_fences));
    id = row.parent_id;
  }
  LinksAndFences all;
  for (const std::string& packed : chain) GRIDWEND_RETURN_IF_ERROR(all.AddPacked(packed));
  return all;
}

// Packs the links and fences of a layer on `parent_id`. It removes only what is there, so a layer
// stays no larger than a map, however many links have come and gone.
absl::StatusOr<std::string> PackOn(SqlConnection& sql, int64_t parent_id, LinksAndFences own) {
  if (own.removes_any()) {
    GRIDWEND_ASSIGN_OR_RETURN(const LinksAndFences below, ReadLinksAndFences(sql, parent_id));
    own.DropRemovalsNotIn(below);
  }
  return std::move(own).Pack();
}

absl::Status MergeIntoChild(SqlConnection& sql, const MapTraits& traits, const LayerRow& parent,
                            int64_t child_id) {
  GRIDWEND_ASSIGN_OR_RETURN(LayerRow child, ReadLayerRow(sql, child_id));
  GRIDWEND_ASSIGN_OR_RETURN(CellPlane plane, EmptyPlane(child, traits));
  GRIDWEND_RETURN_IF_ERROR(plane.PaintPacked(parent.cells));
  GRIDWEND_RETURN_IF_ERROR(plane.PaintPacked(child.cells));
  child.parent_id = parent.parent_id;
  if (child.links_and_fences.empty()) {
    child.links_and_fences = parent.links_and_fences;
  } else {
    LinksAndFences both;
    GRIDWEND_RETURN_IF_ERROR(both.AddPacked(parent.links_and_fences));
    GRIDWEND_RETURN_IF_ERROR(both.AddPacked(child.links_and_fences));
    GRIDWEND_ASSIGN_OR_RETURN(child.links_and_fences,
                              PackOn(sql, child.parent_id, std::move(both)));
  }
  return WriteLayerRow(sql, child, plane);
}

absl::StatusOr<StoredLayer> DecodeLayer(const LayerRow& row, const MapTraits& traits) {
  StoredLayer layer{.id = row.id};
  GRIDWEND_ASSIGN_OR_RETURN(layer.rules, DecodeRules(row.rules));
  GRIDWEND_ASSIGN_OR_RETURN(layer.change, UnpackLinksAndFences(row.links_and_fences));
  GRIDWEND_ASSIGN_OR_RETURN(CellOrder order, CellOrder::Create(row.width, row.height, traits));
  if (row.parent_id != 0) {
    GRIDWEND_ASSIGN_OR_RETURN(layer.change.cells, UnpackEdits(row.cells, order));
    return layer;
  }
  CellPlane plane(std::move(order));
  GRIDWEND_RETURN_IF_ERROR(plane.PaintPacked(row.cells));
  GRIDWEND_ASSIGN_OR_RETURN(layer.bare_world, plane.ToWorld(traits.grid));
  return layer;
}

}  // namespace

absl::StatusOr<int64_t> AddRootLayer(SqlConnection& sql, CounterRow& counters,
                                     const MapTraits& traits, const core::World& world,
                                     const Rules& rules) {
  LayerRow layer{++counters.last_layer_id, 0, world.cells(0).width(), world.cells(0).height(),
                 EncodeRules(rules)};
  GRIDWEND_ASSIGN_OR_RETURN(
      layer.links_and_fences,
      PackLinksAndFences({.links = world.ListLinks(), .fences = world.ListFences()}));
  GRIDWEND_ASSIGN_OR_RETURN(CellPlane plane, EmptyPlane(layer, traits));
  plane.Fill(world);
  GRIDWEND_RETURN_IF_ERROR(WriteLayerRow(sql, layer, plane));
  return layer.id;
}

absl::StatusOr<int64_t> AddChildLayer(SqlConnection& sql, CounterRow& counters,
                                      const MapTraits& traits, int64_t parent,
                                      const Revisions& changes) {
  GRIDWEND_ASSIGN_OR_RETURN(LayerRow layer, ReadLayerRow(sql, parent));
  layer.id = ++counters.last_layer_id;
  layer.parent_id = parent;
  GRIDWEND_ASSIGN_OR_RETURN(CellPlane plane, EmptyPlane(layer, traits));
  LinksAndFences own;
  for (const auto& change : changes) {
    GRIDWEND_RETURN_IF_ERROR(plane.Paint(change->edit.cells));
    own.Add(change->edit);
    if (change->rules) layer.rules = EncodeRules(*change->rules);
  }
  GRIDWEND_ASSIGN_OR_RETURN(layer.links_and_fences, PackOn(sql, parent, std::move(own)));
  GRIDWEND_RETURN_IF_ERROR(WriteLayerRow(sql, layer, plane));
  return layer.id;
}

absl::Status ReleaseLayer(SqlConnection& sql, const MapTraits& traits, int64_t id, Merge merge) {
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
    if (!children.empty()) return MergeIntoChild(sql, traits, layer, IntOf(children[0][0]));
    id = layer.parent_id;
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<StoredLayer>> ReadLayerChain(
    SqlConnection& sql, const MapTraits& traits, int64_t id,
    const std::function<bool(int64_t)>& has_layer) {
  std::vector<StoredLayer> chain;
  do {
    if (has_layer && has_layer(id)) {
      chain.push_back({.id = id});
      break;
    }
    GRIDWEND_ASSIGN_OR_RETURN(const LayerRow row, ReadLayerRow(sql, id));
    GRIDWEND_ASSIGN_OR_RETURN(chain.emplace_back(), DecodeLayer(row, traits));
    id = row.parent_id;
  } while (id != 0);
  std::reverse(chain.begin(), chain.end());
  return chain;
}

}  // namespace gridwend::server
