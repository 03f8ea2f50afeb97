#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/query/query_map.h"
#include "core/search/leaf_grounds.h"

namespace gridwend::core::crowd {

// A step, a link, or staying.
struct Move {
  // The direction of what is no step. It enters the whole footprint.
  static constexpr int kNoStep = kDirections;

  Coord to;
  int direction = kNoStep;
  double cost = 0;
  const PlacedLink* link = nullptr;
};

// What the units of one agent have in common: their footprint, and the map as they see it.
class Kind {
 public:
  Kind(const Snapshot& snapshot, PlacedMover mover);

  QueryMap& map() { return map_; }
  LeafGrounds& grounds() { return grounds_; }
  const PlacedMover& mover() const { return mover_; }
  const PositionView& view() const { return map_.view(); }
  int size() const { return size_; }
  bool is_small() const { return size_ == 1; }
  // The least that a step costs.
  double cheapest() const { return cheapest_; }

  // The footprint's cells, as offsets from the position.
  std::span<const Coord> cells() const { return entered_[Move::kNoStep]; }
  // Those that a move in `direction` newly covers, as offsets from its end.
  std::span<const Coord> entered(int direction) const { return entered_[direction]; }
  // Whether the footprint at `position` shares a cell with that of `other` at `there`.
  bool Overlaps(Coord position, const Kind& other, Coord there) const;

  // Calls `visit(move)` for each step and link from an open position.
  void ForEachMove(Coord from, const auto& visit) const {
    const PositionView& own = view();
    own.ForEachStepFrom(from, [&](Coord to, int direction) {
      visit(Move{to, direction, own.uniform() ? even_[direction & 1] : own.StepCost(from, to)});
    });
    own.ForEachLinkAt(from, Heading::kAway, [&](Coord to, const PlacedLink& link) {
      visit(Move{to, Move::kNoStep, link.cost, &link});
    });
  }

 private:
  PlacedMover mover_;
  QueryMap map_;
  LeafGrounds grounds_;
  int size_;
  double cheapest_;
  // A straight and a diagonal step, where all positions weigh the same.
  std::array<double, 2> even_;
  std::array<std::vector<Coord>, kDirections + 1> entered_;
};

}  // namespace gridwend::core::crowd
