#pragma once

#include <span>
#include <utility>
#include <vector>

#include "core/query/query_map.h"
#include "core/query/scratch.h"

namespace gridwend::core {

using CostRows = std::vector<std::vector<double>>;

// Some starts, and the rims of some goals.
struct MatrixEnds {
  std::span<Coord> TargetsOf(size_t goal) {
    return std::span(targets)
        .first(ends_of_goals[goal])
        .subspan(goal == 0 ? 0 : ends_of_goals[goal - 1]);
  }

  std::span<const Coord> starts;
  std::vector<Coord> targets;
  std::vector<size_t> ends_of_goals;
  // For each goal, its first target if it has any.
  std::vector<Coord> goals;
  // The starts that are targets themselves, each with its goal.
  std::vector<std::pair<size_t, size_t>> arrived;
};

// A row for each start, with its cost to each goal or infinity. It reorders each goal's targets.
CostRows FillMatrix(QueryMap& map, MatrixEnds& ends, bool exact, Scratch& scratch);

}  // namespace gridwend::core
