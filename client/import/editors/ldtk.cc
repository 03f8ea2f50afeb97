#include "client/import/editors/ldtk.h"

#include <cmath>
#include <map>
#include <utility>

#include "absl/strings/ascii.h"
#include "client/import/base/json.h"
#include "client/import/editors/ldtk_levels.h"
#include "client/import/editors/tiled_cells.h"
#include "core/base/status_macros.h"

namespace gridwend::importer {
namespace {

constexpr int kMostPixels = 1 << 28;

class LdtkReader {
 public:
  explicit LdtkReader(Session& session) : session_(session) {
    scene_.family = Scene::Family::kLdtk;
  }

  absl::Status ReadDefinitions(const Node& defs) {
    for (const Node& layer : fields_.List(defs, "layers")) ReadValueNames(layer);
    for (const Node& tileset : fields_.List(defs, "tilesets")) ReadTileTags(tileset);
    return fields_.status();
  }

  absl::StatusOr<Scene> ReadLevel(const Node& level, const std::string& path) && {
    scene_.bounds = {0, 0, Pixels(level, "pxWid"), Pixels(level, "pxHei")};
    if (level["layerInstances"].null()) fields_.Fail(level, "the level has no \"layerInstances\"");
    const std::vector<Node>& topmost_first = fields_.List(level, "layerInstances");
    for (auto node = topmost_first.rbegin(); node != topmost_first.rend() && fields_.ok(); ++node) {
      fields_.Update(*node, session_.budget().TakeBytes(std::ssize(path)));
      scene_.layers.push_back(ReadLayer(*node, path));
    }
    GRIDWEND_RETURN_IF_ERROR(fields_.status());
    return std::move(scene_);
  }

 private:
  // A tileset, or the values of an IntGrid layer.
  struct Set {
    int index = -1;
    bool is_values = false;
    std::map<int64_t, Traits> traits;
    std::map<int64_t, uint32_t> tiles;
  };

  int Pixels(const Node& node, absl::string_view name, std::optional<int64_t> fallback = {}) {
    return static_cast<int>(fields_.Integer(node, name, -kMostPixels, kMostPixels, fallback));
  }
  int64_t Id(const Node& node, absl::string_view name, std::optional<int64_t> fallback = {}) {
    return fields_.Integer(node, name, -1, INT32_MAX, fallback);
  }
  Vec Pair(const Node& node, absl::string_view name) {
    const std::vector<Node>& items = fields_.List(node, name);
    if (items.size() != 2) {
      fields_.Fail(node, Quoted(name), " must be a list of two numbers");
      return {};
    }
    const Vec pair{fields_.AsNumber(items[0], Quoted(name)),
                   fields_.AsNumber(items[1], Quoted(name))};
    if (std::abs(pair.x) <= kMostPixels && std::abs(pair.y) <= kMostPixels) return pair;
    fields_.Fail(node, Quoted(name), " is too far from the level");
    return {};
  }

  // A level file by itself has no definitions, so its sets are made as they are met.
  Set& SetOf(bool is_values, int64_t uid, const std::string& name) {
    Set& set = sets_[{is_values, uid}];
    if (set.index < 0) {
      set = {static_cast<int>(scene_.sets.size()), is_values};
      scene_.sets.push_back(name);
    }
    return set;
  }

  uint32_t TileOf(Set& set, int64_t id, const Node& place) {
    uint32_t& tile = set.tiles[id];
    if (tile != 0) return tile;
    fields_.Update(place, session_.budget().TakeElements(1));
    auto traits = set.traits.extract(id);
    return tile = scene_.AddTile(
               {.id = id,
                .set = set.index,
                .is_value = set.is_values,
                .traits = {traits ? scene_.AddTraits(std::move(traits.mapped())) : nullptr}});
  }

  void ReadValueNames(const Node& layer) {
    Set& set = SetOf(true, Id(layer, "uid"), fields_.Text(layer, "identifier"));
    std::map<int64_t, std::string> groups;
    for (const Node& group : fields_.List(layer, "intGridValuesGroups")) {
      groups[Id(group, "uid")] = fields_.Text(group, "identifier").substr(0, 128);
    }
    int64_t position = 0;  // Before LDtk 0.8 that was the value.
    for (const Node& value : fields_.List(layer, "intGridValues")) {
      set.traits[Id(value, "value", ++position)] = {fields_.Text(value, "identifier"),
                                                    groups[Id(value, "groupUid", 0)]};
    }
  }

  // A tile's enum tags become properties that are true, and its custom data the property "data".
  void ReadTileTags(const Node& tileset) {
    Set& set = SetOf(false, Id(tileset, "uid"), fields_.Text(tileset, "identifier"));
    for (const Node& tag : fields_.List(tileset, "enumTags")) {
      const std::string name =
          absl::AsciiStrToLower(fields_.Text(tag, "enumValueId").substr(0, 128));
      for (const Node& id : fields_.List(tag, "tileIds")) {
        set.traits[fields_.AsInteger(id, "a tile's id", 0, INT32_MAX)].properties[name] = "true";
      }
    }
    for (const Node& custom : fields_.List(tileset, "customData")) {
      set.traits[Id(custom, "tileId")].properties["data"] = fields_.Text(custom, "data");
    }
  }

  Layer ReadLayer(const Node& node, const std::string& level_path) {
    Layer layer{.name = fields_.Text(node, "__identifier")};
    layer.path = absl::StrCat(level_path, "/", layer.name);
    layer.visible = fields_.Flag(node, "visible", true);
    layer.cell_size = static_cast<double>(fields_.Integer(node, "__gridSize", 1, 1 << 16));
    if (!session_.options().ignore_offsets) {
      layer.offset.x = Pixels(node, "__pxTotalOffsetX", Pixels(node, "pxOffsetX", 0));
      layer.offset.y = Pixels(node, "__pxTotalOffsetY", Pixels(node, "pxOffsetY", 0));
    }
    const std::string& type = fields_.Text(node, "__type");
    if (type == "IntGrid") {
      layer.kind = Layer::Kind::kValues;
      ReadValues(node, layer);
    } else if (type == "Entities") {
      layer.kind = Layer::Kind::kObjects;
      for (const Node& entity : fields_.List(node, "entityInstances")) AddEntity(entity, layer);
    } else {
      layer.kind = type == "Tiles" ? Layer::Kind::kTiles : Layer::Kind::kGeneratedTiles;
      ReadTiles(node, type == "Tiles" ? "gridTiles" : "autoLayerTiles", layer);
    }
    return layer;
  }

  void ReadValues(const Node& node, Layer& layer) {
    Block block{{0, 0, Pixels(node, "__cWid"), Pixels(node, "__cHei")}};
    const int64_t count = int64_t{block.box.width} * block.box.height;
    const std::string place = absl::StrCat("layer ", Quoted(layer.name));
    fields_.Update(node,
                   At(place, session_.budget().CheckMapSize(block.box.width, block.box.height)));
    if (fields_.ok()) fields_.Update(node, session_.budget().TakeLayerCells(count));
    if (!fields_.ok()) return;
    if (node["intGridCsv"].null() && !node["intGrid"].null()) {
      block.cells.resize(count);
      // Before LDtk 0.8 only the filled cells were listed, with values from 0.
      for (const Node& cell : fields_.List(node, "intGrid")) {
        block.cells[fields_.Integer(cell, "coordId", 0, count - 1)] = Id(cell, "v") + 1;
      }
    } else {
      absl::StatusOr<std::vector<uint32_t>> values = DecodeGids(node["intGridCsv"], "", "", count);
      fields_.Update(node, At(place, values.status()));
      if (values.ok()) block.cells = *std::move(values);
    }
    Set& set = SetOf(true, Id(node, "layerDefUid", -1), layer.name);
    for (uint32_t& cell : block.cells) {
      if (cell != 0 && fields_.ok()) cell = TileOf(set, cell, node);
    }
    layer.blocks.push_back(std::move(block));
  }

  // Tiles can be stacked, so each is a block of its own.
  void ReadTiles(const Node& node, absl::string_view list, Layer& layer) {
    Set& set = SetOf(false, Id(node, "__tilesetDefUid", -1), "");
    for (const Node& tile : fields_.List(node, list)) {
      const Vec cell = Pair(tile, "px") * (1 / layer.cell_size) + Vec{0.5, 0.5};
      layer.blocks.push_back(
          {Rect::Of({static_cast<int>(std::floor(cell.x)), static_cast<int>(std::floor(cell.y))}),
           {TileOf(set, Id(tile, "t", -1), tile)}});
    }
  }

  void AddEntity(const Node& entity, Layer& layer) {
    const auto side = [&](absl::string_view name) -> double {
      return Pixels(entity, name, static_cast<int64_t>(layer.cell_size));
    };
    const Vec size{side("width"), side("height")};
    const Vec pivot = entity["__pivot"].null() ? Vec{} : Pair(entity, "__pivot");
    Shape shape = Shape::Rectangle(size);
    shape.Transform({},
                    Pair(entity, "px") + layer.offset - Vec{pivot.x * size.x, pivot.y * size.y});
    Traits traits{.class_name = fields_.Text(entity, "__identifier")};
    for (const Node& field : fields_.List(entity, "fieldInstances")) {
      traits.properties[absl::AsciiStrToLower(fields_.Text(field, "__identifier"))] =
          field["__value"].text;
    }
    layer.objects.push_back(
        {std::move(shape), scene_.AddTile({.traits = {scene_.AddTraits(std::move(traits))}})});
  }

  Session& session_;
  Scene scene_;
  Fields fields_;
  std::map<std::pair<bool, int64_t>, Set> sets_;
};

absl::StatusOr<Scene> ReadLevelFile(const std::filesystem::path& file, const LdtkLevel& level,
                                    LdtkReader& reader, Session& session) {
  GRIDWEND_ASSIGN_OR_RETURN(const std::string text, session.ReadLinkedText(file));
  GRIDWEND_ASSIGN_OR_RETURN(const Node document, ParseJson(text, session.budget()));
  return std::move(reader).ReadLevel(document, level.path);
}

}  // namespace

bool IsLdtk(const Node& root) {
  return !root["jsonVersion"].null() || !root["defs"].null() || !root["layerInstances"].null() ||
         !root["levels"].null();
}

absl::StatusOr<Scene> ReadLdtk(const Node& root, const std::filesystem::path& path,
                               Session& session) {
  GRIDWEND_ASSIGN_OR_RETURN(const LdtkLevel level, ChooseLevel(root, session));
  LdtkReader reader(session);
  GRIDWEND_RETURN_IF_ERROR(reader.ReadDefinitions(root["defs"]));
  const Node& node = *level.node;
  if (!node["layerInstances"].null() || node["externalRelPath"].null()) {
    return std::move(reader).ReadLevel(node, level.path);
  }
  const std::filesystem::path file = ResolveLink(path, node["externalRelPath"].text);
  absl::StatusOr<Scene> scene = ReadLevelFile(file, level, reader, session);
  if (!scene.ok()) return At(absl::StrCat("level ", Printable(file.string())), scene.status());
  return scene;
}

}  // namespace gridwend::importer
