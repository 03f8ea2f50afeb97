#include "core/query/goal_areas.h"

#include <algorithm>
#include <array>
#include <climits>

#include "core/base/interrupt.h"

namespace gridwend::core {
namespace {

// Goes down the rows, and keeps the areas that are within some rows of each.
class RowSweep {
 public:
  RowSweep(std::span<const Area> areas, int reach)
      : reach_(reach + (areas.empty() ? 0 : areas[0].margin)) {
    for (const Area& area : areas) waiting_.push_back(&area);
    std::ranges::sort(waiting_, Spending(std::greater()),
                      [](const Area* area) { return area->box.y; });
  }

  // No row from `y` up to this one has any.
  int NextRow(int y) const {
    if (!met_.empty()) return y;
    return waiting_.empty() ? INT_MAX : std::max(y, waiting_.back()->box.y - reach_);
  }

  // Rows must rise from call to call.
  std::span<const Area* const> AreasAt(int y) {
    for (; !waiting_.empty() && waiting_.back()->box.y - reach_ <= y; waiting_.pop_back())
      met_.push_back(waiting_.back());
    if (met_.empty()) return {};
    Spend(20 + 50 * std::ssize(met_));
    const auto is_past = [&](const Area* area) { return area->box.bottom() + reach_ <= y; };
    met_.erase(std::remove_if(met_.begin(), met_.end(), is_past), met_.end());
    return met_;
  }

 private:
  const int reach_;
  absl::InlinedVector<const Area*, 4> waiting_;
  absl::InlinedVector<const Area*, 4> met_;
};

void AppendSpan(const Box& row, Spans& spans) {
  if (!row.empty()) spans.push_back({row.x, row.right()});
}

// The positions of the middle row that have an unlisted one beside them, or the other way round.
Spans InnerEdgeOf(const std::array<Spans, 3>& rows) {
  return SpansWithout(rows[1], CommonSpans(CommonSpans(rows[0], rows[1]), rows[2], /*trim=*/1));
}

Spans OuterEdgeOf(const std::array<Spans, 3>& rows) {
  Spans near;
  for (const Spans& row : rows) {
    for (const auto& [begin, end] : row) near.push_back({begin - 1, end + 1});
  }
  MergeSpans(near);
  return SpansWithout(near, rows[1]);
}

}  // namespace

GoalAreas::GoalAreas(const PositionView& view, TargetRule rule)
    : view_(view),
      rule_(std::move(rule)),
      reach_(RootOf(rule_.within.value_or(0)) +
             (rule_.radius_from == RadiusFrom::kFootprint ? view.mobility().size - 1 : 0)),
      sight_(rule_.seer ? std::make_unique<GoalSight>(*rule_.seer, view) : nullptr) {}

bool GoalAreas::Contains(Coord position) const {
  return (!rule_.within || NearestGoal(position).first <= *rule_.within) &&
         (!rule_.beyond ||
          FindNearest(position, RadiusFrom::kPosition, nullptr).first > *rule_.beyond);
}

std::pair<int64_t, int> GoalAreas::FindNearest(Coord position, RadiusFrom from,
                                               const GoalSight* sight) const {
  std::pair<int64_t, int> nearest = {Lattice::kNever, 0};
  for (int index = 0; index < std::ssize(rule_.goals); ++index) {
    SpendOnTurn(index, 10);
    const Area& goal = rule_.goals[index];
    const int64_t distance =
        view_.lattice().SquaredDistance(CoreOf(goal, from), position, rule_.gauge);
    if (distance >= nearest.first) continue;
    if (sight == nullptr || (distance <= *rule_.within && SeesInRange(position, goal)))
      nearest = {distance, index};
  }
  return nearest;
}

double GoalAreas::LeastCost(Coord start, const Area& goal) const {
  return view_.mobility().LowerBound(start, goal.Bounds().Grown(reach_, reach_));
}

bool GoalAreas::SeesInRange(Coord position, const Area& goal) const {
  const Frame& frame = view_.frame();
  const Area& floor = frame.AreaOf(frame.FloorAt(position));
  const Box near =
      Box::Of(position).Grown(reach_, reach_).Intersect(goal.Bounds()).Intersect(floor.floor);
  for (int y = near.y; y < near.bottom(); ++y) {
    const Box row = near.Intersect(goal.Row(y)).Intersect(floor.Row(y));
    Spend(10 + 10 * std::max(row.width, 0));
    for (int x = row.x; x < row.right(); ++x) {
      const Area core = CoreOf({{x, y}, goal.floor}, rule_.radius_from);
      if (view_.lattice().SquaredDistance(core, position, rule_.gauge) <= *rule_.within &&
          sight_->Sees(position, {x, y}, goal))
        return true;
    }
  }
  return false;
}

// Closed positions stay, so that they make no rims.
void GoalAreas::AppendSeeing(const Box& row, const Area& goal, Spans& spans) const {
  int begin = row.x;
  for (Coord at = row.origin(); !row.empty() && at.x < row.right(); ++at.x) {
    SpendOnTurn(at.x - row.x, 5);
    if (!view_.bounds().Contains(at) || !view_.IsOpen(at) || SeesInRange(at, goal)) continue;
    AppendSpan({begin, at.y, at.x - begin, 1}, spans);
    begin = at.x + 1;
  }
  AppendSpan({begin, row.y, row.right() - begin, row.height}, spans);
}

template <typename Visit>
void GoalAreas::ForEachListedRow(const Box& window, bool skips, const Visit& visit) const {
  const std::span<const Area> goals = rule_.goals;
  RowSweep near(rule_.within ? goals : goals.first(0), reach_);
  RowSweep threats(rule_.beyond ? goals : goals.first(0), RootOf(rule_.beyond.value_or(0)));
  RowSweep passes(rule_.passes.areas(), 0);
  for (int y = window.y;; ++y) {
    if (skips)
      y = is_inverted() ? std::min(threats.NextRow(y), passes.NextRow(y)) : near.NextRow(y);
    if (y >= window.bottom()) return;
    const auto row_of = [&](const Area& core, int64_t distance) {
      return view_.lattice()
          .RowWithin(core, distance, y, rule_.gauge)
          .Intersect(window.Intersect(core.floor.Grown(1, 1)));
    };
    Spans barred;
    for (const Area* threat : threats.AreasAt(y))
      AppendSpan(row_of(*threat, *rule_.beyond), barred);
    for (const Area* pass : passes.AreasAt(y)) AppendSpan(row_of(*pass, 0), barred);
    if (!barred.empty()) MergeSpans(barred);
    Spans spans;
    for (const Area* goal : near.AreasAt(y)) {
      const Box row = row_of(CoreOf(*goal, rule_.radius_from), *rule_.within);
      sight_ ? AppendSeeing(row, *goal, spans) : AppendSpan(row, spans);
    }
    MergeSpans(spans);
    if (!barred.empty()) spans = is_inverted() ? barred : SpansWithout(spans, barred);
    if (!visit(y, spans)) return;
  }
}

template <typename Visit>
void GoalAreas::ForEachTargetRow(const Box& window, const Visit& visit) const {
  ForEachListedRow(window, /*skips=*/!is_inverted(), [&](int y, const Spans& spans) {
    Spend(20 + window.width / 32);
    return visit(y, is_inverted() ? SpansWithout({{window.x, window.right()}}, spans) : spans);
  });
}

void GoalAreas::AppendOpen(int y, const Spans& spans, std::vector<Coord>& positions) const {
  for (const auto& [begin, end] : spans) {
    const Box line = Box{begin, y, end - begin, 1}.Intersect(view_.bounds());
    if (line.empty()) continue;
    Spend(int64_t{10} * line.width);
    SpendingGrowth(positions, line.width);
    for (int x = line.x; x < line.right(); ++x) {
      if (view_.IsOpen({x, y})) positions.push_back({x, y});
    }
  }
}

void GoalAreas::ListRims(std::vector<Coord>& rims) const {
  rims.clear();
  if (rule_.is_plain() &&
      std::ranges::all_of(rule_.goals, [](const Area& goal) { return goal.box.area() == 1; })) {
    for (const Area& goal : rule_.goals) {
      const Coord position = goal.Row(goal.box.y).origin();
      if (goal.floor.Contains(position) && view_.IsOpen(position)) rims.push_back(position);
    }
    return;
  }
  std::array<Spans, 3> rows;
  int last_y = INT_MIN;
  const auto add_row = [&](const Spans& spans) {
    rows[0] = std::exchange(rows[1], std::exchange(rows[2], spans));
    AppendOpen(last_y++, is_inverted() ? OuterEdgeOf(rows) : InnerEdgeOf(rows), rims);
  };
  const auto finish_rows = [&] {
    while (!rows[1].empty() || !rows[2].empty()) add_row({});
  };
  std::vector<Hop> hops;
  // Where an area goes on beyond the map's edge, that is no rim.
  ForEachListedRow(view_.bounds().Grown(1, 1), /*skips=*/true, [&](int y, const Spans& spans) {
    if (y != last_y + 1) finish_rows();
    last_y = y - 1;
    add_row(spans);
    for (const auto& [begin, end] : spans) {
      if (view_.has_links())
        view_.ForEachHopIn({begin, y, end - begin, 1},
                           [&](const Hop& hop) { hops.push_back(hop); });
    }
    return true;
  });
  finish_rows();
  AppendLandings(hops, rims);
}

void GoalAreas::AppendLandings(std::span<const Hop> hops, std::vector<Coord>& rims) const {
  for (const Hop& hop : hops) {
    Spend(100);
    const bool enters = hop.links[is_inverted() ? Heading::kAway : Heading::kToward] != nullptr &&
                        !std::ranges::binary_search(hops, hop.there, ReadsBefore, &Hop::here);
    const Coord landing = is_inverted() ? hop.there : hop.here;
    if (enters && (rims.empty() || rims.back() != landing)) rims.push_back(landing);
  }
}

void GoalAreas::AppendWithin(const Box& window, std::vector<Coord>& positions) const {
  ForEachTargetRow(window, [&](int y, const Spans& spans) {
    AppendOpen(y, spans, positions);
    return true;
  });
}

bool GoalAreas::AnyOpen() const {
  bool any = false;
  ForEachTargetRow(view_.bounds(), [&](int y, const Spans& spans) {
    for (const auto& [begin, end] : spans) any = any || !view_.FindRun({begin, y}, end).empty();
    return !any;
  });
  return any;
}

}  // namespace gridwend::core
