#include "client/import/text/title.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "client/import/rules/palette.h"
#include "client/import/text/split.h"
#include "core/base/status_macros.h"

namespace gridwend::importer {
namespace {

constexpr size_t kMostTitleFields = 1 << 16;

bool IsLetter(char c) { return absl::ascii_isalpha(c) || !absl::ascii_isascii(c); }

// Whether the table has a word for an empty cell, so that none of its rows has a blank field.
bool SpellsEmptyCells(absl::string_view table, char separator) {
  LineReader lines(table);
  while (const std::optional<absl::string_view> line = lines.NextFilled()) {
    for (const absl::string_view field : SplitFields(*line, separator, kMostTitleFields)) {
      if (field == "0" || field == "-1" || field == "." || field == "ground") return true;
    }
  }
  return false;
}

absl::StatusOr<bool> IsTitle(absl::string_view line, absl::string_view below, const Rules& rules) {
  const absl::string_view row = LastFilledLine(below);
  const char separator = ChooseSeparator(row);
  const size_t width = SplitFields(row, separator, kMostTitleFields).size();
  std::vector<absl::string_view> fields = SplitFields(line, separator, kMostTitleFields);
  const bool as_wide = fields.size() == width;
  if (separator == kBlankSeparator && !as_wide) fields = {Trim(line)};
  const bool is_indented = !fields.empty() && fields[0].empty();
  std::erase(fields, "");
  constexpr size_t kMostParts = 8;
  if (width < 2 || fields.empty() || fields.size() > kMostParts) return false;
  const auto is_cell = [&](absl::string_view field) {
    // A date has no letter either.
    return field.size() < (std::ranges::any_of(field, IsLetter) ? 2 : 8) || ParseNumber(field) ||
           StartsWithFormulaError(field) || FindTerrainInAnyCase(rules, field) != nullptr ||
           absl::StrContains(below, field);
  };
  if (std::any_of(fields.begin(), fields.end(), is_cell)) return false;
  // A word for each column is a heading, which may come with a column of row numbers.
  const bool phrase = absl::StrContains(fields[0], ' ');
  if (fields.size() > 1 && (fields.size() == width || (!phrase && 2 * fields.size() > width))) {
    return false;
  }
  // Spreadsheets pad a title to the table's width.
  if (!as_wide || SpellsEmptyCells(below, separator)) return true;
  if (!phrase || is_indented) return false;
  const auto make_a_word = [](char a, char b) { return IsLetter(a) && IsLetter(b); };
  if (std::ranges::adjacent_find(below, make_a_word) == below.end()) return true;
  return Invalid(Quoted(Trim(line)),
                 " may be a title or the first row; delete a title, or write \"ground\" in a row's "
                 "empty cells");
}

}  // namespace

absl::Status EraseTitle(std::string& table, Session& session) {
  constexpr int kMostTitleLines = 10;
  const Palette palette(session.options());
  LineReader lines(table);
  while (const std::optional<absl::string_view> line = lines.NextFilled()) {
    if (lines.number() > kMostTitleLines) break;
    if (IsSeparatorLine(*line) || line->find_first_not_of(",;\t \"") == absl::string_view::npos)
      continue;
    const size_t start = line->data() - table.data();
    GRIDWEND_ASSIGN_OR_RETURN(
        const bool is_title,
        IsTitle(*line, absl::string_view(table).substr(start + line->size()), palette.rules()));
    if (!is_title) break;
    session.Note("line ", lines.number(), " is left out as a title: ", Quoted(Trim(*line)));
    std::fill_n(&table[start], line->size(), ' ');
  }
  return absl::OkStatus();
}

}  // namespace gridwend::importer
