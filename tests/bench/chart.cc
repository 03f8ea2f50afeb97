#include "tests/bench/chart.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"

namespace gridwend::bench {
namespace {

constexpr double kChartWidth = 860;
constexpr double kPlotLeft = 140;
constexpr double kPlotRight = 830;
constexpr double kPlotTop = 74;
constexpr double kRowHeight = 30;
constexpr std::array<const char*, 7> kColours = {"#d6336c", "#1c7ed6", "#2f9e44", "#f08c00",
                                                 "#7048e8", "#868e96", "#0c8599"};

std::string Label(double x, double y, const char* anchor, const std::string& text) {
  return absl::StrFormat("<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">%s</text>\n", x, y, anchor,
                         absl::StrReplaceAll(text, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}}));
}

std::string Guide(double x1, double y1, double x2, double y2) {
  return absl::StrFormat("<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"#dee2e6\"/>\n", x1, y1, x2, y2);
}

std::string Dot(double x, double y, size_t series) {
  return absl::StrFormat(
      "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%d\" fill=\"%s\" fill-opacity=\".85\"/>\n", x, y,
      series == 0 ? 7 : 5, kColours[series % kColours.size()]);
}

}  // namespace

std::string DrawChart(const std::vector<std::string>& rows,
                      const std::vector<ChartSeries>& series) {
  double least = 0;
  double most = 1;
  for (const ChartSeries& one : series) {
    for (const double value : one.values) {
      least = std::fmin(least, std::floor(std::log10(value)));
      most = std::fmax(most, std::ceil(std::log10(value)));
    }
  }
  const auto x_of = [&](double power) {
    return kPlotLeft + (power - least) / (most - least) * (kPlotRight - kPlotLeft);
  };
  const auto y_of = [](size_t row) {
    return kPlotTop + (static_cast<double>(row) + 0.5) * kRowHeight;
  };
  const double bottom = y_of(rows.size()) - kRowHeight / 2;
  std::string svg = absl::StrFormat(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" "
      "font-family=\"sans-serif\" "
      "font-size=\"13\" fill=\"#212529\">\n<rect width=\"100%%\" height=\"100%%\" "
      "fill=\"#fff\"/>\n",
      kChartWidth, bottom + 34);
  svg += Label(kPlotLeft, 24, "start",
               "Mean time for a path, in microseconds (logarithmic; left is faster)");
  for (int power = static_cast<int>(least); power <= most; ++power) {
    svg += Guide(x_of(power), kPlotTop, x_of(power), bottom);
    svg += Label(x_of(power), bottom + 18, "middle", absl::StrFormat("%g", std::pow(10, power)));
  }
  for (size_t row = 0; row < rows.size(); ++row) {
    svg += Guide(kPlotLeft, y_of(row), kPlotRight, y_of(row));
    svg += Label(kPlotLeft - 10, y_of(row) + 4, "end", rows[row]);
  }
  for (size_t i = series.size(); i-- > 0;) {
    const double x = kPlotLeft + static_cast<double>(i) * (kPlotRight - kPlotLeft) /
                                     static_cast<double>(series.size());
    svg += Dot(x + 7, 50, i) + Label(x + 19, 54, "start", series[i].name);
    for (size_t row = 0; row < rows.size(); ++row) {
      if (!std::isnan(series[i].values[row]))
        svg += Dot(x_of(std::log10(series[i].values[row])), y_of(row), i);
    }
  }
  return svg + "</svg>\n";
}

}  // namespace gridwend::bench
