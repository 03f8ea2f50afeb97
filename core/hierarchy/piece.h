#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "core/base/map_memory.h"
#include "core/base/storage.h"
#include "core/grid/block_layout.h"
#include "core/hierarchy/cheap_ground.h"
#include "core/hierarchy/kinks.h"
#include "core/hierarchy/leaf_ground.h"
#include "core/hierarchy/table.h"

// A sector is a leaf, or two halves that share a line: its seam. A piece is a connected part of a
// sector, and its kids are the pieces of the halves that it joins. Every open position on a
// sector's outline is a gate, except along the map's edge, and every one on its seam is a post.
// Positions count from the sector's top-left.
//
// A hop between two leaves has a post in its middle, on the seam of the lowest sector that holds
// both. Each end sees that post as a gate, called a port, in every sector below that one.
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

// The ticks of a port are its own end's share of the hop's: the tolls to its post, and from it.
using Port = PricedHop;

// The same from both ends of a hop that closes on a seam of that axis. It keeps like ports
// together.
uint64_t KeyOfPort(const Port& port, std::optional<int> closing_axis);

// Where a gate comes among those of a piece. Ports on the parent's seam come before the other
// posts, and the rest come last.
using GateOrder = std::pair<int, uint64_t>;
GateOrder OrderOfPort(Gate gate, const Port& port, int seam_side);
inline GateOrder OrderOf(Gate gate, const Port* port, int seam_side) {
  return port != nullptr ? OrderOfPort(gate, *port, seam_side)
                         : GateOrder{2 * gate.OrderFrom(seam_side), 0};
}

// What a piece has anywhere inside it.
struct Traits {
  Traits& operator|=(Traits other) {
    has_ports |= other.has_ports;
    has_hops |= other.has_hops;
    is_directed |= other.is_directed;
    has_crossings |= other.has_crossings;
    return *this;
  }
  bool is_linked() const { return has_ports || has_hops; }
  // Whether cheapest ways need not cross, so that its matrix is Monge.
  bool is_planar() const { return !is_linked() && !has_crossings; }
  friend bool operator==(Traits, Traits) = default;

  // Ends of hops.
  bool has_ports = false;
  // Whole hops.
  bool has_hops = false;
  // Either of them at a cost that differs by direction. Some gates may then not reach others.
  bool is_directed = false;
  // As in LeafGround.
  bool has_crossings = false;
};

// How a piece looks from outside.
template <typename Cost>
struct Crossings {
  // Clockwise, beginning with those on the parent's seam. The rest are its outer gates.
  std::span<const Gate> gates;
  // Of the gates that are ports, in their order. The side of one that is not on the parent's seam
  // is the opposite one.
  std::span<const Port> ports;
  Traits traits;
  // The cheapest costs inside the piece from each gate, a row each, to each gate, up to kFar.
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
  // The first posts are those of hops, by KeyOfPort.
  std::span<const uint64_t> hops;
  // The other coordinate of each post, in rising order, and 0 for those.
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

// Some of the kids' outer gates, which are gates of the piece in the same order.
struct GateRun {
  uint16_t by_kid;
  uint16_t own;
  uint16_t count;
};

// It never changes once it is built, and a copy shares every array.
template <typename Cost>
struct Piece {
  // The kid that has a gate, and the gate's column in that kid's tables.
  std::pair<const Kid<Cost>*, int> Locate(int gate) const {
    if (runs.empty()) {
      gate += rotation - (gate + rotation >= size ? size : 0);
    } else {
      const GateRun run = std::ranges::upper_bound(runs, gate, {}, &GateRun::own)[-1];
      gate += run.by_kid - run.own;
    }
    const Kid<Cost>* kid = kids.data();
    while (gate >= kid->offset + kid->outer_gates) ++kid;
    return {kid, gate - kid->offset};
  }

  // Calls `visit(by_kid, own, count)` for each GateRun, in the piece's own order.
  template <typename Visit>
  void ForEachRun(const Visit& visit) const {
    for (const GateRun run : runs) visit(run.by_kid, run.own, run.count);
    if (!runs.empty()) return;
    visit(rotation, 0, size - rotation);
    visit(0, size - rotation, rotation);
  }

  // Copies costs from the order of the kids' outer gates to that of the piece's own.
  void Reorder(const Cost* in, Cost* out) const {
    ForEachRun([&](int by_kid, int own, int count) { CopyCosts(in + by_kid, count, out + own); });
  }

  // Copies those of one kid's outer gates from costs in the piece's own order.
  void ReadOuterGates(const Cost* costs, const Kid<Cost>& kid, Cost* out) const {
    ForEachRun([&](int by_kid, int own, int count) {
      const int first = std::max<int>(by_kid, kid.offset);
      const int end = std::min(by_kid + count, kid.offset + kid.outer_gates);
      if (first < end)
        std::copy_n(costs + own + (first - by_kid), end - first, out + (first - kid.offset));
    });
  }

  // Null for a gate on the outline.
  const Port* PortAt(int gate) const {
    const std::span<const Port> ports = crossings.ports;
    if (gate >= first_seam_port && gate < first_seam_port + seam_ports)
      return &ports[gate - first_seam_port];
    return size - gate <= std::ssize(ports) - seam_ports ? &ports.end()[gate - size] : nullptr;
  }
  GateOrder OrderAt(int gate, int seam_side) const {
    return OrderOf(crossings.gates[gate], PortAt(gate), seam_side);
  }
  // The seam gate at the corner that first_outer may skip.
  int last_on_seam() const { return (first_seam_port > 0 ? first_seam_port : seam_gates) - 1; }

  // Clockwise. A leaf's piece has none.
  MapVector<Kid<Cost>> kids;
  // How many gates it has, and how many of them on its parent's seam.
  int size = 0;
  int seam_gates = 0;
  // The parent takes the gates from here on, which skips a corner that the other half has too.
  int first_outer = 0;
  // The seam gates that are ports. They come first, or last if the side Descends.
  int first_seam_port = 0;
  int seam_ports = 0;
  // Where gate 0 is among the kids' outer gates. With links, any order may come, and runs give it.
  int rotation = 0;
  std::span<const GateRun> runs;
  Seam seam;
  ByHeading<Arcs<Cost>> arcs;
  std::shared_ptr<const LeafGround> ground;
  Pivots pivots;
  Storage runs_storage;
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
  CheapGround cheap;
};

}  // namespace gridwend::core
