#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tests/bench/workload.h"

// The queries of a running game, as changes to a workload's plain ones.
namespace gridwend::bench {

class Varier;

struct Variation {
  std::string name;
  // Says whether the query suits it. If it is empty, all do, as they are.
  std::function<bool(Varier&, PathQuery&)> change;
};

// The first is a plain path.
std::vector<Variation> Variations(bool skips_exact);

// The same each time.
std::vector<PathQuery> Vary(const core::Snapshot& snapshot, const Workload& workload,
                            const Variation& variation);

inline Rect SquareRound(Point centre, int side) {
  return {centre.x - side / 2, centre.y - side / 2, side, side, centre.floor};
}

}  // namespace gridwend::bench
