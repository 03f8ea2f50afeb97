#include "core/query/target_rule.h"

#include <algorithm>

#include "core/base/interrupt.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"
#include "core/query/query_map.h"

namespace gridwend::core {

int64_t SquaredRadius(double radius) {
  // Nothing is farther from a goal, even from one that lies off the map.
  radius = std::min(radius, 5.0 * kMaxMapSide);
  return static_cast<int64_t>(radius * radius * (1 + kRounding));
}

Gauge GaugeOf(const Lattice& lattice, Metric metric) {
  if (metric == Metric::kLine) return Gauge::kLine;
  return lattice.has_diagonals() ? Gauge::kLargerOffset : Gauge::kBothOffsets;
}

absl::StatusOr<Goals> PlaceGoals(const Frame& frame, std::span<const Rect> goals, bool may_miss) {
  if (goals.empty() || goals.size() > kMaxGoals) {
    return Invalid("the query has ", goals.size(), " goals; it needs 1 to ", kMaxGoals);
  }
  Goals placed;
  placed.reserve(goals.size());
  for (const Rect& goal : goals) {
    SpendOnTurn(placed.size(), 30);
    GRIDWEND_ASSIGN_OR_RETURN(const Area area,
                              may_miss ? frame.PlaceNear("goal", goal) : frame.Clip("goal", goal));
    placed.push_back(area);
  }
  return placed;
}

absl::StatusOr<TargetRule> PlaceTargetRule(const Snapshot& snapshot, const TargetOptions& options) {
  GRIDWEND_RETURN_IF_ERROR(CheckNotNegative("radius", options.radius));
  TargetRule rule = {.within = SquaredRadius(options.radius),
                     .radius_from = options.radius_from,
                     .gauge = GaugeOf(snapshot.layer(0).mobility.lattice, options.metric)};
  if (options.away) {
    GRIDWEND_RETURN_IF_ERROR(CheckNotNegative("away", *options.away));
    rule.beyond = SquaredRadius(*options.away);
    if (options.radius == 0) rule.within.reset();
    if (rule.within && options.radius_from == RadiusFrom::kPosition &&
        options.radius <= *options.away)
      return Invalid("away is ", *options.away, "; it must be below the radius, which is ",
                     options.radius);
  }
  if (options.in_sight.empty()) return rule;
  if (!rule.within) return Invalid("in_sight with away needs a radius, within which to see a goal");
  const absl::StatusOr<int> seer = FindAgent(snapshot.rules(), options.in_sight);
  if (!seer.ok()) return Invalid("in_sight: ", seer.status().message());
  rule.seer = {&snapshot.world(), &snapshot.layer(*seer)};
  return rule;
}

}  // namespace gridwend::core
