#include "client/import/text/title.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "client/import/rules/palette.h"
#include "client/import/text/split.h"

namespace gridwend::importer {
namespace {

constexpr size_t kMostTitleFields = 1 << 16;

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

bool IsTitle(absl::string_view line, absl::string_view below, const Rules& rules) {
  const absl::string_view row = LastFilledLine(below);
  const char separator = ChooseSeparator(row);
  const size_t width = SplitFields(row, separator, kMostTitleFields).size();
  std::vector<absl::string_view> fields = SplitFields(line, separator, kMostTitleFields);
  const bool as_wide = fields.size() == width;
  if (separator == kBlankSeparator && !as_wide) fields = {Trim(line)};
  std::erase(fields, "");
  constexpr size_t kMostParts = 8;
  if (width < 2 || fields.empty() || fields.size() > kMostParts) return false;
  const auto is_cell = [&](absl::string_view field) {
    const bool has_letter = std::any_of(field.begin(), field.end(), [](char c) {
      return absl::ascii_isalpha(c) || !absl::ascii_isascii(c);
    });
    return field.size() < 2 || !has_letter || ParseNumber(field) || StartsWithFormulaError(field) ||
           FindTerrainInAnyCase(rules, field) != nullptr || absl::StrContains(below, field);
  };
  if (std::any_of(fields.begin(), fields.end(), is_cell)) return false;
  // A word for each column is a heading, which may come with a column of row numbers.
  const bool phrase = absl::StrContains(fields[0], ' ');
  if (fields.size() > 1 && (fields.size() == width || (!phrase && 2 * fields.size() > width))) {
    return false;
  }
  // Spreadsheets pad a title to the table's width.
  return !as_wide || phrase || SpellsEmptyCells(below, separator);
}

}  // namespace

void EraseTitle(std::string& table, Session& session) {
  constexpr int kMostTitleLines = 10;
  const Palette palette(session.options());
  LineReader lines(table);
  while (const std::optional<absl::string_view> line = lines.NextFilled()) {
    if (lines.number() > kMostTitleLines) return;
    if (IsSeparatorLine(*line) || line->find_first_not_of(",;\t \"") == absl::string_view::npos)
      continue;
    const size_t start = line->data() - table.data();
    if (!IsTitle(*line, absl::string_view(table).substr(start + line->size()), palette.rules()))
      return;
    session.Note("line ", lines.number(), " is left out as a title: ", Quoted(Trim(*line)));
    std::fill_n(&table[start], line->size(), ' ');
  }
}

}  // namespace gridwend::importer
