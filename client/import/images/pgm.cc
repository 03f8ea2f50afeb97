#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "client/import/base/text.h"
#include "client/import/images/image.h"
#include "core/base/status_macros.h"

namespace gridwend::importer {
namespace {

// Takes the next number from `rest`, past white space and comments.
absl::StatusOr<int64_t> TakePgmNumber(absl::string_view& rest, absl::string_view what,
                                      int64_t least, int64_t most) {
  for (rest = absl::StripLeadingAsciiWhitespace(rest); absl::StartsWith(rest, "#");) {
    rest.remove_prefix(std::min(rest.size(), rest.find_first_of("\r\n")));
    rest = absl::StripLeadingAsciiWhitespace(rest);
  }
  if (rest.empty()) return Invalid("the PGM is truncated before ", what);
  const absl::string_view word = rest.substr(0, rest.find_first_of(" \t\r\n\v\f#"));
  rest.remove_prefix(word.size());
  const int64_t number = ParseInteger(word).value_or(-1);
  if (number >= least && number <= most) return number;
  return Invalid("the PGM has ", Quoted(word), " for ", what, "; it must be from ", least, " to ",
                 most);
}

absl::StatusOr<int64_t> TakeBinarySample(absl::string_view& rest, int64_t white) {
  const size_t size = white > 255 ? 2 : 1;
  if (rest.size() < size) return Invalid("the PGM is truncated before a pixel");
  int64_t sample = 0;
  for (const char byte : rest.substr(0, size)) sample = sample << 8 | static_cast<uint8_t>(byte);
  rest.remove_prefix(size);
  if (sample <= white) return sample;
  return Invalid("the PGM has ", sample, " for a pixel; its header allows up to ", white);
}

}  // namespace

bool IsPgm(absl::string_view bytes) {
  return (absl::ConsumePrefix(&bytes, "P2") || absl::ConsumePrefix(&bytes, "P5")) &&
         !bytes.empty() && (absl::ascii_isspace(bytes[0]) || bytes[0] == '#');
}

absl::StatusOr<Image> DecodePgm(absl::string_view bytes, const Budget& budget) {
  const bool binary = bytes[1] == '5';
  absl::string_view rest = bytes.substr(2);
  GRIDWEND_ASSIGN_OR_RETURN(const int64_t width, TakePgmNumber(rest, "its width", 1, INT32_MAX));
  GRIDWEND_ASSIGN_OR_RETURN(const int64_t height, TakePgmNumber(rest, "its height", 1, INT32_MAX));
  GRIDWEND_ASSIGN_OR_RETURN(const int64_t white, TakePgmNumber(rest, "its maximum", 1, 65535));
  GRIDWEND_RETURN_IF_ERROR(budget.CheckMapSize(width, height));
  if (binary) {
    // One byte ends the header; but a header written with CRLF leaves exactly one byte over.
    const bool crlf = absl::StartsWith(rest, "\r\n") &&
                      std::ssize(rest) == 2 + width * height * (white > 255 ? 2 : 1);
    rest.remove_prefix(std::min<size_t>(rest.size(), crlf ? 2 : 1));
  }
  Image image{static_cast<int>(width), static_cast<int>(height)};
  for (int64_t i = 0; i < width * height; ++i) {
    const absl::StatusOr<int64_t> sample =
        binary ? TakeBinarySample(rest, white) : TakePgmNumber(rest, "a pixel", 0, white);
    if (!sample.ok()) return At(absl::StrCat("pixel ", i % width, ",", i / width), sample.status());
    const auto grey = static_cast<uint8_t>((*sample * 255 + white / 2) / white);
    image.pixels.push_back({grey, grey, grey});
  }
  return image;
}

}  // namespace gridwend::importer
