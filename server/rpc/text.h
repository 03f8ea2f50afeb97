#pragma once

#include <string>

#include "absl/strings/string_view.h"

namespace gridwend::server {

// `text` as valid UTF-8 on one line: control characters and stray bytes become \xNN.
std::string Printable(absl::string_view text);

// Printable(text), cut short enough for the metadata that carries a call's status.
std::string StatusText(absl::string_view text);

// Printable(text) as a JSON string, with its quotes.
std::string JsonString(absl::string_view text);

}  // namespace gridwend::server
