#include "core/search/unpacker.h"

#include <bit>

#include "core/grid/corners.h"

namespace gridwend::core {

template <typename Cost>
int Unpacker<Cost>::FindPost(PlacedPiece<Cost> placed, const Cost* a, const Cost* b, Cost cost,
                             Coord from, Coord to) const {
  const int posts = placed.piece->seam.posts();
  int chosen = -1;
  int shortest = INT_MAX;
  for (int post = 0; (post = kernels_.find_sum(a, b, post, posts, cost)) < posts; ++post) {
    if (!view_.lattice().has_free_swerves()) return post;
    const int length =
        WalkedLength(placed.PositionOf(post) - from) + WalkedLength(to - placed.PositionOf(post));
    if (length < shortest) chosen = post;
    shortest = std::min(shortest, length);
  }
  return chosen;
}

template <typename Cost>
bool Unpacker<Cost>::TakeTwoLines(Coord near, Coord far, Cost cost) {
  const double weight = view_.uniform() ? 0 : view_.WeightAt(near);
  if (cost != OpenTicks(view_.lattice().AsSquares(far - near),
                        view_.uniform() ? ticks_.cheapest() : ticks_.StepsAt(weight)))
    return false;
  const std::array<Coord, 2> bends = view_.lattice().Bends(far, near);
  for (const Coord bend : std::span(bends).first(bends[0] == far || bends[0] == near ? 1 : 2)) {
    if (!view_.IsLegalLine(far, bend) || !view_.IsLegalLine(bend, near)) continue;
    if (!view_.uniform() &&
        !(view_.IsLineOf(weight, far, bend) && view_.IsLineOf(weight, bend, near)))
      continue;
    corners_->push_back(bend);
    corners_->push_back(near);
    return true;
  }
  return false;
}

template <typename Cost>
int Unpacker<Cost>::UnpackArcs(PlacedPiece<Cost> placed, const Closing<Cost>& closing, int post) {
  const Piece<Cost>& piece = *placed.piece;
  const Arcs<Cost>& arcs = piece.arcs[heading_];
  const Cost* costs = closing.costs;
  while (closing.lowered_by[post] >= 0) {
    const ArcTile tile = arcs.view.tiles[closing.lowered_by[post]];
    const int lane = post % kLanes;
    size_t vector = tile.first_vector;
    int source = 0;
    for (unsigned bits = tile.sources;; bits &= bits - 1, ++vector) {
      source = tile.source_block * kLanes + std::countr_zero(bits);
      if (costs[source] + arcs.view.vectors[vector * kLanes + lane] == costs[post]) break;
    }
    const int half = arcs.in_second_half[vector] >> lane & 1;
    Unpack(placed.KidAt(piece.kids[piece.seam.GateAt(post, half).kid]), placed.GateAt(source, half),
           placed.GateAt(post, half), costs[post] - costs[source]);
    post = source;
  }
  return post;
}

template <typename Cost>
bool Unpacker<Cost>::Divide(PlacedPiece<Cost> placed, PlacedGate near, PlacedGate far, Cost cost) {
  const Piece<Cost>& piece = *placed.piece;
  if (piece.kids.empty()) return CrossLeaf(placed, near, far, cost);
  const auto [near_kid, near_column] = piece.Locate(near.gate);
  const auto [far_kid, far_column] = piece.Locate(far.gate);
  near.gate = near_kid->first_outer + near_column;
  far.gate = far_kid->first_outer + far_column;
  const int posts = piece.seam.posts();
  if (near_kid == far_kid) {
    if (Divide(placed.KidAt(*near_kid), near, far, cost)) return true;
    if (posts == 0 || BoundWay(ticks_, piece, GapBySeam(placed, near.at, Box::Of(far.at))) > cost)
      return false;
  }

  const Arena::Scope scope(arena_);
  Cost* column = arena_.Take<Cost>(posts);
  Cost* rest = arena_.Take<Cost>(posts);
  Closing<Cost> closing = {arena_.Take<Cost>(posts), near_kid->half};
  ReadColumn(near_kid->tables[Opposite(heading_)], near_column, column);
  kernels_.scatter(near_kid->runs, column, posts, closing.costs);
  ReadColumn(far_kid->tables[heading_], far_column, column);
  kernels_.scatter(far_kid->runs, column, posts, rest);
  int post = FindPost(placed, closing.costs, rest, cost, near.at, far.at);
  if (post < 0) {
    Aim<Cost> aim = {rest,
                     BoundPosts(kernels_, ticks_, placed, Box::Of(far.at),
                                TakesShortcuts(ticks_, piece), arena_),
                     cost + 1, cost};
    closing.lowered_by = column;
    closing.work = arena_.Take<Cost>(ClosingWork(BlocksOf(posts)));
    closing.aim = &aim;
    kernels_.close(piece.arcs[heading_].view, closing);
    if (aim.best > cost) return false;
    post = FindPost(placed, closing.costs, rest, cost, near.at, far.at);
  }
  Unpack(placed.KidAt(*far_kid), placed.GateAt(post, far_kid->half), far, rest[post]);
  if (closing.lowered_by != nullptr) post = UnpackArcs(placed, closing, post);
  return Unpack(placed.KidAt(*near_kid), near, placed.GateAt(post, near_kid->half),
                closing.costs[post]);
}

template <typename Cost>
bool Unpacker<Cost>::CrossLeaf(PlacedPiece<Cost> placed, PlacedGate near, PlacedGate far,
                               Cost cost) {
  if (!placed.piece->pivots.positions.empty() && TakePivots(placed, near, far, cost)) return true;
  cost -= TollsOf(placed, near, far);
  field_.Begin(*placed.piece->ground, placed.origin, ticks_, heading_);
  field_.Seed(near.at, 0);
  field_.Sweep(kernels_, far.at, cost);
  if (field_.At(far.at) != cost) return false;
  Trace(field_, far, near.at);
  return true;
}

// Links those that lie on a cheapest way, farthest first.
template <typename Cost>
bool Unpacker<Cost>::TakePivots(PlacedPiece<Cost> placed, PlacedGate near, PlacedGate far,
                                Cost cost) {
  const Pivots& pivots = placed.piece->pivots;
  const size_t count = pivots.positions.size();
  const uint16_t* to_near = &pivots.costs[near.gate * count];
  const uint16_t* to_far = &pivots.costs[far.gate * count];
  unsigned left = 0;
  for (size_t i = 0; i < count; ++i) left |= unsigned{to_near[i] + to_far[i] == cost} << i;
  const size_t before = corners_->size();
  while (left != 0) {
    int next = std::countr_zero(left);
    for (unsigned bits = left; (bits &= bits - 1) != 0;)
      next = to_near[std::countr_zero(bits)] > to_near[next] ? std::countr_zero(bits) : next;
    left &= ~(1U << next);
    const Coord pivot = placed.origin + Coord{pivots.positions[next].x, pivots.positions[next].y};
    if (!TakeTwoLines(pivot, far.at, cost - to_near[next])) continue;
    far.at = pivot;
    cost = to_near[next];
  }
  if (TakeTwoLines(near.at, far.at, cost)) return true;
  corners_->resize(before);
  return false;
}

template class Unpacker<int32_t>;
template class Unpacker<int64_t>;

}  // namespace gridwend::core
