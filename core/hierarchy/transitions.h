#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "core/grid/block_layout.h"
#include "core/grid/position_view.h"

// Neighbouring clusters share the line of positions between them. An entrance is a longest run of
// open positions of one weight on that line. A transition is one of them: a node in each cluster,
// and an inter-edge of no cost between the two.
namespace gridwend::core {

// Offsets along a border, from `first` to `last` inclusive.
struct Entrance {
  int first = 0;
  int last = 0;
};

using Offsets = absl::InlinedVector<uint8_t, 16>;

// A cluster's transitions on each side, in ascending order.
using Transitions = std::array<Offsets, kSides>;

// `border` is a line of positions.
absl::InlinedVector<Entrance, 8> FindEntrances(const PositionView& view, const Rect& border);

// High quality: the ends of each entrance, and points spaced along it. They depend only on the
// border and the lines beside it, so the two clusters agree.
Offsets PlaceTransitions(const PositionView& view, const Rect& border);
Transitions PlaceTransitions(const PositionView& view, const BlockLayout& layout, Point cluster);

// The positions whose transitions can change with those of `areas`. They may pass the map's edge.
inline std::vector<Rect> WithTransitionMargin(std::vector<Rect> areas) {
  for (Rect& area : areas) area = area.Grown(1, 1);
  return areas;
}

}  // namespace gridwend::core
