#include "client/cli/crowd_report.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "client/cli/output.h"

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

// Such as "38 arrived, 2 moving" after `separator`. Empty if there are no units.
std::string CountStatuses(const CrowdPlan& plan, const char* separator) {
  std::map<UnitStatus, int> counts;
  for (const UnitPlan& unit : plan.units) ++counts[unit.status];
  std::string words;
  for (const auto& [status, count] : counts)
    absl::StrAppend(&words, std::exchange(separator, ", "), count, " ", ToString(status));
  return words;
}

}  // namespace

bool AllHaveAWay(const CrowdPlan& plan) {
  return std::ranges::all_of(plan.units, [](const UnitPlan& unit) {
    return unit.status == UnitStatus::kArrived || unit.status == UnitStatus::kMoving;
  });
}

std::string DescribeCrowd(const CrowdPlan& plan) {
  return absl::StrCat(FormatCount(std::ssize(plan.units), "unit"), ", ",
                      FormatCount(plan.ticks, "tick"), CountStatuses(plan, ": "));
}

void PrintPlan(const CrowdPlan& plan) {
  PrintLine(absl::StrCat(FormatCount(std::ssize(plan.units), "unit"), " for ",
                         FormatCount(plan.ticks, "tick"), CountStatuses(plan, ", "), " (version ",
                         plan.version, ")"));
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

}  // namespace gridwend::cli
