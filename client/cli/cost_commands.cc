#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "client/cli/common_flags.h"
#include "client/cli/dense_flow_report.h"
#include "client/cli/output.h"
#include "client/cli/question.h"
#include "core/base/status_macros.h"

namespace gridwend::cli {
namespace {

// Writes [x,y,cost, and leaves the array open.
JsonWriter& BeginFieldCell(JsonWriter& json, const FieldCell& cell) {
  return json.BeginArray().Value(cell.position.x).Value(cell.position.y).Value(cell.cost);
}

void PrintField(const CostField& field, const char* step_heading) {
  PrintLine(absl::StrFormat("%d positions (version %d)", field.cells.size(), field.version));
  PrintLine(absl::StrFormat("%-12s %10s  %s", "position", "cost", step_heading));
  auto link = field.links.begin();
  for (int index = 0; index < std::ssize(field.cells); ++index) {
    const auto& [at, cost, step] = field.cells[index];
    std::string next =
        step == Point{} ? "-" : ToString(Point{at.x + step.x, at.y + step.y, at.floor});
    if (link != field.links.end() && link->index == index) {
      next = absl::StrFormat("%s by \"%s\"", ToString(link->to), link->name);
      ++link;
    }
    if (std::ranges::binary_search(field.passing, index)) next += " (only to pass)";
    PrintLine(absl::StrFormat("%-12s %10s  %s", ToString(at), FormatCost(cost), next));
  }
}

class RangeCommand final : public Question {
 public:
  void DeclareQuestion(Flags& flags) override {
    flags.Positional("START", "The agent's position, X,Y", Into(query_.start));
    flags.Option("--budget B", "The most to spend; required", NotNegative(query_.budget),
                 Arity::kRequired);
    DeclareMover(flags, query_.mover);
    DeclareTurnRules(flags, query_.overdraw, query_.stops, query_.passes);
    flags.Example("range arena 12,7 --budget 6 --agent knight");
    flags.Example("range arena 12,7 --budget 6 --stop 14,6,3,3 --pass 11,7");
  }

  absl::StatusOr<ExitStatus> Ask(const OpenMap& map, bool as_json) override {
    GRIDWEND_ASSIGN_OR_RETURN(const CostField field, map.FindRange(query_));
    if (as_json) {
      GRIDWEND_ASSIGN_OR_RETURN(const JsonStyle style, map.Style());
      PrintJson(field, style);
    } else if (field.blocked) {
      PrintLine("start_blocked: the agent does not fit at " + ToString(query_.start));
    } else {
      PrintField(field, "from");
    }
    return SuccessIf(!field.blocked);
  }

 private:
  void PrintJson(const CostField& field, JsonStyle style) const {
    JsonWriter json(style);
    json.Field("status", field.blocked ? "start_blocked" : "found").Field("version", field.version);
    json.Key("cells").BeginArray();
    for (const FieldCell& cell : field.cells)
      BeginFieldCell(json, cell).Floor(cell.position.floor).EndArray();
    json.EndArray().Key("steps").BeginArray();
    for (const FieldCell& cell : field.cells) json.Pair(cell.step.x, cell.step.y);
    json.EndArray().Field("links", field.links);
    if (!query_.passes.empty()) json.Field("passing", field.passing);
  }

  RangeQuery query_;
};

class FlowCommand final : public Question {
 public:
  void DeclareQuestion(Flags& flags) override {
    flags.Positional("GOAL", "X,Y or X,Y,W,H; blocked positions are ignored", Into(query_.goals),
                     Arity::kList);
    flags.Option("--window RECT", "List only these positions; routes may still leave it",
                 Into(query_.window));
    flags.Switch("--dense", "A step for each position of the window, or of floor 0: far quicker",
                 dense_);
    flags.Switch("--costs", "With --dense, give the costs too", with_costs_);
    DeclareMover(flags, query_.mover);
    DeclareTargets(flags, query_);
    flags.Example("flow arena 40,25 --window 0,0,32,32 --json");
    flags.Example("flow arena 40,25 --dense");
  }

  absl::StatusOr<ExitStatus> Ask(const OpenMap& map, bool as_json) override {
    if (dense_) return AskDense(map, as_json);
    if (with_costs_) return Invalid("--costs goes with --dense; the list always has costs");
    GRIDWEND_ASSIGN_OR_RETURN(const CostField field, map.FindFlow(query_));
    if (as_json) {
      GRIDWEND_ASSIGN_OR_RETURN(const JsonStyle style, map.Style());
      PrintJson(field, style);
    } else if (field.blocked) {
      PrintLine(kGoalBlocked);
    } else {
      PrintField(field, "next");
    }
    return SuccessIf(!field.blocked);
  }

 private:
  static constexpr const char* kGoalBlocked = "goal_blocked: the agent fits on no target";

  absl::StatusOr<ExitStatus> AskDense(const OpenMap& map, bool as_json) const {
    GRIDWEND_ASSIGN_OR_RETURN(
        const DenseFlow flow,
        map.FindDenseFlow({query_.mover, query_.goals, query_.window, with_costs_, query_.radius,
                           query_.radius_from, query_.metric, query_.away, query_.in_sight}));
    if (as_json) {
      GRIDWEND_ASSIGN_OR_RETURN(const JsonStyle style, map.Style());
      JsonWriter json(style);
      AddDenseFlow(json, flow);
    } else if (flow.blocked) {
      PrintLine(kGoalBlocked);
    } else {
      GRIDWEND_ASSIGN_OR_RETURN(const MapDescription described, map.Describe());
      PrintDenseFlow(flow, described.info.grid);
    }
    return SuccessIf(!flow.blocked);
  }

  static void PrintJson(const CostField& field, JsonStyle style) {
    JsonWriter json(style);
    json.Field("status", field.blocked ? "goal_blocked" : "found").Field("version", field.version);
    json.Key("cells").BeginArray();
    for (const FieldCell& cell : field.cells) {
      BeginFieldCell(json, cell)
          .Value(cell.step.x)
          .Value(cell.step.y)
          .Floor(cell.position.floor)
          .EndArray();
    }
    json.EndArray().Field("links", field.links);
  }

  FlowQuery query_;
  bool dense_ = false;
  bool with_costs_ = false;
};

class MatrixCommand final : public Question {
 public:
  void DeclareQuestion(Flags& flags) override {
    flags.Option("--from X,Y", "The starts, a row each", Into(query_.starts), Arity::kList);
    flags.Option("--to X,Y", "The goals, a column each", Into(query_.goals), Arity::kList);
    DeclareMover(flags, query_.mover);
    DeclareExact(flags, query_.exact);
    DeclareTargets(flags, query_);
    flags.Example("matrix arena --from 1,1 5,9 --to 40,25 33,2 18,18");
  }

  absl::StatusOr<ExitStatus> Ask(const OpenMap& map, bool as_json) override {
    GRIDWEND_ASSIGN_OR_RETURN(const CostMatrix matrix, map.FindCostMatrix(query_));
    if (as_json) {
      JsonWriter().Field("version", matrix.version).Field("costs", matrix.costs);
    } else {
      PrintTable(matrix);
    }
    return ExitStatus::kSuccess;
  }

 private:
  void PrintTable(const CostMatrix& matrix) const {
    std::string heading = absl::StrFormat("%-11s", "from \\ to");
    for (const Point goal : query_.goals) absl::StrAppendFormat(&heading, " %11s", ToString(goal));
    PrintLine(heading);
    for (size_t row = 0; row < matrix.costs.size(); ++row) {
      std::string line = absl::StrFormat("%-11s", ToString(query_.starts[row]));
      for (const double cost : matrix.costs[row]) {
        absl::StrAppendFormat(&line, " %11s", std::isfinite(cost) ? FormatCost(cost) : "-");
      }
      PrintLine(line);
    }
  }

  MatrixQuery query_;
};

}  // namespace

Commands CostCommands() {
  return {Entry<RangeCommand>("range", "List the positions within a budget of a start"),
          Entry<FlowCommand>("flow", "List every position's cost and next step toward the goals"),
          Entry<MatrixCommand>("matrix", "Give the cost from each start to each goal")};
}

}  // namespace gridwend::cli
