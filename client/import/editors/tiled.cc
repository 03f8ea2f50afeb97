#include "client/import/editors/tiled.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>
#include <utility>
#include <vector>

#include "client/import/editors/tiled_cells.h"
#include "client/import/editors/tiled_objects.h"
#include "client/import/scene/claim.h"
#include "client/import/scene/tracer.h"
#include "core/base/status_macros.h"

namespace gridwend::importer {
namespace {

// Far enough for any real map, and near enough that sums of coordinates fit an int.
constexpr int kFarthestCell = 1 << 28;
constexpr int kFlipsShift = 28;
constexpr const char* kOrientations =
    "only orthogonal, isometric, oblique and hexagonal maps can be read";

// Tiled lays hexagons out on whole pixels, and takes any other axis or index for "y" or "odd".
Projection HexagonProjection(const Node& map, Vec size, Fields& fields) {
  const bool columns = fields.Text(map, "staggeraxis") == "x";
  const bool even = fields.Text(map, "staggerindex") == "even";
  const Basis axes = columns ? Basis{{0, 1}, {1, 0}} : Basis{};
  const auto [along, across] = axes * size;
  const auto wall =
      static_cast<double>(fields.Integer(map, "hexsidelength", 0, static_cast<int64_t>(across), 0));
  const double tip = std::floor((across - wall) / 2);
  const Vec pitch = axes * Vec{2 * std::floor(along / 2), tip + wall};
  if (pitch.x == 0 || pitch.y == 0) {
    fields.Fail(map, "its hexagons are too small to lie side by side");
    return {};
  }
  const GridKind kind = columns ? (even ? GridKind::kHexEvenQ : GridKind::kHexOddQ)
                                : (even ? GridKind::kHexEvenR : GridKind::kHexOddR);
  const Basis to_screen{{pitch.x, 0}, {0, pitch.y}};
  return {.to_screen = to_screen,
          .from_pixels = to_screen.Inverse(),
          .corner = axes * Vec{0, -tip / 2 / (tip + wall)},
          .tiling = Tiling(kind, wall / (tip + wall))};
}

absl::StatusOr<Projection> ReadProjection(const Node& map) {
  Fields fields;
  const std::string& orientation = fields.Text(map, "orientation");
  if (orientation == "staggered") {
    return Invalid("this is a staggered map, whose coordinates are not those of a square grid; ",
                   kOrientations);
  }
  const auto width = static_cast<double>(fields.Integer(map, "tilewidth", 1, 1 << 20));
  const auto height = static_cast<double>(fields.Integer(map, "tileheight", 1, 1 << 20));
  Projection projection{.to_screen = {{width, 0}, {0, height}},
                        .from_pixels = {{1 / width, 0}, {0, 1 / height}}};
  if (orientation == "isometric") {
    projection = {.isometric = true,
                  .to_screen = {{width / 2, height / 2}, {-width / 2, height / 2}},
                  .from_pixels = {{1 / height, 0}, {0, 1 / height}},
                  .tiling = Tiling(Basis{{1, 1}, {-1, 1}})};
  } else if (orientation == "hexagonal") {
    projection = HexagonProjection(map, {width, height}, fields);
  } else if (orientation == "oblique") {
    projection.to_screen.u.y = ReadPixels(map, "skewy", fields);
    projection.to_screen.v.x = ReadPixels(map, "skewx", fields);
    if (std::abs(projection.to_screen.Determinant()) < 1e-3) {
      fields.Fail(map, "the skew flattens the map to a line");
    }
  } else if (orientation != "orthogonal" && !orientation.empty()) {
    fields.Fail(map["orientation"], "unknown orientation ", Quoted(orientation), "; ",
                kOrientations);
  }
  projection.tile_size = {width, height};
  GRIDWEND_RETURN_IF_ERROR(fields.status());
  return projection;
}

// Tiled stands a tile's art on the bottom-left corner of its cell.
Overhang OverhangOf(const TileArt& art, bool turned, const Projection& projection) {
  if (projection.tiling.hexagonal()) return {};
  const auto& [u, v] = projection.to_screen;
  const Vec cell = projection.isometric ? u * 2 : Vec{u.x, v.y};
  const Vec natural = art.size.x > 0 && art.size.y > 0 ? art.size : cell;
  const Vec unit = art.fits_grid ? natural : cell;
  const Vec offset{art.offset.x / unit.x, art.offset.y / unit.y};
  const Vec drawn = turned && !art.fits_grid ? Vec{natural.y, natural.x} : natural;
  const Vec extra{drawn.x / unit.x - 1, drawn.y / unit.y - 1};
  if (projection.isometric) {
    // It stands upright on a square of ground as wide as it is.
    const Vec aside = Vec{1, -1} * (offset.x + extra.x / 2);
    return extra.x > 0.5 ? Overhang{aside - Vec{extra.x, extra.x}, aside} : Overhang{};
  }
  // Art that is smaller than a cell takes the one that holds its middle.
  const Vec spare{std::min(extra.x, 0.0) / 2, std::min(extra.y, 0.0) / 2};
  return {offset + Vec{0, -extra.y} + spare, offset + Vec{extra.x, 0} - spare};
}

// The sides along which a tile's collision lines run, if they run nowhere else.
absl::StatusOr<Sides> LinedSides(const TileArt& art, const Projection& projection, Budget& budget) {
  const bool fills_cell =
      art.offset == Vec{} && (art.size == projection.tile_size || art.size == Vec{});
  if (projection.isometric || !fills_cell) return 0;
  const Tiling& tiling = projection.tiling;
  const Basis to_cells = projection.to_screen.Inverse();
  Tracer tracer(tiling, {-2, -2, 5, 5}, budget);
  Sides sides = 0;
  for (Shape line : art.lines) {
    line.Transform(to_cells, tiling.Centre({}) - to_cells * projection.tile_size * 0.5);
    const auto [fences, rest] = tracer.Split(line);
    GRIDWEND_RETURN_IF_ERROR(tracer.status());
    if (!rest.empty()) return 0;
    for (const auto& [cell, side] : fences) {
      const bool from_beyond = tiling.Beyond(cell, *side) == Point{};
      if (!from_beyond && cell != Point{}) return 0;
      sides |= from_beyond ? SideToward(-side->step.x, -side->step.y) : side->name;
    }
  }
  return sides;
}

class TiledReader {
 public:
  TiledReader(const std::filesystem::path& path, const Projection& projection, Session& session)
      : path_(path),
        projection_(projection),
        session_(session),
        library_(path, session, scene_),
        objects_(path, projection, gids_, library_, scene_, session.budget()) {}

  absl::StatusOr<Scene> Read(const Node& map) && {
    scene_.tiling = projection_.tiling;
    if (scene_.tiling.hexagonal() && session_.options().tile_size == TileSize::kDrawn) {
      return Invalid("--tile-size drawn is for squares; on hexagons each tile takes its own cell");
    }
    infinite_ = fields_.Flag(map, "infinite", false);
    if (!infinite_) {
      scene_.bounds = {0, 0, Size(map, "width"), Size(map, "height")};
      fields_.Update(map,
                     session_.budget().CheckMapSize(scene_.bounds.width, scene_.bounds.height));
    }
    for (const Node& tileset : fields_.List(map, "tilesets")) {
      library_.AddTileset(tileset, path_, gids_, fields_);
    }
    ReadLayers(map, {});
    GRIDWEND_RETURN_IF_ERROR(fields_.status());
    // Nothing is unpacked until the sizes of all layers are known to fit the budget.
    for (const Packed& packed : packed_) {
      GRIDWEND_RETURN_IF_ERROR(UnpackBlock(packed));
    }
    for (Tile& tile : scene_.tiles) GRIDWEND_RETURN_IF_ERROR(library_.AddClassDefaults(tile));
    ApplyOffsets();
    NoteStrayGids();
    if (infinite_) {
      GRIDWEND_ASSIGN_OR_RETURN(scene_.bounds, FindBounds());
    }
    return std::move(scene_);
  }

 private:
  struct Packed {
    size_t layer;
    Rect box;
    const Node* data;
    absl::string_view encoding;
    absl::string_view compression;
  };

  int Size(const Node& node, absl::string_view name, std::optional<int64_t> fallback = {}) {
    return static_cast<int>(fields_.Integer(node, name, 0, kFarthestCell, fallback));
  }
  int Coordinate(const Node& node, absl::string_view name) {
    return static_cast<int>(fields_.Integer(node, name, -kFarthestCell, kFarthestCell, 0));
  }

  // `group` gives the path, visibility, claim and offset that the layers inherit.
  void ReadLayers(const Node& parent, const Layer& group) {
    for (const Node& node : fields_.List(parent, "layers")) {
      if (!fields_.ok()) return;
      Layer layer{.name = fields_.Text(node, "name")};
      layer.path = group.path + layer.name;
      fields_.Update(node, session_.budget().TakeBytes(std::ssize(group.path)));
      layer.visible = fields_.Flag(node, "visible", true) && group.visible;
      Tile marks{.traits = {library_.ReadTraits(node, node["properties"], fields_, true)}};
      fields_.Update(node, library_.AddClassDefaults(marks));
      layer.claim = std::max(group.claim, ClaimOf(marks));
      const Vec pixels{ReadPixels(node, "offsetx", fields_), ReadPixels(node, "offsety", fields_)};
      if (!session_.options().ignore_offsets) {
        layer.offset = group.offset + projection_.to_screen.Inverse() * pixels;
      }
      const std::string& type = fields_.Text(node, "type");
      if (type == "group") {
        layer.path += '/';
        ReadLayers(node, layer);
      } else if (type == "objectgroup") {
        group_offsets_.push_back(group.offset);
        AddObjectLayer(node, std::move(layer));
      } else if (type == "tilelayer") {
        AddTileLayer(node, std::move(layer));
      } else if (type.empty()) {
        fields_.Fail(node, "layer ", Quoted(layer.path), " has no \"type\"");
      }
    }
  }

  void AddObjectLayer(const Node& node, Layer layer) {
    layer.kind = Layer::Kind::kObjects;
    for (const Node& object : fields_.List(node, "objects")) {
      if (fields_.ok()) layer.objects.push_back(objects_.Read(object, fields_));
    }
    scene_.layers.push_back(std::move(layer));
  }

  void AddTileLayer(const Node& node, Layer layer) {
    const absl::string_view encoding = fields_.Text(node, "encoding");
    const absl::string_view compression = fields_.Text(node, "compression");
    const auto add = [&](const Node& holder, const Rect& box) {
      const Node& data = holder["data"];
      fields_.Update(holder, session_.budget().TakeLayerCells(int64_t{box.width} * box.height));
      packed_.push_back(
          {scene_.layers.size(), box, data.null() ? &holder : &data, encoding, compression});
    };
    const std::vector<Node>& chunks = fields_.List(node, "chunks");
    for (const Node& chunk : chunks) {
      if (!fields_.ok()) return;
      add(chunk, {Coordinate(chunk, "x"), Coordinate(chunk, "y"), Size(chunk, "width"),
                  Size(chunk, "height")});
    }
    const Node& data = node["data"];
    const bool blank = data.cells.empty() && data.children.empty() && Trim(data.text).empty();
    if (chunks.empty() && !(infinite_ && blank)) {
      add(node,
          {Coordinate(node, infinite_ ? "startx" : "x"),
           Coordinate(node, infinite_ ? "starty" : "y"), Size(node, "width", scene_.bounds.width),
           Size(node, "height", scene_.bounds.height)});
    }
    scene_.layers.push_back(std::move(layer));
  }

  absl::StatusOr<uint32_t> AddTile(uint32_t gid) {
    GRIDWEND_RETURN_IF_ERROR(session_.budget().TakeElements(1));
    auto [tile, art] = gids_.Find(gid);
    tile.flips = gid >> kFlipsShift;
    GRIDWEND_ASSIGN_OR_RETURN(tile.lined_sides, LinedSides(art, projection_, session_.budget()));
    return scene_.AddTile(tile, OverhangOf(art, (tile.flips & kFlipDiagonal) != 0, projection_));
  }

  absl::Status UnpackBlock(const Packed& packed) {
    Layer& layer = scene_.layers[packed.layer];
    absl::StatusOr<std::vector<uint32_t>> cells =
        DecodeGids(*packed.data, packed.encoding, packed.compression,
                   static_cast<size_t>(packed.box.width) * packed.box.height);
    if (!cells.ok()) {
      return At(absl::StrCat("line ", packed.data->line, ": layer ", Quoted(layer.path)),
                cells.status());
    }
    uint32_t last_gid = 0;
    uint32_t last_tile = 0;
    for (uint32_t& cell : *cells) {
      const uint32_t gid = (cell & kTileIdMask) == 0 ? 0 : cell;
      if (gid != 0 && gid != last_gid) {
        last_gid = gid;
        uint32_t& tile = tile_of_gid_[gid];
        if (tile == 0) {
          GRIDWEND_ASSIGN_OR_RETURN(tile, AddTile(gid));
        }
        last_tile = tile;
      }
      cell = gid == 0 ? 0 : last_tile;
    }
    if (last_gid != 0) layer.blocks.push_back({packed.box, *std::move(cells)});
    return absl::OkStatus();
  }

  // On an isometric map, the offset of a group or a tile layer is height. It moves neither tiles
  // nor the objects that are raised with them.
  void ApplyOffsets() {
    std::set<std::pair<double, double>> heights;
    for (Layer& layer : scene_.layers) {
      if (!projection_.isometric || layer.kind == Layer::Kind::kObjects) continue;
      heights.emplace(layer.offset.x, layer.offset.y);
      layer.offset = {};
    }
    auto group_offset = group_offsets_.begin();
    for (Layer& layer : scene_.layers) {
      if (layer.kind != Layer::Kind::kObjects) continue;
      const Vec height = *group_offset++;
      if (heights.contains({layer.offset.x, layer.offset.y})) continue;
      const Vec shift = projection_.isometric ? layer.offset - height : layer.offset;
      for (Object& object : layer.objects) {
        object.shape.Transform({}, shift);
        object.place = object.place + shift;
      }
    }
  }

  void NoteStrayGids() {
    std::vector<std::string> gids;
    for (const Tile& tile : scene_.tiles) {
      if (tile.is_stray && tile.gid != 0) gids.push_back(absl::StrCat(tile.gid));
    }
    if (gids.empty()) return;
    session_.Note("these gids are in no tileset, and count as tiles without properties: ",
                  QuoteList(gids));
  }

  // The box round all layers' cells; or round the objects, in a map that has nothing else.
  absl::StatusOr<Rect> FindBounds() const {
    Extent cells;
    Extent objects;
    constexpr Rect kEverywhere{-kFarthestCell, -kFarthestCell, 2 * kFarthestCell,
                               2 * kFarthestCell};
    for (const Layer& layer : scene_.layers) {
      const Point shift = layer.ShiftInCells(1);
      for (const auto& [box, tiles] : layer.blocks) {
        for (size_t i = 0; i < tiles.size(); ++i) {
          if (tiles[i] == 0) continue;
          const Point own{box.x + static_cast<int>(i % box.width),
                          box.y + static_cast<int>(i / box.width)};
          cells.Add(Rect::Of(scene_.tiling.hexagonal() ? scene_.tiling.Moved(own, layer.offset)
                                                       : Point{own.x + shift.x, own.y + shift.y}));
        }
      }
      for (const Object& object : layer.objects) objects.Add(CellBounds(object.shape, kEverywhere));
    }
    if (cells.empty() && objects.empty()) return Invalid("this infinite map is empty");
    return cells.empty() ? objects.box() : cells.box();
  }

  const std::filesystem::path& path_;
  const Projection& projection_;
  Session& session_;
  Scene scene_;
  Fields fields_;
  GidTable gids_;
  TiledLibrary library_;
  ObjectReader objects_;
  bool infinite_ = false;
  std::vector<Packed> packed_;
  // For each object layer, the part of its offset that comes from groups.
  std::vector<Vec> group_offsets_;
  std::unordered_map<uint32_t, uint32_t> tile_of_gid_;
};

}  // namespace

absl::StatusOr<Scene> ReadTiled(const Node& map, const std::filesystem::path& path,
                                Session& session) {
  GRIDWEND_ASSIGN_OR_RETURN(const Projection projection, ReadProjection(map));
  return TiledReader(path, projection, session).Read(map);
}

}  // namespace gridwend::importer
