#include "core/query/snap.h"

#include <algorithm>
#include <vector>

#include "core/base/interrupt.h"
#include "core/regions/nearest_positions.h"

namespace gridwend::core {
namespace {

// The first of the nearest positions within a squared distance that are `wanted`, and no pass. All
// those of a run must be wanted, or none.
template <typename Wanted>
std::optional<Coord> FindNearestWanted(const QueryMap& map, Coord from, int64_t most,
                                       const Zone& passes, const Wanted& wanted) {
  const PositionView& view = map.view();
  const Area centre = view.frame().AreaOf(from);
  std::optional<Coord> nearest;
  // Nearer rows come first, so that the search narrows early.
  for (int turn = 0; turn < 2 * centre.floor.height; ++turn) {
    const int y = from.y + (turn % 2 == 0 ? turn / 2 : -1 - turn / 2);
    const Box reach = view.lattice().RowWithin(centre, most, y);
    if (reach.empty()) break;
    Spend(20 + std::min(reach.width, centre.floor.width) * 4);
    const Box row = reach.Intersect(centre.floor);
    for (Box run = {row.x, y, 0, 1};
         !row.empty() && !(run = view.FindRun({run.right(), y}, row.right())).empty();) {
      if (!passes.empty()) {
        Spend(30 + run.width / 16);
        run.width = 1;
        if (passes.Contains(run.origin())) continue;
      }
      const int64_t distance = view.lattice().SquaredDistance(centre, run);
      if (distance > most) continue;
      const Box ties = view.lattice().RowWithin(centre, distance, y).Intersect(run);
      const Coord position = ties.origin();
      if (nearest && distance == most && view.frame().ReadsBefore(*nearest, position)) continue;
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
  const Area from = map.view().frame().AreaOf(start);
  const std::vector<Coord> any = FindNearestPositions(map.view(), regions, {&from, 1}, nullptr);
  if (any.empty() || lattice.SquaredDistance(from, any[0]) > SquaredRadius(radius))
    return std::nullopt;

  // A region that can reach a target either can reach a rim, or lies wholly inside the goal areas.
  std::vector<Coord> rims;
  goals.ListRims(rims);
  const Reach to_rims = map.ReachTo(rims);
  const auto reaches_a_target = [&](Coord position) {
    return Holds(to_rims, regions.RegionAt(position)) || goals.Contains(position);
  };
  const Zone& passes = goals.rule().passes;
  const bool is_free = !passes.Contains(any[0]);
  if (is_free && reaches_a_target(any[0])) return any[0];
  const auto find = [&](const auto& wanted) {
    return FindNearestWanted(map, start, SquaredRadius(radius), passes, wanted);
  };
  if (const std::optional<Coord> reaching = find(reaches_a_target)) return reaching;
  return is_free ? any[0] : find([](Coord /*position*/) { return true; });
}

}  // namespace gridwend::core
