#include "client/import/text/query_heading.h"

#include <algorithm>
#include <initializer_list>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "client/import/text/split.h"

namespace gridwend::importer {
namespace {

constexpr size_t kMostColumns = 256;

// What a heading says, in the order in which it says it.
struct HeadingWords {
  // The lower number is the start.
  std::vector<int> ends;
  // 0 for x, and 1 for y.
  std::vector<size_t> axes;
  // Whether an end is a lone letter or digit, which means nothing without an axis.
  bool terse = false;
};

// Empty if the line has any other word.
HeadingWords ReadHeadingWords(absl::string_view line) {
  std::string letters;
  for (const char c : line) {
    if (absl::ascii_isalnum(c)) letters += absl::ascii_tolower(c);
  }
  absl::string_view rest = letters;
  const auto take = [&](std::initializer_list<absl::string_view> words) {
    return std::any_of(words.begin(), words.end(),
                       [&](absl::string_view word) { return absl::ConsumePrefix(&rest, word); });
  };
  HeadingWords words;
  while (!rest.empty()) {
    const size_t before = rest.size();
    if (take({"x", "column", "col"})) {
      words.axes.push_back(0);
      continue;
    }
    if (take({"y", "row"})) {
      words.axes.push_back(1);
      continue;
    }
    if (take({"start", "source", "src", "from", "origin", "s"})) {
      words.ends.push_back(0);
    } else if (take({"goal", "target", "destination", "dest", "dst", "end", "to", "g", "e", "t"})) {
      words.ends.push_back(1);
    } else if (absl::ascii_isdigit(rest[0])) {
      words.ends.push_back(rest[0] - '0');
      rest.remove_prefix(1);
    } else {
      return {};
    }
    words.terse = words.terse || before - rest.size() == 1;
  }
  return words;
}

}  // namespace

std::optional<ColumnOrder> ReadColumnOrder(absl::string_view line) {
  auto [ends, axes, terse] = ReadHeadingWords(line);
  if (axes.empty() && ends.size() == 2 && !terse) axes = {0, 1, 0, 1};
  if (ends.empty()) ends = {0, 1};
  if (ends.size() == 2) ends = {ends[0], ends[0], ends[1], ends[1]};
  if (ends.size() != 4 || axes.size() != 4) return std::nullopt;
  const int start = *std::min_element(ends.begin(), ends.end());
  constexpr size_t kUnnamed = 4;
  ColumnOrder order = {kUnnamed, kUnnamed, kUnnamed, kUnnamed};
  for (size_t i = 0; i < order.size(); ++i) order[(ends[i] == start ? 0 : 2) + axes[i]] = i;
  if (std::count(order.begin(), order.end(), kUnnamed) != 0) return std::nullopt;
  return order;
}

RemarkColumns RemarkColumns::Of(absl::string_view heading) {
  RemarkColumns columns{FindSeparator(heading, ";\t,|")};
  for (const absl::string_view name : SplitFields(heading, columns.separator, kMostColumns)) {
    if (!name.empty() && absl::ascii_isdigit(name[0])) return {};
    const auto [ends, axes, terse] = ReadHeadingWords(name);
    columns.is_remark.push_back(ends.size() > 1 || (axes.empty() && (ends.empty() || terse)));
  }
  return columns;
}

std::string RemarkColumns::RemoveFrom(absl::string_view line) const {
  std::vector<absl::string_view> kept;
  size_t column = 0;
  for (const absl::string_view field : SplitFields(line, separator, is_remark.size())) {
    if (!is_remark[column++]) kept.push_back(field);
  }
  return absl::StrJoin(kept, absl::string_view(&separator, 1));
}

bool NamesFourAxes(absl::string_view line) { return ReadHeadingWords(line).axes.size() == 4; }

bool LooksLikeHeading(absl::string_view line) {
  if (NamesFourAxes(line)) return true;
  const char separator = FindSeparator(line, ";\t,|");
  const std::vector<absl::string_view> fields = SplitFields(line, separator, 4);
  // Words with only spaces between them may be any stray text, unless they are numbered.
  const auto is_name = [&](absl::string_view field) {
    return !field.empty() && absl::ascii_isalpha(field.front()) &&
           (separator != kBlankSeparator || absl::ascii_isdigit(field.back()));
  };
  return (fields.size() == 2 || fields.size() == 4) &&
         std::all_of(fields.begin(), fields.end(), is_name);
}

}  // namespace gridwend::importer
