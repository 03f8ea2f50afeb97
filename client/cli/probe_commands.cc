#include "client/cli/common_flags.h"
#include "client/cli/output.h"
#include "client/cli/path_report.h"
#include "client/cli/probe_report.h"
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
    flags.Positional("START", "The agent's position, X,Y", Into(start_));
    flags.Positional("END", "Where it slides to, X,Y", Into(end_), Arity::kOptional);
    flags.Option("--radius R", "In place of END: list all that is in sight within R",
                 NotNegative(radius_));
    DeclareMetric(flags, metric_);
    DeclareMover(flags, mover_);
    flags.Example("sight arena 1,1 9,4 --agent tank");
    flags.Example("sight arena 1,1 --radius 8 --agent arrow");
  }

  absl::StatusOr<ExitStatus> Ask(const OpenMap& map, bool as_json) override {
    if (end_.has_value() == radius_.has_value())
      return Invalid("give either END, for one line, or --radius, for a field of view");
    return end_ ? AskLine(map, as_json) : AskField(map, as_json);
  }

 private:
  absl::StatusOr<ExitStatus> AskLine(const OpenMap& map, bool as_json) const {
    GRIDWEND_ASSIGN_OR_RETURN(const Sight sight, map.CheckSight({mover_, start_, *end_}));
    if (as_json) {
      GRIDWEND_ASSIGN_OR_RETURN(const JsonStyle style, map.Style());
      JsonWriter json(style);
      AddSight(json, sight);
    } else {
      PrintLine(Summarise(sight));
    }
    return SuccessIf(sight.clear);
  }

  absl::StatusOr<ExitStatus> AskField(const OpenMap& map, bool as_json) const {
    GRIDWEND_ASSIGN_OR_RETURN(const FieldOfView view,
                              map.FindFieldOfView({mover_, start_, *radius_, metric_}));
    if (as_json) {
      GRIDWEND_ASSIGN_OR_RETURN(const JsonStyle style, map.Style());
      JsonWriter(style).Field("version", view.version).Field("cells", view.cells);
    } else if (view.cells.empty()) {
      PrintLine("start_blocked: the agent does not fit at " + ToString(start_));
    } else {
      PrintLine(absl::StrCat(FormatCount(std::ssize(view.cells), "position"), " in sight (version ",
                             view.version, ")"));
      PrintLine(ListPoints(view.cells));
    }
    return SuccessIf(!view.cells.empty());
  }

  Mover mover_;
  Point start_;
  std::optional<Point> end_;
  std::optional<double> radius_;
  Metric metric_ = Metric::kLine;
};

class VerifyCommand final : public Question {
 public:
  void DeclareQuestion(Flags& flags) override {
    flags.Positional("POINT", "The path's cells or corners, each X,Y", Into(query_.points),
                     Arity::kList);
    DeclareAnyAngle(flags, query_.any_angle);
    DeclareMover(flags, query_.mover);
    flags.Example("verify arena 1,1 5,5 5,12");
  }

  absl::StatusOr<ExitStatus> Ask(const OpenMap& map, bool as_json) override {
    GRIDWEND_ASSIGN_OR_RETURN(const PathVerdict verdict, map.VerifyPath(query_));
    if (as_json) {
      GRIDWEND_ASSIGN_OR_RETURN(const JsonStyle style, map.Style());
      JsonWriter json(style);
      AddVerdict(json, verdict);
    } else {
      PrintLine(Summarise(verdict));
    }
    return SuccessIf(verdict.valid);
  }

 private:
  VerifyQuery query_;
};

}  // namespace

Commands ProbeCommands() {
  return {
      Entry<NearestCommand>("nearest", "Find the closest position where an agent fits"),
      Entry<SightCommand>("sight", "Say whether a straight line is clear, or list all in sight"),
      Entry<VerifyCommand>("verify", "Say whether a path still holds, and what it costs now")};
}

}  // namespace gridwend::cli
