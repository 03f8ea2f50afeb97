#include "client/import/text/csv.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "client/import/rules/palette.h"
#include "client/import/text/split.h"
#include "core/base/status_macros.h"

namespace gridwend::importer {
namespace {

// Every table starts with these tiles, since what they mean depends on the whole file.
enum : uint32_t { kBlankField, kMinusOneField, kZeroField };

// One more than the widest map has, and one for a comma at the end of the row.
constexpr size_t kMostCsvFields = 32767 + 2;

struct CsvRow {
  int line = 0;
  std::vector<uint32_t> tiles;
};

// A name may hold digits, but what starts like a number, or stands for a missing one, is no name.
bool IsTileName(absl::string_view field) {
  constexpr std::array<absl::string_view, 7> kMissing = {"na",  "n/a",  "nan", "null",
                                                         "inf", "-inf", "\\n"};
  constexpr absl::string_view kFullWidthForm = "\xEF\xBC";
  if (std::count(kMissing.begin(), kMissing.end(), absl::AsciiStrToLower(field)) != 0) return false;
  if (StartsWithFormulaError(field) || absl::StrContains(field, kFullWidthForm)) return false;
  if (field.find_first_of("\",;\t") != absl::string_view::npos) return false;
  return absl::ascii_isalpha(field[0]) ||
         std::none_of(field.begin(), field.end(), absl::ascii_isdigit);
}

// The number in a field as editors and spreadsheets write it.
std::optional<int64_t> CsvNumber(absl::string_view field) {
  if (absl::EqualsIgnoreCase(field, "true")) return 1;
  if (absl::EqualsIgnoreCase(field, "false")) return 0;
  absl::ConsumePrefix(&field, "'");
  return ParseInteger(absl::StrReplaceAll(field, {{"\xE2\x88\x92", "-"}, {",", "."}}));
}

class CsvReader {
 public:
  explicit CsvReader(Session& session) : session_(session), palette_(session.options()) {
    scene_.family = Scene::Family::kCsv;
    scene_.AddTile({});
    scene_.AddTile({.id = 0, .set = 0, .is_value = true});
    scene_.sets.emplace_back();
  }

  absl::StatusOr<Scene> Read(absl::string_view text) && {
    GRIDWEND_RETURN_IF_ERROR(ReadRows(text));
    NoteInnerEmptyLines();
    GRIDWEND_RETURN_IF_ERROR(FindEmptyWord());
    GRIDWEND_RETURN_IF_ERROR(DropPadding());
    if (rows_.empty()) return Invalid("the map has no rows");
    GRIDWEND_RETURN_IF_ERROR(CheckForHeading(rows_.front()));
    GRIDWEND_RETURN_IF_ERROR(CheckForHeading(rows_.back()));
    GRIDWEND_ASSIGN_OR_RETURN(Block block, JoinRows());
    GRIDWEND_RETURN_IF_ERROR(CheckIsNoPicture(block));
    NoteDoubts();
    scene_.bounds = block.box;
    scene_.layers.emplace_back().blocks.push_back(std::move(block));
    return std::move(scene_);
  }

 private:
  absl::Status ReadRows(absl::string_view text) {
    const absl::string_view first = LineReader(text).NextFilled().value_or("");
    const char separator = IsSeparatorLine(first) ? first.back() : ChooseSeparator(first);
    int64_t cells = 0;
    int64_t widest = 0;
    LineReader lines(text);
    while (const std::optional<absl::string_view> line = lines.Next()) {
      // Where tabs separate, a line of them is a row.
      if (Trim(*line).empty() && !(separator == '\t' && absl::StrContains(*line, '\t'))) continue;
      if (rows_.empty() && IsSeparatorLine(*line)) continue;
      CsvRow& row = rows_.emplace_back(CsvRow{lines.number()});
      for (const absl::string_view field : SplitFields(*line, separator, kMostCsvFields)) {
        const absl::StatusOr<uint32_t> tile = TileOf(field);
        if (!tile.ok()) return At(Place(row, row.tiles.size()), tile.status());
        row.tiles.push_back(*tile);
      }
      cells += std::ssize(row.tiles) - 1;
      widest = std::max<int64_t>(widest,
                                 std::ssize(row.tiles) - (row.tiles.back() == kBlankField ? 1 : 0));
      if (cells > session_.options().limits.max_cells ||
          std::max(rows_.size(), row.tiles.size()) >= kMostCsvFields) {
        if (row.tiles.size() == kMostCsvFields) {
          widest = std::max<int64_t>(widest, std::count(line->begin(), line->end(), separator) + 1);
        }
        return session_.budget().CheckMapSize(std::max<int64_t>(widest, 1),
                                              std::ssize(rows_) + lines.CountFilled());
      }
    }
    return absl::OkStatus();
  }

  void NoteInnerEmptyLines() {
    if (rows_.empty()) return;
    const int64_t empty_lines = rows_.back().line - rows_.front().line + 1 - std::ssize(rows_);
    if (empty_lines > 0)
      session_.Note("left out ", Count(empty_lines, "empty line"), " between rows");
  }

  static std::string Place(const CsvRow& row, size_t index) {
    return absl::StrCat("line ", row.line, ", column ", index + 1);
  }

  absl::StatusOr<uint32_t> TileOf(absl::string_view field) {
    if (field.empty()) return kBlankField;
    if (const auto known = tile_of_field_.find(field); known != tile_of_field_.end()) {
      return known->second;
    }
    GRIDWEND_RETURN_IF_ERROR(session_.budget().TakeElements(1));
    GRIDWEND_ASSIGN_OR_RETURN(const uint32_t tile, NewTile(field));
    has_minus_one_ = has_minus_one_ || tile == kMinusOneField;
    has_zero_ = has_zero_ || tile == kZeroField;
    return tile_of_field_[field] = tile;
  }

  absl::StatusOr<uint32_t> NewTile(absl::string_view field) {
    const std::optional<int64_t> number = CsvNumber(field);
    if (number == -1) return kMinusOneField;
    if (number == 0) return kZeroField;
    if (number && *number >= INT32_MIN && *number <= UINT32_MAX) {
      return scene_.AddTile({.id = *number & kTileIdMask, .set = 0, .is_value = true});
    }
    if (!IsTileName(field)) {
      return Invalid(Quoted(field), " is not a cell; write a whole number or a tile's name");
    }
    names_.emplace_back(field);
    return scene_.AddTile(
        {.set = 0, .is_value = true, .traits = {scene_.AddTraits({.name = names_.back()})}});
  }

  // The terrain that the rules give a cell by its name or number, or null.
  const Terrain* TerrainOf(const Tile& tile) const {
    for (const TerrainMatch& match : palette_.mapping().cells) {
      if (match.HasValue(tile.id, tile.Name())) return FindTerrain(palette_.rules(), match.terrain);
    }
    return FindTerrainInAnyCase(palette_.rules(), tile.Name());
  }

  // Whether the filled fields form a rectangle.
  bool BlanksAreAllOutside() const {
    int64_t filled = 0;
    Extent extent;
    for (int y = 0; y < std::ssize(rows_); ++y) {
      for (int x = 0; x < std::ssize(rows_[y].tiles); ++x) {
        if (rows_[y].tiles[x] == kBlankField) continue;
        extent.Add(x, y);
        ++filled;
      }
    }
    return filled > 0 && filled == int64_t{extent.box().width} * extent.box().height;
  }

  // An empty cell is -1, or else 0, or else what stands for the ground. Failing that, any open
  // terrain will do in a table that has blanks only round it.
  absl::Status FindEmptyWord() {
    if (has_minus_one_ || has_zero_) {
      empty_word_ = has_minus_one_ ? "-1" : "0";
      return absl::OkStatus();
    }
    const bool framed = BlanksAreAllOutside();
    const char ground = palette_.Ground().value_or(0);
    for (const auto& [field, tile] : tile_of_field_) {
      GRIDWEND_RETURN_IF_ERROR(
          session_.budget().TakeSteps(32 * std::ssize(palette_.mapping().cells)));
      const Terrain* terrain = TerrainOf(scene_.tiles[tile]);
      if (terrain == nullptr || !AnyAgentCrosses(palette_.rules(), *terrain)) continue;
      if (!framed && !absl::StrContains(terrain->symbols, ground)) continue;
      if (empty_word_.empty() || Quoted(field) < empty_word_) empty_word_ = Quoted(field);
    }
    return absl::OkStatus();
  }

  // In a file that has a word for its empty cells, blank fields round the table are padding.
  // In any other they are the empty cells.
  bool BlanksAreCells() const { return empty_word_.empty(); }

  absl::Status DropPadding() {
    if (BlanksAreCells()) {
      // LDtk ends each row but the last with a comma.
      for (CsvRow& row : rows_) {
        const bool longer = row.tiles.size() == rows_.back().tiles.size() + 1;
        if (longer && row.tiles.back() == kBlankField) row.tiles.pop_back();
      }
      return absl::OkStatus();
    }
    size_t margin = kMostCsvFields;
    bool all_end_blank = true;
    for (CsvRow& row : rows_) {
      all_end_blank = all_end_blank && row.tiles.back() == kBlankField;
      while (!row.tiles.empty() && row.tiles.back() == kBlankField) row.tiles.pop_back();
      const auto first = std::find_if(row.tiles.begin(), row.tiles.end(),
                                      [](uint32_t tile) { return tile != kBlankField; });
      if (!row.tiles.empty()) margin = std::min<size_t>(margin, first - row.tiles.begin());
    }
    GRIDWEND_RETURN_IF_ERROR(CheckInnerBlankRows());
    const size_t blank_rows =
        std::erase_if(rows_, [](const CsvRow& row) { return row.tiles.empty(); });
    if (blank_rows > 0) {
      session_.Note("left out ", Count(static_cast<int64_t>(blank_rows), "row"),
                    " of blank fields");
    }
    if (margin > 0) {
      session_.Note("left out ", Count(static_cast<int64_t>(margin), "blank column"),
                    " on the left");
    }
    if (all_end_blank) session_.Note("the last column is blank, and is left out");
    margin_ = margin;
    return absl::OkStatus();
  }

  // Leaving out a blank row inside the table would move the rows below it. The exception is a
  // double-spaced file, which has one between every two rows.
  absl::Status CheckInnerBlankRows() const {
    const auto is_blank = [](const CsvRow& row) { return row.tiles.empty(); };
    const auto first = std::find_if_not(rows_.begin(), rows_.end(), is_blank);
    const auto end = std::find_if_not(rows_.rbegin(), rows_.rend(), is_blank).base();
    const auto blank = std::find_if(first, end, is_blank);
    const auto are_alike = [&](const CsvRow& a, const CsvRow& b) {
      return is_blank(a) == is_blank(b);
    };
    if (blank == end || std::adjacent_find(first, end, are_alike) == end) return absl::OkStatus();
    return BlankError(absl::StrCat("line ", blank->line), "row");
  }

  absl::Status BlankError(const std::string& place, absl::string_view what) const {
    return Invalid(place, ": the ", what, " is blank; this file writes an empty cell as ",
                   empty_word_);
  }

  bool IsName(uint32_t tile) const { return !scene_.tiles[tile].Name().empty(); }

  // A row of differing words, above or below rows of nothing but numbers, is not part of the map.
  absl::Status CheckForHeading(const CsvRow& suspect) const {
    const auto named = [&](const CsvRow& row) {
      return std::count_if(row.tiles.begin(), row.tiles.end(),
                           [&](uint32_t t) { return IsName(t); });
    };
    const bool has_numbers = tile_of_field_.size() > names_.size();
    if (names_.empty() || !has_numbers) return absl::OkStatus();
    const auto blanks = std::count(suspect.tiles.begin(), suspect.tiles.end(), kBlankField);
    const bool all_words =
        named(suspect) > 0 && named(suspect) + blanks == std::ssize(suspect.tiles);
    if (!all_words || (named(suspect) > 1 && names_.size() == 1)) return absl::OkStatus();
    for (const CsvRow& row : rows_) {
      if (&row != &suspect && named(row) > 0) return absl::OkStatus();
    }
    return Invalid("line ", suspect.line, " looks like a heading (", QuoteList(names_),
                   "); a CSV map has only cells, so remove that line");
  }

  absl::StatusOr<Block> JoinRows() {
    const CsvRow& first = rows_.front();
    const int64_t width = std::ssize(first.tiles) - static_cast<int64_t>(margin_);
    GRIDWEND_RETURN_IF_ERROR(session_.budget().CheckMapSize(width, std::ssize(rows_)));
    Block block{{0, 0, static_cast<int>(width), static_cast<int>(rows_.size())}};
    scene_.tiles[kZeroField].is_empty = !has_minus_one_;
    for (const CsvRow& row : rows_) {
      if (row.tiles.size() != first.tiles.size()) {
        return Invalid("line ", row.line, ": the row has ",
                       Count(static_cast<int64_t>(row.tiles.size() - margin_), "cell"),
                       ", but line ", first.line, " has ", width);
      }
      for (size_t i = margin_; i < row.tiles.size(); ++i) {
        if (row.tiles[i] == kBlankField && !BlanksAreCells()) {
          return BlankError(Place(row, i), "cell");
        }
        block.cells.push_back(row.tiles[i] == kMinusOneField ? 0 : row.tiles[i]);
      }
    }
    return block;
  }

  // A layer of floors and scenery fills nearly every cell, and would come out as one solid wall.
  absl::Status CheckIsNoPicture(const Block& block) const {
    if (palette_.MapsValues() || LooksUnseparated()) return absl::OkStatus();
    std::vector<int64_t> counts(scene_.tiles.size());
    for (const uint32_t tile : block.cells) ++counts[tile];
    int64_t filled = 0;
    std::vector<std::pair<int64_t, absl::string_view>> commonest;
    for (const auto& [field, tile] : tile_of_field_) {
      const Tile& cell = scene_.tiles[tile];
      if (tile == kMinusOneField || cell.is_empty || TerrainOf(cell) != nullptr) continue;
      if (counts[tile] > 0) commonest.emplace_back(-counts[tile], field);
      filled += std::exchange(counts[tile], 0);
    }
    if (commonest.size() < 2 || 10 * filled <= 9 * std::ssize(block.cells)) return absl::OkStatus();
    std::sort(commonest.begin(), commonest.end());
    std::string list;
    for (const auto& [count, field] :
         std::span(commonest).first(std::min<size_t>(commonest.size(), 6))) {
      absl::StrAppend(&list, list.empty() ? "" : ", ", Shortened(field, 40), " (",
                      Count(-count, "cell"), ")");
    }
    return Invalid("this looks like a picture, not a layer of walls: it has ", commonest.size(),
                   " different tiles and hardly an empty cell. The commonest are ", list,
                   "\nname the open ones in a file for --rules, and the rest are walls: ",
                   R"({"import": {"cells": [{"value": [ID, ID], "terrain": "ground"}]}})");
  }

  // Whether `count` tiles, of which `tile_at` gives each, have the ids 0, 1, 2... or 1, 2, 3...
  template <typename TileAt>
  bool CountsUp(size_t count, TileAt tile_at) const {
    const int64_t last = scene_.tiles[tile_at(count - 1)].id;
    for (size_t i = 0; i < count; ++i) {
      if (scene_.tiles[tile_at(count - 1 - i)].id != last - static_cast<int64_t>(i)) return false;
    }
    return count >= 3 && last <= static_cast<int64_t>(count) &&
           last >= static_cast<int64_t>(count) - 1;
  }

  // Whether it is one column of numbers such as 0110, all of one length.
  bool LooksUnseparated() const {
    if (rows_.front().tiles.size() != margin_ + 1 || tile_of_field_.empty()) return false;
    const size_t length = tile_of_field_.begin()->first.size();
    return length > 1 &&
           std::all_of(tile_of_field_.begin(), tile_of_field_.end(), [&](const auto& entry) {
             return entry.first.size() == length &&
                    std::all_of(entry.first.begin(), entry.first.end(), absl::ascii_isdigit);
           });
  }

  void NoteDoubts() {
    if (has_minus_one_ && has_zero_) session_.Note("-1 is an empty cell here, so 0 is a tile");
    std::erase_if(names_, [&](const std::string& name) {
      return FindTerrainInAnyCase(palette_.rules(), name) != nullptr;
    });
    if (!names_.empty()) {
      session_.Note("these names count as tiles, not as empty cells: ", QuoteList(names_));
    }
    if (LooksUnseparated()) {
      session_.Note(
          "each line is read as one number; if each digit is a cell, use --format text "
          "and --rules with the digits as symbols");
    }
    const std::span<const uint32_t> top = std::span(rows_.front().tiles).subspan(margin_);
    if (CountsUp(top.size(), [&](size_t i) { return top[i]; })) {
      session_.Note("the first row counts up like column numbers, but is read as cells");
    }
    if (CountsUp(rows_.size(), [&](size_t i) { return rows_[i].tiles[margin_]; })) {
      session_.Note("the first column counts up like row numbers, but is read as cells");
    }
  }

  Session& session_;
  const Palette palette_;
  Scene scene_;
  std::vector<CsvRow> rows_;
  absl::flat_hash_map<absl::string_view, uint32_t> tile_of_field_;
  std::vector<std::string> names_;
  bool has_minus_one_ = false;
  bool has_zero_ = false;
  // As a message shows it. Empty if blank fields are the empty cells.
  std::string empty_word_;
  // The blank columns on the left.
  size_t margin_ = 0;
};

}  // namespace

absl::StatusOr<Scene> ReadCsv(absl::string_view text, Session& session) {
  return CsvReader(session).Read(text);
}

}  // namespace gridwend::importer
