#pragma once

#include <string>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"

// Users' text, made safe for a message, a log or a terminal.
namespace gridwend {

// An InvalidArgument error, of the parts joined.
absl::Status Invalid(const auto&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

bool IsUtf8(absl::string_view text);

// `text` as valid UTF-8 on one line: the bytes of control characters, and stray ones, become \xNN.
std::string Printable(absl::string_view text);

// Printable(text), with "..." in place of all that follows the first `most_bytes`.
std::string Shortened(absl::string_view text, size_t most_bytes);

// The same in quotes, and no longer than a name needs.
std::string Quoted(absl::string_view text);

// The fewest digits that read back as the same number.
std::string ExactDigits(double number);

}  // namespace gridwend
