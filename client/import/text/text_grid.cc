#include "client/import/text/text_grid.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "client/import/base/text.h"
#include "client/import/text/split.h"
#include "client/import/text/text_row.h"
#include "core/base/status_macros.h"

namespace gridwend::importer {
namespace {

// A header line's first word, in lower case, and the rest.
std::pair<std::string, absl::string_view> SplitHeaderLine(absl::string_view line) {
  line = Trim(line);
  line = line.substr(0, line.find_last_not_of(kRowSeparators) + 1);
  const absl::string_view word = line.substr(0, line.find_first_of(" \t,;\xC2"));
  line.remove_prefix(word.size());
  line.remove_prefix(std::min(line.size(), line.find_first_not_of(kRowSeparators)));
  return {absl::AsciiStrToLower(word.substr(0, 16)), Trim(line)};
}

struct DeclaredSize {
  int64_t width = -1;
  int64_t height = -1;
};

absl::StatusOr<DeclaredSize> ReadMovingAiHeader(LineReader& lines) {
  DeclaredSize size;
  while (const std::optional<absl::string_view> line = lines.NextFilled()) {
    const auto [word, value] = SplitHeaderLine(*line);
    const std::string place = absl::StrCat("line ", lines.number(), ": ");
    if (word == "map" && value.empty()) {
      if (size.width >= 0 && size.height >= 0) return size;
      return Invalid(place, "the header gives no ", size.width < 0 ? "width" : "height");
    }
    if (word == "type") {
      if (absl::EqualsIgnoreCase(value, "octile") || absl::EqualsIgnoreCase(value, "tile"))
        continue;
      return Invalid(place, "the map's type is ", Quoted(value), "; only \"octile\" can be read");
    }
    if (word != "width" && word != "height") {
      return Invalid(place, Quoted(*line), " is not a header line: type, height, width or map");
    }
    int64_t& side = word == "width" ? size.width : size.height;
    if (side >= 0) return Invalid(place, "the header gives the ", word, " twice");
    side = ParseInteger(value).value_or(0);
    if (side < 1) {
      return Invalid(place, "the ", word, " is ", Quoted(value),
                     "; it must be a whole number from 1");
    }
  }
  return Invalid("the map is truncated: it ends at line ", lines.number(), ", within its header");
}

// Gathers the rows, and checks that none has lost or gained a cell.
class GridBuilder {
 public:
  GridBuilder(const Rules& rules, DeclaredSize declared, Session& session)
      : rows_(rules), declared_(declared), session_(session), width_(declared.width) {}

  absl::Status Add(absl::string_view line, const LineReader& lines) {
    const int number = lines.number();
    const absl::StatusOr<TextRow> row = rows_.Read(line);
    if (!row.ok()) return Invalid("line ", number, ", ", row.status().message());
    const int64_t length = std::ssize(row->cells);
    if (length == 0) {
      Skip(*row, number);
      return absl::OkStatus();
    }
    GRIDWEND_RETURN_IF_ERROR(gap_);
    if (width_ < 0) width_ = length;
    if (grid_.height == declared_.height) {
      return Invalid("line ", number, ": the map has more rows than its header's height of ",
                     declared_.height);
    }
    if (length < width_ && row->ends_blank) {
      return Invalid("line ", number, ", ", BlankCell(length + 1).message());
    }
    if (length != width_) {
      return Invalid("line ", number, ": the row has ", Count(length, "cell"), ", but ",
                     declared_.width < 0 ? "the first row has " : "the header's width is ", width_);
    }
    grid_.cells += row->cells;
    all_end_blank_ = all_end_blank_ && row->ends_blank;
    all_end_in_space_ = all_end_in_space_ && row->cells.back() == ' ';
    if (session_.budget().CheckMapSize(width_, ++grid_.height).ok()) return absl::OkStatus();
    return session_.budget().CheckMapSize(width_, grid_.height + lines.CountFilled());
  }

  absl::StatusOr<Grid> Finish(int last_line) && {
    if (grid_.height < declared_.height) {
      return Invalid("the map is truncated: it ends at line ", last_line, ", with ", grid_.height,
                     " of the ", Count(declared_.height, "row"), " that its header gives");
    }
    if (grid_.height == 0) return Invalid("the map has no rows");
    if (declared_.width < 0) NoteDoubts();
    grid_.width = static_cast<int>(width_);
    return std::move(grid_);
  }

 private:
  // A line without symbols may be a row that lost them, which only a header could rule out.
  void Skip(const TextRow& row, int number) {
    if (declared_.height >= 0 || !(row.ends_blank || rows_.IsSymbol(' '))) return;
    if (first_skipped_ == 0) first_skipped_ = number;
    if (grid_.height == 0 || !gap_.ok()) return;
    gap_ = row.ends_blank ? Invalid("line ", number, ", ", BlankCell(1).message())
                          : Invalid("line ", number,
                                    " is empty, but a space is a symbol here; write the row's "
                                    "spaces, or remove the line");
  }

  void NoteDoubts() {
    if (first_skipped_ != 0) {
      session_.Note("line ", first_skipped_, " has no symbols, and is not counted as a row");
    }
    if (all_end_blank_) session_.Note("the last column is blank, and is left out");
    if (all_end_in_space_) {
      session_.Note("the last column is all spaces, which are cells since a space is a symbol");
    }
  }

  RowReader rows_;
  const DeclaredSize declared_;
  Session& session_;
  int64_t width_;
  Grid grid_;
  int first_skipped_ = 0;
  // The fault to report if another row follows.
  absl::Status gap_;
  bool all_end_blank_ = true;
  bool all_end_in_space_ = true;
};

}  // namespace

bool HasMovingAiHeader(absl::string_view text) {
  const auto [word, value] = SplitHeaderLine(LineReader(text).NextFilled().value_or(""));
  return (word == "type" || word == "height" || word == "width") && !value.empty();
}

void AddWarehouseSymbols(absl::string_view text, Rules& rules) {
  LineReader lines(text);
  if (rules.terrains != DefaultRules().terrains || !ReadMovingAiHeader(lines).ok()) return;
  while (const std::optional<absl::string_view> row = lines.Next()) {
    if (!absl::StrContains(*row, 'E')) continue;
    rules.terrains.front().symbols += 'E';
    return;
  }
}

absl::StatusOr<Grid> ReadTextGrid(absl::string_view text, const Rules& rules, Session& session) {
  LineReader lines(text);
  DeclaredSize declared;
  if (HasMovingAiHeader(text)) {
    GRIDWEND_ASSIGN_OR_RETURN(declared, ReadMovingAiHeader(lines));
    GRIDWEND_RETURN_IF_ERROR(session.budget().CheckMapSize(declared.width, declared.height));
  }
  GridBuilder grid(rules, declared, session);
  while (const std::optional<absl::string_view> line = lines.Next()) {
    if (lines.number() == 1 && IsSeparatorLine(*line)) continue;
    GRIDWEND_RETURN_IF_ERROR(grid.Add(*line, lines));
  }
  return std::move(grid).Finish(lines.number());
}

}  // namespace gridwend::importer
