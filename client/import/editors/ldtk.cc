#include "client/import/editors/ldtk.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <utility>

#include "absl/strings/ascii.h"
#include "client/import/base/json.h"
#include "client/import/editors/tiled_cells.h"
#include "client/import/scene/claim.h"
#include "core/base/status_macros.h"

namespace gridwend::importer {
namespace {

constexpr int kMostPixels = 1 << 28;

class LdtkReader {
 public:
  explicit LdtkReader(Session& session) : session_(session) {
    scene_.family = Scene::Family::kLdtk;
  }

  absl::Status ReadProject(const Node& root) {
    for (const auto& [level, path] : ListLevels(root))
      level_names_[(*level)["iid"].text] = path.substr(0, 256);
    const Node& defs = root["defs"];
    for (const Node& layer : fields_.List(defs, "layers")) ReadLayerDefinition(layer);
    for (const Node& tileset : fields_.List(defs, "tilesets")) ReadTileTags(tileset);
    return fields_.status();
  }

  absl::StatusOr<Scene> ReadLevel(const Node& level, const std::string& path) && {
    scene_.bounds = {0, 0, Pixels(level, "pxWid"), Pixels(level, "pxHei")};
    level_names_[level["iid"].text] = "";
    const Node& source = level["layerInstances"];
    if (source.unparsed.empty()) fields_.Fail(level, "the level has no list of \"layerInstances\"");
    GRIDWEND_RETURN_IF_ERROR(fields_.status());
    GRIDWEND_ASSIGN_OR_RETURN(const Node layers,
                              ParseJson(source.unparsed, session_.budget(), source.line));
    const std::vector<Node>& topmost_first = layers.children;
    for (auto node = topmost_first.rbegin(); node != topmost_first.rend() && fields_.ok(); ++node) {
      fields_.Update(*node, session_.budget().TakeBytes(std::ssize(path)));
      AddLayer(*node, path);
    }
    // Tiles are generated from values, so a name like "Walls" counts only if the values say
    // nothing.
    for (Layer& layer : scene_.layers) {
      const bool is_art = layer.claim.strength == Claim::kWallArt;
      if (values_claim_walls_ && layer.kind == Layer::Kind::kGeneratedTiles && is_art)
        layer.claim = {};
    }
    GRIDWEND_RETURN_IF_ERROR(fields_.status());
    return std::move(scene_);
  }

 private:
  // A tileset, or the values of an IntGrid layer.
  struct Set {
    int index = -1;
    bool is_values = false;
    // Of a tile, in pixels. 0 if it is not known.
    double side = 0;
    std::map<int64_t, Traits*> traits;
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

  Traits& TraitsOf(Set& set, int64_t id) {
    Traits*& traits = set.traits[id];
    if (traits == nullptr) traits = &scene_.traits.emplace_back();
    return *traits;
  }

  uint32_t AddTile(const Set& set, int64_t id, const Overhang& art, const Node& place) {
    fields_.Update(place, session_.budget().TakeElements(1));
    Tile tile{.id = id, .set = set.index, .is_value = set.is_values};
    if (const auto found = set.traits.find(id); found != set.traits.end()) {
      tile.traits[0] = found->second;
    }
    return scene_.AddTile(tile, art);
  }

  void ReadLayerDefinition(const Node& layer) {
    const auto pivot = [&](absl::string_view name) {
      return std::clamp(fields_.Number(layer, name, 0), 0.0, 1.0);
    };
    pivots_[Id(layer, "uid")] = {pivot("tilePivotX"), pivot("tilePivotY")};
    Set& set = SetOf(true, Id(layer, "uid"), fields_.Text(layer, "identifier"));
    std::map<int64_t, std::string> groups;
    for (const Node& group : fields_.List(layer, "intGridValuesGroups")) {
      groups[Id(group, "uid")] = fields_.Text(group, "identifier").substr(0, 128);
    }
    int64_t position = 0;  // Before LDtk 0.8 that was the value.
    for (const Node& value : fields_.List(layer, "intGridValues")) {
      TraitsOf(set, Id(value, "value", ++position)) = {fields_.Text(value, "identifier"),
                                                       groups[Id(value, "groupUid", 0)]};
    }
  }

  // A tile's enum tags become properties that are true, and its custom data the property "data".
  void ReadTileTags(const Node& tileset) {
    Set& set = SetOf(false, Id(tileset, "uid"), fields_.Text(tileset, "identifier"));
    set.side = Pixels(tileset, "tileGridSize", 0);
    for (const Node& tag : fields_.List(tileset, "enumTags")) {
      const std::string name =
          absl::AsciiStrToLower(fields_.Text(tag, "enumValueId").substr(0, 128));
      for (const Node& id : fields_.List(tag, "tileIds")) {
        TraitsOf(set, fields_.AsInteger(id, "a tile's id", 0, INT32_MAX)).properties[name] = "true";
      }
    }
    for (const Node& custom : fields_.List(tileset, "customData")) {
      TraitsOf(set, Id(custom, "tileId")).properties["data"] = fields_.Text(custom, "data");
    }
  }

  void AddLayer(const Node& node, const std::string& level_path) {
    Layer layer{.name = fields_.Text(node, "__identifier")};
    layer.path = absl::StrCat(level_path, "/", layer.name);
    layer.visible = fields_.Flag(node, "visible", true);
    layer.cell_size = static_cast<double>(fields_.Integer(node, "__gridSize", 1, 1 << 16));
    if (!session_.options().ignore_offsets) {
      layer.offset.x = Pixels(node, "__pxTotalOffsetX", Pixels(node, "pxOffsetX", 0));
      layer.offset.y = Pixels(node, "__pxTotalOffsetY", Pixels(node, "pxOffsetY", 0));
    }
    layer.claim = ClaimOf({.traits = {scene_.AddTraits({layer.name})}});
    const std::string& type = fields_.Text(node, "__type");
    if (type == "IntGrid") {
      Layer art = layer;
      art.kind = Layer::Kind::kGeneratedTiles;
      art.only_tags = true;
      art.claim = {};
      ReadTiles(node, "autoLayerTiles", art);
      if (!art.blocks.empty()) scene_.layers.push_back(std::move(art));
      layer.kind = Layer::Kind::kValues;
      if (layer.claim.strength == Claim::kWallArt) layer.claim.strength = Claim::kBlocks;
      ReadValues(node, layer);
    } else if (type == "Entities") {
      layer.kind = Layer::Kind::kObjects;
      for (const Node& entity : fields_.List(node, "entityInstances")) AddEntity(entity, layer);
    } else {
      layer.kind = type == "Tiles" ? Layer::Kind::kTiles : Layer::Kind::kGeneratedTiles;
      ReadTiles(node, type == "Tiles" ? "gridTiles" : "autoLayerTiles", layer);
    }
    scene_.layers.push_back(std::move(layer));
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
    std::map<uint32_t, uint32_t> tiles;
    for (uint32_t& cell : block.cells) {
      if (cell == 0 || !fields_.ok()) continue;
      uint32_t& tile = tiles[cell];
      if (tile == 0) {
        tile = AddTile(set, cell, {}, node);
        const Claim claim = std::max(layer.claim, ClaimOf(scene_.tiles[tile]));
        values_claim_walls_ = values_claim_walls_ || claim.strength != Claim::kSilent;
      }
      cell = tile;
    }
    layer.blocks.push_back(std::move(block));
  }

  // Tiles can be stacked, so each is a block of its own. They are drawn at their tileset's size.
  void ReadTiles(const Node& node, absl::string_view list, Layer& layer) {
    const Set& set = SetOf(false, Id(node, "__tilesetDefUid", -1), "");
    const double extra = std::max(set.side - layer.cell_size, 0.0);
    const Vec pivot = list == "gridTiles" ? pivots_[Id(node, "layerDefUid", -1)] : Vec{};
    std::map<std::pair<int64_t, int64_t>, uint32_t> tiles;
    for (const Node& placed : fields_.List(node, list)) {
      const int64_t id = Id(placed, "t", -1);
      if (layer.only_tags && !set.traits.contains(id)) continue;
      const int64_t flips = Id(placed, "f", 0) & 3;
      uint32_t& tile = tiles[{id, flips}];
      if (tile == 0) {
        // A flip mirrors the art about the middle of its cell.
        const Vec back{(flips & 1) != 0 ? 1 - pivot.x : pivot.x,
                       (flips & 2) != 0 ? 1 - pivot.y : pivot.y};
        tile = AddTile(set, id, {back * -extra, (Vec{1, 1} - back) * extra}, placed);
        scene_.tiles[tile].flips =
            ((flips & 1) != 0 ? kFlipAcross : 0) | ((flips & 2) != 0 ? kFlipDown : 0);
      }
      const Vec cell = Pair(placed, "px") * (1 / layer.cell_size) + Vec{0.5, 0.5};
      layer.blocks.push_back(
          {Rect::Of({static_cast<int>(std::floor(cell.x)), static_cast<int>(std::floor(cell.y))}),
           {tile}});
    }
  }

  void AddEntity(const Node& entity, Layer& layer) {
    const auto side = [&](absl::string_view name) -> double {
      return Pixels(entity, name, static_cast<int64_t>(layer.cell_size));
    };
    const Vec size{side("width"), side("height")};
    const Vec pivot = entity["__pivot"].null() ? Vec{} : Pair(entity, "__pivot");
    Shape shape = Shape::Rectangle(size);
    const Vec position = Pair(entity, "px") + layer.offset;
    shape.Transform({}, position - Vec{pivot.x * size.x, pivot.y * size.y});
    Traits traits{.class_name = fields_.Text(entity, "__identifier")};
    for (const Node& tag : fields_.List(entity, "__tags")) {
      traits.properties[absl::AsciiStrToLower(tag.text)] = "true";
    }
    for (const Node& field : fields_.List(entity, "fieldInstances")) AddField(field, traits);
    // The editor puts the pivot at the same place in a cell.
    const Vec place = position + (Vec{0.5, 0.5} - pivot) * layer.cell_size;
    layer.objects.push_back({std::move(shape),
                             scene_.AddTile({.traits = {scene_.AddTraits(std::move(traits))}}),
                             place, fields_.Text(entity, "iid")});
  }

  void AddField(const Node& field, Traits& traits) {
    const std::string name = absl::AsciiStrToLower(fields_.Text(field, "__identifier"));
    const Node& value = field["__value"];
    traits.properties[name].clear();
    for (const Node& item :
         value.kind == Node::Kind::kArray ? std::span(value.children) : std::span(&value, 1)) {
      const std::string& id = item["entityIid"].text;
      fields_.Update(item, session_.budget().TakeBytes(std::ssize(name)));
      if (!fields_.ok()) return;
      traits.AddItem(name, id.empty() ? item.text : id);
      if (id.empty()) continue;
      const std::string& level = item["levelIid"].text;
      traits.references.emplace(
          name, Reference{id, level_names_.try_emplace(level, level.substr(0, 256)).first->second});
    }
  }

  Session& session_;
  Scene scene_;
  Fields fields_;
  std::map<std::pair<bool, int64_t>, Set> sets_;
  // By layer definition: the point of a cell, and of a larger tile, that lie on each other.
  std::map<int64_t, Vec> pivots_;
  // By iid. That of the level being read is empty.
  std::map<std::string, std::string> level_names_;
  bool values_claim_walls_ = false;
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

absl::StatusOr<Scene> ReadLdtk(const Node& root, const LdtkLevel& level,
                               const std::filesystem::path& path, Session& session) {
  LdtkReader reader(session);
  GRIDWEND_RETURN_IF_ERROR(reader.ReadProject(root));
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
