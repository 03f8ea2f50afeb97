#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"
#include "core/grid/zone.h"
#include "core/query/goal_sight.h"
#include "core/snapshot/snapshot.h"
#include "gridwend/queries.h"

namespace gridwend::core {

using Goals = absl::InlinedVector<Area, 2>;

// The squared distance up to which a position counts as within `radius`.
int64_t SquaredRadius(double radius);

Gauge GaugeOf(const Lattice& lattice, Metric metric);

// Which positions are a query's targets. Distances are squared.
struct TargetRule {
  // Whether the targets are the open positions of the goals themselves.
  bool is_plain() const {
    return within == 0 && radius_from == RadiusFrom::kPosition && !beyond && !seer &&
           passes.empty();
  }
  // The same for other goals. It spares a copy of its own, which may be many.
  TargetRule WithGoals(Goals others) const {
    return {std::move(others), within, radius_from, gauge, beyond, seer, passes};
  }

  Goals goals;
  // They are at most this far from some goal, and more than `beyond` from all. One of the two is
  // set.
  std::optional<int64_t> within = 0;
  RadiusFrom radius_from = RadiusFrom::kPosition;
  Gauge gauge = Gauge::kLine;
  std::optional<int64_t> beyond;
  // It must see a cell of a goal that is within range.
  std::optional<Seer> seer;
  // None of these is a target.
  Zone passes;
};

// InvalidArgument unless there are 1 to kMaxGoals. Each may hang over the map's edge, and loses
// what does. One that `may_miss` the map stays where it is.
absl::StatusOr<Goals> PlaceGoals(const Frame& frame, std::span<const Rect> goals, bool may_miss);

// The fields that path, flow and matrix queries have for it.
struct TargetOptions {
  static TargetOptions Of(const auto& query) {
    return {query.radius, query.radius_from, query.metric, query.away, query.in_sight};
  }

  double radius;
  RadiusFrom radius_from;
  Metric metric;
  std::optional<double> away;
  const std::string& in_sight;
};

// A rule with no goals yet. InvalidArgument names an option that is wrong.
absl::StatusOr<TargetRule> PlaceTargetRule(const Snapshot& snapshot, const TargetOptions& options);

}  // namespace gridwend::core
