#include "client/import/rules/unused.h"

#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"

namespace gridwend::importer {
namespace {

absl::string_view WhyUnused(const TerrainMatch& match, MapFormat format,
                            const ImportOptions& options) {
  if (format == MapFormat::kDetect) return "";
  if (format == MapFormat::kText) return "; a text grid goes by its symbols";
  const bool image = format == MapFormat::kImage;
  if (match.colors.empty()) return image ? "; an image has only \"color\"" : "";
  if (!image) return "; \"color\" is for images";
  return options.wall_pixels == WallPixels::kDetect ? "" : "; --pixels overrides \"color\"";
}

absl::string_view WhyUnused(const Match& /*match*/, MapFormat format,
                            const ImportOptions& /*options*/) {
  const bool may_match =
      format == MapFormat::kDetect || format == MapFormat::kTiled || format == MapFormat::kLdtk;
  return may_match ? "" : "; that is for Tiled and LDtk files";
}

}  // namespace

void NoteUnusedEntries(const TerrainMapping& mapping, MapFormat format, Session& session) {
  const auto note = [&](const auto& list, const char* list_name) {
    std::map<absl::string_view, std::vector<std::string>> by_reason;
    for (size_t i = 0; i < list.size(); ++i) {
      if (list[i].optional || session.matched().contains(&list[i])) continue;
      by_reason[WhyUnused(list[i], format, session.options())].push_back(
          absl::StrCat(i + 1, " (line ", list[i].line, ")"));
    }
    for (const auto& [reason, entries] : by_reason) {
      session.Note(entries.size() == 1 ? "entry " : "entries ", absl::StrJoin(entries, ", "),
                   " of ", list_name, " matched nothing", reason);
    }
  };
  note(mapping.cells, "the rules");
  note(mapping.links, "the rules' \"links\"");
  note(mapping.fences, "the rules' \"fences\"");
}

}  // namespace gridwend::importer
