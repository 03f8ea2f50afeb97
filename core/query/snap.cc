#include "core/query/snap.h"

#include <algorithm>
#include <tuple>

#include "absl/container/flat_hash_set.h"
#include "core/base/status_macros.h"
#include "core/regions/nearest_positions.h"

namespace gridwend::core {
namespace {

constexpr int kProbesBetweenPolls = 4096;

// The first of the nearest positions within a squared distance that are `wanted`. All those of a
// run must be so, or none.
template <typename Wanted>
absl::StatusOr<std::optional<Coord>> FindNearestWanted(const QueryMap& map, Coord from,
                                                       int64_t most, const Wanted& wanted) {
  const PositionView& view = map.view();
  std::optional<Coord> nearest;
  int probes = 0;
  // Nearer rows come first, so that the search narrows early.
  for (int turn = 0; turn < 2 * view.bounds().height; ++turn) {
    const int y = from.y + (turn % 2 == 0 ? turn / 2 : -1 - turn / 2);
    const Box reach = view.lattice().RowWithin(Box::Of(from), most, y);
    if (reach.empty()) break;
    const Box row = reach.Intersect(view.bounds());
    for (Box run = {row.x, y, 0, 1};
         !row.empty() && !(run = view.FindRun({run.right(), y}, row.right())).empty();) {
      const Coord position = {std::clamp(from.x, run.x, run.right() - 1), y};
      const int64_t distance = view.lattice().SquaredDistance(Box::Of(from), position);
      if (distance > most || (nearest && distance == most && ReadsBefore(*nearest, position)))
        continue;
      if (++probes % kProbesBetweenPolls == 0) GRIDWEND_RETURN_IF_ERROR(Poll(map.interrupt()));
      if (!wanted(position)) continue;
      nearest = position;
      most = distance;
    }
  }
  return nearest;
}

}  // namespace

absl::StatusOr<std::optional<Coord>> SnapStart(QueryMap& map, Coord start, double radius,
                                               const GoalAreas& goals) {
  if (radius < 1) return std::nullopt;
  GRIDWEND_ASSIGN_OR_RETURN(const RegionTree* regions, map.Regions());
  const Lattice& lattice = map.view().lattice();
  const Box from = Box::Of(start);
  const std::vector<Coord> any = FindNearestPositions(lattice, *regions, {&from, 1}, std::nullopt);
  if (any.empty() || lattice.SquaredDistance(from, any[0]) > SquaredRadius(radius))
    return std::nullopt;

  // A region that has a target either has one on a rim, or lies wholly inside the goal areas.
  std::vector<Coord> rims;
  GRIDWEND_RETURN_IF_ERROR(goals.ListRims(map.interrupt(), rims));
  absl::flat_hash_set<uint32_t> with_rims;
  for (size_t i = 0; i < rims.size(); ++i) {
    with_rims.insert(regions->RegionAt(rims[i]));
    if ((i + 1) % kProbesBetweenPolls == 0) GRIDWEND_RETURN_IF_ERROR(Poll(map.interrupt()));
  }
  const auto reaches_a_target = [&](Coord position) {
    return with_rims.contains(regions->RegionAt(position)) || goals.Contains(position);
  };
  if (reaches_a_target(any[0])) return any[0];
  GRIDWEND_ASSIGN_OR_RETURN(const std::optional<Coord> reaching,
                            FindNearestWanted(map, start, SquaredRadius(radius), reaches_a_target));
  return reaching.value_or(any[0]);
}

}  // namespace gridwend::core
