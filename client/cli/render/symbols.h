#pragma once

#include <array>
#include <span>

#include "client/cli/render/picture.h"

// How fences, links and the ends of turns look, on the map and in its legend. Lengths are in
// pixels.
namespace gridwend::cli {

// Each from one end to the other.
void DrawFences(Picture& picture, std::span<const std::array<Spot, 2>> fences, double thickness);

struct Arrow {
  Spot from;
  Spot to;
  bool two_way = false;
  // How far its middle lies above the straight line, so that it looks like a leap.
  double bow = 0;
};
void DrawArrow(Picture& picture, const Arrow& arrow, double thickness, Color color);

// One end of a link between two floors.
struct FloorTag {
  Point cell;
  int other_floor = 0;
  // Whether the link can be taken from here.
  bool leaves = true;
};
// `floor` must be that of one of its ends.
FloorTag TagOf(const Link& link, int floor);

// A label with the other floor and a triangle that points the way of travel. It is solid if the
// link leaves here, and else hollow. `dot` is as for lettering.
Spot TagSize(const FloorTag& tag, int dot);
void DrawTag(Picture& picture, Spot centre, const FloorTag& tag, int dot, Color color);

// A label with a turn's number.
Spot TurnBadgeSize(int turn, int dot);
void DrawTurnBadge(Picture& picture, Spot centre, int turn, int dot, Color color);

}  // namespace gridwend::cli
