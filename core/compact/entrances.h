#pragma once

#include <array>
#include <cstdint>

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

}  // namespace gridwend::core
