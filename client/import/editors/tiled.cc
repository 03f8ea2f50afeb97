#include "client/import/editors/tiled.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "client/import/editors/tiled_cells.h"
#include "client/import/editors/tiled_objects.h"
#include "core/base/status_macros.h"

namespace gridwend::importer {
namespace {

// Far enough for any real map, and near enough that sums of coordinates fit an int.
constexpr int kFarthestCell = 1 << 28;

absl::StatusOr<Projection> ReadProjection(const Node& map) {
  Fields fields;
  const std::string& orientation = fields.Text(map, "orientation");
  if (orientation == "hexagonal" || orientation == "staggered") {
    return Invalid("this is a ", orientation, " map, whose cells do not form a square grid; ",
                   "only orthogonal, isometric and oblique maps can be read");
  }
  const auto width = static_cast<double>(fields.Integer(map, "tilewidth", 1, 1 << 20));
  const auto height = static_cast<double>(fields.Integer(map, "tileheight", 1, 1 << 20));
  Projection projection{.to_screen = {{width, 0}, {0, height}},
                        .from_pixels = {{1 / width, 0}, {0, 1 / height}}};
  if (orientation == "isometric") {
    projection = {.isometric = true,
                  .to_screen = {{width / 2, height / 2}, {-width / 2, height / 2}},
                  .from_pixels = {{1 / height, 0}, {0, 1 / height}}};
  } else if (orientation == "oblique") {
    projection.to_screen.u.y = ReadPixels(map, "skewy", fields);
    projection.to_screen.v.x = ReadPixels(map, "skewx", fields);
    if (std::abs(projection.to_screen.Determinant()) < 1e-3) {
      fields.Fail(map, "the skew flattens the map to a line");
    }
  } else if (orientation != "orthogonal" && !orientation.empty()) {
    fields.Fail(map["orientation"], "unknown orientation ", Quoted(orientation),
                "; only orthogonal, isometric and oblique maps can be read");
  }
  GRIDWEND_RETURN_IF_ERROR(fields.status());
  return projection;
}

// The tightest box round some cells.
class Extent {
 public:
  void Add(int x, int y) {
    low_ = {std::min(low_.x, x), std::min(low_.y, y)};
    high_ = {std::max(high_.x, x), std::max(high_.y, y)};
  }
  void Add(const Rect& box) {
    if (box.width == 0 || box.height == 0) return;
    Add(box.x, box.y);
    Add(box.x + box.width - 1, box.y + box.height - 1);
  }
  bool empty() const { return low_.x > high_.x; }
  Rect box() const { return {low_.x, low_.y, high_.x - low_.x + 1, high_.y - low_.y + 1}; }

 private:
  Point low_{INT32_MAX, INT32_MAX};
  Point high_{INT32_MIN, INT32_MIN};
};

class TiledReader {
 public:
  TiledReader(const std::filesystem::path& path, const Projection& projection, Session& session)
      : path_(path),
        projection_(projection),
        session_(session),
        library_(session, scene_),
        objects_(path, projection, gids_, library_, scene_, session.budget()) {}

  absl::StatusOr<Scene> Read(const Node& map) && {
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

  // `group` gives the path, visibility and offset that the layers inherit.
  void ReadLayers(const Node& parent, const Layer& group) {
    for (const Node& node : fields_.List(parent, "layers")) {
      if (!fields_.ok()) return;
      Layer layer{.name = fields_.Text(node, "name")};
      layer.path = group.path + layer.name;
      fields_.Update(node, session_.budget().TakeBytes(std::ssize(group.path)));
      layer.visible = fields_.Flag(node, "visible", true) && group.visible;
      const Vec pixels{ReadPixels(node, "offsetx", fields_), ReadPixels(node, "offsety", fields_)};
      if (!session_.options().ignore_offsets) {
        layer.offset = group.offset + projection_.to_screen.Inverse() * pixels;
      }
      const std::string& type = fields_.Text(node, "type");
      if (type == "group") {
        layer.path += '/';
        ReadLayers(node, layer);
      } else if (type == "objectgroup") {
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
      if (fields_.ok()) layer.objects.push_back(objects_.Read(object, layer.offset, fields_));
    }
    scene_.layers.push_back(std::move(layer));
  }

  void AddTileLayer(const Node& node, Layer layer) {
    // On an isometric map an offset lifts a layer off the ground, and its cells stay the same.
    if (projection_.isometric) layer.offset = {};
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
      const uint32_t gid = cell & kTileIdMask;
      if (gid != 0 && gid != last_gid) {
        last_gid = gid;
        uint32_t& tile = tile_of_gid_[gid];
        if (tile == 0) {
          GRIDWEND_RETURN_IF_ERROR(session_.budget().TakeElements(1));
          tile = scene_.AddTile(gids_.Find(gid).first);
        }
        last_tile = tile;
      }
      cell = gid == 0 ? 0 : last_tile;
    }
    if (last_gid != 0) layer.blocks.push_back({packed.box, *std::move(cells)});
    return absl::OkStatus();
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
          cells.Add(box.x + shift.x + static_cast<int>(i % box.width),
                    box.y + shift.y + static_cast<int>(i / box.width));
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
  std::unordered_map<uint32_t, uint32_t> tile_of_gid_;
};

}  // namespace

absl::StatusOr<Scene> ReadTiled(const Node& map, const std::filesystem::path& path,
                                Session& session) {
  GRIDWEND_ASSIGN_OR_RETURN(const Projection projection, ReadProjection(map));
  return TiledReader(path, projection, session).Read(map);
}

}  // namespace gridwend::importer
