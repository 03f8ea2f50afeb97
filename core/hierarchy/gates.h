#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "core/grid/block_layout.h"
#include "core/grid/position_view.h"

// Neighbouring clusters share the line of positions between them. An entrance is a longest run of
// open positions of one weight on that line, each a legal step from the last. A gate is one of
// them, at which a route may pass from one cluster to the other.
namespace gridwend::core {

// Offsets along a border, from `first` to `last` inclusive.
struct Entrance {
  int first = 0;
  int last = 0;
};

using Offsets = absl::InlinedVector<uint8_t, 16>;

// A cluster's gates on each side, in ascending order.
using SideOffsets = std::array<Offsets, kSides>;

// `border` is a line of positions.
absl::InlinedVector<Entrance, 8> FindEntrances(const PositionView& view, const Box& border);

// High quality: the ends of each entrance, and points spaced along it. They depend only on the
// border and the lines beside it, so the two clusters agree.
Offsets PlaceGates(const PositionView& view, const Box& border);
SideOffsets PlaceGates(const PositionView& view, const BlockLayout& layout, Coord cluster);

// The positions whose gates can change with those of `areas`. They may pass the map's edge.
inline std::vector<Box> WithGateMargin(std::vector<Box> areas) {
  for (Box& area : areas) area = area.Grown(1, 1);
  return areas;
}

}  // namespace gridwend::core
