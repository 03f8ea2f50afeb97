#include "absl/strings/str_cat.h"
#include "client/cli/common_flags.h"
#include "client/cli/output.h"
#include "client/cli/question.h"
#include "core/base/status_macros.h"

namespace gridwend::cli {
namespace {

class NearestCommand final : public Question {
 public:
  void DeclareQuestion(Flags& flags) override {
    flags.Positional("POINT", "X,Y", Into(query_.point));
    flags.Option("--reachable-from X,Y", "Count only what the agent can reach from here",
                 Into(query_.reachable_from));
    DeclareMover(flags, query_.mover);
    flags.Example("nearest arena 20,9 --reachable-from 1,1");
  }

  absl::StatusOr<ExitStatus> Ask(const OpenMap& map, bool as_json) override {
    GRIDWEND_ASSIGN_OR_RETURN(const Nearest nearest, map.FindNearest(query_));
    if (as_json) {
      GRIDWEND_ASSIGN_OR_RETURN(const JsonStyle style, map.Style());
      JsonWriter(style).Field("version", nearest.version).Field("cell", nearest.position);
    } else {
      PrintLine(nearest.position ? ToString(*nearest.position) : "none: no position qualifies");
    }
    return SuccessIf(nearest.position.has_value());
  }

 private:
  NearestQuery query_;
};

class SightCommand final : public Question {
 public:
  void DeclareQuestion(Flags& flags) override {
    flags.Positional("START", "The agent's position, X,Y", Into(query_.start));
    flags.Positional("END", "Where it slides to, X,Y", Into(query_.end));
    DeclareMover(flags, query_.mover);
    flags.Example("sight arena 1,1 9,4 --agent tank");
  }

  absl::StatusOr<ExitStatus> Ask(const OpenMap& map, bool as_json) override {
    GRIDWEND_ASSIGN_OR_RETURN(const Sight sight, map.CheckSight(query_));
    if (as_json) {
      GRIDWEND_ASSIGN_OR_RETURN(const JsonStyle style, map.Style());
      JsonWriter json(style);
      json.Field("version", sight.version).Field("clear", sight.clear);
      if (!sight.clear) json.Field("blocked_at", sight.blocked_at);
    } else {
      PrintLine(sight.clear ? "clear" : "blocked at " + ToString(sight.blocked_at));
    }
    return SuccessIf(sight.clear);
  }

 private:
  SightQuery query_;
};

class VerifyCommand final : public Question {
 public:
  void DeclareQuestion(Flags& flags) override {
    flags.Positional("POINT", "The path's cells or corners, each X,Y", Into(query_.points),
                     Arity::kList);
    flags.Switch("--any-angle", "The points are waypoints, as from --shape any-angle",
                 query_.any_angle);
    DeclareMover(flags, query_.mover);
    flags.Example("verify arena 1,1 5,5 5,12");
  }

  absl::StatusOr<ExitStatus> Ask(const OpenMap& map, bool as_json) override {
    GRIDWEND_ASSIGN_OR_RETURN(const PathVerdict verdict, map.VerifyPath(query_));
    if (as_json) {
      GRIDWEND_ASSIGN_OR_RETURN(const JsonStyle style, map.Style());
      PrintJson(verdict, style);
    } else if (verdict.valid) {
      PrintLine("valid: costs " + FormatCost(verdict.cost));
    } else {
      PrintLine(absl::StrCat("broken at ", ToString(verdict.broken_at), ", after a cost of ",
                             FormatCost(verdict.cost)));
    }
    return SuccessIf(verdict.valid);
  }

 private:
  static void PrintJson(const PathVerdict& verdict, JsonStyle style) {
    JsonWriter json(style);
    json.Field("version", verdict.version)
        .Field("valid", verdict.valid)
        .Field("cost", verdict.cost);
    if (!verdict.valid) {
      json.Field("broken_at", verdict.broken_at).Field("broken_index", verdict.broken_index);
    }
  }

  VerifyQuery query_;
};

}  // namespace

Commands ProbeCommands() {
  return {Entry<NearestCommand>("nearest", "Find the closest position where an agent fits"),
          Entry<SightCommand>("sight", "Say whether an agent can slide along a straight line"),
          Entry<VerifyCommand>("verify", "Say whether a path still holds, and what it costs now")};
}

}  // namespace gridwend::cli
