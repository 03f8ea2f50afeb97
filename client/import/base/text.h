#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "core/base/text.h"

namespace gridwend::importer {

// Puts "place: " before an error's message.
absl::Status At(absl::string_view place, const absl::Status& status);

absl::Status OutOfMemory();

// Turns a text file's bytes into UTF-8 with "\n" line ends and no byte-order mark. It reads any
// Unicode that has such a mark, and UTF-8 and Windows-1252 without. It refuses binary data.
absl::StatusOr<std::string> DecodeText(std::string bytes);

// Drops spaces, tabs and no-break spaces from both ends.
absl::string_view Trim(absl::string_view text);

// Steps through a text's lines without copying them.
class LineReader {
 public:
  explicit LineReader(absl::string_view text) : rest_(text) {}

  std::optional<absl::string_view> Next();
  // Skips blank lines. The line itself is not trimmed.
  std::optional<absl::string_view> NextFilled();
  // How many more times NextFilled would return a line.
  int64_t CountFilled() const;
  // The line last returned, from 1.
  int number() const { return number_; }

 private:
  absl::string_view rest_;
  int number_ = 0;
};

absl::string_view LastFilledLine(absl::string_view text);

// A finite decimal number, and nothing else.
std::optional<double> ParseNumber(absl::string_view text);
// Also takes a whole number as spreadsheets write it, such as "3.0" or "3E+00".
std::optional<int64_t> ParseInteger(absl::string_view text);

// The first few distinct names, quoted.
std::string QuoteList(const std::vector<std::string>& names);
// "1 cell", "2 cells".
std::string Count(int64_t count, absl::string_view noun);

}  // namespace gridwend::importer
