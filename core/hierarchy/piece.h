#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>

#include "core/base/map_memory.h"
#include "core/base/storage.h"
#include "core/grid/block_layout.h"
#include "core/hierarchy/kinks.h"
#include "core/hierarchy/leaf_ground.h"
#include "core/hierarchy/table.h"

// A sector is a leaf, or two halves that share a line: its seam. A piece is a connected part of a
// sector, and its kids are the pieces of the halves that it joins. Every open position on a
// sector's outline is a gate, except along the map's edge, and every one on its seam is a post.
// Positions count from the sector's top-left.
namespace gridwend::core {

inline constexpr std::array<int, kSides> kClockwise = {kNorth, kEast, kSouth, kWest};

// How many quarter turns clockwise lead from one side to another.
inline int TurnsBetween(int from, int to) {
  static constexpr std::array<int, kSides> kTurnsFromNorth = {3, 1, 0, 2};
  return (kTurnsFromNorth[to] - kTurnsFromNorth[from]) & 3;
}

// Whether offsets along a side fall as the outline runs clockwise.
inline bool Descends(int side) { return side == kSouth || side == kWest; }

// A corner of a sector is a gate on both of its sides.
struct Gate {
  Coord position() const { return {static_cast<int>(x), static_cast<int>(y)}; }
  int offset() const { return side < kNorth ? y : x; }
  // Both coordinates in one sum, since they cannot carry.
  Gate MovedBy(Coord offset) const {
    const Gate by = {static_cast<uint32_t>(offset.x), static_cast<uint32_t>(offset.y), 0};
    return std::bit_cast<Gate>(std::bit_cast<uint32_t>(*this) + std::bit_cast<uint32_t>(by));
  }
  // Rises clockwise from the start of a side.
  int OrderFrom(int first_side) const {
    return TurnsBetween(first_side, side) << 15 |
           (Descends(side) ? INT16_MAX - offset() : offset());
  }

  friend bool operator==(const Gate&, const Gate&) = default;

  uint32_t x : 15;
  uint32_t y : 15;
  uint32_t side : 2;
};

// How a piece looks from outside.
template <typename Cost>
struct Crossings {
  // Clockwise, beginning with those on the parent's seam. The rest are its outer gates.
  std::span<const Gate> gates;
  // The cheapest costs inside the piece from each gate, a row each, to each gate.
  PackedKinks<Cost> kinks;
  Storage storage;
  // The costs away from each seam gate, and toward it.
  ByHeading<Table<Cost>> tables;
};

// A kid, and one of its gates.
struct KidGate {
  uint16_t kid;
  uint16_t gate;

  friend bool operator==(KidGate, KidGate) = default;
};

// A piece's part of its sector's seam.
struct Seam {
  int posts() const { return static_cast<int>(along.size()); }
  Coord PositionOf(int post) const {
    return axis == 0 ? Coord{line, along[post]} : Coord{along[post], line};
  }
  Coord OriginOf(int half) const {
    return axis == 0 ? Coord{line * half, 0} : Coord{0, line * half};
  }
  KidGate GateAt(int post, int half) const { return gates[2 * post + half]; }

  // It lies at x = line for axis 0, and at y = line for axis 1.
  int axis = 0;
  int line = 0;
  // The other coordinate of each post, in rising order.
  std::span<const uint16_t> along;
  std::span<const KidGate> gates;
  Storage storage;
};

template <typename Cost>
struct Arcs {
  ArcsView<Cost> view;
  // For each vector, the lanes whose arcs lie in the second half.
  const uint8_t* in_second_half = nullptr;
  Storage storage;
};

// The positions of a leaf's piece that lie diagonally off a wall's corner, where cheapest ways
// bend. They are kept only if they are few and the piece has one weight.
struct Pivots {
  static constexpr int kMost = 16;

  struct Position {
    uint8_t x;
    uint8_t y;
  };

  std::span<const Position> positions;
  // [gate][pivot]
  std::span<const uint16_t> costs;
  Storage storage;
};

template <typename Cost>
struct Piece;

// It repeats what a climb reads of its piece, which spares a miss of the cache.
template <typename Cost>
struct Kid {
  ByHeading<TableView<Cost>> tables;
  SeamRuns runs;
  uint16_t seam_gates = 0;
  uint16_t first_outer = 0;
  uint16_t outer_gates = 0;
  // Of its outer gates among those of all the kids.
  uint16_t offset = 0;
  uint8_t half = 0;
  std::shared_ptr<const Piece<Cost>> piece;
};

// It never changes once it is built, and a copy shares every array.
template <typename Cost>
struct Piece {
  // The kid that has a gate, and the gate's column in that kid's tables.
  std::pair<const Kid<Cost>*, int> Locate(int gate) const {
    gate += rotation - (gate + rotation >= size ? size : 0);
    const Kid<Cost>* kid = kids.data();
    while (gate >= kid->offset + kid->outer_gates) ++kid;
    return {kid, gate - kid->offset};
  }

  // Copies costs from the order of the kids' outer gates to that of the piece's own.
  void Rotate(const Cost* by_kid, Cost* out) const {
    CopyCosts(by_kid + rotation, size - rotation, out);
    CopyCosts(by_kid, rotation, out + size - rotation);
  }

  // Copies those of one kid's outer gates from costs in the piece's own order.
  void ReadOuterGates(const Cost* costs, const Kid<Cost>& kid, Cost* out) const {
    const int first = (kid.offset + size - rotation) % size;
    const int count = std::min<int>(kid.outer_gates, size - first);
    CopyCosts(costs + first, count, out);
    CopyCosts(costs, kid.outer_gates - count, out + count);
  }

  // Clockwise. A leaf's piece has none.
  MapVector<Kid<Cost>> kids;
  // How many gates it has, and how many of them on its parent's seam.
  int size = 0;
  int seam_gates = 0;
  // The parent takes the gates from here on, which skips a corner that the other half has too.
  int first_outer = 0;
  // Where gate 0 is among the kids' outer gates.
  int rotation = 0;
  Seam seam;
  ByHeading<Arcs<Cost>> arcs;
  std::shared_ptr<const LeafGround> ground;
  Pivots pivots;
  Crossings<Cost> crossings;
};

// A node of the tree. It never changes and does not know its place, so versions share it, and so do
// places and agents with the same ground.
template <typename Cost>
struct Sector {
  // One of its pieces, and one of that piece's kids.
  struct Parent {
    uint16_t piece;
    uint16_t kid;
  };

  std::array<std::shared_ptr<const Sector>, 2> halves;
  // A leaf has only those with gates.
  MapVector<std::shared_ptr<const Piece<Cost>>> pieces;
  // For each piece of each half, if it has gates.
  std::array<MapVector<Parent>, 2> parents;
  // Of a leaf.
  std::shared_ptr<const LeafGround> ground;
  // Over all its leaves.
  GraphCounts counts;
};

}  // namespace gridwend::core
