#include <cmath>

#include "absl/strings/str_format.h"
#include "client/cli/commands.h"
#include "client/cli/common_flags.h"
#include "client/cli/output.h"

// range, flow and matrix.
namespace gridwend::cli {
namespace {

// Writes [x,y,cost, and leaves the array open.
JsonWriter& BeginFieldCell(JsonWriter& json, const FieldCell& cell) {
  return json.BeginArray().Value(cell.position.x).Value(cell.position.y).Value(cell.cost);
}

void PrintField(const CostField& field, const char* step_heading) {
  PrintLine(absl::StrFormat("%d positions (version %d)", field.cells.size(), field.version));
  PrintLine(absl::StrFormat("%-12s %10s  %s", "position", "cost", step_heading));
  for (const FieldCell& cell : field.cells) {
    const Point next = {cell.position.x + cell.step.x, cell.position.y + cell.step.y};
    PrintLine(absl::StrFormat("%-12s %10s  %s", ToString(cell.position), FormatCost(cell.cost),
                              next == cell.position ? "-" : ToString(next)));
  }
}

class RangeCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    DeclareMapToRead(flags, map_, options_);
    flags.Positional("START", "The agent's top-left cell, X,Y", Into(query_.start));
    flags.Option("--budget B", "The most to spend; required", Into(query_.budget),
                 Arity::kRequired);
    DeclareMover(flags, query_.mover);
    flags.Example("range arena 12,7 --budget 6 --agent knight");
  }

  absl::StatusOr<ExitStatus> Run(Context& context) override {
    const absl::StatusOr<CostField> field =
        Await("searching", context.client.FindRangeAsync(map_, query_, options_));
    if (!field.ok()) return field.status();
    if (context.json) {
      PrintJson(*field);
    } else if (field->blocked) {
      PrintLine("start_blocked: the agent does not fit at " + ToString(query_.start));
    } else {
      PrintField(*field, "from");
    }
    return SuccessIf(!field->blocked);
  }

 private:
  static void PrintJson(const CostField& field) {
    JsonWriter json;
    json.Field("status", field.blocked ? "start_blocked" : "found").Field("version", field.version);
    json.Key("cells").BeginArray();
    for (const FieldCell& cell : field.cells) BeginFieldCell(json, cell).EndArray();
    json.EndArray().Key("steps").BeginArray();
    for (const FieldCell& cell : field.cells) json.Value(cell.step);
    json.EndArray();
  }

  std::string map_;
  RangeQuery query_;
  ReadOptions options_;
};

class FlowCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    DeclareMapToRead(flags, map_, options_);
    flags.Positional("GOAL", "X,Y or X,Y,W,H; blocked positions are ignored", Into(query_.goals),
                     Arity::kList);
    flags.Option("--window RECT", "List only these positions; routes may still leave it",
                 Into(query_.window));
    DeclareMover(flags, query_.mover);
    flags.Example("flow arena 40,25 --window 0,0,32,32 --json");
  }

  absl::StatusOr<ExitStatus> Run(Context& context) override {
    const absl::StatusOr<CostField> field =
        Await("searching", context.client.FindFlowAsync(map_, query_, options_));
    if (!field.ok()) return field.status();
    if (context.json) {
      PrintJson(*field);
    } else if (field->blocked) {
      PrintLine("goal_blocked: the agent fits on no goal");
    } else {
      PrintField(*field, "next");
    }
    return SuccessIf(!field->blocked);
  }

 private:
  static void PrintJson(const CostField& field) {
    JsonWriter json;
    json.Field("status", field.blocked ? "goal_blocked" : "found").Field("version", field.version);
    json.Key("cells").BeginArray();
    for (const FieldCell& cell : field.cells) {
      BeginFieldCell(json, cell).Value(cell.step.x).Value(cell.step.y).EndArray();
    }
    json.EndArray();
  }

  std::string map_;
  FlowQuery query_;
  ReadOptions options_;
};

class MatrixCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    DeclareMapToRead(flags, map_, options_);
    flags.Option("--from X,Y", "The starts, a row each", Into(query_.starts), Arity::kList);
    flags.Option("--to X,Y", "The goals, a column each", Into(query_.goals), Arity::kList);
    DeclareMover(flags, query_.mover);
    flags.Switch("--exact", "Find the optimal costs, more slowly", query_.exact);
    flags.Example("matrix arena --from 1,1 5,9 --to 40,25 33,2 18,18");
  }

  absl::StatusOr<ExitStatus> Run(Context& context) override {
    const absl::StatusOr<CostMatrix> matrix =
        Await("searching", context.client.FindCostMatrixAsync(map_, query_, options_));
    if (!matrix.ok()) return matrix.status();
    if (context.json) {
      JsonWriter().Field("version", matrix->version).Field("costs", matrix->costs);
    } else {
      PrintTable(*matrix);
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

  std::string map_;
  MatrixQuery query_;
  ReadOptions options_;
};

}  // namespace

std::unique_ptr<Command> MakeRangeCommand() { return std::make_unique<RangeCommand>(); }
std::unique_ptr<Command> MakeFlowCommand() { return std::make_unique<FlowCommand>(); }
std::unique_ptr<Command> MakeMatrixCommand() { return std::make_unique<MatrixCommand>(); }

}  // namespace gridwend::cli
