#include "server/rpc/convert.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"

namespace gridwend::server {
namespace {

// An enum's values on the wire and in the engine. The first is what _UNSPECIFIED means.
template <typename Wire, typename Core, size_t kCount>
struct EnumTable {
  const char* field;
  std::array<std::pair<Wire, Core>, kCount> values;

  absl::StatusOr<Core> Read(Wire wire) const {
    for (const auto& [known, value] : values) {
      if (wire == known || wire == 0) return value;
    }
    return UnknownValueError(field, wire);
  }

  Wire Write(Core value) const {
    return std::find_if(values.begin(), values.end(),
                        [&](const auto& pair) { return pair.second == value; })
        ->first;
  }
};

constexpr EnumTable<v1::Diagonals, core::Diagonals, 4> kDiagonalRules{
    "diagonals",
    {{{v1::DIAGONALS_STRICT, core::Diagonals::kStrict},
      {v1::DIAGONALS_NONE, core::Diagonals::kNone},
      {v1::DIAGONALS_ONE_SIDE, core::Diagonals::kOneSide},
      {v1::DIAGONALS_ALWAYS, core::Diagonals::kAlways}}}};
constexpr EnumTable<v1::Charge, core::Charge, 3> kCharges{
    "charge",
    {{{v1::CHARGE_ENTER, core::Charge::kEnter},
      {v1::CHARGE_LEAVE, core::Charge::kLeave},
      {v1::CHARGE_MEAN, core::Charge::kMean}}}};
constexpr EnumTable<v1::Quality, core::Quality, 2> kQualities{
    "quality",
    {{{v1::QUALITY_HIGH, core::Quality::kHigh}, {v1::QUALITY_COMPACT, core::Quality::kCompact}}}};
constexpr EnumTable<v1::PathShape, core::PathShape, 4> kShapes{
    "shape",
    {{{v1::PATH_SHAPE_CORNERS, core::PathShape::kCorners},
      {v1::PATH_SHAPE_CELLS, core::PathShape::kCells},
      {v1::PATH_SHAPE_ANY_ANGLE, core::PathShape::kAnyAngle},
      {v1::PATH_SHAPE_NONE, core::PathShape::kNone}}}};
constexpr EnumTable<v1::RadiusFrom, core::RadiusFrom, 2> kRadiusOrigins{
    "radius_from",
    {{{v1::RADIUS_FROM_POSITION, core::RadiusFrom::kPosition},
      {v1::RADIUS_FROM_FOOTPRINT, core::RadiusFrom::kFootprint}}}};
constexpr EnumTable<v1::PathStatus, core::PathOutcome, 6> kOutcomes{
    "status",
    {{{v1::PATH_STATUS_FOUND, core::PathOutcome::kFound},
      {v1::PATH_STATUS_PARTIAL, core::PathOutcome::kPartial},
      {v1::PATH_STATUS_START_BLOCKED, core::PathOutcome::kStartBlocked},
      {v1::PATH_STATUS_GOAL_BLOCKED, core::PathOutcome::kGoalBlocked},
      {v1::PATH_STATUS_NO_PATH, core::PathOutcome::kNoPath},
      {v1::PATH_STATUS_LIMIT, core::PathOutcome::kLimit}}}};

core::Agent ToAgent(const v1::Agent& agent) {
  return {.name = agent.name(),
          .size = agent.has_size() ? agent.size() : 1,
          .costs = {agent.costs().begin(), agent.costs().end()}};
}

void WriteLifetime(const core::Lifetime& lifetime, v1::Lifetime& out) {
  out.set_ephemeral(lifetime.ephemeral);
  if (lifetime.ttl.count() == 0) return;
  const auto seconds = std::chrono::floor<std::chrono::seconds>(lifetime.ttl);
  out.mutable_ttl()->set_seconds(seconds.count());
  out.mutable_ttl()->set_nanos(std::chrono::nanoseconds(lifetime.ttl - seconds).count());
}

}  // namespace

absl::Status Require(bool is_set, const char* field) {
  return is_set ? absl::OkStatus()
                : absl::InvalidArgumentError(absl::StrCat(field, " is required"));
}

absl::Status UnknownValueError(const char* field, int value) {
  return absl::InvalidArgumentError(
      absl::StrCat(field, " has the value ", value, ", which this server does not know"));
}

absl::Status CheckLimit(const char* whole, int64_t count, const char* parts, int64_t limit,
                        const char* flag) {
  if (count <= limit) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      whole, " has ", count, " ", parts, "; this server takes at most ", limit, " (", flag, ")"));
}

std::vector<core::Point> FromProto(const google::protobuf::RepeatedPtrField<v1::Point>& points) {
  std::vector<core::Point> out;
  out.reserve(points.size());
  for (const v1::Point& point : points) out.push_back(FromProto(point));
  return out;
}

absl::StatusOr<core::Rules> FromProto(const v1::Rules& rules) {
  core::Rules out;
  for (const v1::Terrain& terrain : rules.terrains()) {
    out.terrains.push_back({terrain.name(), terrain.symbols()});
  }
  for (const v1::Agent& agent : rules.agents()) out.agents.push_back(ToAgent(agent));
  if (rules.has_diagonal_cost()) out.diagonal_cost = rules.diagonal_cost();
  GRIDWEND_ASSIGN_OR_RETURN(out.diagonals, kDiagonalRules.Read(rules.diagonals()));
  GRIDWEND_ASSIGN_OR_RETURN(out.charge, kCharges.Read(rules.charge()));
  GRIDWEND_RETURN_IF_ERROR(core::ValidateRules(out));
  return out;
}

absl::StatusOr<core::BuildOptions> FromProto(const v1::BuildOptions& options) {
  core::BuildOptions out;
  if (options.has_cluster_size()) out.cluster_size = options.cluster_size();
  GRIDWEND_ASSIGN_OR_RETURN(out.quality, kQualities.Read(options.quality()));
  return out;
}

absl::StatusOr<core::Lifetime> FromProto(const v1::Lifetime& lifetime) {
  core::Lifetime out{.ephemeral = lifetime.ephemeral()};
  if (!lifetime.has_ttl()) return out;
  const google::protobuf::Duration& ttl = lifetime.ttl();
  const std::chrono::duration<double> span(static_cast<double>(ttl.seconds()) + ttl.nanos() / 1e9);
  if (span.count() <= 0 || span > core::kMaxTtl) {
    return absl::InvalidArgumentError(
        absl::StrCat("ttl is ", span.count(), " s; it must be above 0, and at most ",
                     core::kMaxTtl / std::chrono::hours(24), " days"));
  }
  out.ttl = std::chrono::seconds(ttl.seconds()) +
            std::chrono::ceil<std::chrono::milliseconds>(std::chrono::nanoseconds(ttl.nanos()));
  return out;
}

absl::Status FromProto(const v1::Mover& mover, core::Mover& out) {
  out.agent = mover.agent();
  out.own_agent.reset();
  if (mover.has_own_agent()) out.own_agent = ToAgent(mover.own_agent());
  out.overlay.blocked.clear();
  for (const v1::Rect& area : mover.blocked()) out.overlay.blocked.push_back(FromProto(area));
  out.overlay.avoided.clear();
  for (const v1::AvoidedArea& avoided : mover.avoided()) {
    GRIDWEND_RETURN_IF_ERROR(Require(avoided.has_area(), "avoided.area"));
    out.overlay.avoided.push_back({FromProto(avoided.area()), avoided.factor()});
  }
  return absl::OkStatus();
}

absl::Status FromProto(const v1::PathQuery& query, core::PathQuery& out) {
  GRIDWEND_RETURN_IF_ERROR(Require(query.has_start(), "start"));
  GRIDWEND_RETURN_IF_ERROR(FromProto(query.mover(), out.mover));
  GRIDWEND_ASSIGN_OR_RETURN(out.radius_from, kRadiusOrigins.Read(query.radius_from()));
  GRIDWEND_ASSIGN_OR_RETURN(out.shape, kShapes.Read(query.shape()));
  out.start = FromProto(query.start());
  out.goals.clear();
  for (const v1::Rect& goal : query.goals()) out.goals.push_back(FromProto(goal));
  out.radius = query.radius();
  out.snap_start = query.snap_start();
  out.exact = query.exact();
  out.partial = query.partial();
  out.max_cost.reset();
  if (query.has_max_cost()) out.max_cost = query.max_cost();
  return absl::OkStatus();
}

void ToProto(const core::Rect& rect, v1::Rect& out) {
  out.set_x(rect.x);
  out.set_y(rect.y);
  out.set_width(rect.width);
  out.set_height(rect.height);
}

void ToProto(const core::Rules& rules, v1::Rules& out) {
  for (const core::Terrain& terrain : rules.terrains) {
    v1::Terrain& added = *out.add_terrains();
    added.set_name(terrain.name);
    added.set_symbols(terrain.symbols);
  }
  for (const core::Agent& agent : rules.agents) {
    v1::Agent& added = *out.add_agents();
    added.set_name(agent.name);
    added.set_size(agent.size);
    for (const auto& [terrain, cost] : agent.costs) (*added.mutable_costs())[terrain] = cost;
  }
  out.set_diagonals(kDiagonalRules.Write(rules.diagonals));
  out.set_diagonal_cost(rules.diagonal_cost);
  out.set_charge(kCharges.Write(rules.charge));
}

void ToProto(const core::MapVersion& map, v1::MapInfo& out) {
  const core::Snapshot& snapshot = map.snapshot;
  out.set_name(map.name);
  out.set_version(map.version);
  out.set_width(snapshot.cells().width());
  out.set_height(snapshot.cells().height());
  if (map.origin) ToProto(*map.origin, *out.mutable_origin());
  out.set_grid(v1::GRID_KIND_SQUARE);
  out.mutable_options()->set_cluster_size(snapshot.options().cluster_size);
  out.mutable_options()->set_quality(kQualities.Write(snapshot.options().quality));
  WriteLifetime(map.lifetime, *out.mutable_lifetime());
  const core::GraphCounts counts = snapshot.counts();
  out.set_nodes(counts.nodes);
  out.set_edges(counts.edges);
  out.set_unpruned_nodes(counts.unpruned_nodes);
  out.set_unpruned_edges(counts.unpruned_edges);
  out.set_bytes(snapshot.CountBytes());
}

void ToProto(const core::PathResult& path, std::span<const core::Point> points, v1::Path& out) {
  if (path.outcome == core::PathOutcome::kFound || path.outcome == core::PathOutcome::kPartial) {
    out.set_cost(path.cost);
    out.clear_coordinates();
    AppendPoints(points, *out.mutable_coordinates());
    ToProto(path.start, *out.mutable_start());
    ToProto(path.end, *out.mutable_end());
    out.set_goal_index(path.goal_index);
  } else {
    out.Clear();
  }
  out.set_status(kOutcomes.Write(path.outcome));
}

void AppendPoints(std::span<const core::Point> points,
                  google::protobuf::RepeatedField<int32_t>& out) {
  if (points.empty()) return;
  const int count = 2 * static_cast<int>(points.size());
  out.Reserve(out.size() + count);
  int32_t* next = out.AddNAlreadyReserved(count);
  for (const core::Point point : points) {
    *next++ = point.x;
    *next++ = point.y;
  }
}

}  // namespace gridwend::server
