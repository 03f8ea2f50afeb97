#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <numbers>
#include <string>
#include <vector>

// Cells and rules. Later releases may add members at the end of any struct, and values to any
// enum, so initialise structs by name and give a switch its default.
namespace gridwend {

// A cell, or the position of an agent: the top-left cell of its footprint, or on hexagons the
// middle one. y runs down.
struct Point {
  int x = 0;
  int y = 0;
  int floor = 0;

  friend bool operator==(Point, Point) = default;
};

struct Rect {
  int x = 0;
  int y = 0;
  int width = 1;
  int height = 1;
  int floor = 0;

  static Rect Of(Point cell) { return {cell.x, cell.y, 1, 1, cell.floor}; }

  friend bool operator==(const Rect&, const Rect&) = default;
};

// How many of the two positions beside a diagonal step must be open: both, one, or neither.
enum class Diagonals { kNone, kStrict, kOneSide, kAlways };

// Whose weight a step pays: the position entered, the one left, or their mean.
enum class Charge { kEnter, kLeave, kMean };

struct Terrain {
  std::string name;
  // The printable ASCII characters that stand for it in a Grid. Edits write the first by default.
  std::string symbols;

  friend bool operator==(const Terrain&, const Terrain&) = default;
};

struct Agent {
  std::string name;
  // The side of its square footprint. On hexagons it covers the cells within size - 1 steps.
  int size = 1;
  // By terrain name. Any other terrain is a wall to this agent.
  std::map<std::string, double> costs;

  friend bool operator==(const Agent&, const Agent&) = default;
};

struct Rules {
  std::vector<Terrain> terrains;
  std::vector<Agent> agents;
  Diagonals diagonals = Diagonals::kStrict;
  double diagonal_cost = std::numbers::sqrt2;
  Charge charge = Charge::kEnter;

  friend bool operator==(const Rules&, const Rules&) = default;
};

// Ground ".G", swamp "S", trees "T", water "W" and wall "@O#", with one agent, "default", that
// crosses ground and swamp at cost 1. The Moving AI benchmarks' optimal lengths hold under them.
Rules DefaultRules();

// The shape of a map's cells. Hexagons have their editor's offset coordinates: with R the odd or
// the even rows are shoved right by half a cell, and with Q those columns are shoved down.
enum class GridKind { kSquare, kHexOddR, kHexEvenR, kHexOddQ, kHexEvenQ };

// "square", "hex-odd-r" and so on.
std::string ToString(GridKind kind);

// A floor above the first. Its members are as in Grid.
struct Floor {
  int width = 0;
  int height = 0;
  std::string cells;
  Point origin;

  friend bool operator==(const Floor&, const Floor&) = default;
};

// Takes an agent from one position to another, on any floor, if both are open for it.
struct Link {
  // Unique on its map.
  std::string name;
  Point from;
  Point to;
  // From 0.01 to 1,000,000. No weight or avoided area scales it.
  double cost = 1;
  bool two_way = false;
  // Empty means all agents, and a query's own too.
  std::vector<std::string> agents;

  friend bool operator==(const Link&, const Link&) = default;
};

// Stands between two cells that share a side. No footprint may cover it or move across it.
struct Fence {
  Point a;
  Point b;

  friend bool operator==(const Fence&, const Fence&) = default;
};

// What a map is made of: cells, each the symbol of a terrain, with any links and fences.
struct Grid {
  // The first four members are those of floor 0.
  int width = 0;
  int height = 0;
  // The rows, one after another, with no line breaks.
  std::string cells;
  // The editor's coordinates of cell 0,0, for a level that does not start there. It is only kept
  // and reported: every other coordinate counts from 0,0.
  Point origin;
  GridKind kind = GridKind::kSquare;
  // Floors 1, 2 and so on. Only links join floors.
  std::vector<Floor> upper_floors;
  // Their order changes no answer. A map gives links by name, and fences by place.
  std::vector<Link> links;
  std::vector<Fence> fences;

  int floors() const { return 1 + static_cast<int>(upper_floors.size()); }
  // Each takes a floor, or a cell, that the grid has.
  Rect bounds(int floor = 0) const {
    if (floor == 0) return {0, 0, width, height};
    const Floor& upper = upper_floors[static_cast<size_t>(floor) - 1];
    return {0, 0, upper.width, upper.height, floor};
  }
  const std::string& cells_of(int floor) const {
    return floor == 0 ? cells : upper_floors[static_cast<size_t>(floor) - 1].cells;
  }
  char at(Point cell) const {
    const auto row = static_cast<size_t>(cell.y) * static_cast<size_t>(bounds(cell.floor).width);
    return cells_of(cell.floor)[row + static_cast<size_t>(cell.x)];
  }

  friend bool operator==(const Grid&, const Grid&) = default;
};

// Sets every cell of `area` to the terrain of that name.
struct CellEdit {
  Rect area;
  std::string terrain;
  // Which of that terrain's symbols to write. Empty means its first.
  std::string symbol;

  friend bool operator==(const CellEdit&, const CellEdit&) = default;
};

// One change to a map's cells, links and fences. What it removes goes before anything is added.
struct WorldEdit {
  // Applied in order.
  std::vector<CellEdit> cells;
  // A link replaces the one of its name.
  std::vector<Link> links;
  std::vector<Fence> fences;
  // The names of links that the map has.
  std::vector<std::string> unlink;
  // One that is not there is no fault.
  std::vector<Fence> unfence;

  friend bool operator==(const WorldEdit&, const WorldEdit&) = default;
};

enum class Quality {
  kHigh,     // Optimal paths, and the fastest queries.
  kCompact,  // Near-optimal paths, from the least memory, on one floor of squares alone.
};

// What decides a map's paths, beside its cells and rules.
struct BuildOptions {
  // From 4 to 128. Under high quality, more than 31 is taken as 31.
  int cluster_size = 32;
  Quality quality = Quality::kHigh;

  friend bool operator==(const BuildOptions&, const BuildOptions&) = default;
};

// How far apart the borders of a map's clusters are.
constexpr int ClusterSpacing(const BuildOptions& options) {
  return options.quality == Quality::kHigh && options.cluster_size > 31 ? 31 : options.cluster_size;
}

// The size of a map's graph. Under high quality its nodes are the gates of each cluster, and its
// edges the numbers from which the costs between a cluster's gates follow.
struct GraphCounts {
  int64_t nodes = 0;
  int64_t edges = 0;
  // Every agent's nodes, and an edge for each pair of them that a cluster joins.
  int64_t unpruned_nodes = 0;
  int64_t unpruned_edges = 0;

  friend bool operator==(const GraphCounts&, const GraphCounts&) = default;
};

// "3,4" and "3,4,2,2", with "@1" after them on floor 1. A one-cell rectangle prints as a point.
std::string ToString(Point point);
std::string ToString(const Rect& rect);

}  // namespace gridwend
