#include "client/import/base/text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"

namespace gridwend::importer {
namespace {

constexpr absl::string_view kUtf8Mark = "\xEF\xBB\xBF";
constexpr absl::string_view kNoBreakSpace = "\xC2\xA0";

struct WideEncoding {
  absl::string_view mark;
  size_t unit_bytes;
  bool big_endian;
};

// The UTF-32 marks come first, since one of them starts with a UTF-16 mark.
constexpr std::array<WideEncoding, 4> kWideEncodings = {{{{"\xFF\xFE\0\0", 4}, 4, false},
                                                         {{"\0\0\xFE\xFF", 4}, 4, true},
                                                         {"\xFF\xFE", 2, false},
                                                         {"\xFE\xFF", 2, true}}};

std::optional<WideEncoding> DetectWideEncoding(absl::string_view bytes) {
  for (const WideEncoding& encoding : kWideEncodings) {
    if (absl::StartsWith(bytes, encoding.mark)) return encoding;
  }
  // Every format here starts with ASCII, which in unmarked UTF-16 makes every other byte zero.
  if (bytes.size() < 4 || (bytes[0] == 0) == (bytes[1] == 0)) return std::nullopt;
  if ((bytes[0] == 0) != (bytes[2] == 0) || (bytes[1] == 0) != (bytes[3] == 0)) return std::nullopt;
  return WideEncoding{"", 2, bytes[0] == 0};
}

void AppendUtf8(uint32_t code, std::string& out) {
  constexpr std::array<uint32_t, 4> kLeads = {0x00, 0xC0, 0xE0, 0xF0};
  const int extra = (code >= 0x80 ? 1 : 0) + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
  out += static_cast<char>(kLeads[extra] | (code >> (6 * extra)));
  for (int i = extra - 1; i >= 0; --i) out += static_cast<char>(0x80 | ((code >> (6 * i)) & 0x3F));
}

uint32_t TakeUnit(absl::string_view& bytes, const WideEncoding& encoding) {
  uint32_t unit = 0;
  for (size_t i = 0; i < encoding.unit_bytes; ++i) {
    const size_t index = encoding.big_endian ? i : encoding.unit_bytes - 1 - i;
    unit = unit << 8 | static_cast<uint8_t>(bytes[index]);
  }
  bytes.remove_prefix(encoding.unit_bytes);
  return unit;
}

absl::StatusOr<std::string> DecodeWide(absl::string_view bytes, const WideEncoding& encoding) {
  const size_t size = bytes.size();
  const std::string name = absl::StrCat("UTF-", 8 * encoding.unit_bytes);
  if (size % encoding.unit_bytes != 0) {
    return Invalid("the ", name, " text is cut off in the middle of a character");
  }
  bytes.remove_prefix(encoding.mark.size());
  std::string text;
  while (!bytes.empty()) {
    uint32_t code = TakeUnit(bytes, encoding);
    if (code >> 10 == 0xD800 >> 10 && !bytes.empty()) {
      const uint32_t low = TakeUnit(bytes, encoding);
      if (low >> 10 == 0xDC00 >> 10) code = 0x10000 + ((code & 0x3FF) << 10) + (low & 0x3FF);
    }
    if (code > 0x10FFFF || code >> 11 == 0xD800 >> 11) {
      return Invalid("the ", name, " text is damaged before byte ", size - bytes.size());
    }
    AppendUtf8(code, text);
  }
  return text;
}

// The length of the well-formed UTF-8 character that `text` starts with, or 0.
size_t Utf8Length(absl::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return 1;
  if (lead < 0xC2 || lead > 0xF4) return 0;
  const size_t length = 2 + (lead >= 0xE0 ? 1 : 0) + (lead >= 0xF0 ? 1 : 0);
  if (text.size() < length) return 0;
  uint32_t code = lead & (0x7FU >> length);
  for (size_t i = 1; i < length; ++i) {
    if ((text[i] & 0xC0) != 0x80) return 0;
    code = code << 6 | (text[i] & 0x3F);
  }
  constexpr std::array<uint32_t, 5> kLeast = {0, 0, 0x80, 0x800, 0x10000};
  return code >= kLeast[length] && code <= 0x10FFFF && code >> 11 != 0xD800 >> 11 ? length : 0;
}

bool IsUtf8(absl::string_view text) {
  for (size_t i = 0; i < text.size();) {
    const size_t length = (text[i] & 0x80) == 0 ? 1 : Utf8Length(text.substr(i));
    if (length == 0) return false;
    i += length;
  }
  return true;
}

std::string DecodeLatin1(absl::string_view bytes) {
  std::string text;
  for (const char byte : bytes) AppendUtf8(static_cast<uint8_t>(byte), text);
  return text;
}

}  // namespace

absl::Status At(absl::string_view place, const absl::Status& status) {
  if (status.ok()) return status;
  return {status.code(), absl::StrCat(place, ": ", status.message())};
}

absl::StatusOr<std::string> DecodeText(std::string bytes) {
  if (const std::optional<WideEncoding> encoding = DetectWideEncoding(bytes)) {
    absl::StatusOr<std::string> text = DecodeWide(bytes, *encoding);
    if (!text.ok()) return text;
    bytes = *std::move(text);
  }
  if (const size_t zero = bytes.find('\0'); zero != std::string::npos) {
    return Invalid("this is not a text file: it has a zero byte at offset ", zero);
  }
  if (absl::StartsWith(bytes, kUtf8Mark)) bytes.erase(0, kUtf8Mark.size());
  if (absl::EndsWith(bytes, "\x1A")) bytes.pop_back();  // DOS marks the end of a file so.
  if (!IsUtf8(bytes)) bytes = DecodeLatin1(bytes);
  if (bytes.find('\r') == std::string::npos) return bytes;
  return absl::StrReplaceAll(bytes, {{"\r\r\n", "\n"}, {"\r\n", "\n"}, {"\r", "\n"}});
}

absl::string_view Trim(absl::string_view text) {
  do {
    text = absl::StripAsciiWhitespace(text);
  } while (absl::ConsumePrefix(&text, kNoBreakSpace) || absl::ConsumeSuffix(&text, kNoBreakSpace));
  return text;
}

std::optional<absl::string_view> LineReader::Next() {
  if (rest_.empty()) return std::nullopt;
  const absl::string_view line = rest_.substr(0, rest_.find('\n'));
  rest_.remove_prefix(std::min(rest_.size(), line.size() + 1));
  ++number_;
  return line;
}

std::optional<absl::string_view> LineReader::NextFilled() {
  for (;;) {
    const std::optional<absl::string_view> line = Next();
    if (!line || !Trim(*line).empty()) return line;
  }
}

std::optional<double> ParseNumber(absl::string_view text) {
  if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::optional<int64_t> ParseInteger(absl::string_view text) {
  if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.remove_prefix(1);
  int64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc()) return std::nullopt;
  // "1.000" is left out, since some countries write a thousand so.
  const absl::string_view rest(end, text.end() - end);
  if (rest.empty() || rest == ".0" || rest == ".00") return value;
  const bool scientific = rest.find_first_of("eE") != absl::string_view::npos;
  const std::optional<double> number = scientific ? ParseNumber(text) : std::nullopt;
  if (!number || *number != std::floor(*number) || std::abs(*number) > 1e15) return std::nullopt;
  return static_cast<int64_t>(*number);
}

std::string Printable(absl::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const size_t length = Utf8Length(text);
    const auto lead = static_cast<uint8_t>(text[0]);
    const bool c1_control = length == 2 && lead == 0xC2 && static_cast<uint8_t>(text[1]) < 0xA0;
    if (length == 0 || c1_control || absl::ascii_iscntrl(lead)) {
      absl::StrAppend(&shown, "\\x", absl::Hex(lead, absl::kZeroPad2));
      text.remove_prefix(1);
    } else {
      shown.append(text.data(), length);
      text.remove_prefix(length);
    }
  }
  return shown;
}

std::string Quote(absl::string_view text) {
  constexpr size_t kLongest = 100;
  return absl::StrCat("\"", Printable(text.substr(0, kLongest)),
                      text.size() > kLongest ? "...\"" : "\"");
}

std::string QuoteList(const std::vector<std::string>& names) {
  constexpr size_t kMostShown = 40;
  std::set<absl::string_view> seen;
  std::string list;
  for (const std::string& name : names) {
    if (seen.insert(name).second && seen.size() <= kMostShown) {
      absl::StrAppend(&list, list.empty() ? "" : ", ", Quote(name));
    }
  }
  if (seen.size() > kMostShown) absl::StrAppend(&list, " and ", seen.size() - kMostShown, " more");
  return list.empty() ? "none" : list;
}

std::string Count(int64_t count, absl::string_view noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

}  // namespace gridwend::importer
