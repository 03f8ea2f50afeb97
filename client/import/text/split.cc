#include "client/import/text/split.h"

#include <algorithm>
#include <array>

#include "absl/strings/match.h"
#include "client/import/base/text.h"

namespace gridwend::importer {
namespace {

size_t FindOutsideQuotes(absl::string_view line, char separator) {
  bool quoted = false;
  for (size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '"') quoted = !quoted;
    const bool found = line[i] == separator || (separator == kBlankSeparator && line[i] == '\t');
    if (found && !quoted) return i;
  }
  return absl::string_view::npos;
}

}  // namespace

char FindSeparator(absl::string_view line, absl::string_view candidates) {
  for (const char candidate : candidates) {
    if (FindOutsideQuotes(line, candidate) != absl::string_view::npos) return candidate;
  }
  return kBlankSeparator;
}

// A tab beside a comma is only padding, and a comma between semicolons is a decimal mark.
char ChooseSeparator(absl::string_view row) {
  if (absl::StrContains(row, ",\t") || absl::StrContains(row, "\t,")) return ',';
  const char inner = FindSeparator(Trim(row), ";\t,|");
  if (inner != kBlankSeparator || absl::StrContains(Trim(row), ' ')) return inner;
  return FindSeparator(row, "\t");
}

bool IsSeparatorLine(absl::string_view line) {
  return line.size() == 5 && absl::StartsWithIgnoreCase(line, "sep=");
}

bool StartsWithFormulaError(absl::string_view text) {
  constexpr std::array<absl::string_view, 7> kErrors = {"#DIV/0!", "#N/A",  "#NAME?", "#NULL!",
                                                        "#NUM!",   "#REF!", "#VALUE!"};
  return std::any_of(kErrors.begin(), kErrors.end(),
                     [&](absl::string_view error) { return absl::StartsWith(text, error); });
}

std::vector<absl::string_view> SplitFields(absl::string_view line, char separator, size_t most) {
  std::vector<absl::string_view> fields;
  while (fields.size() < most) {
    if (separator == kBlankSeparator) line = Trim(line);
    const size_t end = FindOutsideQuotes(line, separator);
    absl::string_view field = Trim(line.substr(0, end));
    if (field.size() >= 2 && field.front() == '"' && field.back() == '"') {
      field = Trim(field.substr(1, field.size() - 2));
    }
    fields.push_back(field);
    if (end == absl::string_view::npos) break;
    line.remove_prefix(end + 1);
  }
  return fields;
}

}  // namespace gridwend::importer
