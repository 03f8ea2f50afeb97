#include "client/import/base/text.h"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"

namespace gridwend::importer {
namespace {

constexpr absl::string_view kUtf8Mark = "\xEF\xBB\xBF";
constexpr absl::string_view kNoBreakSpace = "\xC2\xA0";

}  // namespace

absl::Status At(absl::string_view place, const absl::Status& status) {
  if (status.ok()) return status;
  return {status.code(), absl::StrCat(place, ": ", status.message())};
}

absl::Status OutOfMemory() {
  return absl::ResourceExhaustedError("there is not enough memory to read the file");
}

absl::StatusOr<std::string> DecodeText(std::string bytes) {
  UErrorCode error = U_ZERO_ERROR;
  if (absl::StartsWith(bytes, kUtf8Mark)) bytes.erase(0, kUtf8Mark.size());
  const auto size = static_cast<int32_t>(std::min<size_t>(bytes.size(), INT32_MAX));
  // Spreadsheets save in Windows-1252, with no mark. ICU 72's detector cannot be left to find that:
  // it takes a table of digits with one such letter for UTF-16.
  if (!IsUtf8(bytes)) {
    const char* marked = ucnv_detectUnicodeSignature(bytes.data(), size, nullptr, &error);
    const icu::LocalUConverterPointer converter(
        ucnv_open(marked != nullptr ? marked : "windows-1252", &error));
    ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                        &error);
    const icu::UnicodeString text(bytes.data(), size, converter.getAlias(), error);
    if (size == INT32_MAX) return Invalid("the text is too large to decode; save it as UTF-8");
    if (error == U_MEMORY_ALLOCATION_ERROR) return OutOfMemory();
    if (U_FAILURE(error) != 0)
      return Invalid("the text is damaged, or cut off in the middle of a character");
    bytes.clear();
    text.toUTF8String(bytes);
  }
  if (const size_t zero = bytes.find('\0'); zero != std::string::npos) {
    return Invalid("this is not a text file: it has a zero byte at offset ", zero,
                   ". If it is UTF-16 with no byte-order mark, save it as UTF-8");
  }
  if (absl::StartsWith(bytes, kUtf8Mark)) bytes.erase(0, kUtf8Mark.size());
  if (absl::EndsWith(bytes, "\x1A")) bytes.pop_back();  // DOS marks the end of a file so.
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

int64_t LineReader::CountFilled() const {
  int64_t count = 0;
  for (LineReader ahead = *this; ahead.NextFilled();) ++count;
  return count;
}

absl::string_view LastFilledLine(absl::string_view text) {
  const absl::string_view filled = Trim(text);
  const size_t start = text.rfind('\n', filled.end() - text.begin() - 1) + 1;
  return LineReader(text.substr(start)).Next().value_or("");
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

std::string QuoteList(const std::vector<std::string>& names) {
  constexpr size_t kMostShown = 40;
  std::set<absl::string_view> seen;
  std::string list;
  for (const std::string& name : names) {
    if (seen.insert(name).second && seen.size() <= kMostShown) {
      absl::StrAppend(&list, list.empty() ? "" : ", ", Quoted(name));
    }
  }
  if (seen.size() > kMostShown) absl::StrAppend(&list, " and ", seen.size() - kMostShown, " more");
  return list.empty() ? "none" : list;
}

std::string Count(int64_t count, absl::string_view noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

}  // namespace gridwend::importer
