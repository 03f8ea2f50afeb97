#pragma once

#include "core/base/arena.h"
#include "core/base/interrupt.h"
#include "core/grid/position_view.h"
#include "core/hierarchy/piece.h"
#include "core/search/leaf_field.h"

namespace gridwend::core {

// A gate of a piece, and where it is on the map.
struct PlacedGate {
  // An unpacker comes to a port over its hop, and so lands there before it goes on.
  enum Kind { kOnOutline, kPort, kLandedPort };

  int gate;
  Coord at;
  Kind kind = kOnOutline;
};

// A piece, and the top-left of its sector on the map.
template <typename Cost>
struct PlacedPiece {
  PlacedPiece KidAt(const Kid<Cost>& kid) const {
    return {kid.piece.get(), origin + piece->seam.OriginOf(kid.half)};
  }
  Coord PositionOf(int post) const { return origin + piece->seam.PositionOf(post); }
  // A post as a gate of its kid in one half.
  PlacedGate GateAt(int post, int half) const {
    const auto [kid, gate] = piece->seam.GateAt(post, half);
    if (post >= std::ssize(piece->seam.hops)) return {gate, PositionOf(post)};
    return {gate, piece->kids[kid].piece->PortAt(gate)->here, PlacedGate::kPort};
  }

  const Piece<Cost>* piece = nullptr;
  Coord origin;
};

// Whether a way inside the piece may cost less than its distance.
template <typename Cost>
bool TakesShortcuts(const Ticks& ticks, const Piece<Cost>& piece) {
  return ticks.has_shortcuts() && piece.crossings.traits.has_hops;
}

// Lower bounds on the costs between a piece's posts and an area, by routes that may take
// shortcuts or not.
template <typename Cost>
const Cost* BoundPosts(const Kernels<Cost>& kernels, const Ticks& ticks, PlacedPiece<Cost> placed,
                       const Box& area, bool takes_shortcuts, Arena& arena) {
  const Seam& seam = placed.piece->seam;
  Cost* bounds = arena.Take<Cost>(seam.posts());
  if (takes_shortcuts) {
    FillCosts<Cost>(seam.posts(), 0, bounds);
    return bounds;
  }
  const Coord gap = area.GapTo(placed.origin + Coord{seam.line, seam.line});
  const int first = seam.axis == 0 ? area.y - placed.origin.y : area.x - placed.origin.x;
  kernels.bound_posts(
      seam.along.data(), seam.posts(),
      {first, first + (seam.axis == 0 ? area.height : area.width) - 1},
      seam.axis == 0 ? gap.x : gap.y,
      {static_cast<Cost>(ticks.cheapest()[0]), static_cast<Cost>(ticks.cheapest()[1])}, bounds);
  std::fill_n(bounds, seam.hops.size(), 0);
  return bounds;
}

// How far a walk by a piece's seam must go, between a position and an area on the same side of it.
template <typename Cost>
Coord GapBySeam(PlacedPiece<Cost> placed, Coord from, const Box& to) {
  const Seam& seam = placed.piece->seam;
  const Coord line = placed.origin + Coord{seam.line, seam.line};
  const Coord gap = to.GapTo(from);
  return seam.axis == 0 ? Coord{std::abs(from.x - line.x) + to.GapTo(line).x, gap.y}
                        : Coord{gap.x, std::abs(from.y - line.y) + to.GapTo(line).y};
}

// No way inside a piece that goes so far costs less.
template <typename Cost>
int64_t BoundWay(const Ticks& ticks, const Piece<Cost>& piece, Coord gap) {
  return TakesShortcuts(ticks, piece) ? 0 : OpenTicks(gap, ticks.cheapest());
}

// Finds ways again from their costs, which is why the tree stores none. Each way leads from a far
// end back to a near one, as seen from a climb's seeds. Its corners are appended to the last leg,
// and may repeat.
template <typename Cost>
class Unpacker {
 public:
  // It borrows its arguments.
  Unpacker(const PositionView& view, const Ticks& ticks, Heading heading, Arena& arena,
           LeafField<Cost>& field, Legs& legs)
      : view_(view),
        ticks_(ticks),
        heading_(heading),
        arena_(arena),
        field_(field),
        legs_(legs),
        corners_(&legs.back()) {}

  // Says whether the piece has a way of that cost. It must have none that is cheaper.
  bool Unpack(PlacedPiece<Cost> placed, PlacedGate near, PlacedGate far, Cost cost) {
    SpendOnTurn(ways_++, 500);
    if (cost == 0) return true;
    Land(far);
    return TakeTwoLines(near.at, far.at, cost - TollsOf(placed, near, far)) ||
           Divide(placed, near, far, cost);
  }

  // The arcs by which closing came to a post. Returns the post at which they began.
  int UnpackArcs(PlacedPiece<Cost> placed, const Closing<Cost>& closing, int post);

  // The way on from a position in a leaf that has been swept from `seed`, and maybe others.
  void Trace(const LeafField<Cost>& field, PlacedGate from, Coord seed) {
    Land(from);
    field.Trace(from.at, view_.lattice(), seed, legs_);
    corners_ = &legs_.back();
  }

  // A post at which `a` and `b` add up to `cost`, or -1. Where swerves are free, it takes the one
  // that is least out of the way between two positions.
  int FindPost(PlacedPiece<Cost> placed, const Cost* a, const Cost* b, Cost cost, Coord from,
               Coord to) const;

 private:
  void Land(PlacedGate& gate) {
    if (gate.kind != PlacedGate::kPort) return;
    if (!corners_->empty()) corners_ = &legs_.emplace_back();
    corners_->push_back(gate.at);
    gate.kind = PlacedGate::kLandedPort;
  }
  // The part of a way's cost that its ends have if they are ports.
  Cost TollsOf(PlacedPiece<Cost> placed, PlacedGate near, PlacedGate far) const {
    const auto toll = [&](PlacedGate end, Heading heading) -> Cost {
      return end.kind == PlacedGate::kOnOutline ? 0
                                                : placed.piece->PortAt(end.gate)->ticks[heading];
    };
    return toll(near, Opposite(heading_)) + toll(far, heading_);
  }
  bool TakeTwoLines(Coord near, Coord far, Cost cost);
  // Finds where the way meets a seam, or else searches the leaf.
  bool Divide(PlacedPiece<Cost> placed, PlacedGate near, PlacedGate far, Cost cost);
  bool CrossLeaf(PlacedPiece<Cost> placed, PlacedGate near, PlacedGate far, Cost cost);
  bool TakePivots(PlacedPiece<Cost> placed, PlacedGate near, PlacedGate far, Cost cost);

  const Kernels<Cost>& kernels_ = ActiveKernels<Cost>();
  const PositionView& view_;
  const Ticks& ticks_;
  const Heading heading_;
  Arena& arena_;
  LeafField<Cost>& field_;
  Legs& legs_;
  // The last of them.
  Leg* corners_;
  size_t ways_ = 0;
};

}  // namespace gridwend::core
