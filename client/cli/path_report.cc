#include "client/cli/path_report.h"

#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "client/cli/output.h"
#include "core/base/text.h"

namespace gridwend::cli {
namespace {

bool ListsCells(PathShape shape) { return shape == PathShape::kCells || shape == PathShape::kLine; }

void AddReason(JsonWriter& json, const Reason& reason) {
  json.BeginObject().Key("kind");
  switch (reason.kind) {
    case ReasonKind::kTerrain:
      json.Value("terrain").Field("terrain", reason.terrain);
      break;
    case ReasonKind::kNarrow:
      json.Value("narrow").Field("cells", reason.cells);
      break;
    case ReasonKind::kBlocked:
      json.Value("blocked").Field("blocked_index", reason.blocked_index);
      break;
    case ReasonKind::kMaxCost:
      json.Value("max_cost").Field("cost", reason.cost);
      break;
    case ReasonKind::kStart:
      json.Value("start");
      break;
    case ReasonKind::kGoal:
      json.Value("goal");
      break;
    case ReasonKind::kExact:
      json.Value("exact");
      break;
    case ReasonKind::kFence:
      json.Value("fence").Field("cells", reason.cells);
      break;
    case ReasonKind::kLink:
      json.Value("link").Field("cells", reason.cells);
      if (!reason.link.empty()) json.Field("link", reason.link);
      break;
    case ReasonKind::kSight:
      json.Value("sight");
      break;
    case ReasonKind::kPass:
      json.Value("pass");
      break;
    case ReasonKind::kTurn:
      json.Value("turn").Field("cost", reason.cost);
      break;
  }
  if (reason.has_place()) json.Field("at", reason.at);
  json.EndObject();
}

std::string FlagOfArea(const Mover& mover, size_t index) {
  if (index < mover.blocked.size()) return "--block " + ToString(mover.blocked[index]);
  return "--occupied " + ToString(mover.occupied.at(index - mover.blocked.size()));
}

// Rounds up, so that the printed figure works.
std::string AtLeast(double cost) { return FormatCost(std::ceil(cost * 1000 - 1e-6) / 1000); }

std::string ChangeFor(const PathQuery& query, const Reason& reason) {
  const std::string at = ToString(reason.at);
  switch (reason.kind) {
    case ReasonKind::kTerrain:
      return absl::StrCat("let the agent cross ", reason.terrain, ", as at ", at);
    case ReasonKind::kNarrow:
      return absl::StrCat("widen the gap at ", at, " by clearing ", ListPoints(reason.cells));
    case ReasonKind::kBlocked:
      return "drop " + FlagOfArea(query.mover, reason.blocked_index);
    case ReasonKind::kMaxCost:
      return "raise --max-cost to " + AtLeast(reason.cost);
    case ReasonKind::kStart:
      return "start at " + at;
    case ReasonKind::kGoal:
      return "move the goal to " + at + ", where the agent fits on the map";
    case ReasonKind::kExact:
      return "add --exact, since a compact map's path may cost more";
    case ReasonKind::kFence:
      return absl::StrCat("remove the fence between ", at, " and ", ListPoints(reason.cells));
    case ReasonKind::kLink:
      return absl::StrCat("add a link from ", at, " to ", ListPoints(reason.cells),
                          reason.link.empty()
                              ? ""
                              : ", since " + Quoted(reason.link) +
                                    " leads only the other way or is for other agents");
    case ReasonKind::kSight:
      return "drop --in-sight";
    case ReasonKind::kPass:
      return "drop --pass, as at " + at;
    case ReasonKind::kTurn:
      return "raise --turn to " + AtLeast(reason.cost);
  }
  return "";
}

}  // namespace

std::string ListPoints(const std::vector<Point>& points) {
  return absl::StrJoin(points, " ", [](std::string* out, Point point) { *out += ToString(point); });
}

std::string Explain(const PathQuery& query, const Path& path) {
  if (!query.why || path.status == PathStatus::kFound) return "";
  if (path.reasons.empty()) {
    return query.away ? "why: no position is far enough away"
                      : "why: the agent is larger than the map";
  }
  const auto add = [&](std::string* out, const Reason& reason) {
    *out += ChangeFor(query, reason);
  };
  return "why: for a path, " + absl::StrJoin(path.reasons, "; and ", add);
}

void AddPath(JsonWriter& json, const Path& path, const PathQuery& query) {
  json.Field("status", ToString(path.status)).Field("version", path.version);
  if (path.has_route()) {
    json.Field("cost", path.cost).Field("start", path.start).Field("end", path.end);
    json.Field("goal_index", path.goal_index);
  } else {
    json.Key("cost").Null();
  }
  if (query.shape != PathShape::kNone) {
    json.Field(ListsCells(query.shape) ? "cells" : "points", path.points)
        .Field("links", path.links);
  }
  if (query.turn && path.has_route()) {
    json.Field("turns", path.turns).Field("turn_ends", path.turn_ends);
    json.Field("points_left", path.points_left);
  }
  if (query.why) {
    json.Key("reasons").BeginArray();
    for (const Reason& reason : path.reasons) AddReason(json, reason);
    json.EndArray();
  }
}

std::string Summarise(const PathQuery& query, const Path& path) {
  const std::string status = ToString(path.status) + ": ";
  switch (path.status) {
    case PathStatus::kStartBlocked:
      return status + "the agent does not fit at " + ToString(query.start);
    case PathStatus::kGoalBlocked:
      if (query.away || !query.in_sight.empty() || !query.passes.empty())
        return status + "no open position is a target; --partial goes as near to one as it can";
      return status + "the agent does not fit at the goal; --partial or --within goes near it";
    case PathStatus::kNoPath:
      return status + "the goal cannot be reached from here" +
             (query.turn ? " by such turns" : "") +
             (query.partial ? ", nor can its floor" : "; --partial goes as near as it can");
    case PathStatus::kLimit:
      return status + "the path costs more than " + FormatCost(query.max_cost.value_or(0));
    case PathStatus::kFound:
    case PathStatus::kPartial:
      break;
  }
  std::string line = absl::StrCat(status, ToString(path.start), " to ", ToString(path.end),
                                  " costs ", FormatCost(path.cost));
  if (ListsCells(query.shape))
    absl::StrAppend(&line, ", ", FormatCount(std::ssize(path.points) - 1, "step"));
  if (!path.links.empty())
    absl::StrAppend(&line, ", by ", FormatCount(std::ssize(path.links), "link"));
  if (query.turn) {
    absl::StrAppend(&line, ", in ", FormatCount(path.turns, "turn"), " with ",
                    FormatCost(path.points_left), " left");
  }
  if (query.goals.size() > 1 && !query.away) {
    absl::StrAppend(&line, ", for goal ", ToString(query.goals.at(path.goal_index)));
  }
  return line;
}

}  // namespace gridwend::cli
