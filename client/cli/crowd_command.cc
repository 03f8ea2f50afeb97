#include <algorithm>
#include <limits>
#include <map>
#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "client/cli/common_flags.h"
#include "client/cli/output.h"
#include "client/cli/question.h"
#include "core/base/status_macros.h"
#include "gridwend/import.h"

namespace gridwend::cli {
namespace {

// Such as "0,0 1,0*3 2,0": a position that lasts several ticks comes once, with their number.
std::string FormatTrack(const std::vector<Point>& cells) {
  std::string track;
  for (auto at = cells.begin(); at != cells.end();) {
    const auto next = std::find_if(at, cells.end(), [&](Point cell) { return cell != *at; });
    absl::StrAppend(&track, track.empty() ? "" : " ", ToString(*at));
    if (next - at > 1) absl::StrAppend(&track, "*", next - at);
    at = next;
  }
  return track;
}

void PrintPlan(const CrowdPlan& plan) {
  std::map<UnitStatus, int> counts;
  for (const UnitPlan& unit : plan.units) ++counts[unit.status];
  std::string heading = absl::StrCat(FormatCount(std::ssize(plan.units), "unit"), " for ",
                                     FormatCount(plan.ticks, "tick"));
  for (const auto& [status, count] : counts)
    absl::StrAppend(&heading, ", ", count, " ", ToString(status));
  PrintLine(absl::StrCat(heading, " (version ", plan.version, ")"));
  for (int index = 0; const UnitPlan& unit : plan.units) {
    PrintLine(
        absl::StrCat("unit ", index++, " ", ToString(unit.status), ": ", FormatTrack(unit.cells)));
    for (const LinkUse& use : unit.links) {
      PrintLine("  " +
                FormatLink({.name = use.name, .from = unit.cells.at(use.index), .to = use.to}));
    }
  }
}

void AddPlan(JsonWriter& json, const CrowdPlan& plan) {
  json.Field("version", plan.version).Field("ticks", plan.ticks).Key("units").BeginArray();
  for (const UnitPlan& unit : plan.units) {
    json.BeginObject().Field("status", ToString(unit.status)).Field("state", unit.state);
    json.Field("cells", unit.cells);
    if (!unit.links.empty()) json.Field("links", unit.links);
    json.EndObject();
  }
  json.EndArray();
}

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
    GRIDWEND_ASSIGN_OR_RETURN(query_.units, ReadCrowdFile(file_, count_));
    GRIDWEND_ASSIGN_OR_RETURN(const CrowdPlan plan, map.PlanCrowd(query_));
    if (as_json) {
      GRIDWEND_ASSIGN_OR_RETURN(const JsonStyle style, map.Style());
      JsonWriter json(style);
      AddPlan(json, plan);
    } else {
      PrintPlan(plan);
    }
    return SuccessIf(std::ranges::all_of(plan.units, [](const UnitPlan& unit) {
      return unit.status == UnitStatus::kArrived || unit.status == UnitStatus::kMoving;
    }));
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
