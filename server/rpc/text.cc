#include "server/rpc/text.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "google/protobuf/stubs/common.h"

namespace gridwend::server {

std::string Printable(absl::string_view text) {
  const bool is_utf8 = google::protobuf::internal::IsStructurallyValidUTF8(
      text.data(), static_cast<int>(text.size()));
  std::string shown;
  for (const char symbol : text) {
    const auto code = static_cast<unsigned char>(symbol);
    if (absl::ascii_isascii(code) ? absl::ascii_isprint(code) : is_utf8) {
      shown += symbol;
    } else {
      absl::StrAppend(&shown, "\\x", absl::Hex(code, absl::kZeroPad2));
    }
  }
  return shown;
}

std::string StatusText(absl::string_view text) {
  constexpr size_t kMostBytes = 2000;
  std::string shown = Printable(text);
  if (shown.size() <= kMostBytes) return shown;
  size_t end = kMostBytes;
  while ((shown[end] & 0xC0) == 0x80) --end;  // Not in the middle of a character.
  return shown.substr(0, end) + "...";
}

std::string JsonString(absl::string_view text) {
  return absl::StrCat("\"", absl::StrReplaceAll(Printable(text), {{"\\", "\\\\"}, {"\"", "\\\""}}),
                      "\"");
}

}  // namespace gridwend::server
