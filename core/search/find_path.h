#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "core/hierarchy/snapshot.h"
#include "core/search/query.h"

namespace gridwend::core {

enum class PathShape : uint8_t {
  // The start, each turn and the end. Consecutive points lie on a row, a column or a diagonal.
  kCorners,
  kCells,
  // Waypoints with sight between them, or one legal step apart.
  kAnyAngle,
  // The cost alone. It is that of a real path, which may not be smoothed.
  kNone,
};

// What `radius` is measured from.
enum class RadiusFrom : uint8_t {
  kPosition,   // The agent's top-left cell.
  kFootprint,  // The footprint's nearest cell.
};

struct PathQuery {
  Mover mover;
  Point start;
  // The targets are the open positions at most `radius` in a straight line from a cell of any
  // goal. The path goes to the cheapest.
  std::vector<Rect> goals;
  double radius = 0;
  RadiusFrom radius_from = RadiusFrom::kPosition;
  // A blocked start moves to the nearest open position, if that is at most this far away.
  double snap_start = 0;
  bool exact = false;
  // When no target can be reached, go to the reachable position nearest a goal.
  bool partial = false;
  std::optional<double> max_cost;
  PathShape shape = PathShape::kCorners;
};

enum class PathOutcome : uint8_t { kFound, kPartial, kStartBlocked, kGoalBlocked, kNoPath, kLimit };

// All but `outcome` is set only for kFound and kPartial.
struct PathResult {
  PathOutcome outcome = PathOutcome::kNoPath;
  // Of the grid path, whatever the shape.
  double cost = 0;
  std::vector<Point> points;
  // The path's two ends, also when the shape has no points.
  Point start;
  Point end;
  // The goal that the end is in range of, or nearest to; the first of them on a tie.
  int goal_index = 0;
};

// A blocked endpoint or an unreachable goal is an answer, not an error: see PathResult::outcome.
// Threads may share `snapshot`; each needs its own `scratch`.
absl::StatusOr<PathResult> FindPath(const Snapshot& snapshot, const PathQuery& query,
                                    SearchScratch& scratch);

}  // namespace gridwend::core
