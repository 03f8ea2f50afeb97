#include "client/cli/common_flags.h"

#include <memory>
#include <utility>

namespace gridwend::cli {

void DeclareMinVersion(Flags& flags, uint64_t& min_version) {
  flags.Option("--min-version V", "Wait until the map has reached this version", Into(min_version));
}

void DeclareMover(Flags& flags, Mover& mover) {
  flags.Option("--agent A", "Who moves; the only agent, or \"default\"", Into(mover.agent),
               Arity::kOptional, "GRIDWEND_AGENT");
  flags.Option("--own-agent SPEC", "An agent that the map lacks, such as 2:ground=1,water=3",
               Into(mover.own_agent));
  flags.Option("--block RECT", "Walls for this request alone; repeats", Into(mover.blocked),
               Arity::kRepeated);
  flags.Option("--occupied RECT", "The same, but one that overlaps the start is the unit itself",
               Into(mover.occupied), Arity::kRepeated);
  flags.Option("--avoid RECT=FACTOR", "Cells that cost FACTOR times as much; repeats",
               Into(mover.avoided), Arity::kRepeated);
}

Obstacles TakeObstacles(Mover& mover) {
  return {std::exchange(mover.blocked, {}), std::exchange(mover.avoided, {}),
          std::exchange(mover.occupied, {})};
}

void DeclareMetric(Flags& flags, Metric& metric) {
  flags.Option("--metric HOW",
               "Count a radius in a straight line (the default) or in steps: line, steps",
               flags.Needing({"--within", "--reach", "--away", "--radius"},
                             OneOf(metric, {{"line", Metric::kLine}, {"steps", Metric::kSteps}})));
}

void DeclareRadius(Flags& flags, double& radius, RadiusFrom& radius_from) {
  const auto given = std::make_shared<bool>(false);
  const auto measured_from = [&radius, &radius_from, given](RadiusFrom from) {
    return [&radius, &radius_from, given, from](const std::string& text) {
      if (std::exchange(*given, true)) return absl::InvalidArgumentError("cannot go with --within");
      radius_from = from;
      return NotNegative(radius)(text);
    };
  };
  flags.Option("--within R", "Any position at most R from a goal will do",
               measured_from(RadiusFrom::kPosition));
  flags.Option("--reach R", "The same, measured from the footprint's nearest cell",
               measured_from(RadiusFrom::kFootprint));
}

void DeclareTurnRules(Flags& flags, Overdraw& overdraw, std::vector<Rect>& stops,
                      std::vector<Rect>& passes) {
  const std::vector<std::string> points = {"--turn", "--budget"};
  flags.Option("--overdraw WHEN",
               "When a step may cost more than is left: never, first-step, always",
               flags.Needing(points, OneOf(overdraw, {{"never", Overdraw::kNever},
                                                      {"first-step", Overdraw::kFirstStep},
                                                      {"always", Overdraw::kAlways}})));
  flags.Option("--stop RECT", "A step onto these cells ends the turn; repeats",
               flags.Needing(points, Into(stops)), Arity::kRepeated);
  flags.Option("--pass RECT", "Cells to cross, but not to end a turn or a path on; repeats",
               Into(passes), Arity::kRepeated);
}

void DeclareExact(Flags& flags, bool& exact) {
  flags.Switch("--exact", "Search the grid: slow, but optimal on a compact map too", exact);
}

void DeclarePathOptions(Flags& flags, PathQuery& query) {
  DeclareMover(flags, query.mover);
  DeclareExact(flags, query.exact);
  flags.Switch("--partial", "Go as near as possible to a goal that cannot be reached",
               query.partial);
  flags.Option("--max-cost C", "Answer \"limit\" if the path costs more",
               NotNegative(query.max_cost));
  DeclareTargets(flags, query);
  flags.Option("--snap-start R", "Move a blocked start to an open position within R",
               NotNegative(query.snap_start));
  flags.Option("--shape SHAPE", "cells, line, corners, any-angle, or none for the cost alone",
               OneOf(query.shape, {{"cells", PathShape::kCells},
                                   {"line", PathShape::kLine},
                                   {"corners", PathShape::kCorners},
                                   {"any-angle", PathShape::kAnyAngle},
                                   {"none", PathShape::kNone}}));
  flags.Option("--turn P", "Movement points a turn: the path takes the fewest turns",
               NotNegative(query.turn));
  flags.Option("--points-left L", "The points left in this turn; a whole turn's",
               flags.Needing({"--turn"}, NotNegative(query.points_left)));
  DeclareTurnRules(flags, query.overdraw, query.stops, query.passes);
}

void DeclareWhy(Flags& flags, PathQuery& query) {
  flags.Switch("--why", "If the goal is not reached, say what to change so that it is", query.why);
}

void DeclareAnyAngle(Flags& flags, bool& any_angle) {
  flags.Switch("--any-angle", "The points to verify are waypoints, as from --shape any-angle",
               any_angle);
}

absl::Status CheckFloor(const Grid& grid, int floor) {
  if (floor >= 0 && floor < grid.floors()) return absl::OkStatus();
  return Invalid(
      "there is no floor ", floor, ": the map has ",
      grid.floors() > 1 ? absl::StrCat("floors 0 to ", grid.floors() - 1) : "only floor 0");
}

void DeclareLifetime(Flags& flags, Lifetime& lifetime) {
  flags.Option("--ttl TIME", "Delete the map once it has gone unused this long, such as 90 or 2h",
               Into(lifetime.ttl));
  flags.Switch("--ephemeral", "Never store the map", lifetime.ephemeral);
}

void DeclareRequestId(Flags& flags, std::string& request_id, const char* window) {
  flags.Option(
      "--request-id ID",
      std::string("Apply this once, however often it is sent with this id within ") + window,
      Into(request_id));
}

void DeclareWriteOptions(Flags& flags, WriteOptions& options, const char* window) {
  flags.Option("--if-version V", "Refuse unless the map is at exactly this version",
               Into(options.if_version));
  DeclareRequestId(flags, options.request_id, window);
}

}  // namespace gridwend::cli
