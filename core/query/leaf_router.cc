#include "core/query/leaf_router.h"

#include <algorithm>

#include "core/base/interrupt.h"

namespace gridwend::core {
namespace {

// Tuning. No answer's cost depends on these.

// Distance is as good a guide as the tree if the plain route is at most this many steps longer.
constexpr double kMostSlackWithoutGuide = 4;
// Each takes a climb.
constexpr size_t kMostLeavesToDescendFrom = 8;
// A search has run long after this many sweeps for each leaf of a route, and this many more.
constexpr int64_t kSweepsForEachLeaf = 8;
constexpr int64_t kSpareSweeps = 32;
// Of two searches, the one that is behind still has a turn in this many.
constexpr int64_t kTurnsInARound = 5;
// As many sweeps take as long as working out the regions round one wall.
constexpr int64_t kSweepsForEachWall = 4;

// The corners from one end of a leg up to the first line that the overlay touches.
Leg UntouchedPartOf(const PositionView& view, auto corner, auto end) {
  const auto is_dearer = [&](Coord from, Coord to) {
    return view.LineCost(from, to) > view.plain().LineCost(from, to) * (1 + kSumError);
  };
  Leg part = {*corner};
  for (Coord from = *corner++; corner != end && view.IsLegalLine(from, *corner); from = *corner++) {
    SpendOnTurn(part.size(), 30);
    if (view.overlay().changes_costs() && (is_dearer(from, *corner) || is_dearer(*corner, from)))
      break;
    part.push_back(*corner);
  }
  return part;
}

// One end of a trip, toward which a search from the other goes.
struct TripEnd {
  Targets positions;
  // The part of the plain route that still leads from here. A search can stop at any of its
  // corners.
  Leg known_way;
};

class LeafRouter {
 public:
  LeafRouter(QueryMap& map, Coord start, std::span<Coord> points, double bound, const Route& plain,
             Scratch& scratch)
      : map_(map),
        view_(map.view()),
        scratch_(scratch),
        grounds_(view_, map.tree()),
        start_(start),
        bound_(bound),
        ends_{{EndOf(points), EndOf({&start_, 1})}} {
    const Targets& targets = ends_[Heading::kAway].positions;
    const double least = targets.groups()[0].least_cost;
    likely_cost_ = plain.found() ? plain.cost : least;
    is_guided_ = likely_cost_ > least + kMostSlackWithoutGuide * view_.mobility().cheapest &&
                 map.tree()->has_sectors();
    const int pitch = grounds_.layout().size();
    if (!plain.found()) {
      leaves_ = CountSteps(targets.nearest() - start) / pitch;
      return;
    }
    for (const Leg& leg : plain.legs) leaves_ += 1 + CountStepsOf(leg) / pitch;
    const Leg& last = plain.legs.back();
    ends_[Heading::kAway].known_way = UntouchedPartOf(view_, last.rbegin(), last.rend());
    ends_[Heading::kToward].known_way =
        UntouchedPartOf(view_, plain.legs[0].begin(), plain.legs[0].end());
  }

  // Narrow sums are quicker, and a route that they find is right.
  std::optional<Route> Find() {
    std::optional<Route> route;
    if (grounds_.Suit<int32_t>() &&
        grounds_.ticks().MostTicksFor(2 * likely_cost_) < kUnswept<int32_t>)
      route = Search<int32_t>();
    if (!route && grounds_.Suit<int64_t>()) route = Search<int64_t>();
    return route;
  }

 private:
  TripEnd EndOf(std::span<Coord> positions) const {
    return {{grounds_.layout(), view_.mobility(), start_, positions}};
  }

  // A search floods what lies before an obstacle, and hardly feels one that is near its source. So
  // the first begins at the end that is nearer to one. Once it has run long, another comes from the
  // far end, and whichever finishes has the answer. That also finds either end walled in. If both
  // have much room, the regions do.
  template <typename Cost>
  std::optional<Route> Search() {
    auto& searches = scratch_.Get<ByHeading<LeafSearch<Cost>>>();
    const bool starts_away = CanDescendFrom(ends_[Heading::kAway]) &&
                             CountStepsOf(ends_[Heading::kAway].known_way) >
                                 CountStepsOf(ends_[Heading::kToward].known_way);
    const Heading first = starts_away ? Heading::kAway : Heading::kToward;
    Heading heading = first;
    Begin(searches[first], first);
    // Without a guide, a search spreads as wide as it is long.
    const int64_t patience =
        (kSweepsForEachLeaf + (is_guided_ ? 0 : 2 * leaves_)) * leaves_ + kSpareSweeps;
    const int64_t regions_after = SweepsBeforeRegions();
    for (int64_t sweeps = 1; searches[heading].Step(); ++sweeps) {
      if (sweeps == regions_after && AreTargetsCutOff()) return Route{};
      if (sweeps < patience) continue;
      if (sweeps == patience) Begin(searches[Opposite(first)], Opposite(first));
      const bool first_leads =
          searches[first].least_estimate() >= searches[Opposite(first)].least_estimate();
      heading = first_leads == (sweeps % kTurnsInARound != 0) ? first : Opposite(first);
    }
    Route route = {.cost = 0, .legs = searches[heading].ReadLegs()};
    if (route.legs.empty())
      return searches[heading].may_be_out_of_range() ? std::nullopt : std::optional(Route{});
    const Leg& known = ends_[heading].known_way;
    Leg& leg = route.legs[0];
    if (const auto joint = std::ranges::find(known, leg[0]); joint != known.end())
      leg.insert(leg.begin(), known.begin(), joint);
    if (heading == Heading::kAway) Reverse(route.legs);
    route.end = route.legs.back().back();
    return route;
  }

  template <typename Cost>
  void Begin(LeafSearch<Cost>& search, Heading heading) {
    const TripEnd& end = ends_[heading];
    search.Begin(grounds_, heading, ends_[Opposite(heading)].positions,
                 BearingOf(end, Opposite(heading)));
    search.SetBound(bound_);
    for (const Coord position : end.positions.points()) search.AddEnd(position, 0);
    int64_t toll = 0;
    for (size_t i = 1; i < end.known_way.size(); ++i) {
      const auto [near, far] = std::pair(end.known_way[i - 1], end.known_way[i]);
      toll += heading == Heading::kAway ? TicksOfLine(far, near) : TicksOfLine(near, far);
      search.AddEnd(far, toll);
    }
  }

  // `heading` is that of costs from the end.
  Bearing BearingOf(const TripEnd& end, Heading heading) {
    Bearing bearing = {end.positions.Bounds()};
    if (!is_guided_ || !CanDescendFrom(end)) return bearing;
    map_.tree()->VisitRoot([&]<typename Cost>(const Sector<Cost>* root) {
      Descent<Cost>& descent = scratch_.Get<ByHeading<Descent<Cost>>>()[heading];
      descent.Begin(*map_.tree(), *root, end.positions, heading);
      bearing.guide = std::bind_front(&Descent<Cost>::ReadOutline, &descent);
    });
    return bearing;
  }

  static bool CanDescendFrom(const TripEnd& end) {
    return end.positions.groups().size() <= kMostLeavesToDescendFrom;
  }

  int64_t TicksOfLine(Coord from, Coord to) const {
    const Ticks& ticks = grounds_.ticks();
    const Coord step = Sign(to - from);
    const int steps = CountSteps(to - from);
    const int kind = DirectionOf(step) % 2;
    Spend(10 + 5 * steps);
    const auto price_at = [&](Coord at) { return ticks.PriceOf(view_.WeightAt(at))[kind]; };
    if (view_.uniform() || view_.IsLineOf(view_.WeightAt(from), from, to))
      return price_at(from) * ticks.paid_ends() * steps;
    int64_t sum = 0;
    for (; from != to; from = from + step) {
      if (ticks.PaysNearer(Heading::kAway)) sum += price_at(from);
      if (ticks.PaysNearer(Heading::kToward)) sum += price_at(from + step);
    }
    return sum;
  }

  // They are worked out once that adds little to the search so far, or the search has run over.
  int64_t SweepsBeforeRegions() const {
    const auto walls = static_cast<int64_t>(view_.overlay().wall_count());
    const int64_t work =
        std::min<int64_t>(kSweepsForEachWall * (walls + 3), grounds_.layout().count());
    return std::min(4 * work, 2 * leaves_ + work);
  }

  // An agent of the query's own has no regions, and working them out would take the whole map.
  bool AreTargetsCutOff() {
    if (map_.layer() == nullptr || map_.keeps_regions()) return false;
    const std::span<const Coord> targets = ends_[Heading::kAway].positions.points();
    std::vector<Coord> left(targets.begin(), targets.end());
    map_.KeepReachable(start_, left, /*quick=*/false);
    return left.empty();
  }

  QueryMap& map_;
  const PositionView& view_;
  Scratch& scratch_;
  LeafGrounds grounds_;
  Coord start_;
  const double bound_;
  // By the heading of the search that goes there.
  ByHeading<TripEnd> ends_;
  double likely_cost_ = 0;
  bool is_guided_ = false;
  // About how many a route crosses.
  int64_t leaves_ = 0;
};

}  // namespace

std::optional<Route> FindByLeaves(QueryMap& map, Coord start, std::span<Coord> points, double bound,
                                  const Route& plain, Scratch& scratch) {
  return LeafRouter(map, start, points, bound, plain, scratch).Find();
}

}  // namespace gridwend::core
