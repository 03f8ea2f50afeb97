#pragma once

#include <array>
#include <utility>

#include "gridwend/queries.h"
#include "proto/wire/lists.h"

// The fields of rules, queries and answers. An enum's first spelling is also what 0 means.
namespace gridwend::wire {

constexpr auto Spellings(const auto& /*way*/, Diagonals /*type*/) {
  return std::array{std::pair(Diagonals::kStrict, v1::DIAGONALS_STRICT),
                    std::pair(Diagonals::kNone, v1::DIAGONALS_NONE),
                    std::pair(Diagonals::kOneSide, v1::DIAGONALS_ONE_SIDE),
                    std::pair(Diagonals::kAlways, v1::DIAGONALS_ALWAYS)};
}

constexpr auto Spellings(const auto& /*way*/, Charge /*type*/) {
  return std::array{std::pair(Charge::kEnter, v1::CHARGE_ENTER),
                    std::pair(Charge::kLeave, v1::CHARGE_LEAVE),
                    std::pair(Charge::kMean, v1::CHARGE_MEAN)};
}

constexpr auto Spellings(const auto& /*way*/, PathShape /*type*/) {
  return std::array{std::pair(PathShape::kCorners, v1::PATH_SHAPE_CORNERS),
                    std::pair(PathShape::kCells, v1::PATH_SHAPE_CELLS),
                    std::pair(PathShape::kAnyAngle, v1::PATH_SHAPE_ANY_ANGLE),
                    std::pair(PathShape::kNone, v1::PATH_SHAPE_NONE),
                    std::pair(PathShape::kLine, v1::PATH_SHAPE_LINE)};
}

constexpr auto Spellings(const auto& /*way*/, RadiusFrom /*type*/) {
  return std::array{std::pair(RadiusFrom::kPosition, v1::RADIUS_FROM_POSITION),
                    std::pair(RadiusFrom::kFootprint, v1::RADIUS_FROM_FOOTPRINT)};
}

constexpr auto Spellings(const auto& /*way*/, Metric /*type*/) {
  return std::array{std::pair(Metric::kLine, v1::METRIC_LINE),
                    std::pair(Metric::kSteps, v1::METRIC_STEPS)};
}

constexpr auto Spellings(const auto& /*way*/, Overdraw /*type*/) {
  return std::array{std::pair(Overdraw::kNever, v1::OVERDRAW_NEVER),
                    std::pair(Overdraw::kFirstStep, v1::OVERDRAW_FIRST_STEP),
                    std::pair(Overdraw::kAlways, v1::OVERDRAW_ALWAYS)};
}

constexpr auto Spellings(const auto& /*way*/, PathStatus /*type*/) {
  return std::array{std::pair(PathStatus::kNoPath, v1::PATH_STATUS_NO_PATH),
                    std::pair(PathStatus::kFound, v1::PATH_STATUS_FOUND),
                    std::pair(PathStatus::kPartial, v1::PATH_STATUS_PARTIAL),
                    std::pair(PathStatus::kStartBlocked, v1::PATH_STATUS_START_BLOCKED),
                    std::pair(PathStatus::kGoalBlocked, v1::PATH_STATUS_GOAL_BLOCKED),
                    std::pair(PathStatus::kLimit, v1::PATH_STATUS_LIMIT)};
}

constexpr auto Spellings(const auto& /*way*/, ReasonKind /*type*/) {
  return std::array{std::pair(ReasonKind::kTerrain, v1::REASON_KIND_TERRAIN),
                    std::pair(ReasonKind::kNarrow, v1::REASON_KIND_NARROW),
                    std::pair(ReasonKind::kBlocked, v1::REASON_KIND_BLOCKED),
                    std::pair(ReasonKind::kMaxCost, v1::REASON_KIND_MAX_COST),
                    std::pair(ReasonKind::kStart, v1::REASON_KIND_START),
                    std::pair(ReasonKind::kGoal, v1::REASON_KIND_GOAL),
                    std::pair(ReasonKind::kExact, v1::REASON_KIND_EXACT),
                    std::pair(ReasonKind::kFence, v1::REASON_KIND_FENCE),
                    std::pair(ReasonKind::kLink, v1::REASON_KIND_LINK),
                    std::pair(ReasonKind::kSight, v1::REASON_KIND_SIGHT),
                    std::pair(ReasonKind::kPass, v1::REASON_KIND_PASS),
                    std::pair(ReasonKind::kTurn, v1::REASON_KIND_TURN)};
}

constexpr auto Spellings(const auto& /*way*/, InspectLayer /*type*/) {
  return std::array{std::pair(InspectLayer::kClearance, v1::INSPECT_LAYER_CLEARANCE),
                    std::pair(InspectLayer::kRegions, v1::INSPECT_LAYER_REGIONS),
                    std::pair(InspectLayer::kGraph, v1::INSPECT_LAYER_GRAPH)};
}

void Carry(auto& way, Is<Point> auto& point, auto& message) {
  GRIDWEND_FIELD(x, point.x);
  GRIDWEND_FIELD(y, point.y);
  GRIDWEND_FIELD(floor, point.floor);
}

void Carry(auto& way, Is<Rect> auto& rect, auto& message) {
  GRIDWEND_FIELD(x, rect.x);
  GRIDWEND_FIELD(y, rect.y);
  GRIDWEND_FIELD(width, rect.width);
  GRIDWEND_FIELD(height, rect.height);
  GRIDWEND_FIELD(floor, rect.floor);
}

void Carry(auto& way, Is<Terrain> auto& terrain, auto& message) {
  GRIDWEND_FIELD(name, terrain.name);
  GRIDWEND_FIELD(symbols, terrain.symbols);
}

void Carry(auto& way, Is<Agent> auto& agent, auto& message) {
  GRIDWEND_FIELD(name, agent.name);
  GRIDWEND_FIELD(size, agent.size);
  GRIDWEND_FIELD(costs, agent.costs);
}

void Carry(auto& way, Is<Rules> auto& rules, auto& message) {
  GRIDWEND_FIELD(terrains, rules.terrains);
  GRIDWEND_FIELD(agents, rules.agents);
  GRIDWEND_FIELD(diagonals, rules.diagonals);
  GRIDWEND_FIELD(diagonal_cost, rules.diagonal_cost);
  GRIDWEND_FIELD(charge, rules.charge);
}

void Carry(auto& way, Is<AvoidedArea> auto& avoided, auto& message) {
  GRIDWEND_REQUIRED(area, avoided.area);
  GRIDWEND_FIELD(factor, avoided.factor);
}

// Of Obstacles or a Mover.
void CarryAreas(auto& way, auto& areas, auto& message) {
  GRIDWEND_FIELD(blocked, areas.blocked);
  GRIDWEND_FIELD(avoided, areas.avoided);
  GRIDWEND_FIELD(occupied, areas.occupied);
}

void Carry(auto& way, Is<Obstacles> auto& obstacles, auto& message) {
  CarryAreas(way, obstacles, message);
}

// The first two share a oneof, so the second overrides the first.
void Carry(auto& way, Is<Mover> auto& mover, auto& message) {
  GRIDWEND_FIELD(agent, mover.agent);
  GRIDWEND_FIELD(own_agent, mover.own_agent);
  CarryAreas(way, mover, message);
}

// What makes targets of a query's goals.
void CarryTargets(auto& way, auto& query, auto& message) {
  GRIDWEND_FIELD(radius, query.radius);
  GRIDWEND_FIELD(radius_from, query.radius_from);
  GRIDWEND_FIELD(metric, query.metric);
  GRIDWEND_FIELD(away, query.away);
  GRIDWEND_FIELD(in_sight, query.in_sight);
}

// Of a path or a range.
void CarryTurnRules(auto& way, auto& query, auto& message) {
  GRIDWEND_FIELD(overdraw, query.overdraw);
  GRIDWEND_FIELD(stops, query.stops);
  GRIDWEND_FIELD(passes, query.passes);
}

void Carry(auto& way, Is<PathQuery> auto& query, auto& message) {
  GRIDWEND_FIELD(mover, query.mover);
  GRIDWEND_REQUIRED(start, query.start);
  GRIDWEND_FIELD(goals, query.goals);
  CarryTargets(way, query, message);
  GRIDWEND_FIELD(snap_start, query.snap_start);
  GRIDWEND_FIELD(exact, query.exact);
  GRIDWEND_FIELD(partial, query.partial);
  GRIDWEND_FIELD(max_cost, query.max_cost);
  GRIDWEND_FIELD(shape, query.shape);
  GRIDWEND_FIELD(why, query.why);
  GRIDWEND_FIELD(turn, query.turn);
  GRIDWEND_FIELD(points_left, query.points_left);
  CarryTurnRules(way, query, message);
}

void Carry(auto& way, Is<Reason> auto& reason, auto& message) {
  GRIDWEND_FIELD(kind, reason.kind);
  if (reason.has_place()) GRIDWEND_FIELD(at, reason.at);
  GRIDWEND_FIELD(terrain, reason.terrain);
  CarryPoints(way, reason.cells, message);
  GRIDWEND_FIELD(blocked_index, reason.blocked_index);
  GRIDWEND_FIELD(cost, reason.cost);
  GRIDWEND_FIELD(link, reason.link);
}

void Carry(auto& way, Is<LinkUse> auto& use, auto& message) {
  GRIDWEND_FIELD(index, use.index);
  GRIDWEND_FIELD(name, use.name);
  GRIDWEND_FIELD(end, use.to);
}

// All that the later pieces of a long path have.
void CarryLists(auto& way, Is<Path> auto& path, auto& message) {
  CarryPoints(way, path.points, message);
  GRIDWEND_FIELD(links, path.links);
  GRIDWEND_FIELD(reasons, path.reasons);
  GRIDWEND_FIELD(turn_ends, path.turn_ends);
}

void Carry(auto& way, Is<Path> auto& path, Is<v1::Path> auto& message) {
  GRIDWEND_FIELD(status, path.status);
  CarryLists(way, path, message);
  if (!path.has_route()) return;
  GRIDWEND_FIELD(cost, path.cost);
  GRIDWEND_FIELD(start, path.start);
  GRIDWEND_FIELD(end, path.end);
  GRIDWEND_FIELD(goal_index, path.goal_index);
  GRIDWEND_FIELD(turns, path.turns);
  GRIDWEND_FIELD(points_left, path.points_left);
}

// A FindPathResponse or a PathAnswer.
void Carry(auto& way, Is<Path> auto& path, auto& message) {
  GRIDWEND_FIELD(version, path.version);
  GRIDWEND_REQUIRED(path, path);
}

void Carry(auto& way, Is<RangeQuery> auto& query, auto& message) {
  GRIDWEND_FIELD(mover, query.mover);
  GRIDWEND_REQUIRED(start, query.start);
  GRIDWEND_FIELD(budget, query.budget);
  CarryTurnRules(way, query, message);
}

void Carry(auto& way, Is<FlowQuery> auto& query, auto& message) {
  GRIDWEND_FIELD(mover, query.mover);
  GRIDWEND_FIELD(goals, query.goals);
  CarryTargets(way, query, message);
  GRIDWEND_FIELD(window, query.window);
}

void Carry(auto& way, Is<CostField> auto& field, auto& message) {
  GRIDWEND_FIELD(version, field.version);
  GRIDWEND_FIELD(blocked, field.blocked);
  GRIDWEND_FIELD(cells, field.cells);
  GRIDWEND_FIELD(links, field.links);
  if constexpr (requires { message.passing(); }) GRIDWEND_FIELD(passing, field.passing);
}

void Carry(auto& way, Is<DenseFlowQuery> auto& query, auto& message) {
  GRIDWEND_FIELD(mover, query.mover);
  GRIDWEND_FIELD(goals, query.goals);
  CarryTargets(way, query, message);
  GRIDWEND_FIELD(window, query.window);
  GRIDWEND_FIELD(with_costs, query.with_costs);
}

void Carry(auto& way, Is<DenseFlow> auto& flow, auto& message) {
  GRIDWEND_FIELD(version, flow.version);
  GRIDWEND_FIELD(blocked, flow.blocked);
  GRIDWEND_FIELD(window, flow.window);
  GRIDWEND_FIELD(steps, flow.steps);
  GRIDWEND_FIELD(costs, flow.costs);
  GRIDWEND_FIELD(links, flow.links);
}

void Carry(auto& way, Is<MatrixQuery> auto& query, auto& message) {
  GRIDWEND_FIELD(mover, query.mover);
  GRIDWEND_FIELD(starts, query.starts);
  GRIDWEND_FIELD(goals, query.goals);
  CarryTargets(way, query, message);
  GRIDWEND_FIELD(exact, query.exact);
}

void Carry(auto& way, Is<CostMatrix> auto& matrix, auto& message) {
  GRIDWEND_FIELD(version, matrix.version);
  GRIDWEND_FIELD(costs, matrix.costs);
}

void Carry(auto& way, Is<NearestQuery> auto& query, auto& message) {
  GRIDWEND_FIELD(mover, query.mover);
  GRIDWEND_REQUIRED(point, query.point);
  GRIDWEND_FIELD(reachable_from, query.reachable_from);
}

void Carry(auto& way, Is<Nearest> auto& nearest, auto& message) {
  GRIDWEND_FIELD(version, nearest.version);
  GRIDWEND_FIELD(position, nearest.position);
}

void Carry(auto& way, Is<SightQuery> auto& query, auto& message) {
  GRIDWEND_FIELD(mover, query.mover);
  GRIDWEND_REQUIRED(start, query.start);
  GRIDWEND_REQUIRED(end, query.end);
}

void Carry(auto& way, Is<Sight> auto& sight, auto& message) {
  GRIDWEND_FIELD(version, sight.version);
  GRIDWEND_FIELD(clear, sight.clear);
  if (!sight.clear) GRIDWEND_FIELD(blocked_at, sight.blocked_at);
}

void Carry(auto& way, Is<Sight> auto& sight, Is<v1::PathAnswer> auto& message) {
  GRIDWEND_FIELD(version, sight.version);
  GRIDWEND_REQUIRED(sight, sight);
}

void Carry(auto& way, Is<FieldOfViewQuery> auto& query, auto& message) {
  GRIDWEND_FIELD(mover, query.mover);
  GRIDWEND_REQUIRED(start, query.start);
  GRIDWEND_FIELD(radius, query.radius);
  GRIDWEND_FIELD(metric, query.metric);
}

void Carry(auto& way, Is<FieldOfView> auto& view, auto& message) {
  GRIDWEND_FIELD(version, view.version);
  CarryPoints(way, view.cells, message);
}

void Carry(auto& way, Is<VerifyQuery> auto& query, auto& message) {
  GRIDWEND_FIELD(mover, query.mover);
  CarryPoints(way, query.points, message);
  GRIDWEND_FIELD(any_angle, query.any_angle);
}

void Carry(auto& way, Is<PathVerdict> auto& verdict, auto& message) {
  GRIDWEND_FIELD(version, verdict.version);
  GRIDWEND_FIELD(valid, verdict.valid);
  GRIDWEND_FIELD(cost, verdict.cost);
  if (verdict.valid) return;
  GRIDWEND_FIELD(broken_at, verdict.broken_at);
  GRIDWEND_FIELD(broken_index, verdict.broken_index);
}

void Carry(auto& way, Is<PathVerdict> auto& verdict, Is<v1::PathAnswer> auto& message) {
  GRIDWEND_FIELD(version, verdict.version);
  GRIDWEND_REQUIRED(verdict, verdict);
}

void Carry(auto& way, Is<InspectQuery> auto& query, auto& message) {
  GRIDWEND_FIELD(agent, query.agent);
  GRIDWEND_REQUIRED(layer, query.layer);
  GRIDWEND_FIELD(window, query.window);
}

void Carry(auto& way, Is<Inspection> auto& layer, auto& message) {
  GRIDWEND_FIELD(version, layer.version);
  GRIDWEND_FIELD(window, layer.window);
  GRIDWEND_FIELD(values, layer.values);
  GRIDWEND_FIELD(cluster_corner, layer.cluster_corner);
  CarryGraph(way, layer, message);
}

}  // namespace gridwend::wire
