#include "client/import/rules/unused.h"

#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"

namespace gridwend::importer {
namespace {

absl::string_view WhyUnused(const TerrainMatch& match, MapKind kind) {
  if (kind == MapKind::kSymbols) return "; a text grid goes by its symbols";
  if (match.colors.empty()) return kind == MapKind::kLayers ? "" : "; an image has only \"color\"";
  if (kind == MapKind::kLayers) return "; \"color\" is for images";
  return kind == MapKind::kWallPixels ? "; --pixels overrides \"color\"" : "";
}

}  // namespace

void NoteUnusedEntries(const TerrainMapping& mapping, const std::set<const TerrainMatch*>& used,
                       MapKind kind, Session& session) {
  std::map<absl::string_view, std::vector<std::string>> by_reason;
  for (size_t i = 0; i < mapping.cells.size(); ++i) {
    const TerrainMatch& match = mapping.cells[i];
    if (match.optional || used.contains(&match)) continue;
    by_reason[WhyUnused(match, kind)].push_back(absl::StrCat(i + 1, " (line ", match.line, ")"));
  }
  for (const auto& [reason, entries] : by_reason) {
    session.Note(entries.size() == 1 ? "entry " : "entries ", absl::StrJoin(entries, ", "),
                 " of the rules matched nothing", reason);
  }
}

}  // namespace gridwend::importer
