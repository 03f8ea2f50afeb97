#include "client/import/scene/paint.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "absl/strings/str_join.h"
#include "client/import/rules/palette.h"
#include "client/import/scene/canvas.h"
#include "client/import/scene/claim.h"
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
    Walls walls = FindWallsByConvention(scene_);
    const std::vector<std::string> doubts = DescribeDoubts(walls);
    if (walls.layers.empty() && mapped_.empty()) {
      return Invalid("no layer or property marks the walls in a usual way", ListLayers(scene_),
                     doubts.empty() ? "" : "\n", absl::StrJoin(doubts, "\n"));
    }
    if (walls.layers.empty()) NoteNoWalls();
    for (const std::string& doubt : doubts) session_.Note(doubt);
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
      if (!layer.only_tags && !UnmappedIn(layer).empty()) unmapped.push_back(&layer);
    }
    session_.Note(R"(no walls were found beyond what the rules map; set "find_walls": false if )",
                  "that is right",
                  unmapped.empty() ? "" : ", or name them: ", SuggestLayers(unmapped));
  }

  // What is left open although it may be meant to block, in ways that only the game knows.
  std::vector<std::string> DescribeDoubts(const Walls& walls) const {
    if (walls.tiles.empty()) return {};
    std::vector<std::string> shaped;
    std::vector<std::string> named;
    std::vector<std::string> properties;
    std::set<const Traits*> seen{nullptr};
    for (const Layer& layer : scene_.layers) {
      std::vector<uint32_t> open = UnmappedIn(layer);
      std::erase_if(open, [&](uint32_t tile) { return walls.Has(layer, tile); });
      const auto has_shape = [&](uint32_t tile) { return scene_.tiles[tile].has_collision_shape; };
      if (std::any_of(open.begin(), open.end(), has_shape)) shaped.push_back(layer.path);
      if (!open.empty() && layer.kind != Layer::Kind::kGeneratedTiles && !walls.layers.empty() &&
          layer.claim.strength != Claim::kOpen && !walls.Heeds(layer.claim) &&
          HintsAtWalls(layer.name)) {
        named.push_back(layer.path);
      }
      for (const uint32_t tile : open) {
        for (const Traits* traits : scene_.tiles[tile].traits) {
          if (walls.tiles[tile].strength == Claim::kOpen || !seen.insert(traits).second) continue;
          for (const auto& [name, value] : traits->properties) {
            if (HintsAtWalls(name) && !IsFalse(value)) properties.push_back(name);
          }
        }
      }
    }
    std::vector<std::string> doubts;
    const auto add = [&](const char* start, const std::vector<std::string>& names,
                         const char* end) {
      if (!names.empty()) doubts.push_back(absl::StrCat(start, QuoteList(names), end));
    };
    add("the tile collision shapes in ", shaped,
        R"( are not used; the rules can map {"collision_shape": true} to a terrain)");
    add("these layers count as art: ", named, "; --layer names the ones that are walls");
    add("these properties look like collision rules, but are not used: ", properties,
        R"(; the rules can map {"property": NAME, "equals": VALUE} to a terrain)");
    return doubts;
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
    return Canvas(scene_, area, unit, ground, session_);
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
        if (tile.picked || !walls_.Marks(tile.tile)) spared.insert(tile.tile);
      }
    }
    const std::vector<uint32_t> used = TilesIn(layer);
    if (used.empty() && !layer.path.empty())
      session_.Note("layer ", Quoted(layer.path), " is empty");
    std::vector<MappedTile> tiles;
    for (const uint32_t index : used) {
      if (spared.contains(index) || scene_.tiles[index].is_empty || !walls_.Has(layer, index))
        continue;
      GRIDWEND_ASSIGN_OR_RETURN(const char wall, palette_.Wall());
      tiles.push_back({index, wall});
      if (walls_.tiles.empty() || walls_.Heeds(layer.claim)) RecordValue(scene_.tiles[index]);
    }
    has_walls_ = has_walls_ || !tiles.empty();
    return tiles;
  }

  void RecordValue(const Tile& tile) {
    const bool listed = scene_.family != Scene::Family::kCsv || !mapped_.empty();
    if (!tile.is_value || !listed) return;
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
