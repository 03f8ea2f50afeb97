#include "core/base/text.h"

#include <unicode/utf8.h>

#include <array>
#include <charconv>
#include <cstdint>

#include "absl/strings/str_cat.h"

namespace gridwend {
namespace {

// The character at `at`, which it moves past. Negative for a stray byte.
int32_t TakeCharacter(absl::string_view text, size_t& at) {
  int32_t character = 0;
  U8_NEXT(text.data(), at, text.size(), character);  // NOLINT: the library's macro.
  return character;
}

}  // namespace

bool IsUtf8(absl::string_view text) {
  for (size_t at = 0; at < text.size();) {
    if (TakeCharacter(text, at) < 0) return false;
  }
  return true;
}

std::string Printable(absl::string_view text) { return Shortened(text, SIZE_MAX); }

// Abseil 20220623's Utf8SafeCHexEscape lets stray bytes through, and the controls from U+0080 to
// U+009F, which terminals obey too.
std::string Shortened(absl::string_view text, size_t most_bytes) {
  std::string shown;
  for (size_t at = 0; at < text.size();) {
    if (shown.size() >= most_bytes) return shown + "...";
    const size_t first = at;
    const int32_t character = TakeCharacter(text, at);
    const bool is_safe = character >= 0xA0 || (character >= ' ' && character <= '~');
    for (const char byte : text.substr(first, at - first)) {
      if (is_safe) {
        shown += byte;
      } else {
        absl::StrAppend(&shown, "\\x", absl::Hex(static_cast<uint8_t>(byte), absl::kZeroPad2));
      }
    }
  }
  return shown;
}

std::string Quoted(absl::string_view text) { return "\"" + Shortened(text, 128) + "\""; }

std::string ExactDigits(double number) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr};
}

}  // namespace gridwend
