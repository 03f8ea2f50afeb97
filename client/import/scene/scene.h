#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "client/import/scene/shape.h"
#include "client/import/scene/tiling.h"
#include "gridwend/types.h"

// What a layered file holds, whichever editor wrote it. Readers make a scene, and Paint turns it
// into terrains.
namespace gridwend::importer {

// Tiled keeps a tile's flips and turns in the four bits above these.
inline constexpr uint32_t kTileIdMask = 0x0FFFFFFF;

// An object that a property points at.
struct Reference {
  std::string id;
  // The LDtk level that it is in, if that is another.
  std::string level;
};

struct Traits {
  std::string name;
  std::string class_name;
  // By lower-case name. A member of a class is "outer.inner". A list has commas between its items.
  std::map<std::string, std::string, std::less<>> properties;
  // For those of them that point at objects.
  std::multimap<std::string, Reference, std::less<>> references;

  // Adds to the value of a property.
  void AddItem(const std::string& property, absl::string_view item);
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
  // Where those shapes are only lines along its cell's border: which sides, before any flip.
  Sides lined_sides = 0;
  Flips flips = 0;
  // No tileset has its gid.
  bool is_stray = false;
  // The first that has an answer gives it: an object's own, its template's, its tile's, its
  // class's.
  std::array<const Traits*, 4> traits{};

  absl::string_view Name() const;
  absl::string_view ClassName() const;
  // Null if it has none. `name` is in lower case.
  const std::string* Property(absl::string_view name) const;
  // The same without spaces round it, and empty if it has none.
  absl::string_view Text(absl::string_view name) const;
  std::vector<Reference> References(absl::string_view name) const;
};

// How far the corners of a tile's art lie from those of its cell, in the scene's units.
struct Overhang {
  Vec top_left;
  Vec bottom_right;
};

// What the names and properties of a layer, a tile or an object say about walls.
struct Claim {
  // Where several apply to a cell, the last of these holds.
  enum Strength : uint8_t {
    kSilent,
    // "Walls" may be only their picture, so a collision layer overrules it.
    kWallArt,
    kOpen,
    kBlocks,
    // The collision layer.
    kAllCollisions,
  };

  static constexpr const char* kNamed = "named";

  Strength strength = kSilent;
  // For people: the name or the property that says so, and the words that go before it.
  absl::string_view word;
  const char* how = kNamed;

  friend bool operator<(const Claim& a, const Claim& b) { return a.strength < b.strength; }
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
  // Where it stands, as the end of a link.
  Vec place;
  // What references call it.
  std::string id;
};

struct Layer {
  enum class Kind : uint8_t { kTiles, kObjects, kValues, kGeneratedTiles };

  std::string name;
  // With the groups that hold it: "Group/Layer".
  std::string path;
  Kind kind = Kind::kTiles;
  bool visible = true;
  // It is the tagged art of the IntGrid layer of the same path, and counts only by those tags.
  bool only_tags = false;
  // Its own, or that of a group that holds it.
  Claim claim;
  // The side of its cells, and how far they are moved, in the scene's units.
  double cell_size = 1;
  Vec offset;
  std::vector<Block> blocks;
  // In the scene's units, with the offset applied.
  std::vector<Object> objects;

  // Its offset plus `further`, in whole cells of side `unit`. Half a cell or less is no shift.
  Point ShiftInCells(double unit, Vec further = {}) const;
  // Its non-empty cells, or its objects.
  int64_t CountFilled() const;
  // Whether `wanted`, without case, is its name or path, or that of a group that holds it.
  bool Answers(const std::string& wanted, bool with_wildcards) const;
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
  uint32_t AddTile(const Tile& tile, const Overhang& art) {
    if (art.top_left != Vec{} || art.bottom_right != Vec{}) overhangs[tiles.size()] = art;
    return AddTile(tile);
  }
  const Traits* AddTraits(Traits added) { return &traits.emplace_back(std::move(added)); }

  Family family = Family::kTiled;
  // In the scene's units: cells, or for LDtk pixels.
  Rect bounds;
  Tiling tiling;
  // From the bottom up.
  std::vector<Layer> layers;
  std::vector<Tile> tiles{1};
  // By tile, for those whose art is not just their cell.
  absl::flat_hash_map<uint32_t, Overhang> overhangs;
  std::vector<std::string> sets;
  std::deque<Traits> traits;
};

// "true" or "1", as editors save a box that is ticked.
bool IsTrue(absl::string_view value);
bool IsFalse(absl::string_view value);

}  // namespace gridwend::importer
