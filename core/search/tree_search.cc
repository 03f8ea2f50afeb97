#include "core/search/tree_search.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "core/base/interrupt.h"

namespace gridwend::core {
namespace {

// That of the lowest sector that holds the seeds of both.
template <typename Cost>
int CommonLevel(const Climb<Cost>& a, const Climb<Cost>& b) {
  int common = 0;
  while (common < a.depth() && a.level(common).half == b.level(common).half) ++common;
  return common;
}

// Whether a sector has a leaf with a step below `steps`, and whose area `is_in_reach`.
template <typename Cost>
bool HasCheaperLeaf(const BlockLayout& layout, const Sector<Cost>& sector, const Box& range,
                    const StepTicks& steps, const auto& is_in_reach) {
  if (sector.cheap.cheapest >= steps || !is_in_reach(layout.AreaOf(range))) return false;
  if (IsLeaf(range)) return true;
  Spend(50);
  const Cut cut = layout.CutOf(range);
  return HasCheaperLeaf(layout, *sector.halves[0], cut.Half(range, 0), steps, is_in_reach) ||
         HasCheaperLeaf(layout, *sector.halves[1], cut.Half(range, 1), steps, is_in_reach);
}

}  // namespace

bool MayGainByCheaperGround(const SectorTree& tree, Coord start, const Targets& targets,
                            double weight, double cost) {
  const Box goals = targets.Bounds();
  const double most = tree.ticks().MostTicksFor(cost);
  return tree.VisitRoot([&]<typename Cost>(const Sector<Cost>* root) {
    return root == nullptr ||
           HasCheaperLeaf(tree.layout(), *root, tree.layout().blocks(),
                          tree.ticks().StepsAt(weight), [&](const Box& area) {
                            return static_cast<double>(root->cheap.BoundWalk(
                                       area.GapTo(start) + area.GapTo(goals))) <= most;
                          });
  });
}

template <typename Cost>
Meeting<Cost> Meet(const Ticks& ticks, Coord start, Climb<Cost>& from, const Targets::Group& goals,
                   Climb<Cost>& to, Meeting<Cost> best, bool is_last, Arena& arena) {
  const Kernels<Cost>& kernels = ActiveKernels<Cost>();
  Spend(300);
  const int common = CommonLevel(from, to);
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
      const Coord gap = GapBySeam(placed, start, goals.box);
      const int64_t bound = placed.piece->crossings.traits.has_hops
                                ? BoundWay(ticks, *placed.piece, gap)
                                : from.level(index).sector->cheap.BoundWalk(gap);
      if (bound >= best.cost) continue;
      if (from.LeastExit(index + 1) + to.LeastExit(index + 1) >= best.cost) break;
    }
    Aim<Cost> aim = {to.ArrivalsAt(index), nullptr, best.cost, 0};
    if (is_last) {
      const Arena::Scope scope(arena);
      aim.bounds = BoundPosts(kernels, ticks, placed, goals.box, ticks.has_shortcuts(), arena);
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
  Climb<Cost>* best_climb = nullptr;
  Coord goal;
  Batch* batch = batches_.data();
  batch->count = 0;
  Box box;
  const auto meet_batch = [&](bool is_last) {
    JoinClimbs(*batch);
    const Cost before = best.cost;
    for (int i = 0; i < batch->count; ++i) {
      if (batch->groups[i] == nullptr) continue;
      const Meeting<Cost> meeting =
          Meet(ticks, start, from_, {.box = box, .points = batch->groups[i]->points},
               *batch->climbs[i], best, is_last, arena_);
      if (meeting.cost == best.cost) continue;
      best = meeting;
      best_climb = batch->climbs[i].get();
      goal = batch->groups[i]->points[0];
    }
    if (best.cost < before) batch = &batches_[batch == batches_.data() ? 1 : 0];
    batch->count = 0;
  };
  // A meeting with one group seldom rules out another that is nearly as near.
  const double spread = view.mobility().cheapest * tree.layout().size();
  for (const Targets::Group& group : targets.groups()) {
    if (batch->count > 0 && group.least_cost > batch->groups[0]->least_cost + spread)
      meet_batch(/*is_last=*/false);
    if (group.least_cost >= ticks.CostOf(best.cost)) break;
    int piece = 0;
    do {
      if (batch->count == Batch::kMost) meet_batch(/*is_last=*/false);
      box = batch->count == 0 ? group.box : box.Enclose(group.box);
      std::unique_ptr<Climb<Cost>>& to = batch->climbs[batch->count];
      if (to == nullptr) to = std::make_unique_for_overwrite<Climb<Cost>>();
      batch->groups[batch->count++] = &group;
      to->Begin(tree, root, group.block, group.points, Heading::kToward, piece);
      piece = to->next_piece();
      Spend(2000 + 10 * std::ssize(group.points));
    } while (piece != 0);
  }
  meet_batch(/*is_last=*/true);
  if (!best.found()) return Route{};
  Route route = {ticks.CostOf(best.cost), goal};
  // Only the way itself says which of several targets it ends at.
  if (!wants_corners && targets.points().size() == 1) return route;
  route.legs = Unpack(view, ticks, start, goal, *best_climb, best);
  route.end = route.legs.back().back();
  return route;
}

template <typename Cost>
void TreeSearch<Cost>::JoinClimbs(Batch& batch) const {
  struct Join {
    int level;
    int host;
    int guest;
  };
  absl::InlinedVector<Join, Batch::kMost> joins;
  for (int guest = 1; guest < batch.count; ++guest) {
    const Climb<Cost>& climb = *batch.climbs[guest];
    Join lowest = {CommonLevel(from_, climb), guest, guest};
    for (int host = 0; host < guest; ++host) {
      const Climb<Cost>& other = *batch.climbs[host];
      for (int index = CommonLevel(climb, other); index > lowest.level; --index) {
        const Piece<Cost>* piece = climb.level(index).placed.piece;
        if (piece != nullptr && piece == other.level(index).placed.piece)
          lowest = {index, host, guest};
      }
    }
    if (lowest.host != guest) joins.push_back(lowest);
  }
  std::ranges::sort(joins, std::greater(),
                    [](Join join) { return std::pair(join.level, join.guest); });
  for (const auto [level, host, guest] : joins) {
    batch.climbs[host]->Join(level, *batch.climbs[guest]);
    batch.groups[guest] = nullptr;
  }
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
