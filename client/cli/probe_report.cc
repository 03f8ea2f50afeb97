#include "client/cli/probe_report.h"

#include "absl/strings/str_cat.h"
#include "client/cli/output.h"

namespace gridwend::cli {

std::string Summarise(const Sight& sight) {
  return sight.clear ? "clear" : "blocked at " + ToString(sight.blocked_at);
}

std::string Summarise(const PathVerdict& verdict) {
  if (verdict.valid) return "valid: costs " + FormatCost(verdict.cost);
  return absl::StrCat("broken at ", ToString(verdict.broken_at), ", after a cost of ",
                      FormatCost(verdict.cost));
}

void AddSight(JsonWriter& json, const Sight& sight) {
  json.Field("version", sight.version).Field("clear", sight.clear);
  if (!sight.clear) json.Field("blocked_at", sight.blocked_at);
}

void AddVerdict(JsonWriter& json, const PathVerdict& verdict) {
  json.Field("version", verdict.version).Field("valid", verdict.valid).Field("cost", verdict.cost);
  if (!verdict.valid)
    json.Field("broken_at", verdict.broken_at).Field("broken_index", verdict.broken_index);
}

}  // namespace gridwend::cli
