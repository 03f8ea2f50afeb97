#include "core/query/snap.h"

#include <algorithm>
#include <vector>

#include "core/base/interrupt.h"
#include "core/regions/nearest_positions.h"

namespace gridwend::core {
namespace {

// The first of the nearest positions within a squared distance that are `wanted`. All those of a
// run must be so, or none.
template <typename Wanted>
std::optional<Coord> FindNearestWanted(const QueryMap& map, Coord from, int64_t most,
                                       const Wanted& wanted) {
  const PositionView& view = map.view();
  std::optional<Coord> nearest;
  // Nearer rows come first, so that the search narrows early.
  for (int turn = 0; turn < 2 * view.bounds().height; ++turn) {
    const int y = from.y + (turn % 2 == 0 ? turn / 2 : -1 - turn / 2);
    const Box reach = view.lattice().RowWithin(Box::Of(from), most, y);
    if (reach.empty()) break;
    Spend(20 + std::min(reach.width, view.bounds().width) * 4);
    const Box row = reach.Intersect(view.bounds());
    for (Box run = {row.x, y, 0, 1};
         !row.empty() && !(run = view.FindRun({run.right(), y}, row.right())).empty();) {
      const Coord position = {std::clamp(from.x, run.x, run.right() - 1), y};
      const int64_t distance = view.lattice().SquaredDistance(Box::Of(from), position);
      if (distance > most || (nearest && distance == most && ReadsBefore(*nearest, position)))
        continue;
      if (!wanted(position)) continue;
      nearest = position;
      most = distance;
    }
  }
  return nearest;
}

}  // namespace

std::optional<Coord> SnapStart(QueryMap& map, Coord start, double radius, const GoalAreas& goals) {
  if (radius < 1) return std::nullopt;
  const RegionTree& regions = map.Regions();
  const Lattice& lattice = map.view().lattice();
  const Box from = Box::Of(start);
  const std::vector<Coord> any = FindNearestPositions(lattice, regions, {&from, 1}, std::nullopt);
  if (any.empty() || lattice.SquaredDistance(from, any[0]) > SquaredRadius(radius))
    return std::nullopt;

  // A region that has a target either has one on a rim, or lies wholly inside the goal areas.
  std::vector<Coord> rims;
  goals.ListRims(rims);
  std::vector<bool> has_rim(regions.count());
  for (const Coord rim : rims) has_rim[regions.RegionAt(rim)] = true;
  const auto reaches_a_target = [&](Coord position) {
    return has_rim[regions.RegionAt(position)] || goals.Contains(position);
  };
  if (reaches_a_target(any[0])) return any[0];
  const std::optional<Coord> reaching =
      FindNearestWanted(map, start, SquaredRadius(radius), reaches_a_target);
  return reaching.value_or(any[0]);
}

}  // namespace gridwend::core
