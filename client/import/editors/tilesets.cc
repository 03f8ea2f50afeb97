#include "client/import/editors/tilesets.h"

#include <algorithm>
#include <cmath>
#include <system_error>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "client/import/editors/tmx.h"
#include "core/base/status_macros.h"

namespace gridwend::importer {
namespace {

std::optional<Vec> AnchorOf(absl::string_view alignment) {
  if (alignment.empty() || alignment == "unspecified") return std::nullopt;
  const auto side = [&](absl::string_view low, absl::string_view high) {
    if (absl::StrContains(alignment, low)) return 0.0;
    return absl::StrContains(alignment, high) ? 1.0 : 0.5;
  };
  return Vec{side("left", "right"), side("top", "bottom")};
}

// The size of a tile that has an image of its own, or else zero.
Vec OwnImageSize(const Node& tile, Fields& fields) {
  const auto side = [&](absl::string_view name) {
    if (!tile[name].null()) return ReadPixels(tile, name, fields);
    if (!tile["image"][name].null()) return ReadPixels(tile["image"], name, fields);
    return ReadPixels(tile, absl::StrCat("image", name), fields);
  };
  return {side("width"), side("height")};
}

void ReadCollisionShapes(const Node& tile, Tileset::Listed& listed, Fields& fields) {
  bool all_lines = true;
  for (const Node& object : tile["objectgroup"]["objects"].children) {
    // Points and text are markers, not obstacles.
    if (!object["text"].null() || (!object["point"].null() && object["point"].text != "false"))
      continue;
    listed.has_collision_shape = true;
    const auto pair = [&](const Node& node, const char* x, const char* y) {
      return Vec{ReadPixels(node, x, fields), ReadPixels(node, y, fields)};
    };
    Shape shape = Shape::Rectangle(pair(object, "width", "height"));
    if (!object["polyline"].null()) shape = {.closed = false};
    for (const Node& point : object["polyline"].children)
      shape.points.push_back(pair(point, "x", "y"));
    shape.Transform(Basis::Clockwise(ReadPixels(object, "rotation", fields)),
                    pair(object, "x", "y"));
    all_lines = all_lines && !HasArea(shape) && !IsPoint(shape);
    listed.lines.push_back(std::move(shape));
  }
  if (!all_lines) listed.lines = {};
}

// The project in the map's folder or the nearest above. Empty if there is none.
absl::StatusOr<std::filesystem::path> FindProject(const std::filesystem::path& map) {
  std::error_code error;
  std::filesystem::path folder = std::filesystem::absolute(map, error).lexically_normal();
  std::vector<std::string> found;
  while (found.empty() && folder.has_relative_path()) {
    folder = folder.parent_path();
    for (std::filesystem::directory_iterator file(folder, error), end; file != end;
         file.increment(error)) {
      if (file->path().extension() == ".tiled-project") found.push_back(file->path().filename());
    }
  }
  if (found.size() < 2) return found.empty() ? "" : folder / found[0];
  std::sort(found.begin(), found.end());
  return Invalid("its classes could be those of any of ", QuoteList(found), " in ",
                 Printable(folder.string()), "; name one with --project FILE");
}

}  // namespace

double ReadPixels(const Node& object, absl::string_view name, Fields& fields) {
  constexpr double kFarthest = 1e9;
  const double pixels = fields.Number(object, name, 0);
  if (std::abs(pixels) <= kFarthest) return pixels;
  fields.Fail(object[name], Quoted(name), " is ", pixels, "; it must be within ", kFarthest,
              " of 0");
  return 0;
}

std::pair<Tile, TileArt> GidTable::Find(uint32_t gid) const {
  Tile tile{.gid = gid & kTileIdMask, .is_stray = true};
  const auto after = sets_.upper_bound(tile.gid);
  if (after == sets_.begin()) return {tile, {}};
  const auto& [first_gid, tileset] = *std::prev(after);
  tile.id = tile.gid - first_gid;
  tile.set = tileset->index;
  tile.is_stray = tileset->count > 0 && tile.id >= tileset->count;
  TileArt art = tileset->art;
  if (const auto listed = tileset->tiles.find(tile.id); listed != tileset->tiles.end()) {
    tile.is_stray = false;
    tile.has_collision_shape = listed->second.has_collision_shape;
    tile.traits[2] = listed->second.traits;
    art.lines = listed->second.lines;
    if (listed->second.size.x > 0) art.size = listed->second.size;
  }
  return {tile, art};
}

void TiledLibrary::AddTileset(const Node& reference, const std::filesystem::path& from,
                              GidTable& table, Fields& fields) {
  const auto first_gid =
      static_cast<uint32_t>(fields.Integer(reference, "firstgid", 1, kTileIdMask));
  const std::string& source = fields.Text(reference, "source");
  if (!fields.ok()) return;
  // A source such as ":/automap-tiles.tsx" is built into the editor.
  if (source.empty() || absl::StartsWith(source, ":/") || absl::StartsWith(source, "qrc:")) {
    table.Add(first_gid, ReadTileset(reference, fields));
    return;
  }
  const std::filesystem::path path = ResolveLink(from, source);
  const absl::StatusOr<const Tileset*> tileset = LoadTileset(path);
  fields.Update(reference,
                At(absl::StrCat("tileset ", Printable(path.string())), tileset.status()));
  if (tileset.ok()) table.Add(first_gid, *tileset);
}

absl::StatusOr<Node> TiledLibrary::ReadDocument(const std::filesystem::path& path) {
  GRIDWEND_ASSIGN_OR_RETURN(const std::string text, session_.ReadLinkedText(path));
  return ParseTiledDocument(text, session_.budget());
}

absl::StatusOr<const Tileset*> TiledLibrary::LoadTileset(const std::filesystem::path& path) {
  if (const auto known = loaded_.find(path); known != loaded_.end()) return known->second;
  GRIDWEND_ASSIGN_OR_RETURN(const Node document, ReadDocument(path));
  const Node& type = document["type"];
  if (type.null() ? document["tilewidth"].null() : type.text != "tileset") {
    return Invalid("this is not a Tiled tileset");
  }
  Fields fields;
  const Tileset* tileset = ReadTileset(document, fields);
  GRIDWEND_RETURN_IF_ERROR(fields.status());
  return loaded_[path] = tileset;
}

const Tileset* TiledLibrary::ReadTileset(const Node& node, Fields& fields) {
  Tileset& tileset = tilesets_.emplace_back();
  tileset.index = static_cast<int>(scene_.sets.size());
  scene_.sets.push_back(fields.Text(node, "name"));
  tileset.count = ParseInteger(node["tilecount"].text).value_or(0);
  const Node& offset = node["tileoffset"];
  tileset.art = {{ReadPixels(node, "tilewidth", fields), ReadPixels(node, "tileheight", fields)},
                 {ReadPixels(offset, "x", fields), ReadPixels(offset, "y", fields)},
                 AnchorOf(fields.Text(node, "objectalignment")),
                 fields.Text(node, "tilerendersize") == "grid"};

  // Before Tiled 1.2, JSON keyed tiles by id and kept their properties apart.
  const auto id_of_key = [&](const Node& member) {
    return fields.AsInteger({Node::Kind::kString, member.line, "", member.key}, "a tile's id", 0,
                            kTileIdMask);
  };
  std::map<int64_t, const Node*> apart;
  for (const Node& properties : node["tileproperties"].children) {
    apart[id_of_key(properties)] = &properties;
  }
  const bool keyed = node["tiles"].kind == Node::Kind::kObject;
  for (const Node& tile : node["tiles"].children) {
    const int64_t id = keyed ? id_of_key(tile) : fields.Integer(tile, "id", 0, INT32_MAX);
    const auto old = apart.extract(id);
    tileset.tiles[id] = {ReadTraits(tile, old ? *old.mapped() : tile["properties"], fields),
                         OwnImageSize(tile, fields)};
    ReadCollisionShapes(tile, tileset.tiles[id], fields);
  }
  for (const auto& [id, properties] : apart) {
    tileset.tiles[id] = {ReadTraits({}, *properties, fields)};
  }
  return &tileset;
}

absl::Status TiledLibrary::LoadClasses(const std::filesystem::path& project) {
  GRIDWEND_ASSIGN_OR_RETURN(const Node document, ReadDocument(project));
  if (document["folders"].null() && document["propertyTypes"].null()) {
    return Invalid("this is not a Tiled project");
  }
  Fields fields;
  for (const Node& type : fields.List(document, "propertyTypes")) {
    Traits defaults;
    AddProperties(type["members"], "", defaults, fields);
    classes_->emplace(fields.Text(type, "name"), scene_.AddTraits(std::move(defaults)));
  }
  return fields.status();
}

absl::Status TiledLibrary::AddClassDefaults(Tile& tile) {
  if (tile.ClassName().empty()) return absl::OkStatus();
  if (!classes_) {
    classes_.emplace();
    std::filesystem::path project = session_.options().tiled_project;
    if (project.empty() && session_.uses_disk()) {
      GRIDWEND_ASSIGN_OR_RETURN(project, FindProject(map_path_));
    }
    if (project.empty()) return absl::OkStatus();
    const std::string name = Printable(project.string());
    GRIDWEND_RETURN_IF_ERROR(At("project " + name, LoadClasses(project)));
    if (!classes_->empty()) session_.Note("classes have their defaults from ", name);
  }
  const auto found = classes_->find(tile.ClassName());
  if (found != classes_->end()) tile.traits.back() = found->second;
  return absl::OkStatus();
}

const Traits* TiledLibrary::ReadTraits(const Node& owner, const Node& properties, Fields& fields,
                                       bool is_layer) {
  // A layer's "type" is its kind.
  Traits traits{fields.Text(owner, "name"), is_layer ? "" : fields.Text(owner, "type")};
  if (traits.class_name.empty()) traits.class_name = fields.Text(owner, "class");
  AddProperties(properties, "", traits, fields);
  if (traits.name.empty() && traits.class_name.empty() && traits.properties.empty()) return nullptr;
  return scene_.AddTraits(std::move(traits));
}

// Properties are a list of names and values, or, in old files and in classes, one object.
void TiledLibrary::AddProperties(const Node& properties, const std::string& prefix, Traits& traits,
                                 Fields& fields) {
  const bool listed = properties.kind == Node::Kind::kArray;
  for (const Node& property : properties.children) {
    fields.Update(property, session_.budget().TakeBytes(std::ssize(prefix)));
    if (!fields.ok()) return;
    const std::string name =
        prefix + absl::AsciiStrToLower(Trim(listed ? fields.Text(property, "name") : property.key));
    const Node& value = listed ? property["value"] : property;
    if (listed && !property["properties"].null()) {
      AddProperties(property["properties"], name + ".", traits, fields);
    } else if (value.kind == Node::Kind::kObject) {
      AddProperties(value, name + ".", traits, fields);
    } else {
      traits.properties[name].clear();
      const bool is_list = value.kind == Node::Kind::kArray;
      for (const Node& item : is_list ? std::span(value.children) : std::span(&property, 1)) {
        const absl::string_view text = Trim((listed || is_list ? item["value"] : item).text);
        // In JSON a class's members have no types, so any number may stand for an object.
        const bool refers = item["type"].text == "object" || item.kind == Node::Kind::kNumber;
        fields.Update(item, session_.budget().TakeBytes(std::ssize(name)));
        if (!fields.ok()) return;
        traits.AddItem(name, text);
        if (refers && !text.empty()) traits.references.emplace(name, Reference{std::string{text}});
      }
    }
  }
}

}  // namespace gridwend::importer
