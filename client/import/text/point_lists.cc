#include <utility>

#include "absl/strings/str_split.h"
#include "client/import/base/files.h"
#include "client/import/text/listed_point.h"
#include "core/base/status_macros.h"
#include "gridwend/import.h"

namespace gridwend {
namespace importer {
namespace {

absl::StatusOr<std::vector<Point>> ReadListedPoints(absl::string_view line) {
  std::vector<Point> points;
  for (const absl::string_view word :
       absl::StrSplit(line, absl::ByAnyChar(" \t"), absl::SkipEmpty())) {
    const std::pair<absl::string_view, absl::string_view> fields =
        absl::StrSplit(word, absl::MaxSplits(',', 1));
    const absl::StatusOr<Point> point = ReadPointFields("point", fields.first, fields.second);
    if (!point.ok()) {
      return Invalid(Quoted(word),
                     " is not a point; write a path as X,Y X,Y X,Y, with any floor after @");
    }
    points.push_back(*point);
  }
  return points;
}

}  // namespace
}  // namespace importer

absl::StatusOr<std::vector<PointsLine>> ParsePointLists(std::string bytes) {
  GRIDWEND_ASSIGN_OR_RETURN(const std::string text, importer::DecodeText(std::move(bytes)));
  std::vector<PointsLine> lists;
  importer::Budget budget({});
  importer::LineReader lines(text);
  while (const std::optional<absl::string_view> raw = lines.NextFilled()) {
    const absl::string_view line = importer::Trim(raw->substr(0, raw->find('#')));
    if (line.empty()) continue;
    GRIDWEND_RETURN_IF_ERROR(budget.TakeElements(1));
    absl::StatusOr<std::vector<Point>> points = importer::ReadListedPoints(line);
    if (!points.ok()) points = importer::At(absl::StrCat("line ", lines.number()), points.status());
    lists.push_back({lines.number(), std::move(points)});
  }
  return lists;
}

absl::StatusOr<std::vector<PointsLine>> ReadPointLists(const std::filesystem::path& path) {
  return importer::ReadAndParse(path, {}, ParsePointLists);
}

}  // namespace gridwend
