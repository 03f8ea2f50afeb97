#include "client/import/text/listed_point.h"

#include <optional>
#include <tuple>

#include "absl/strings/numbers.h"
#include "client/import/base/text.h"

namespace gridwend::importer {

absl::StatusOr<Point> ReadPointFields(absl::string_view name, absl::string_view x,
                                      absl::string_view y) {
  Point point;
  std::optional<int> floor;
  for (const auto& [axis, field, number] :
       {std::tuple(" x", x, &point.x), std::tuple(" y", y, &point.y)}) {
    const size_t at = field.find('@');
    const std::optional<int64_t> value = ParseInteger(field.substr(0, at));
    if (!value || *value < INT32_MIN || *value > INT32_MAX)
      return Invalid(name, axis, " is ", Quoted(field), "; it must be a cell's whole number");
    *number = static_cast<int>(*value);
    if (at == absl::string_view::npos) continue;
    if (floor || !absl::SimpleAtoi(field.substr(at + 1), &floor.emplace()))
      return Invalid(name, axis, " is ", Quoted(field), "; a point has one floor, as in 3,4@2");
  }
  point.floor = floor.value_or(0);
  return point;
}

}  // namespace gridwend::importer
