#pragma once

#include <string>
#include <vector>

namespace gridwend::bench {

struct ChartSeries {
  std::string name;
  // Microseconds for each row; one that is not a number is left out.
  std::vector<double> values;
};

// An SVG dot chart on a logarithmic axis. The first series stands out.
std::string DrawChart(const std::vector<std::string>& rows, const std::vector<ChartSeries>& series);

}  // namespace gridwend::bench
