#pragma once

#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "core/hierarchy/snapshot.h"
#include "core/search/query.h"

// Questions about a map that need no route.
namespace gridwend::core {

struct NearestQuery {
  Mover mover;
  Point point;
  // Only positions that the agent can reach from here count. None does if this one is blocked.
  std::optional<Point> reachable_from;
};

// The open position closest in a straight line: on a tie, the lower y, then the lower x.
absl::StatusOr<std::optional<Point>> FindNearest(const Snapshot& snapshot,
                                                 const NearestQuery& query);

struct SightQuery {
  Mover mover;
  Point from;
  Point to;
};

// Slides the footprint along the straight line. Returns the first closed position that it would
// partly cover, or nothing when the way is clear.
absl::StatusOr<std::optional<Point>> FindObstruction(const Snapshot& snapshot,
                                                     const SightQuery& query);

struct VerifyQuery {
  Mover mover;
  // One or more points, as cells or as corners. InvalidArgument if two in a row do not lie on a
  // row, a column or a diagonal.
  std::vector<Point> points;
  // The points are waypoints instead, each in sight of the one before or one legal step from it.
  bool any_angle = false;
};

struct PathVerdict {
  bool valid = false;
  // Of the whole path if it is valid, or else of the part before the break.
  double cost = 0;
  // If it is not valid: the first position that cannot be stood on or stepped to, and the index of
  // the first given point at or after it.
  Point broken_at;
  int broken_index = 0;
};

absl::StatusOr<PathVerdict> VerifyPath(const Snapshot& snapshot, const VerifyQuery& query);

}  // namespace gridwend::core
