#include "core/search/tree_search.h"

#include <algorithm>

#include "core/base/interrupt.h"

namespace gridwend::core {

template <typename Cost>
Meeting<Cost> Meet(const Ticks& ticks, Coord start, Climb<Cost>& from, const Targets::Group& goals,
                   Climb<Cost>& to, Meeting<Cost> best, bool is_last, Arena& arena) {
  const Kernels<Cost>& kernels = ActiveKernels<Cost>();
  Spend(300);
  int common = 0;
  while (common < from.depth() && from.level(common).half == to.level(common).half) ++common;
  if (common == from.depth()) {
    for (const Coord goal : goals.points) {
      if (from.field().Reaches(goal) && from.field().At(goal) < best.cost)
        best = {from.field().At(goal), best.kInLeaf, goal};
    }
  }
  for (int index = std::min(common, from.depth() - 1); index >= 0; --index) {
    const PlacedPiece<Cost> placed = from.level(index).placed;
    if (placed.piece == nullptr) break;
    if (placed.piece != to.level(index).placed.piece || placed.piece->seam.posts() == 0) continue;
    if (from.level(index).half == to.level(index).half) {
      if (BoundBySeam(ticks, placed, start, goals.box) >= best.cost) continue;
      if (from.LeastExit(index + 1) + to.LeastExit(index + 1) >= best.cost) break;
    }
    Aim<Cost> aim = {to.ArrivalsAt(index), nullptr, best.cost, 0};
    if (is_last && goals.points.size() == 1) {
      const Arena::Scope scope(arena);
      aim.bounds =
          BoundPosts(kernels, ticks, placed, goals.points[0], ticks.has_shortcuts(), arena);
      from.Close(index, &aim);
    }
    const Cost cost =
        kernels.least_sum(from.Close(index).costs, aim.rest, placed.piece->seam.posts(), best.cost);
    if (cost < best.cost) best = {cost, index};
  }
  return best;
}

template <typename Cost>
Route TreeSearch<Cost>::Find(const SectorTree& tree, const Sector<Cost>& root,
                             const PositionView& view, Coord start, const Targets& targets,
                             bool wants_corners) {
  const Ticks& ticks = tree.ticks();
  from_.Begin(tree, root, tree.layout().HomeOf(start), {&start, 1}, Heading::kAway);
  Meeting<Cost> best;
  int spare = 0;
  Coord goal;
  for (const Targets::Group& group : targets.groups()) {
    if (group.least_cost >= ticks.CostOf(best.cost)) break;
    int piece = 0;
    do {
      Climb<Cost>& to = to_[spare];
      to.Begin(tree, root, group.block, group.points, Heading::kToward, piece);
      piece = to.next_piece();
      const Meeting<Cost> meeting =
          Meet(ticks, start, from_, group, to, best, targets.points().size() == 1, arena_);
      if (meeting.cost < best.cost) {
        best = meeting;
        goal = group.points[0];
        spare = 1 - spare;
      }
      Spend(2000 + 10 * std::ssize(group.points));
    } while (piece != 0);
  }
  if (!best.found()) return Route{};
  Route route = {ticks.CostOf(best.cost), goal};
  // Only the way itself says which of several targets it ends at.
  if (!wants_corners && targets.points().size() == 1) return route;
  route.legs = Unpack(view, ticks, start, goal, to_[1 - spare], best);
  route.end = route.legs.back().back();
  return route;
}

template <typename Cost>
Legs TreeSearch<Cost>::Unpack(const PositionView& view, const Ticks& ticks, Coord start, Coord goal,
                              Climb<Cost>& to, const Meeting<Cost>& meeting) {
  constexpr size_t kUsualCorners = 120;
  Legs legs(1);
  legs[0].reserve(kUsualCorners);
  Unpacker<Cost> to_start(view, ticks, Heading::kAway, arena_, field_, legs);
  if (meeting.level == meeting.kInLeaf) {
    legs[0].push_back(meeting.end);
    to_start.Trace(from_.field(), {0, meeting.end}, start);
    Reverse(legs);
    return legs;
  }
  const PlacedPiece<Cost> placed = from_.level(meeting.level).placed;
  const Closing<Cost>& closing = from_.Close(meeting.level);
  const int post = to_start.FindPost(placed, closing.costs, to.ArrivalsAt(meeting.level),
                                     meeting.cost, start, goal);
  if (post >= std::ssize(placed.piece->seam.hops)) legs[0].push_back(placed.PositionOf(post));
  from_.UnpackArrival(meeting.level, to_start.UnpackArcs(placed, closing, post), to_start);
  Reverse(legs);
  Unpacker<Cost> to_goal(view, ticks, Heading::kToward, arena_, field_, legs);
  to.UnpackArrival(meeting.level, post, to_goal);
  return legs;
}

#define GRIDWEND_INSTANTIATE(Cost)                                                      \
  template class TreeSearch<Cost>;                                                      \
  template Meeting<Cost> Meet(const Ticks&, Coord, Climb<Cost>&, const Targets::Group&, \
                              Climb<Cost>&, Meeting<Cost>, bool, Arena&)
GRIDWEND_INSTANTIATE(int32_t);
GRIDWEND_INSTANTIATE(int64_t);
#undef GRIDWEND_INSTANTIATE

}  // namespace gridwend::core
