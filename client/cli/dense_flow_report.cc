#include "client/cli/dense_flow_report.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdio>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/cli/draw/drawing.h"
#include "client/cli/output.h"

namespace gridwend::cli {
namespace {

Point PositionAt(const Rect& window, int index) {
  return {window.x + index % window.width, window.y + index / window.width, window.floor};
}

const char* GlyphOf(const DenseFlow& flow, const Tiling& tiling, int index) {
  if (flow.steps[index] == DenseFlow::kAtGoal) return "◎";
  if (flow.steps[index] == DenseFlow::kByLink) return "●";
  const Point at = PositionAt(flow.window, index);
  const std::optional<Point> next = flow.Next(at);
  return next ? ArrowBetween(tiling, at, *next) : "·";
}

// Hexagons lie in shoved rows, or in shoved columns, where each row takes two lines.
void PrintArrows(const DenseFlow& flow, const Tiling& tiling) {
  const Rect& window = flow.window;
  for (int first = 0; first < std::ssize(flow.steps); first += window.width) {
    std::array<std::string, 2> lines;
    std::array<int, 2> lengths{};
    for (int x = 0; x < window.width; ++x) {
      const int shove = tiling.ShoveOf(PositionAt(window, first + x));
      const int line = tiling.shoves_columns() ? shove : 0;
      const int column = tiling.is_hexagonal() ? 2 * x + shove - line : x;
      lines[line].append(column - lengths[line], ' ') += GlyphOf(flow, tiling, first + x);
      lengths[line] = column + 1;
    }
    std::puts(lines[0].c_str());
    if (tiling.shoves_columns()) std::puts(lines[1].c_str());
  }
}

void PrintCosts(const DenseFlow& flow) {
  const auto text = [](float cost) { return std::isfinite(cost) ? FormatCost(cost) : "-"; };
  int width = 0;
  for (const float cost : flow.costs) width = std::max(width, static_cast<int>(text(cost).size()));
  for (int i = 0; i < std::ssize(flow.costs); ++i) {
    absl::PrintF("%*s%c", width, text(flow.costs[i]),
                 (i + 1) % flow.window.width == 0 ? '\n' : ' ');
  }
}

// As a double, it would show digits that it does not have.
std::string FloatToken(float cost) {
  if (!std::isfinite(cost)) return "null";
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), cost).ptr};
}

}  // namespace

void PrintDenseFlow(const DenseFlow& flow, GridKind kind) {
  const Rect& window = flow.window;
  PrintLine(absl::StrCat(window.width, "x", window.height, " positions from ",
                         ToString(PositionAt(window, 0)), " (version ", flow.version, ")"));
  PrintArrows(flow, Tiling(kind));
  PrintLine(absl::StrCat("◎ goal  · no route", flow.links.empty() ? "" : "  ● link"));
  PrintCosts(flow);
  for (const auto& [index, name, to] : flow.links)
    PrintLine(FormatLink({name, PositionAt(window, index), to}));
}

void AddDenseFlow(JsonWriter& json, const DenseFlow& flow) {
  const size_t width = flow.window.width;
  json.Field("status", flow.blocked ? "goal_blocked" : "found").Field("version", flow.version);
  json.Field("window", flow.window).Key("steps").BeginArray();
  for (size_t first = 0; first < flow.steps.size(); first += width) {
    std::string row(width, '.');
    for (size_t x = 0; x < width; ++x) {
      const uint8_t step = flow.steps[first + x];
      if (step != DenseFlow::kNoRoute) row[x] = static_cast<char>('0' + step);
    }
    json.Value(row);
  }
  json.EndArray();
  if (!flow.costs.empty()) {
    json.Key("costs").BeginArray();
    for (size_t first = 0; first < flow.costs.size(); first += width) {
      json.BeginArray();
      for (size_t x = 0; x < width; ++x) json.Token(FloatToken(flow.costs[first + x]));
      json.EndArray();
    }
    json.EndArray();
  }
  json.Field("links", flow.links);
}

}  // namespace gridwend::cli
