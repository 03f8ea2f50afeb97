#pragma once

#include <vector>

#include "absl/strings/string_view.h"

namespace gridwend::importer {

// Stands for any run of spaces and tabs.
inline constexpr char kBlankSeparator = ' ';

// The first of `candidates` that `line` has outside quotes, or else kBlankSeparator.
char FindSeparator(absl::string_view line, absl::string_view candidates);

// The separator of a row of cells.
char ChooseSeparator(absl::string_view row);

// Whether the line is Excel's way to name the separator, such as "sep=;".
bool IsSeparatorLine(absl::string_view line);

// Whether the text starts with what a spreadsheet shows for a broken formula, such as "#REF!".
bool StartsWithFormulaError(absl::string_view text);

// Splits a line as spreadsheets write them, into at most `most` fields without their quotes and
// outer spaces. The rest of the line is dropped.
std::vector<absl::string_view> SplitFields(absl::string_view line, char separator, size_t most);

}  // namespace gridwend::importer
