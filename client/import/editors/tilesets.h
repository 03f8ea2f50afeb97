#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "client/import/base/files.h"
#include "client/import/base/node.h"
#include "client/import/scene/scene.h"

namespace gridwend::importer {

// How a tile is drawn, in pixels.
struct TileArt {
  Vec size;
  Vec offset;
  // Where the object's position lies in its box, from 0 to 1, if the tileset says.
  std::optional<Vec> anchor;
  // In a tile layer it is scaled to the map's grid.
  bool fits_grid = false;
  // Its shapes from the Collision Editor, if they are all lines.
  std::span<const Shape> lines;
};

struct Tileset {
  struct Listed {
    const Traits* traits = nullptr;
    Vec size;
    bool has_collision_shape = false;
    std::vector<Shape> lines;
  };

  int index = -1;
  // The ids below it exist even if they are not listed. 0 if the file does not say.
  int64_t count = 0;
  TileArt art;
  std::map<int64_t, Listed> tiles;
};

// The tilesets of a map or a template, by first gid.
class GidTable {
 public:
  void Add(uint32_t first_gid, const Tileset* tileset) { sets_[first_gid] = tileset; }

  // The flag bits of `gid` are ignored. One that is in no tileset is stray, and has no traits.
  std::pair<Tile, TileArt> Find(uint32_t gid) const;

 private:
  std::map<uint32_t, const Tileset*> sets_;
};

// Reads the parts that a Tiled map shares with its templates, each external file once.
class TiledLibrary {
 public:
  TiledLibrary(std::filesystem::path map_path, Session& session, Scene& scene)
      : map_path_(std::move(map_path)), session_(session), scene_(scene) {}

  // Adds the tileset that `reference`, in the file `from`, holds or names.
  void AddTileset(const Node& reference, const std::filesystem::path& from, GidTable& table,
                  Fields& fields);

  // The name, class and properties of a tile, an object or a layer. Null if it has none.
  const Traits* ReadTraits(const Node& owner, const Node& properties, Fields& fields,
                           bool is_layer = false);

  // Adds the defaults that the project gives the tile's class.
  absl::Status AddClassDefaults(Tile& tile);

  absl::StatusOr<Node> ReadDocument(const std::filesystem::path& path);

 private:
  absl::StatusOr<const Tileset*> LoadTileset(const std::filesystem::path& path);
  absl::Status LoadClasses(const std::filesystem::path& project);
  const Tileset* ReadTileset(const Node& node, Fields& fields);
  void AddProperties(const Node& properties, const std::string& prefix, Traits& traits,
                     Fields& fields);

  const std::filesystem::path map_path_;
  Session& session_;
  Scene& scene_;
  std::deque<Tileset> tilesets_;
  std::map<std::filesystem::path, const Tileset*> loaded_;
  // By name. The project is read when the first class is met.
  std::optional<std::map<std::string, const Traits*, std::less<>>> classes_;
};

// A length or a position in pixels, within a range that keeps later sums finite.
double ReadPixels(const Node& object, absl::string_view name, Fields& fields);

}  // namespace gridwend::importer
