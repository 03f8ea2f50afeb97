#pragma once

#include <span>

#include "absl/container/inlined_vector.h"
#include "core/grid/block_layout.h"
#include "core/grid/mobility.h"

namespace gridwend::core {

// The open positions at which a route from one start may end. There is at least one.
class Targets {
 public:
  // Those that have the same home block.
  struct Group {
    Coord block;
    Box box;
    std::span<const Coord> points;
    // No route to any of them costs less.
    double least_cost;
  };

  // It sorts and borrows `points`.
  Targets(const BlockLayout& layout, const Mobility& mobility, Coord start,
          std::span<Coord> points);

  std::span<const Coord> points() const { return points_; }
  // By `least_cost`.
  std::span<const Group> groups() const { return groups_; }
  // The one that is nearest over open ground.
  Coord nearest() const { return nearest_; }

  // The least that holds them all.
  Box Bounds() const;
  // A few rectangles that cover them all, for a heuristic.
  absl::InlinedVector<Box, 16> Cover() const;

 private:
  std::span<const Coord> points_;
  absl::InlinedVector<Group, 16> groups_;
  Coord nearest_;
};

// A lower bound on the cost to or from the nearest of some rectangles. It is consistent.
class DistanceBound {
 public:
  DistanceBound(const Mobility& mobility, absl::InlinedVector<Box, 16> boxes)
      : mobility_(mobility), boxes_(std::move(boxes)) {}

  double operator()(Coord position) const {
    double least = kInfinity;
    for (const Box& box : boxes_)
      least = std::min(least, mobility_.lattice.OpenLength(position, box));
    return least * mobility_.least_rate;
  }

 private:
  const Mobility& mobility_;
  absl::InlinedVector<Box, 16> boxes_;
};

}  // namespace gridwend::core
