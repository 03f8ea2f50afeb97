#pragma once

#include <vector>

#include "absl/strings/string_view.h"

namespace gridwend::importer {

// Stands for any run of spaces and tabs.
inline constexpr char kBlankSeparator = ' ';

// The first of `candidates` that `line` has outside quotes, or else kBlankSeparator.
char FindSeparator(absl::string_view line, absl::string_view candidates);

// Splits a line as spreadsheets write them, into at most `most` fields without their quotes and
// outer spaces. The rest of the line is dropped.
std::vector<absl::string_view> SplitFields(absl::string_view line, char separator, size_t most);

}  // namespace gridwend::importer
