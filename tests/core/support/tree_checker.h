#pragma once

#include "core/snapshot/snapshot.h"
#include "gtest/gtest.h"

namespace gridwend::core {

// Whether an agent's sector tree keeps its invariants, in every place. It reads each matrix whole,
// and compares some of its rows, and each seam's arcs, with Dijkstra's method on the positions.
testing::AssertionResult IsSoundTree(const Snapshot& snapshot, int agent);

}  // namespace gridwend::core
