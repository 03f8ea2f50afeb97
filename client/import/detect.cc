#include "client/import/detect.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "client/import/base/text.h"
#include "client/import/rules/palette.h"
#include "client/import/text/text_grid.h"

namespace gridwend::importer {
namespace {

bool IsJsonOrXml(absl::string_view text) {
  text = Trim(text);
  if (text.size() < 2) return false;
  if (text[0] == '{') return absl::StartsWith(Trim(text.substr(1)), "\"");
  return absl::StartsWith(text, "<?xml") || absl::StartsWith(text, "<map") ||
         absl::StartsWith(text, "<!");
}

// Whether some field of a table is a symbol that an agent can cross. Such a table is a text grid
// that a spreadsheet saved; read as CSV, its open cells would turn into walls.
bool HasOpenSymbol(absl::string_view text, const Rules& rules) {
  std::array<bool, 256> is_open{};
  for (const Terrain& terrain : rules.terrains) {
    const bool open = AnyAgentCrosses(rules, terrain);
    for (const char symbol : terrain.symbols) is_open[static_cast<uint8_t>(symbol)] = open;
  }
  const auto separates = [&](size_t i) {
    return i >= text.size() || absl::StrContains(",;\t \"\n", text[i]);
  };
  for (size_t i = 0; i < text.size(); ++i) {
    const bool open = is_open[static_cast<uint8_t>(text[i])];
    if (open && !separates(i) && (i == 0 || separates(i - 1)) && separates(i + 1)) return true;
  }
  return false;
}

bool MapsValues(const ImportOptions& options) {
  if (!options.rules || options.rules->mapping == nullptr) return false;
  const std::vector<TerrainMatch>& matches = options.rules->mapping->cells;
  return std::any_of(matches.begin(), matches.end(),
                     [](const TerrainMatch& match) { return match.selective(); });
}

// Whether its first line is numbers with separators between them.
bool StartsLikeTable(absl::string_view text) {
  const absl::string_view line = Trim(LineReader(text).NextFilled().value_or(""));
  return line.find_first_of(",;\t ") != absl::string_view::npos &&
         line.find_first_of("0123456789") != absl::string_view::npos &&
         line.find_first_not_of("0123456789-,;\t \"") == absl::string_view::npos;
}

}  // namespace

absl::Status RefuseForeignFile(absl::string_view bytes) {
  constexpr std::array<std::pair<absl::string_view, absl::string_view>, 7> kKinds = {{
      {"\x1F\x8B", "a gzip archive; unpack it first"},
      {"\x28\xB5\x2F\xFD", "a zstd archive; unpack it first"},
      {"PK\x03\x04", "a zip archive or a workbook; unpack it, or save the sheet as CSV"},
      {"\xD0\xCF\x11\xE0", "a workbook; save the sheet as CSV"},
      {"\xFF\xD8\xFF", "a JPEG image; save it as PNG"},
      {"GIF89a", "a GIF image; save it as PNG"},
      {"version https://git-lfs", "a Git LFS pointer; run git lfs pull"},
  }};
  for (const auto& [start, kind] : kKinds) {
    if (absl::StartsWith(bytes, start)) return Invalid("this is ", kind);
  }
  return absl::OkStatus();
}

MapFormat DetectTextFormat(absl::string_view text, const std::filesystem::path& path,
                           const ImportOptions& options) {
  const std::string extension = absl::AsciiStrToLower(path.extension().string());
  const auto named = [&](std::initializer_list<absl::string_view> extensions) {
    return std::count(extensions.begin(), extensions.end(), extension) != 0;
  };
  if (HasMovingAiHeader(text)) return MapFormat::kText;
  if (IsJsonOrXml(text) || named({".tmx", ".tmj", ".json", ".xml", ".ldtk", ".ldtkl"})) {
    return MapFormat::kTiled;
  }
  if (named({".yaml", ".yml"}) || absl::StrContains(text.substr(0, 4096), "image:")) {
    return MapFormat::kRos;
  }
  if (!named({".csv", ".tsv"}) && !StartsLikeTable(text)) return MapFormat::kText;
  const bool symbols = HasOpenSymbol(text, options.rules ? options.rules->rules : DefaultRules());
  return symbols && !MapsValues(options) ? MapFormat::kText : MapFormat::kCsv;
}

}  // namespace gridwend::importer
