#include <limits>
#include <optional>
#include <string>

#include "client/cli/common_flags.h"
#include "client/cli/crowd_report.h"
#include "client/cli/question.h"
#include "client/cli/scenario.h"
#include "core/base/status_macros.h"

namespace gridwend::cli {
namespace {

class CrowdCommand final : public Question {
 public:
  void DeclareQuestion(Flags& flags) override {
    flags.Positional("FILE", "The units, as JSON or a .scen file; - for standard input",
                     Into(file_));
    flags.Option("--ticks N", "How many ticks to plan; required",
                 Between(query_.ticks, 1, std::numeric_limits<int>::max()), Arity::kRequired);
    flags.Option("--units N", "Take only the first N of the file",
                 Between(count_, 1, kMaxCrowdUnits));
    DeclareMover(flags, query_.mover);
    flags.Example("crowd arena units.json --ticks 16 --json");
    flags.Example("crowd arena arena.map.scen --units 200 --ticks 1000");
  }

  absl::StatusOr<ExitStatus> Ask(const OpenMap& map, bool as_json) override {
    GRIDWEND_ASSIGN_OR_RETURN(query_.units, ReadUnitsFor(map, file_, count_));
    GRIDWEND_ASSIGN_OR_RETURN(const CrowdPlan plan, map.PlanCrowd(query_));
    if (as_json) {
      GRIDWEND_ASSIGN_OR_RETURN(const JsonStyle style, map.Style());
      JsonWriter json(style);
      AddPlan(json, plan);
    } else {
      PrintPlan(plan);
    }
    return SuccessIf(AllHaveAWay(plan));
  }

 private:
  std::string file_;
  std::optional<int> count_;
  CrowdQuery query_;
};

}  // namespace

Commands CrowdCommands() {
  return {Entry<CrowdCommand>("crowd", "Plan the moves of many units, so that no two collide")};
}

}  // namespace gridwend::cli
