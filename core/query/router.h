#pragma once

#include <optional>
#include <span>

#include "absl/status/statusor.h"
#include "core/query/query_map.h"
#include "core/query/scratch.h"

namespace gridwend::core {

// Infinitely dear if there is none.
struct Route {
  double cost = kInfinity;
  Coord end;

  bool found() const { return cost != kInfinity; }
};

// Finds one route, by whichever searches suit the query. If corners are wanted, it leaves those of
// the route in the scratch.
class Router {
 public:
  // It borrows its arguments. `start` is open.
  Router(const QueryMap& map, Coord start, bool wants_corners, Scratch& scratch)
      : map_(map), start_(start), wants_corners_(wants_corners), scratch_(scratch) {}

  // The cheapest route to any of `targets`, which are open. It reorders them. It may find none if
  // that costs more than `bound`.
  absl::StatusOr<Route> FindExact(std::span<Coord> targets, double bound);
  // The same through the hierarchy, and so near-optimal.
  absl::StatusOr<Route> Find(std::span<Coord> targets, double bound);

  // Improves on the cost of an abstract route as Find does, when no corners are wanted.
  absl::StatusOr<Route> Improve(Coord goal, double abstract_cost);

 private:
  absl::StatusOr<Route> FindOn(const PositionView& view, const Targets& targets, double bound);
  absl::StatusOr<Route> FindAbstract(const PositionView& view, const Targets& targets,
                                     double bound);
  Route Finish(const PositionView& view);
  // Each replaces `route` if it finds a better one.
  absl::Status SearchNearby(const PositionView& view, const Targets& targets, Route& route);
  void TakeShortcut(const PositionView& view, Coord goal, Route& route);
  // These say whether the search finished before it had settled its most positions.
  bool SearchJumps(const PositionView& view, Coord goal, double bound, Route& route);
  absl::StatusOr<bool> SearchGrid(const PositionView& view, const Targets& targets,
                                  const Box& window, double bound, int64_t most_settled,
                                  Route& route);

  const QueryMap& map_;
  Coord start_;
  bool wants_corners_;
  Scratch& scratch_;
};

}  // namespace gridwend::core
