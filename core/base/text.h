#pragma once

#include <string>

#include "absl/strings/string_view.h"

// Users' text, made safe for a message, a log or a terminal.
namespace gridwend {

bool IsUtf8(absl::string_view text);

// `text` as valid UTF-8 on one line: the bytes of control characters, and stray ones, become \xNN.
std::string Printable(absl::string_view text);

// Printable(text), with "..." in place of all that follows the first `most_bytes`.
std::string Shortened(absl::string_view text, size_t most_bytes);

// The same in quotes, and no longer than a name needs.
std::string Quoted(absl::string_view text);

}  // namespace gridwend
