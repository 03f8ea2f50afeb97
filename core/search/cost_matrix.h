#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "core/hierarchy/snapshot.h"
#include "core/search/query.h"

namespace gridwend::core {

struct MatrixQuery {
  Mover mover;
  std::vector<Point> starts;
  std::vector<Point> goals;
  bool exact = false;
};

// The cost from each start to each goal, a row a start. Infinity stands for no path, a blocked
// start or a blocked goal. The caller bounds the number of pairs.
absl::StatusOr<std::vector<double>> FindCostMatrix(const Snapshot& snapshot,
                                                   const MatrixQuery& query,
                                                   SearchScratch& scratch);

}  // namespace gridwend::core
