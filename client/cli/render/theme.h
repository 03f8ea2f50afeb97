#pragma once

#include <cstddef>
#include <vector>

#include "client/cli/render/picture.h"

namespace gridwend::cli {

inline constexpr Color kPaperColor = Color::Hex(0x171b24);
inline constexpr Color kLabelColor = Color::Hex(0xd5dae3);
inline constexpr Color kHaloColor = Color::Hex(0xffffff);
inline constexpr Color kEdgeColor = Color::Hex(0x4453c4);
inline constexpr Color kNodeColor = Color::Hex(0xf08a24);
inline constexpr Color kBlockedColor = Color::Hex(0xc62828);
inline constexpr Color kOccupiedColor = Color::Hex(0x7b3fa0);
inline constexpr Color kAvoidedColor = Color::Hex(0xf5a300);
inline constexpr Color kStopColor = Color::Hex(0x5c0a14);
inline constexpr Color kPassColor = Color::Hex(0x2fb5e8);
// Of those two, over the ground.
inline constexpr double kZoneOpacity = 0.65;
inline constexpr Color kSeenColor = Color::Hex(0xffe98a);
// For a unit with no goal.
inline constexpr Color kIdleColor = Color::Hex(0x5b6270);
inline constexpr Color kFenceColor = Color::Hex(0x4a2412);
inline constexpr Color kFenceRimColor = Color::Hex(0xf6e3b8);
inline constexpr Color kLinkColor = Color::Hex(0x0b6b72);
// For a link that the picture's agent may not take.
inline constexpr Color kBarredLinkColor = Color::Hex(0x8d929c);

// One for each terrain, all different: blue for a name with "water" in it, and so on.
std::vector<Color> TerrainColors(const Rules& rules);

// For the nth path or region.
Color AccentColor(size_t index);

// From light at 0 to dark at 1.
Color RampColor(double share);

}  // namespace gridwend::cli
