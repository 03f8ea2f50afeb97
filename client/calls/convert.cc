#include "client/calls/convert.h"

#include <algorithm>
#include <array>
#include <bit>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "client/transport/errors.h"

namespace gridwend::internal {
namespace {

// Each table gives the wire value of a library enum's values, in their order.
constexpr std::array kWireDiagonals = {v1::DIAGONALS_NONE, v1::DIAGONALS_STRICT,
                                       v1::DIAGONALS_ONE_SIDE, v1::DIAGONALS_ALWAYS};
constexpr std::array kWireCharges = {v1::CHARGE_ENTER, v1::CHARGE_LEAVE, v1::CHARGE_MEAN};
constexpr std::array kWireShapes = {v1::PATH_SHAPE_CORNERS, v1::PATH_SHAPE_CORNERS,
                                    v1::PATH_SHAPE_ANY_ANGLE, v1::PATH_SHAPE_NONE};
constexpr std::array kWireStatuses = {v1::PATH_STATUS_FOUND,         v1::PATH_STATUS_PARTIAL,
                                      v1::PATH_STATUS_START_BLOCKED, v1::PATH_STATUS_GOAL_BLOCKED,
                                      v1::PATH_STATUS_NO_PATH,       v1::PATH_STATUS_LIMIT};

template <typename Table, typename Enum>
auto ToWire(const Table& table, Enum value) {
  return table.at(static_cast<size_t>(value));
}

template <typename Table, typename Enum>
Enum FromWire(const Table& table, int value, Enum otherwise) {
  const auto found = std::find(table.begin(), table.end(), value);
  return found == table.end() ? otherwise : static_cast<Enum>(found - table.begin());
}

bool IsUtf8(const std::string& text) {
  constexpr std::array<uint32_t, 5> kLeastOfLength = {0, 0, 0x80, 0x800, 0x10000};
  for (size_t at = 0; at < text.size();) {
    const auto lead = static_cast<uint8_t>(text[at++]);
    const int length = std::countl_one(lead);
    if (length == 0) continue;
    if (length == 1 || length > 4) return false;
    uint32_t code = lead & (0x7FU >> length);
    for (int left = length - 1; left > 0; --left, ++at) {
      if (at == text.size() || (text[at] & 0xC0) != 0x80) return false;
      code = code << 6 | (text[at] & 0x3F);
    }
    if (code < kLeastOfLength[length] || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000)) {
      return false;
    }
  }
  return true;
}

void WriteAgent(const Agent& agent, v1::Agent& out) {
  out.set_name(ToWireText(agent.name));
  out.set_size(agent.size);
  for (const auto& [terrain, cost] : agent.costs)
    (*out.mutable_costs())[ToWireText(terrain)] = cost;
}

}  // namespace

std::string ToWireText(const std::string& text) {
  return IsUtf8(text) ? text : absl::CHexEscape(text);
}

absl::Status CheckText(const Rules& rules) {
  absl::Status status;
  const auto check = [&](const char* what, const std::string& text) {
    if (IsUtf8(text)) return;
    status.Update(absl::InvalidArgumentError(
        absl::StrCat(what, " \"", absl::CHexEscape(text), "\" must be UTF-8 text")));
  };
  for (const Terrain& terrain : rules.terrains) {
    check("terrain name", terrain.name);
    check("terrain symbols", terrain.symbols);
  }
  for (const Agent& agent : rules.agents) check("agent name", agent.name);
  return status;
}

void Write(Point point, v1::Point& out) {
  out.set_x(point.x);
  out.set_y(point.y);
}

void Write(const Rect& rect, v1::Rect& out) {
  out.set_x(rect.x);
  out.set_y(rect.y);
  if (rect.width != 1) out.set_width(rect.width);
  if (rect.height != 1) out.set_height(rect.height);
}

void Write(const Rules& rules, v1::Rules& out) {
  for (const Terrain& terrain : rules.terrains) {
    v1::Terrain& added = *out.add_terrains();
    added.set_name(terrain.name);
    added.set_symbols(terrain.symbols);
  }
  for (const Agent& agent : rules.agents) WriteAgent(agent, *out.add_agents());
  out.set_diagonals(ToWire(kWireDiagonals, rules.diagonals));
  out.set_diagonal_cost(rules.diagonal_cost);
  out.set_charge(ToWire(kWireCharges, rules.charge));
}

void Write(const Lifetime& lifetime, v1::Lifetime& out) {
  out.set_ephemeral(lifetime.ephemeral);
  if (!lifetime.ttl || *lifetime.ttl == absl::InfiniteDuration()) return;
  absl::Duration fraction;
  out.mutable_ttl()->set_seconds(absl::IDivDuration(*lifetime.ttl, absl::Seconds(1), &fraction));
  out.mutable_ttl()->set_nanos(static_cast<int32_t>(absl::ToInt64Nanoseconds(fraction)));
}

void Write(const Mover& mover, v1::Mover& out) {
  if (mover.own_agent) {
    WriteAgent(*mover.own_agent, *out.mutable_own_agent());
  } else if (!mover.agent.empty()) {
    out.set_agent(ToWireText(mover.agent));
  }
  for (const Rect& area : mover.blocked) Write(area, *out.add_blocked());
  for (const AvoidedArea& avoided : mover.avoided) {
    v1::AvoidedArea& added = *out.add_avoided();
    Write(avoided.area, *added.mutable_area());
    added.set_factor(avoided.factor);
  }
}

void Write(const PathQuery& query, v1::PathQuery& out) {
  const Mover& mover = query.mover;
  // Most queries have nothing to say here, and leaving it out saves both sides an allocation.
  if (!mover.agent.empty() || mover.own_agent || !mover.blocked.empty() || !mover.avoided.empty()) {
    Write(mover, *out.mutable_mover());
  }
  Write(query.start, *out.mutable_start());
  for (const Rect& goal : query.goals) Write(goal, *out.add_goals());
  out.set_radius(query.radius);
  if (query.radius_from == RadiusFrom::kFootprint) out.set_radius_from(v1::RADIUS_FROM_FOOTPRINT);
  out.set_snap_start(query.snap_start);
  out.set_exact(query.exact);
  out.set_partial(query.partial);
  if (query.max_cost) out.set_max_cost(*query.max_cost);
  out.set_shape(ToWire(kWireShapes, query.shape));
}

Point Read(const v1::Point& point) { return {point.x(), point.y()}; }

Rect Read(const v1::Rect& rect) {
  return {rect.x(), rect.y(), rect.has_width() ? rect.width() : 1,
          rect.has_height() ? rect.height() : 1};
}

Rules Read(const v1::Rules& rules) {
  Rules out = {.diagonals = FromWire(kWireDiagonals, rules.diagonals(), Diagonals::kStrict),
               .charge = FromWire(kWireCharges, rules.charge(), Charge::kEnter)};
  if (rules.has_diagonal_cost()) out.diagonal_cost = rules.diagonal_cost();
  for (const v1::Terrain& terrain : rules.terrains()) {
    out.terrains.push_back({terrain.name(), terrain.symbols()});
  }
  for (const v1::Agent& agent : rules.agents()) {
    out.agents.push_back({.name = agent.name(),
                          .size = agent.has_size() ? agent.size() : 1,
                          .costs = {agent.costs().begin(), agent.costs().end()}});
  }
  return out;
}

MapInfo Read(const v1::MapInfo& info) {
  const bool compact = info.options().quality() == v1::QUALITY_COMPACT;
  MapInfo out = {.name = info.name(),
                 .version = info.version(),
                 .width = info.width(),
                 .height = info.height(),
                 .origin = Read(info.origin()),
                 .cluster_size = info.options().cluster_size(),
                 .quality = compact ? Quality::kCompact : Quality::kHigh,
                 .lifetime = {.ephemeral = info.lifetime().ephemeral()},
                 .nodes = info.nodes(),
                 .edges = info.edges(),
                 .unpruned_nodes = info.unpruned_nodes(),
                 .unpruned_edges = info.unpruned_edges(),
                 .bytes = info.bytes(),
                 .superseded = info.superseded()};
  if (info.lifetime().has_ttl()) {
    const auto& ttl = info.lifetime().ttl();
    out.lifetime.ttl = absl::Seconds(ttl.seconds()) + absl::Nanoseconds(ttl.nanos());
  }
  return out;
}

void AppendPoints(const PackedInts& coordinates, std::vector<Point>& points) {
  if (points.empty()) points.reserve(coordinates.size() / 2);
  for (int i = 0; i + 1 < coordinates.size(); i += 2) {
    points.push_back({coordinates[i], coordinates[i + 1]});
  }
}

Path Read(const v1::Path& path, uint64_t version) {
  Path out = {.version = version,
              .status = FromWire(kWireStatuses, path.status(), PathStatus::kNoPath),
              .cost = path.cost(),
              .start = Read(path.start()),
              .end = Read(path.end()),
              .goal_index = path.goal_index()};
  AppendPoints(path.coordinates(), out.points);
  return out;
}

absl::StatusOr<Path> Read(const v1::PathAnswer& answer) {
  if (answer.has_path()) return Read(answer.path(), answer.version());
  if (answer.has_error()) return ErrorFromCode(answer.error().code(), answer.error().message());
  return MalformedResponse();
}

void FinishPath(PathShape shape, Path& path) {
  if (shape == PathShape::kCells) path.points = ExpandCorners(path.points);
}

}  // namespace gridwend::internal
