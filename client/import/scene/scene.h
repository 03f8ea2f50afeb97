#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "client/import/scene/shape.h"
#include "gridwend/types.h"

// What a layered file holds, whichever editor wrote it. Readers make a scene, and Paint turns it
// into terrains.
namespace gridwend::importer {

// Tiled keeps a tile's flips and turns in the four bits above these.
inline constexpr uint32_t kTileIdMask = 0x0FFFFFFF;

struct Traits {
  std::string name;
  std::string class_name;
  // By lower-case name. A member of a class is "outer.inner".
  std::map<std::string, std::string> properties;
};

// What a cell or an object is: a tile, a value, or just some traits.
struct Tile {
  // The tile's id in its tileset, or the value. -1 if it has neither.
  int64_t id = -1;
  uint32_t gid = 0;
  // An index into Scene::sets: the tileset, or the IntGrid layer that defines the value.
  int set = -1;
  bool is_value = false;
  // It stands for an empty cell, and so is never a wall, but a mapping can give it a terrain.
  bool is_empty = false;
  // It has a shape from Tiled's Collision Editor.
  bool has_collision_shape = false;
  // No tileset has its gid.
  bool is_stray = false;
  // The first that has an answer gives it: an object's own, its template's, its tile's.
  std::array<const Traits*, 3> traits{};

  absl::string_view Name() const;
  absl::string_view ClassName() const;
  // Null if it has none. `name` is in lower case.
  const std::string* Property(const std::string& name) const;
};

struct Block {
  // In its layer's cells.
  Rect box;
  // Indexes into Scene::tiles, row by row. 0 is empty.
  std::vector<uint32_t> cells;
};

struct Object {
  Shape shape;
  uint32_t tile = 0;
};

struct Layer {
  enum class Kind : uint8_t { kTiles, kObjects, kValues, kGeneratedTiles };

  std::string name;
  // With the groups that hold it: "Group/Layer".
  std::string path;
  Kind kind = Kind::kTiles;
  bool visible = true;
  // The side of its cells, and how far they are moved, in the scene's units.
  double cell_size = 1;
  Vec offset;
  std::vector<Block> blocks;
  // In the scene's units, with the offset applied.
  std::vector<Object> objects;

  // Its offset in whole cells of side `unit`. Half a cell or less is no shift.
  Point ShiftInCells(double unit) const;
  // Its non-empty cells, or its objects.
  int64_t CountFilled() const;
  // Whether `wanted`, without case, is its name or path, or that of a group that holds it.
  bool Answers(absl::string_view wanted) const;
};

struct Scene {
  // Which conventions find its walls.
  enum class Family : uint8_t { kTiled, kLdtk, kCsv, kOccupancy };

  Scene() = default;
  // Tiles point into `traits`.
  Scene(Scene&&) = default;
  Scene& operator=(Scene&&) = default;

  uint32_t AddTile(const Tile& tile) {
    tiles.push_back(tile);
    return static_cast<uint32_t>(tiles.size() - 1);
  }
  const Traits* AddTraits(Traits added) { return &traits.emplace_back(std::move(added)); }

  Family family = Family::kTiled;
  // In the scene's units: cells, or for LDtk pixels.
  Rect bounds;
  // From the bottom up.
  std::vector<Layer> layers;
  std::vector<Tile> tiles{1};
  std::vector<std::string> sets;
  std::deque<Traits> traits;
};

// "true" or "1", as editors save a box that is ticked.
bool IsTrue(absl::string_view value);

}  // namespace gridwend::importer
