#include "core/query/goal_areas.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <utility>

#include "core/base/interrupt.h"

namespace gridwend::core {
namespace {

// Stretches of a row, each from its first column up to its end.
using Spans = absl::InlinedVector<std::pair<int, int>, 4>;

// Leaves them in order, and apart.
void MergeSpans(Spans& spans) {
  std::ranges::sort(spans);
  size_t count = 0;
  for (const auto& span : spans) {
    if (count == 0 || span.first > spans[count - 1].second) spans[count++] = span;
    spans[count - 1].second = std::max(spans[count - 1].second, span.second);
  }
  spans.resize(count);
}

Spans CommonSpans(const Spans& some, const Spans& others) {
  Spans common;
  for (const auto *a = some.begin(), *b = others.begin(); a != some.end() && b != others.end();) {
    const std::pair both(std::max(a->first, b->first), std::min(a->second, b->second));
    if (both.first < both.second) common.push_back(both);
    ++(a->second < b->second ? a : b);
  }
  return common;
}

}  // namespace

int64_t SquaredRadius(double radius) {
  radius = std::min(radius, 3.0 * kMaxMapSide);
  return static_cast<int64_t>(radius * radius * (1 + kRounding));
}

GoalAreas::GoalAreas(Goals goals, double radius, RadiusFrom radius_from, const PositionView& view)
    : view_(view),
      cores_(std::move(goals)),
      squared_radius_(SquaredRadius(radius)),
      reach_(static_cast<int>(std::sqrt(static_cast<double>(squared_radius_)))) {
  if (radius_from == RadiusFrom::kPosition) return;
  for (Area& core : cores_) core = view.lattice().PositionsOver(core, view.mobility().size);
  reach_ += cores_[0].margin;
}

bool GoalAreas::Contains(Coord position) const {
  return view_.lattice().SquaredDistance(cores_[NearestGoal(position)], position) <=
         squared_radius_;
}

int GoalAreas::NearestGoal(Coord position) const {
  if (cores_.size() == 1) return 0;
  Spend(10 * std::ssize(cores_));
  const auto* nearest =
      std::min_element(cores_.begin(), cores_.end(), [&](const Area& a, const Area& b) {
        return view_.lattice().SquaredDistance(a, position) <
               view_.lattice().SquaredDistance(b, position);
      });
  return static_cast<int>(nearest - cores_.begin());
}

template <typename Visit>
void GoalAreas::ForEachRow(const Box& window, const Visit& visit) const {
  Goals waiting = cores_;
  std::ranges::sort(waiting, std::greater(), [](const Area& core) { return core.box.y; });
  Goals met;
  Spans spans;
  for (int y = window.y; !waiting.empty() || !met.empty(); ++y) {
    if (met.empty()) y = std::max(y, waiting.back().box.y - reach_);
    if (y >= window.bottom()) return;
    for (; !waiting.empty() && waiting.back().box.y - reach_ <= y; waiting.pop_back())
      met.push_back(waiting.back());
    met.erase(std::remove_if(met.begin(), met.end(),
                             [&](const Area& core) { return core.box.bottom() + reach_ <= y; }),
              met.end());
    Spend(20 + 50 * std::ssize(met));
    spans.clear();
    for (const Area& core : met) {
      const Box row = view_.lattice()
                          .RowWithin(core, squared_radius_, y)
                          .Intersect(window.Intersect(core.floor.Grown(1, 1)));
      if (!row.empty()) spans.push_back({row.x, row.right()});
    }
    MergeSpans(spans);
    if (!visit(y, spans)) return;
  }
}

void GoalAreas::AppendOpen(int y, int begin, int end, std::vector<Coord>& positions) const {
  const Box line = Box{begin, y, end - begin, 1}.Intersect(view_.bounds());
  if (line.empty()) return;
  Spend(int64_t{10} * line.width);
  SpendingGrowth(positions, line.width);
  for (int x = line.x; x < line.right(); ++x) {
    if (view_.IsOpen({x, y})) positions.push_back({x, y});
  }
}

void GoalAreas::ListRims(std::vector<Coord>& rims) const {
  rims.clear();
  if (reach_ == 0 &&
      std::ranges::all_of(cores_, [](const Area& core) { return core.box.area() == 1; })) {
    for (const Area& core : cores_) {
      const Coord position = core.Row(core.box.y).origin();
      if (view_.IsOpen(position)) rims.push_back(position);
    }
    return;
  }
  const auto rims_end = [&] { return rims.empty() ? Coord{-1, -1} : rims.back(); };
  Spans above;
  Spans row;
  int row_y = INT_MIN;
  const auto list_row = [&](const Spans& below) {
    const Spans inside = CommonSpans(CommonSpans(above, row), below);
    const auto* next = inside.begin();
    for (auto [begin, end] : row) {
      for (; next != inside.end() && next->first < end; ++next) {
        if (next->second - next->first <= 2) continue;
        AppendOpen(row_y, std::exchange(begin, next->second - 1), next->first + 1, rims);
        view_.ForEachHopIn({next->first + 1, row_y, begin - next->first - 1, 1},
                           [&](const Hop& hop) {
                             if (hop.links[Heading::kToward] != nullptr && rims_end() != hop.here)
                               rims.push_back(hop.here);
                           });
      }
      AppendOpen(row_y, begin, end, rims);
    }
  };
  // Where an area goes on beyond the map's edge, that is no rim.
  ForEachRow(view_.bounds().Grown(1, 1), [&](int y, const Spans& spans) {
    const bool follows = y == row_y + 1;
    list_row(follows ? spans : Spans());
    above = follows ? row : Spans();
    row = spans;
    row_y = y;
    return true;
  });
  list_row({});
}

void GoalAreas::AppendWithin(const Box& window, std::vector<Coord>& positions) const {
  ForEachRow(window, [&](int y, const Spans& spans) {
    for (const auto& [begin, end] : spans) AppendOpen(y, begin, end, positions);
    return true;
  });
}

bool GoalAreas::AnyOpen() const {
  bool any = false;
  ForEachRow(view_.bounds(), [&](int y, const Spans& spans) {
    for (const auto& [begin, end] : spans) any = any || !view_.FindRun({begin, y}, end).empty();
    return !any;
  });
  return any;
}

}  // namespace gridwend::core
