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
#include "client/import/scene/shape_painter.h"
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

  absl::StatusOr<ImportedFloor> Paint() && {
    GRIDWEND_ASSIGN_OR_RETURN(mapped_, ApplyMapping(scene_, palette_, session_));
    GRIDWEND_ASSIGN_OR_RETURN(walls_, ChooseWalls());
    GRIDWEND_ASSIGN_OR_RETURN(Canvas canvas, MakeCanvas());
    ShapePainter shapes(canvas, palette_.rules().diagonals, session_);
    const auto paint = [&](const Layer& layer, const std::vector<MappedTile>& tiles) {
      return WithSymbols(tiles, [&] {
        return layer.kind == Layer::Kind::kObjects ? shapes.Paint(layer, symbols_)
                                                   : canvas.Paint(layer, symbols_);
      });
    };
    for (const auto& [layer, tiles] : mapped_.terrains)
      GRIDWEND_RETURN_IF_ERROR(paint(*layer, tiles));
    for (const Layer* layer : walls_.layers) {
      GRIDWEND_ASSIGN_OR_RETURN(const std::vector<MappedTile> tiles, WallTilesIn(*layer));
      GRIDWEND_RETURN_IF_ERROR(paint(*layer, tiles));
    }
    GRIDWEND_RETURN_IF_ERROR(shapes.SealPinches());
    for (const auto& fenced : mapped_.fences) {
      GRIDWEND_RETURN_IF_ERROR(
          WithSymbols(fenced.second, [&] { return canvas.PaintFences(*fenced.first, symbols_); }));
    }
    ImportedFloor floor{{.rules = palette_.rules(), .wall_rule = DescribeWalls()},
                        FindMarkers(canvas)};
    GRIDWEND_ASSIGN_OR_RETURN(floor.map.grid, std::move(canvas).Finish());
    return floor;
  }

 private:
  // Any object may be the far end of a link, also of one from another floor.
  std::vector<Marker> FindMarkers(const Canvas& canvas) {
    std::vector<Marker> markers;
    if (palette_.mapping().links.empty()) return markers;
    constexpr size_t kLongestName = 256;
    for (const Layer& layer : scene_.layers) {
      for (const Object& object : layer.objects) {
        const Tile& tile = scene_.tiles[object.tile];
        const Point cell =
            scene_.tiling.CellAt(object.place * (1 / canvas.unit()) + Vec{1e-9, 1e-9});
        const absl::string_view name = tile.Name().empty() ? tile.Text("name") : Trim(tile.Name());
        markers.push_back({{cell.x - canvas.area().x, cell.y - canvas.area().y},
                           object.id,
                           std::string{name.substr(0, kLongestName)},
                           std::string{tile.ClassName().substr(0, kLongestName)},
                           std::move(mapped_.leads[object.tile])});
      }
    }
    return markers;
  }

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

  // What the mapping gives a layer's tiles: terrains, and then fences.
  std::vector<MappedTile> MappedIn(const Layer& layer) const {
    std::vector<MappedTile> tiles;
    for (const MappedLayers* layers : {&mapped_.terrains, &mapped_.fences}) {
      const auto found = layers->find(&layer);
      if (found != layers->end())
        tiles.insert(tiles.end(), found->second.begin(), found->second.end());
    }
    return tiles;
  }

  std::vector<uint32_t> UnmappedIn(const Layer& layer) const {
    std::vector<uint32_t> tiles = TilesIn(layer);
    std::set<uint32_t> mapped;
    for (const MappedTile& tile : MappedIn(layer)) mapped.insert(tile.tile);
    std::erase_if(tiles, [&](uint32_t tile) {
      return mapped.contains(tile) || mapped_.leads.contains(tile);
    });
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
        R"(; the rules can map {"property": NAME, "equals": VALUE} to a terrain, or to fences)");
    return doubts;
  }

  // LDtk's layers each have a grid of their own. The map takes the finest that is painted.
  double ChooseUnit() const {
    std::vector<const Layer*> layers = walls_.layers;
    for (const auto& [layer, tiles] : mapped_.terrains) layers.push_back(layer);
    for (const auto& [layer, tiles] : mapped_.fences) layers.push_back(layer);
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
    return Canvas(scene_, area, unit, ground, palette_.Wall().value_or(0), session_);
  }

  template <typename Paint>
  absl::Status WithSymbols(const std::vector<MappedTile>& tiles, Paint paint) {
    for (const MappedTile& tile : tiles) symbols_[tile.tile] = tile.symbol;
    absl::Status status = paint();
    for (const MappedTile& tile : tiles) symbols_[tile.tile] = 0;
    return status;
  }

  // A mapped tile is no wall; but mapping a whole layer does not open the tiles in it that collide.
  absl::StatusOr<std::vector<MappedTile>> WallTilesIn(const Layer& layer) {
    std::set<uint32_t> spared;
    for (const MappedTile& tile : MappedIn(layer)) {
      if (tile.picked || !walls_.Marks(tile.tile)) spared.insert(tile.tile);
    }
    const std::vector<uint32_t> used = TilesIn(layer);
    if (used.empty() && !layer.path.empty())
      session_.Note("layer ", Quoted(layer.path), " is empty");
    std::vector<MappedTile> tiles;
    for (const uint32_t index : used) {
      if (spared.contains(index) || scene_.tiles[index].is_empty || !walls_.Has(layer, index))
        continue;
      if (const Tile& tile = scene_.tiles[index]; IsFence(layer, index)) {
        const Sides sides = scene_.tiling.Flipped(tile.lined_sides, tile.flips);
        mapped_.fences[&layer].push_back({index, static_cast<char>(sides)});
        session_.Note(kLinesAreFences);
        has_walls_ = true;
        continue;
      }
      GRIDWEND_ASSIGN_OR_RETURN(const char wall, palette_.Wall());
      tiles.push_back({index, wall});
      if (walls_.tiles.empty() || walls_.Heeds(layer.claim)) RecordValue(scene_.tiles[index]);
    }
    has_walls_ = has_walls_ || !tiles.empty();
    return tiles;
  }

  // Whether a wall tile collides only by lines along its border.
  bool IsFence(const Layer& layer, uint32_t tile) const {
    return scene_.tiles[tile].lined_sides != 0 && MakesFencesOfLines(session_.options()) &&
           !walls_.tiles.empty() &&
           std::max(layer.claim, walls_.tiles[tile]).strength == Claim::kWallArt;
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
  Mapped mapped_;
  Walls walls_;
  // By tile, for the layer being painted.
  std::vector<char> symbols_;
  bool has_walls_ = false;
  std::vector<std::string> wall_values_;
};

}  // namespace

absl::StatusOr<ImportedFloor> PaintScene(const Scene& scene, Session& session) {
  return ScenePainter(scene, session).Paint();
}

}  // namespace gridwend::importer
