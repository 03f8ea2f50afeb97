#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "gridwend/types.h"

// Questions about movement, and their answers. Each answer names the map version that it read.
namespace gridwend {

// Cells that cost `factor` times as much, from 1 to 10000. Where areas overlap, the highest counts.
struct AvoidedArea {
  Rect area;
  double factor = 1;
};

// Who moves, and what is in the way for this query alone.
struct Mover {
  // Empty picks the map's only agent, or the one named "default".
  std::string agent;
  // An agent that the map does not have. It overrides `agent`. It has no tree, so it is slower.
  std::optional<Agent> own_agent;
  // Cells that count as walls. These rectangles and the avoided ones may hang over the map's edge.
  std::vector<Rect> blocked;
  std::vector<AvoidedArea> avoided;
  // As `blocked`, but one that overlaps the footprint at the query's start is the unit itself, and
  // is ignored. A flow field has no start, and a NearestQuery's is `reachable_from`.
  std::vector<Rect> occupied;
};

// What is in the way of all the queries of a batch, as well as each one's own. They are as in
// Mover.
struct Obstacles {
  std::vector<Rect> blocked;
  std::vector<AvoidedArea> avoided;
  std::vector<Rect> occupied;
};

enum class PathShape {
  // Every position.
  kCells,
  // The start, each turn and the end. Consecutive points share a row, a column or a diagonal,
  // unless a link joins them. On hexagons every position is a corner.
  kCorners,
  // Waypoints with sight between them, or one legal step apart.
  kAnyAngle,
  // The cost alone. Under compact quality it is that of a real path, which may not be smoothed.
  kNone,
  // Every position of a path of the same cost that follows the taut line.
  kLine,
};

// The part of the agent that a radius is measured from.
enum class RadiusFrom {
  kPosition,   // Its top-left cell, or on hexagons the middle one.
  kFootprint,  // The nearest cell of its footprint.
};

// How a radius is counted. On hexagons both are in steps.
enum class Metric {
  kLine,   // In a straight line.
  kSteps,  // The larger of the two offsets, or their sum where there are no diagonal steps.
};

// When a step may cost more than a turn has left. It then leaves 0 points.
enum class Overdraw {
  kNever,
  kFirstStep,  // With a whole turn's points in hand.
  kAlways,     // With any above 0.
};

struct PathQuery {
  Mover mover;
  Point start;
  // The targets are the open positions at most `radius` from a cell of any goal. The path goes to
  // the cheapest. One cell is `.goals = {{x, y}}`. A goal may hang over the map's edge, and with
  // `partial` it may lie off the map.
  std::vector<Rect> goals;
  double radius = 0;
  RadiusFrom radius_from = RadiusFrom::kPosition;
  // A blocked start moves to the nearest open position, at most this far away, from which a target
  // can be reached. Only if there is none does it move to the nearest of any.
  double snap_start = 0;
  // Searches the grid, which is much slower, and optimal under compact quality too.
  bool exact = false;
  // When no target can be reached, goes to where the footprint is nearest a goal.
  bool partial = false;
  // A dearer path gives PathStatus::kLimit. It also bounds the work.
  std::optional<double> max_cost;
  PathShape shape = PathShape::kCells;
  // Unless a target is reached, fills in Path::reasons. That takes a few searches of the grid.
  bool why = false;
  // Of `radius` and `away`.
  Metric metric = Metric::kLine;
  // Makes the goals threats: a target's position is more than this from all of them. With a
  // `radius` too, the targets lie between the two. With `partial` and none in reach, a unit that is
  // too near goes as far from the nearest as it can.
  std::optional<double> away;
  // One of the map's agents, or empty. It must have sight from a target's position to a goal cell
  // within `radius`. That goal's own cells do not block the sight, but the mover's obstacles do.
  std::string in_sight;
  // The movement points of each turn. The path then takes the fewest turns, and has the least sum
  // of steps in its last. Points that a turn leaves unspent are lost.
  std::optional<double> turn;
  // These three need `turn`. What the unit has in this turn: at most a whole one, which is the
  // default.
  std::optional<double> points_left;
  Overdraw overdraw = Overdraw::kNever;
  // A step onto a position that covers one of these cells leaves 0 points.
  std::vector<Rect> stops;
  // A position that covers one of these can be crossed, but no turn or path ends there. Neither
  // these nor the stops hold for the start. Both may hang over the map's edge.
  std::vector<Rect> passes;
};

enum class PathStatus { kFound, kPartial, kStartBlocked, kGoalBlocked, kNoPath, kLimit };

// "found", "start_blocked" and so on.
std::string ToString(PathStatus status);

// Each says what to change.
enum class ReasonKind {
  kTerrain,  // Let the agent cross `terrain`, which it first meets at `at`.
  kNarrow,   // Widen the gap at `at`, by making `cells` a terrain that the agent can cross.
  kBlocked,  // Drop the mover's blocked area `blocked_index`, which it first meets at `at`.
  kMaxCost,  // Raise max_cost to `cost`.
  kStart,    // Start at `at`: the footprint hangs over the map's edge, or snap_start chose it.
  kGoal,     // Make `at` the goal: on every target, the footprint hangs over the map's edge.
  kExact,    // Set `exact`: a near-optimal path through the opened ground may pass max_cost.
  kFence,    // Remove the fence between `at` and `cells[0]`.
  kLink,     // Add a link for the agent, of cost 1, from `at` to `cells[0]`. See `link`.
  kSight,    // Drop `in_sight`.
  kPass,     // Drop `passes`. The path or one of its turns then ends on one, at `at`.
  kTurn,     // Raise `turn` to `cost`.
};

// One thing that keeps a query from its targets. Only the members that its kind names are set.
struct Reason {
  ReasonKind kind = ReasonKind::kTerrain;
  Point at;
  std::string terrain;
  std::vector<Point> cells;
  // It counts through the mover's `blocked` and `occupied`, and then through those of its batch.
  int blocked_index = 0;
  // Ground that other reasons open counts here as the dearest that the agent can cross.
  double cost = 0;
  // A link that joins those two already, but only the other way or for other agents. May be empty.
  std::string link;

  bool has_place() const {
    return kind != ReasonKind::kMaxCost && kind != ReasonKind::kExact &&
           kind != ReasonKind::kSight && kind != ReasonKind::kTurn;
  }
  friend bool operator==(const Reason&, const Reason&) = default;
};

// A link that an answer takes.
struct LinkUse {
  // In a path, it leads from the point of this index to the next. In a field, it is the step of the
  // cell of this index.
  int index = 0;
  std::string name;
  // Where that step ends.
  Point to;

  friend bool operator==(const LinkUse&, const LinkUse&) = default;
};

struct Path {
  uint64_t version = 0;
  PathStatus status = PathStatus::kNoPath;
  // All but the reasons is set only if has_route(). The cost is along the grid, whatever the shape.
  double cost = 0;
  std::vector<Point> points;
  // The two ends, also when the shape has no points.
  Point start;
  Point end;
  // The goal that the end is in range of, or nearest to; the first of them on a tie.
  int goal_index = 0;
  // With PathQuery::why: make the changes of all of these, and the status is kFound. There are none
  // if it is so already, if the agent is larger than the map, or if no position is far enough away.
  std::vector<Reason> reasons;
  // In order. PathShape::kNone has none.
  std::vector<LinkUse> links;
  // With PathQuery::turn. A unit that is there already takes 0 turns.
  int turns = 0;
  // For each turn, the index of the point at which it ends. Every shape but kNone has those points.
  std::vector<int> turn_ends;
  // What the last turn has left.
  double points_left = 0;

  bool has_route() const { return status == PathStatus::kFound || status == PathStatus::kPartial; }
};

// One answer for each query of a batch, in order. A bad query fails alone.
template <typename Answer>
using Batch = std::vector<absl::StatusOr<Answer>>;
using PathBatch = Batch<Path>;

// Gives a path in corners every position, and its links and turn ends their new indices.
void ExpandCorners(Path& path);

struct RangeQuery {
  Mover mover;
  Point start;
  // A position that costs this much, or 1 part in a million more, is within reach.
  double budget = 0;
  // As in PathQuery, for one whole turn of `budget`. The steps of the answer give the route that a
  // path takes with that `turn`.
  Overdraw overdraw = Overdraw::kNever;
  std::vector<Rect> stops;
  std::vector<Rect> passes;
};

struct FlowQuery {
  Mover mover;
  // Each may hang over the map's edge. One cell is `.goals = {{x, y}}`.
  std::vector<Rect> goals;
  // Narrows the list, not the routes. Unset means every floor.
  std::optional<Rect> window;
  // These give the targets, as in PathQuery.
  double radius = 0;
  RadiusFrom radius_from = RadiusFrom::kPosition;
  Metric metric = Metric::kLine;
  std::optional<double> away;
  std::string in_sight;
};

struct FieldCell {
  Point position;
  double cost = 0;
  // Add it to the position to go back toward a range's start, or on toward a flow field's goal. It
  // is 0,0 on the start or a goal, and where the step is a link.
  Point step;
};

// A movement range or a flow field. Its costs are exact.
struct CostField {
  uint64_t version = 0;
  // The range's start is blocked, or all of the flow field's goals are. There are no cells then.
  bool blocked = false;
  // Floor by floor, in reading order.
  std::vector<FieldCell> cells;
  // The steps that are links, in order.
  std::vector<LinkUse> links;
  // The indices of a range's cells that can only be passed, in order.
  std::vector<int> passing;

  // Null for a position that is not in the field.
  const FieldCell* Find(Point position) const;
};

struct DenseFlowQuery {
  Mover mover;
  // As in FlowQuery.
  std::vector<Rect> goals;
  // Narrows the answer and the work, not the routes. It may hang over the map's edge. Unset means
  // the whole of floor 0.
  std::optional<Rect> window;
  bool with_costs = false;
  // These give the targets, as in PathQuery.
  double radius = 0;
  RadiusFrom radius_from = RadiusFrom::kPosition;
  Metric metric = Metric::kLine;
  std::optional<double> away;
  std::string in_sight;
};

// A flow field in one byte a position.
struct DenseFlow {
  // A step of dx, dy is the byte 3 * (dy + 1) + dx + 1. So the goals, which take none, have 4.
  static constexpr uint8_t kAtGoal = 4;
  static constexpr uint8_t kByLink = 9;
  // The position is closed, or can reach no goal.
  static constexpr uint8_t kNoRoute = 255;

  uint64_t version = 0;
  // All of the goals are blocked. Every step is kNoRoute then.
  bool blocked = false;
  // The part of the query's that lies on the map.
  Rect window;
  // For each position of the window, row by row. Each leads along an optimal route.
  std::vector<uint8_t> steps;
  // Likewise, if they were asked for. Infinity stands for no route.
  std::vector<float> costs;
  // The steps that are kByLink, in order.
  std::vector<LinkUse> links;

  // Where the step from `position` leads: to itself on a goal. Empty with no route, or outside the
  // window.
  std::optional<Point> Next(Point position) const;
};

struct MatrixQuery {
  Mover mover;
  std::vector<Point> starts;
  std::vector<Point> goals;
  bool exact = false;
  // These give each goal its targets, as in a PathQuery with that goal alone.
  double radius = 0;
  RadiusFrom radius_from = RadiusFrom::kPosition;
  Metric metric = Metric::kLine;
  std::optional<double> away;
  std::string in_sight;
};

struct CostMatrix {
  uint64_t version = 0;
  // costs[start][goal]. Infinity stands for no path, a blocked start or a blocked goal.
  std::vector<std::vector<double>> costs;
};

struct NearestQuery {
  Mover mover;
  Point point;
  // Only positions that the agent can reach from here count. None does if this one is blocked.
  std::optional<Point> reachable_from;
};

struct Nearest {
  uint64_t version = 0;
  // The closest open position on the same floor: on a tie, the lower y, then the lower x.
  std::optional<Point> position;
};

struct SightQuery {
  Mover mover;
  Point start;
  Point end;
};

struct Sight {
  uint64_t version = 0;
  // The footprint, slid along the straight line, covers no part of a wall.
  bool clear = false;
  // Otherwise, the first position along the line that is closed, or lies behind a fence. For two
  // floors, it is the end.
  Point blocked_at;
};

struct FieldOfViewQuery {
  Mover mover;
  Point start;
  double radius = 0;
  Metric metric = Metric::kLine;
};

struct FieldOfView {
  uint64_t version = 0;
  // Every position within the radius to which there is sight, in reading order. The start is one,
  // unless it is blocked, and then there are none.
  std::vector<Point> cells;
};

struct VerifyQuery {
  Mover mover;
  // One or more: cells or corners, unless `any_angle` is set. Between each two, it takes the
  // cheapest legal way, be that a walk or a link.
  std::vector<Point> points;
  // The points are those of PathShape::kAnyAngle, and the cost is that of their straight lines.
  bool any_angle = false;
};

struct PathVerdict {
  uint64_t version = 0;
  bool valid = false;
  // Of the whole path if it is valid, or else of the part before the break.
  double cost = 0;
  // If it is not valid: the first position that cannot be stood on or stepped to, and the index of
  // the first given point at or after it.
  Point broken_at;
  int broken_index = 0;
};

enum class InspectLayer {
  // For each cell, the largest size, up to 32, at which the agent could stand there.
  kClearance,
  // For each position, 0 if it is closed, or else a number that it shares with exactly the
  // positions that it can walk to, without links.
  kRegions,
  // The graph, in the clusters whose top-left cell lies in the window.
  kGraph,
};

struct InspectQuery {
  // Empty picks the map's only agent, or the one named "default".
  std::string agent;
  InspectLayer layer = InspectLayer::kClearance;
  // It must lie on the map. Unset means the whole of floor 0.
  std::optional<Rect> window;
};

struct GraphEdge {
  Point from;
  Point to;
  double cost = 0;
};

struct Inspection {
  uint64_t version = 0;
  Rect window;
  // For clearance and regions: a value for each cell of the window, row by row.
  std::vector<uint32_t> values;
  // For the graph: the gates between clusters, and the edges inside them. Under high quality every
  // open position of a border is a gate, and only the middle ones of entrances show their edges.
  std::vector<Point> transitions;
  std::vector<GraphEdge> edges;
  // For the graph: a cell, which may lie off the floor, where two borders of its clusters cross.
  Point cluster_corner;
};

}  // namespace gridwend
