#include "client/import/scene/paint.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "client/import/rules/palette.h"
#include "client/import/scene/canvas.h"
#include "client/import/scene/matcher.h"
#include "client/import/scene/walls.h"
#include "core/base/status_macros.h"

namespace gridwend::importer {
namespace {

class ScenePainter {
 public:
  ScenePainter(const Scene& scene, Session& session)
      : scene_(scene),
        session_(session),
        palette_(session.options()),
        symbols_(scene.tiles.size()) {}

  absl::StatusOr<ImportedMap> Paint() && {
    GRIDWEND_ASSIGN_OR_RETURN(mapped_, ApplyMapping(scene_, palette_, session_));
    GRIDWEND_ASSIGN_OR_RETURN(walls_, ChooseWalls());
    GRIDWEND_ASSIGN_OR_RETURN(Canvas canvas, MakeCanvas());
    for (const auto& [layer, tiles] : mapped_) {
      GRIDWEND_RETURN_IF_ERROR(PaintTiles(*layer, tiles, canvas));
    }
    for (const Layer* layer : walls_.layers) {
      GRIDWEND_ASSIGN_OR_RETURN(const std::vector<MappedTile> tiles, WallTilesIn(*layer));
      GRIDWEND_RETURN_IF_ERROR(PaintTiles(*layer, tiles, canvas));
    }
    return ImportedMap{.grid = std::move(canvas).Finish(),
                       .rules = palette_.rules(),
                       .wall_rule = DescribeWalls()};
  }

 private:
  absl::StatusOr<Walls> ChooseWalls() {
    const std::vector<std::string>& named = session_.options().layers;
    if (!named.empty()) return FindWallsInLayers(scene_, named);
    if (!palette_.mapping().find_walls) return Walls{};
    const std::optional<Walls> found = FindWallsByConvention(scene_);
    Walls walls = found.value_or(Walls{});
    const std::string shapes = DescribeOpenCollisionShapes(walls);
    if (!found && mapped_.empty()) {
      return Invalid("no layer or property marks the walls in a usual way", ListLayers(scene_),
                     shapes.empty() ? "" : "\n", shapes);
    }
    if (!found) NoteNoWalls();
    if (!shapes.empty()) session_.Note(shapes);
    return walls;
  }

  // The tiles of a layer that the mapping leaves out.
  std::vector<uint32_t> UnmappedIn(const Layer& layer) const {
    std::vector<uint32_t> tiles = TilesIn(layer);
    if (const auto found = mapped_.find(&layer); found != mapped_.end()) {
      std::set<uint32_t> mapped;
      for (const MappedTile& tile : found->second) mapped.insert(tile.tile);
      std::erase_if(tiles, [&](uint32_t tile) { return mapped.contains(tile); });
    }
    return tiles;
  }

  void NoteNoWalls() {
    std::vector<const Layer*> unmapped;
    for (const Layer& layer : scene_.layers) {
      if (!UnmappedIn(layer).empty()) unmapped.push_back(&layer);
    }
    session_.Note(R"(no walls were found beyond what the rules map; set "find_walls": false if )",
                  "that is right",
                  unmapped.empty() ? "" : ", or name them: ", SuggestLayers(unmapped));
  }

  // A shape often covers only part of its tile, so the user decides whether it blocks the cell.
  std::string DescribeOpenCollisionShapes(const Walls& walls) const {
    const auto shaped = [](const Tile& tile) { return tile.has_collision_shape; };
    if (std::none_of(scene_.tiles.begin(), scene_.tiles.end(), shaped)) return "";
    const std::set<const Layer*> chosen(walls.layers.begin(), walls.layers.end());
    std::vector<std::string> paths;
    for (const Layer& layer : scene_.layers) {
      const std::vector<uint32_t> tiles = UnmappedIn(layer);
      const auto passed_over = [&](uint32_t tile) {
        const bool wall = chosen.contains(&layer) && walls.HasTile(tile);
        return shaped(scene_.tiles[tile]) && !wall;
      };
      if (std::any_of(tiles.begin(), tiles.end(), passed_over)) paths.push_back(layer.path);
    }
    if (paths.empty()) return "";
    return absl::StrCat(
        "the tile collision shapes in ", QuoteList(paths),
        R"( are not used; the rules can map {"collision_shape": true} to a terrain)");
  }

  // LDtk's layers each have a grid of their own. The map takes the finest that is painted.
  double ChooseUnit() const {
    std::vector<const Layer*> layers = walls_.layers;
    for (const auto& [layer, tiles] : mapped_) layers.push_back(layer);
    if (layers.empty()) return scene_.layers.empty() ? 1 : scene_.layers[0].cell_size;
    const auto rank = [](const Layer* layer) {
      return std::pair(layer->kind == Layer::Kind::kObjects, layer->cell_size);
    };
    const Layer* finest =
        *std::min_element(layers.begin(), layers.end(),
                          [&](const Layer* a, const Layer* b) { return rank(a) < rank(b); });
    if (std::any_of(scene_.layers.begin(), scene_.layers.end(),
                    [&](const Layer& layer) { return layer.cell_size != finest->cell_size; })) {
      session_.Note("the layers have different grids; a cell is ", finest->cell_size,
                    " pixels, as in layer ", Quoted(finest->path));
    }
    return finest->cell_size;
  }

  absl::StatusOr<Canvas> MakeCanvas() const {
    const double unit = ChooseUnit();
    const Rect& bounds = scene_.bounds;
    const Rect area{bounds.x, bounds.y, static_cast<int>(std::ceil(bounds.width / unit)),
                    static_cast<int>(std::ceil(bounds.height / unit))};
    GRIDWEND_RETURN_IF_ERROR(session_.budget().CheckMapSize(area.width, area.height));
    GRIDWEND_ASSIGN_OR_RETURN(const char ground, palette_.Ground());
    return Canvas(area, unit, ground, session_);
  }

  absl::Status PaintTiles(const Layer& layer, const std::vector<MappedTile>& tiles,
                          Canvas& canvas) {
    for (const MappedTile& tile : tiles) symbols_[tile.tile] = tile.symbol;
    absl::Status status = canvas.Paint(layer, symbols_);
    for (const MappedTile& tile : tiles) symbols_[tile.tile] = 0;
    return status;
  }

  // A mapped tile is no wall; but mapping a whole layer does not open the tiles in it that collide.
  absl::StatusOr<std::vector<MappedTile>> WallTilesIn(const Layer& layer) {
    std::set<uint32_t> spared;
    if (const auto found = mapped_.find(&layer); found != mapped_.end()) {
      for (const MappedTile& tile : found->second) {
        if (tile.picked || walls_.tiles.empty()) spared.insert(tile.tile);
      }
    }
    const std::vector<uint32_t> used = TilesIn(layer);
    if (used.empty() && !layer.path.empty())
      session_.Note("layer ", Quoted(layer.path), " is empty");
    std::vector<MappedTile> tiles;
    for (const uint32_t index : used) {
      if (spared.contains(index) || scene_.tiles[index].is_empty || !walls_.HasTile(index))
        continue;
      GRIDWEND_ASSIGN_OR_RETURN(const char wall, palette_.Wall());
      tiles.push_back({index, wall});
      RecordValue(scene_.tiles[index]);
    }
    has_walls_ = has_walls_ || !tiles.empty();
    return tiles;
  }

  void RecordValue(const Tile& tile) {
    const bool listed = scene_.family != Scene::Family::kCsv || !mapped_.empty();
    if (!tile.is_value || !listed || !walls_.tiles.empty()) return;
    wall_values_.push_back(tile.Name().empty() ? absl::StrCat(tile.id) : std::string{tile.Name()});
  }

  std::string DescribeWalls() const {
    if (!has_walls_ && !mapped_.empty()) return "";
    if (wall_values_.empty()) return walls_.rule;
    return absl::StrCat(walls_.rule, " (the values ", QuoteList(wall_values_), ")");
  }

  const Scene& scene_;
  Session& session_;
  const Palette palette_;
  MappedLayers mapped_;
  Walls walls_;
  // By tile, for the layer being painted.
  std::vector<char> symbols_;
  bool has_walls_ = false;
  std::vector<std::string> wall_values_;
};

}  // namespace

absl::StatusOr<ImportedMap> PaintScene(const Scene& scene, Session& session) {
  return ScenePainter(scene, session).Paint();
}

}  // namespace gridwend::importer
