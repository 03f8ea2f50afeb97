#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "core/hierarchy/snapshot.h"
#include "core/search/query.h"

namespace gridwend::core {

// A position, its exact cost, and the step (dx, dy) to take from it: back toward the start in a
// range, on toward a goal in a flow field. The step is 0,0 on the start or a goal.
struct FieldCell {
  double cost = 0;
  int16_t x = 0;
  int16_t y = 0;
  int8_t dx = 0;
  int8_t dy = 0;
};

struct CostField {
  // The range's start is blocked, or all of the flow field's goals are. There are no cells then.
  bool blocked = false;
  // In reading order.
  std::vector<FieldCell> cells;
};

struct RangeQuery {
  Mover mover;
  Point start;
  double budget = 0;
};

// Every position that costs at most the budget to reach, the start included.
absl::StatusOr<CostField> FindRange(const Snapshot& snapshot, const RangeQuery& query,
                                    SearchScratch& scratch);

struct FlowQuery {
  Mover mover;
  // Each open position in one is a goal.
  std::vector<Rect> goals;
  // Narrows the list, not the routes. It is cut to the map, and must overlap it.
  std::optional<Rect> window;
};

// Every position that can reach a goal, with its cost to the cheapest. Ignores blocked goals.
absl::StatusOr<CostField> FindFlow(const Snapshot& snapshot, const FlowQuery& query,
                                   SearchScratch& scratch);

}  // namespace gridwend::core
