#include "client/import/text/text_grid.h"

#include <array>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "client/import/base/check.h"
#include "client/import/base/text.h"
#include "client/import/text/split.h"

namespace gridwend::importer {
namespace {

constexpr absl::string_view kRowSeparators = " \t,;";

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
      return Invalid(place, "the map's type is ", Quote(value), "; only \"octile\" can be read");
    }
    if (word != "width" && word != "height") {
      return Invalid(place, Quote(*line), " is not a header line: type, height, width or map");
    }
    int64_t& side = word == "width" ? size.width : size.height;
    if (side >= 0) return Invalid(place, "the header gives the ", word, " twice");
    side = ParseInteger(value).value_or(0);
    if (side < 1) {
      return Invalid(place, "the ", word, " is ", Quote(value),
                     "; it must be a whole number from 1");
    }
  }
  return Invalid("the map is truncated: it ends at line ", lines.number(), ", within its header");
}

// Picks the symbols out of a row.
class RowReader {
 public:
  explicit RowReader(const Rules& rules) {
    for (const Terrain& terrain : rules.terrains) {
      for (const char symbol : terrain.symbols) is_symbol_[static_cast<uint8_t>(symbol)] = true;
      known_ += terrain.symbols;
    }
  }

  // Appends the row's symbols, of which a blank row has none. An error starts with its column.
  absl::Status Append(absl::string_view line, std::string& cells) {
    absl::string_view row = IsSymbol(' ') ? line : Trim(line);
    while (!row.empty() && IsFiller(row.back())) row.remove_suffix(1);
    if (row.size() > 2 && row.front() == '"' && IsFiller('"')) row.remove_prefix(1);
    if (row.empty()) return absl::OkStatus();
    if (!spaced_) spaced_ = row.size() > 1 && IsFiller(row[1]) && IsSpacedOut(row);
    bool after_symbol = false;
    for (const char& c : row) {
      const bool symbol = IsSymbol(c);
      if (symbol && !(*spaced_ && after_symbol)) {
        cells += c;
      } else if (!*spaced_ || !IsFiller(c)) {
        return Fault(line, &c - line.data());
      }
      after_symbol = symbol;
    }
    return absl::OkStatus();
  }

 private:
  bool IsSymbol(char c) const { return is_symbol_[static_cast<uint8_t>(c)]; }
  bool IsFiller(char c) const {
    return !IsSymbol(c) && (c == '"' || absl::StrContains(kRowSeparators, c));
  }
  bool IsSpacedOut(absl::string_view row) const {
    for (size_t i = 1; i < row.size(); ++i) {
      if (!IsFiller(row[i - 1]) && !IsFiller(row[i])) return false;
    }
    return true;
  }

  absl::Status Fault(absl::string_view line, size_t index) const {
    size_t length = 1;
    while (index + length < line.size() && (line[index + length] & 0xC0) == 0x80) ++length;
    const std::string shown = Quote(line.substr(index, length));
    if (IsSymbol(line[index])) {
      return Invalid("column ", index + 1, ": symbol ", shown,
                     " has no separator before it, as those in the first row do");
    }
    return Invalid("column ", index + 1, ": unknown symbol ", shown,
                   "; the rules have the symbols ", Quote(known_));
  }

  std::array<bool, 256> is_symbol_{};
  std::string known_;
  // Whether separators set the symbols apart. The first row decides.
  std::optional<bool> spaced_;
};

}  // namespace

bool HasMovingAiHeader(absl::string_view text) {
  const auto [word, value] = SplitHeaderLine(LineReader(text).NextFilled().value_or(""));
  return (word == "type" || word == "height" || word == "width") && !value.empty();
}

absl::StatusOr<Grid> ReadTextGrid(absl::string_view text, const Rules& rules,
                                  const Budget& budget) {
  LineReader lines(text);
  DeclaredSize declared;
  if (HasMovingAiHeader(text)) {
    GRIDWEND_TAKE(declared, ReadMovingAiHeader(lines));
    GRIDWEND_TRY(budget.CheckMapSize(declared.width, declared.height));
  }
  RowReader rows(rules);
  Grid grid;
  int64_t width = declared.width;
  while (const std::optional<absl::string_view> line = lines.Next()) {
    if (lines.number() == 1 && IsSeparatorLine(*line)) continue;
    const size_t before = grid.cells.size();
    if (const absl::Status status = rows.Append(*line, grid.cells); !status.ok()) {
      return Invalid("line ", lines.number(), ", ", status.message());
    }
    const auto length = static_cast<int64_t>(grid.cells.size() - before);
    if (length == 0) continue;
    if (width < 0) width = length;
    if (grid.height == declared.height) {
      return Invalid("line ", lines.number(),
                     ": the map has more rows than its header's height of ", declared.height);
    }
    if (length != width) {
      return Invalid("line ", lines.number(), ": the row has ", Count(length, "cell"), ", but ",
                     declared.width < 0 ? "the first row has " : "the header's width is ", width);
    }
    GRIDWEND_TRY(
        At(absl::StrCat("by line ", lines.number()), budget.CheckMapSize(width, ++grid.height)));
  }
  if (grid.height < declared.height) {
    return Invalid("the map is truncated: it ends at line ", lines.number(), ", with ", grid.height,
                   " of the ", Count(declared.height, "row"), " that its header gives");
  }
  if (grid.height == 0) return Invalid("the map has no rows");
  grid.width = static_cast<int>(width);
  return grid;
}

}  // namespace gridwend::importer
