#include "client/import/detect.h"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "client/import/base/text.h"
#include "client/import/rules/palette.h"
#include "client/import/text/split.h"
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

// Whether it is numbers with separators between them.
bool IsRowOfNumbers(absl::string_view line) {
  line = Trim(line);
  return line.find_first_of(",;\t ") != absl::string_view::npos &&
         line.find_first_of("0123456789") != absl::string_view::npos &&
         line.find_first_not_of("0123456789-,;\t \"") == absl::string_view::npos;
}

bool HasExtension(const std::filesystem::path& path,
                  std::initializer_list<absl::string_view> extensions) {
  const std::string extension = absl::AsciiStrToLower(path.extension().string());
  return std::count(extensions.begin(), extensions.end(), extension) != 0;
}

bool IsRosYaml(absl::string_view text, const std::filesystem::path& path) {
  return HasExtension(path, {".yaml", ".yml"}) || absl::StrContains(text.substr(0, 4096), "image:");
}

// Such as "Gg", "Hh^Fp" or, where a player starts, "1 Kh".
bool IsWesnothTerrain(absl::string_view code) {
  code = code.substr(code.rfind(' ') + 1);
  code = code.substr(0, code.find('^'));
  return code.size() >= 2 && code.size() <= 4 && (absl::ascii_isupper(code[0]) || code[0] == '_') &&
         absl::ascii_islower(code[1]);
}

constexpr absl::string_view kGodot =
    "a Godot scene; export it from a script that writes a CSV file, with 1 for each cell in "
    "get_used_cells() of the walls' tile map and 0 for the others";
constexpr absl::string_view kRpgMaker =
    "an RPG Maker map, whose walls are set in the game's tilesets; export it from a script in the "
    "game that writes a CSV file, with 0 for each passable cell and 1 for the others";

}  // namespace

bool IsTable(absl::string_view text, const std::filesystem::path& path) {
  return !HasMovingAiHeader(text) && !IsJsonOrXml(text) &&
         (HasExtension(path, {".csv", ".tsv"}) ||
          (IsRowOfNumbers(LastFilledLine(text)) && !IsRosYaml(text, path)));
}

absl::Status RefuseWesnothMap(absl::string_view text) {
  const std::vector<absl::string_view> codes = SplitFields(LastFilledLine(text), ',', 64);
  if (!absl::StrContains(text.substr(0, 4096), "border_size=") &&
      !absl::StrContains(text, "map_data=") &&
      (codes.size() < 2 || !std::all_of(codes.begin(), codes.end(), IsWesnothTerrain))) {
    return absl::OkStatus();
  }
  return Invalid(
      "this is a Wesnoth map, whose cells are hexagons; export only its "
      "rows of terrain codes, without the players' numbers, to a CSV file, map the codes to "
      "terrains with --rules, and give their shape with --grid");
}

absl::Status CheckIsTiledMap(const Node& root) {
  const std::string& type = root["type"].text;
  if (type == "map" || (type.empty() && !root["layers"].null())) return absl::OkStatus();
  if (type == "tileset" || type == "template" || type == "world") {
    return Invalid("this is a Tiled ", type, "; upload a map that uses it");
  }
  if (!root["tilesetId"].null() && !root["data"].null()) return Invalid("this is ", kRpgMaker);
  if (!root["terrains"].null()) return Invalid("this looks like a rules file; give it to --rules");
  return Invalid("this is neither a Tiled map nor an LDtk project or level");
}

absl::Status RefuseForeignFile(absl::string_view bytes) {
  constexpr std::array<std::pair<absl::string_view, absl::string_view>, 13> kKinds = {{
      {"\x1F\x8B", "a gzip archive; unpack it first"},
      {"\x28\xB5\x2F\xFD", "a zstd archive; unpack it first"},
      {"PK\x03\x04", "a zip archive or a workbook; unpack it, or save the sheet as CSV"},
      {"\xD0\xCF\x11\xE0", "a workbook; save the sheet as CSV"},
      {"\xFF\xD8\xFF", "a JPEG image; save it as PNG"},
      {"GIF89a", "a GIF image; save it as PNG"},
      {"version https://git-lfs", "a Git LFS pointer; run git lfs pull"},
      {"[gd_scene", kGodot},
      {"[gd_resource", kGodot},
      {{"RSRC\0", 5}, kGodot},
      {"RSCC\x02", kGodot},
      {"\x04\x08o:\x0DRPG::Map", kRpgMaker},
      {"\x0ALcfMapUnit", kRpgMaker},
  }};
  for (const auto& [start, kind] : kKinds) {
    if (absl::StartsWith(bytes, start)) return Invalid("this is ", kind);
  }
  return absl::OkStatus();
}

MapFormat DetectTextFormat(absl::string_view text, const std::filesystem::path& path,
                           const ImportOptions& options) {
  if (HasMovingAiHeader(text)) return MapFormat::kText;
  if (IsJsonOrXml(text) ||
      HasExtension(path, {".tmx", ".tmj", ".json", ".xml", ".ldtk", ".ldtkl"})) {
    return MapFormat::kTiled;
  }
  if (IsRosYaml(text, path)) return MapFormat::kRos;
  if (!HasExtension(path, {".csv", ".tsv"}) &&
      !IsRowOfNumbers(LineReader(text).NextFilled().value_or("")))
    return MapFormat::kText;
  const bool symbols = HasOpenSymbol(text, options.rules ? options.rules->rules : DefaultRules());
  return symbols && !Palette(options).MapsValues() ? MapFormat::kText : MapFormat::kCsv;
}

}  // namespace gridwend::importer
