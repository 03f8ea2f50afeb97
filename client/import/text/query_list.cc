#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "client/import/base/files.h"
#include "client/import/text/listed_point.h"
#include "client/import/text/query_heading.h"
#include "client/import/text/split.h"
#include "core/base/status_macros.h"
#include "gridwend/import.h"

namespace gridwend {
namespace importer {
namespace {

// Bucket, map, width, height, start x and y, goal x and y, and optimal length.
constexpr size_t kScenarioFields = 9;
constexpr size_t kLongestQueryLine = 4096;

std::string LettersOf(absl::string_view line) {
  std::string letters;
  for (const char c : line.substr(0, kLongestQueryLine)) {
    if (absl::ascii_isalpha(c)) letters += absl::ascii_tolower(c);
  }
  return letters;
}

absl::StatusOr<ListedQuery> ReadCoordinates(std::span<const absl::string_view> fields) {
  GRIDWEND_ASSIGN_OR_RETURN(const Point start, ReadPointFields("start", fields[0], fields[1]));
  GRIDWEND_ASSIGN_OR_RETURN(const Point goal, ReadPointFields("goal", fields[2], fields[3]));
  return ListedQuery{start, goal};
}

std::vector<absl::string_view> SplitScenarioLine(absl::string_view line) {
  std::vector<absl::string_view> fields;
  for (const char separator : {'\t', ';', ',', kBlankSeparator}) {
    fields = SplitFields(line, separator, kLongestQueryLine);
    std::erase(fields, absl::string_view());
    if (fields.size() >= kScenarioFields) break;
  }
  return fields;
}

absl::StatusOr<ListedQuery> ReadScenarioLine(absl::string_view line) {
  const std::vector<absl::string_view> fields = SplitScenarioLine(line);
  // A map's name may hold spaces, but does not end in a number: that would be a column too many.
  if (fields.size() < kScenarioFields ||
      (fields.size() > kScenarioFields && ParseNumber(fields[fields.size() - 8]))) {
    return Invalid(Quoted(line), " has ", Count(std::ssize(fields), "field"),
                   "; a scenario line has 9: bucket, map, width, height, start x and y, goal x and "
                   "y, and optimal length");
  }
  const absl::string_view width_field = fields[fields.size() - 7];
  const std::optional<int64_t> width = ParseInteger(width_field);
  if (!width) return Invalid("the map's width is ", Quoted(width_field), "; it must be a number");
  GRIDWEND_ASSIGN_OR_RETURN(ListedQuery query, ReadCoordinates(std::span(fields).last(5)));
  query.map_width = *width;
  query.map_height = ParseInteger(fields[fields.size() - 6]).value_or(0);
  query.optimal_cost = ParseNumber(absl::StrReplaceAll(fields.back(), {{",", "."}}));
  if (query.optimal_cost.value_or(-1) >= 0) return query;
  return Invalid("the optimal length is ", Quoted(fields.back()), "; it must be a number from 0");
}

// Whether the text starts with a word, and not with a number.
bool StartsWithWord(absl::string_view text) {
  text = Trim(text.substr(0, text.find_first_of(",;")));
  const absl::string_view word = text.substr(0, text.find_first_of(" \t"));
  return !ParseNumber(word.substr(0, word.find('@'))) &&
         std::any_of(text.begin(), text.end(), [](char c) {
           return absl::ascii_isalpha(c) || !absl::ascii_isascii(c) || c == '?' || c == '!';
         });
}

absl::StatusOr<ListedQuery> ReadPairLine(absl::string_view line, const ColumnOrder& order) {
  const std::string plain = absl::StrReplaceAll(line.substr(0, line.find('#')), {{"->", " "},
                                                                                 {")@", "@"},
                                                                                 {"]@", "@"},
                                                                                 {" @", "@"},
                                                                                 {"(", " "},
                                                                                 {")", " "},
                                                                                 {"[", " "},
                                                                                 {"]", " "},
                                                                                 {"\"", " "},
                                                                                 {"\xC2\xA0", " "},
                                                                                 {"|", ";"}});
  std::vector<absl::string_view> numbers;
  std::vector<absl::string_view> gaps;
  for (absl::string_view rest = plain; !rest.empty();) {
    const absl::string_view gap = rest.substr(0, rest.find_first_not_of(" \t,;"));
    rest.remove_prefix(gap.size());
    if (rest.empty()) break;
    // A remark follows the fourth number. In a column of its own it may start with one.
    const absl::string_view field = rest.substr(0, rest.find_first_of(",;"));
    const bool own_field = !Trim(gap).empty() || absl::StrContains(gap, '\t');
    if (numbers.size() == 4 && (StartsWithWord(rest) || (own_field && !LettersOf(field).empty())))
      break;
    gaps.push_back(Trim(gap));
    numbers.push_back(rest.substr(0, rest.find_first_of(" \t,;")));
    rest.remove_prefix(numbers.back().size());
  }
  // Both points must be written alike, and not bound less tightly than they are to each other.
  if (numbers.size() != 4 || gaps[1] != gaps[3] || gaps[1].size() > 1 || gaps[2].size() > 1 ||
      (gaps[1] == ";" && gaps[2] == ",")) {
    return Invalid(Quoted(line), " is not a query; write a start and a goal as X,Y X,Y");
  }
  return ReadCoordinates(
      std::array{numbers[order[0]], numbers[order[1]], numbers[order[2]], numbers[order[3]]});
}

// What a heading says about the lines below it.
struct Columns {
  ColumnOrder order = {0, 1, 2, 3};
  RemarkColumns remarks;

  absl::StatusOr<ListedQuery> Read(absl::string_view line) const {
    absl::StatusOr<ListedQuery> query =
        ReadPairLine(remarks.any() ? remarks.RemoveFrom(line) : std::string(Trim(line)), order);
    if (query.ok()) return query;
    // Under "start,goal,note", the points' own commas may have no quotes round them.
    if (remarks.any())
      return remarks.is_remark[0] || remarks.is_remark[1] ? query : ReadPairLine(line, order);
    // With no heading to say so, the first column is a remark if it is words.
    const absl::string_view first = SplitFields(line, FindSeparator(line, "\t;|,"), 1)[0];
    const size_t end = line.find_first_of("\t;|,", first.end() - line.begin());
    if (!StartsWithWord(first) || end == absl::string_view::npos) return query;
    const absl::StatusOr<ListedQuery> named = ReadPairLine(line.substr(end + 1), order);
    return named.ok() ? named : query;
  }
};

bool LooksLikeScenario(absl::string_view line) {
  const std::vector<absl::string_view> fields = SplitScenarioLine(line);
  return fields.size() >= kScenarioFields && ParseInteger(fields[0]) &&
         !LettersOf(fields[1]).empty();
}

// Whether the line is a heading. Before the first query one sets `columns`; later it must agree.
absl::StatusOr<bool> TakeHeading(absl::string_view line, bool is_comment, bool before_queries,
                                 Columns& columns) {
  // NumPy, for one, writes its heading as a comment.
  if (is_comment && !NamesFourAxes(line)) return false;
  // A column of row numbers often has no name.
  const bool all_coordinates = ReadColumnOrder(line) && line.find_first_of(",;\t") != 0;
  const RemarkColumns remarks = all_coordinates ? RemarkColumns{} : RemarkColumns::Of(line);
  const std::string names = remarks.any() ? remarks.RemoveFrom(line) : std::string{line};
  // Prose such as "go from here to there" is no heading.
  const bool clear = !remarks.any() || remarks.separator != kBlankSeparator || NamesFourAxes(names);
  if (const std::optional<ColumnOrder> given = ReadColumnOrder(names); given && clear) {
    if (before_queries) columns = {*given, remarks};
    if (*given == columns.order && remarks.is_remark == columns.remarks.is_remark) return true;
    return Invalid("the heading ", Quoted(line),
                   " changes the order of the columns partway through the list");
  }
  if (is_comment || !before_queries || !LooksLikeHeading(Trim(line))) return false;
  return Invalid("the heading ", Quoted(line),
                 " leaves the columns in doubt; name them start_x, start_y, goal_x and goal_y, in "
                 "any order");
}

absl::StatusOr<std::vector<QueryLine>> ReadQueryLines(absl::string_view text) {
  std::vector<QueryLine> queries;
  Budget budget({});
  bool scenario = false;
  bool any_valid = false;
  Columns columns;
  LineReader lines(text);
  while (const std::optional<absl::string_view> raw = lines.NextFilled()) {
    const absl::string_view line = Trim(*raw);
    // Spreadsheets save an empty row as bare separators.
    if (line.find_first_not_of(",;\t \"") == absl::string_view::npos) continue;
    if (IsSeparatorLine(*raw)) continue;
    const bool is_comment = line[0] == '#' && !StartsWithFormulaError(line);
    if (LettersOf(line) == "version" && line.find_first_of("vV") <= 1 && !is_comment &&
        !columns.remarks.any()) {
      scenario = true;
      continue;
    }
    if (!scenario && line.size() <= kLongestQueryLine) {
      const absl::StatusOr<bool> is_heading = TakeHeading(*raw, is_comment, !any_valid, columns);
      if (!is_heading.ok()) return At(absl::StrCat("line ", lines.number()), is_heading.status());
      if (*is_heading) continue;
    }
    if (is_comment) continue;
    GRIDWEND_RETURN_IF_ERROR(budget.TakeElements(1));
    absl::StatusOr<ListedQuery> query = Invalid(Quoted(line), " is too long for a query");
    if (line.size() <= kLongestQueryLine) {
      scenario = scenario || (queries.empty() && !columns.remarks.any() && LooksLikeScenario(line));
      query = scenario ? ReadScenarioLine(line) : columns.Read(*raw);
    }
    any_valid = any_valid || query.ok();
    if (!query.ok()) query = At(absl::StrCat("line ", lines.number()), query.status());
    queries.push_back({lines.number(), std::move(query)});
  }
  return queries;
}

}  // namespace
}  // namespace importer

absl::StatusOr<std::vector<QueryLine>> ParseQueries(std::string bytes) {
  GRIDWEND_ASSIGN_OR_RETURN(const std::string text, importer::DecodeText(std::move(bytes)));
  return importer::ReadQueryLines(text);
}

absl::StatusOr<std::vector<QueryLine>> ReadQueries(const std::filesystem::path& path) {
  return importer::ReadAndParse(path, {}, ParseQueries);
}

}  // namespace gridwend
