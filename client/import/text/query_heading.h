#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace gridwend::importer {

// The columns, from 0, that hold start x, start y, goal x and goal y.
using ColumnOrder = std::array<size_t, 4>;

// The order that a heading such as "start,goal" or "y1,x1,y2,x2" gives, if it is clear.
std::optional<ColumnOrder> ReadColumnOrder(absl::string_view line);

// The columns of a table that a heading names, and that are not coordinates.
struct RemarkColumns {
  char separator = ',';
  std::vector<bool> is_remark;

  static RemarkColumns Of(absl::string_view heading);
  bool any() const { return !is_remark.empty(); }
  std::string RemoveFrom(absl::string_view line) const;
};

// Whether the line is only the names of four coordinates, as "y1 x1 y2 x2" is.
bool NamesFourAxes(absl::string_view line);

// Whether the line seems to name two columns, or four or more, whatever their names mean.
bool LooksLikeHeading(absl::string_view line);

}  // namespace gridwend::importer
