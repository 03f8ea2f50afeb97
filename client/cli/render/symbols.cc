#include "client/cli/render/symbols.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "client/cli/render/lettering.h"
#include "client/cli/render/theme.h"

namespace gridwend::cli {
namespace {

// In dots.
constexpr int kTagHeight = 11;

std::string TextOf(const FloorTag& tag) {
  const bool rises = (tag.other_floor > tag.cell.floor) == tag.leaves;
  return (rises ? kUpSign : kDownSign) + std::to_string(tag.other_floor);
}

// Goes on from the tip of a line to draw a head there, and comes back to the tip.
void AddHead(std::vector<Spot>& line, double length) {
  const Spot tip = line.back();
  const Spot way = line[line.size() - 2] - tip;
  const Spot back = way * (length / way.length());
  line.insert(line.end(), {tip + back + back.Turned() * 0.55, tip + back * 0.8,
                           tip + back - back.Turned() * 0.55, tip});
}

Spot PillSize(const std::string& text, int dot) {
  return {TextWidth(text, dot) + 6.0 * dot, 1.0 * kTagHeight * dot};
}

void DrawPill(Picture& picture, Spot centre, const std::string& text, int dot, Color ink,
              Color paper) {
  const Spot size = PillSize(text, dot);
  const Spot half = {(size.x - size.y) / 2, 0};
  const std::array axis = {centre - half, centre + half};
  picture.Stroke(axis, size.y + 1.5 * dot, ink);
  picture.Stroke(axis, size.y, paper);
  DrawText(picture,
           {static_cast<int>(std::lround(centre.x - (TextWidth(text, dot) - dot) / 2.0)),
            static_cast<int>(std::lround(centre.y - kTextHeightInDots * dot / 2.0))},
           text, dot, ink);
}

}  // namespace

void DrawFences(Picture& picture, std::span<const std::array<Spot, 2>> fences, double thickness) {
  // A rim sets them off from dark ground, where there is room for one.
  if (thickness >= 2) {
    for (const auto& side : fences) picture.Stroke(side, thickness + 2.5, kFenceRimColor);
  }
  for (const auto& side : fences) picture.Stroke(side, thickness, kFenceColor);
}

void DrawArrow(Picture& picture, const Arrow& arrow, double thickness, Color color) {
  const Spot way = arrow.to - arrow.from;
  // The same curve serves both ways.
  const double side = way.x > 0 || (way.x == 0 && way.y < 0) ? 1 : -1;
  const Spot lift = way.Turned() * (side * arrow.bow / way.length());
  const int pieces = 1 + static_cast<int>(2 * std::sqrt(arrow.bow));
  std::vector<Spot> line;
  for (int i = 0; i <= pieces; ++i) {
    const double along = 1.0 * i / pieces;
    line.push_back(arrow.from + way * along + lift * (4 * along * (1 - along)));
  }
  const double head = std::min(2.6 * thickness, way.length() / 3);
  AddHead(line, head);
  if (arrow.two_way) {
    std::ranges::reverse(line);
    AddHead(line, head);
  }
  if (thickness >= 2) picture.Stroke(line, thickness + 3, kHaloColor, 0.85);
  picture.Stroke(line, thickness, color);
}

FloorTag TagOf(const Link& link, int floor) {
  return link.from.floor == floor ? FloorTag{link.from, link.to.floor, true}
                                  : FloorTag{link.to, link.from.floor, link.two_way};
}

Spot TagSize(const FloorTag& tag, int dot) { return PillSize(TextOf(tag), dot); }

void DrawTag(Picture& picture, Spot centre, const FloorTag& tag, int dot, Color color) {
  DrawPill(picture, centre, TextOf(tag), dot, tag.leaves ? kHaloColor : color,
           tag.leaves ? color : kHaloColor);
}

Spot TurnBadgeSize(int turn, int dot) { return PillSize(std::to_string(turn), dot); }

void DrawTurnBadge(Picture& picture, Spot centre, int turn, int dot, Color color) {
  DrawPill(picture, centre, std::to_string(turn), dot, kHaloColor, color);
}

}  // namespace gridwend::cli
