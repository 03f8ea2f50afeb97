#include "tests/bench/measure.h"

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numeric>

#include "absl/strings/str_format.h"

namespace gridwend::bench {

double Mean(const std::vector<double>& values) {
  return values.empty()
             ? NAN
             : std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

double GeometricMean(const std::vector<double>& values) {
  std::vector<double> logarithms;
  for (const double value : values) {
    if (!std::isnan(value)) logarithms.push_back(std::log(value));
  }
  return std::exp(Mean(logarithms));
}

double Percentile(std::vector<double> values, double percent) {
  if (values.empty()) return NAN;
  std::sort(values.begin(), values.end());
  const auto rank =
      static_cast<size_t>(std::ceil(percent / 100 * static_cast<double>(values.size())));
  return values[std::clamp<size_t>(rank, 1, values.size()) - 1];
}

void PinToOneCore() {
  cpu_set_t cores;
  CPU_ZERO(&cores);
  CPU_SET(sched_getcpu(), &cores);
  if (sched_setaffinity(0, sizeof(cores), &cores) != 0)
    throw std::runtime_error("cannot keep to one core");
}

std::string Fixed(double value, int decimals) {
  return std::isnan(value) ? "-" : absl::StrFormat("%.*f", decimals, value);
}

void PrintTable(const std::string& title, const std::vector<std::vector<std::string>>& rows) {
  std::vector<size_t> widths(rows[0].size(), 4);
  for (const auto& row : rows) {
    for (size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], row[column].size());
  }
  absl::PrintF("%s\n\n", title);
  for (const auto& row : rows) {
    for (size_t column = 0; column < widths.size(); ++column) {
      const int width = static_cast<int>(widths[column]);
      absl::PrintF("| %*s ", column == 0 ? -width : width, column < row.size() ? row[column] : "");
    }
    absl::PrintF("|\n");
    if (&row != rows.data()) continue;
    for (size_t column = 0; column < widths.size(); ++column) {
      absl::PrintF("| %s%s ", std::string(widths[column] - 1, '-'), column == 0 ? "-" : ":");
    }
    absl::PrintF("|\n");
  }
  absl::PrintF("\n");
  std::fflush(stdout);
}

}  // namespace gridwend::bench
