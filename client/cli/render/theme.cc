#include "client/cli/render/theme.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"

namespace gridwend::cli {
namespace {

constexpr Color kOpenGroundColor = Color::Hex(0xece6d6);
constexpr Color kEmptyColor = Color::Hex(0x1e2431);
constexpr Color kSolidColor = Color::Hex(0x343b4a);

std::optional<Color> ColorForName(const std::string& name) {
  struct Association {
    const char* words;
    Color color;
  };
  constexpr std::array<Association, 17> kAssociations = {{
      {"wall block", kSolidColor},
      {"shallow ford ice", Color::Hex(0xb3d9ec)},
      {"water river lake sea ocean", Color::Hex(0x74aedb)},
      {"forest tree wood bush", Color::Hex(0x6f9f6c)},
      {"grass meadow plain field", Color::Hex(0xc9dcaa)},
      {"swamp marsh mud bog", Color::Hex(0xa5a377)},
      {"road path bridge street door", Color::Hex(0xd3b384)},
      {"sand desert beach", Color::Hex(0xefdb9f)},
      {"mountain rock stone cliff", Color::Hex(0x968e8a)},
      {"hill", Color::Hex(0xbdb78f)},
      {"lava fire", Color::Hex(0xdd7350)},
      {"ground floor open", kOpenGroundColor},
      {"stair ladder", Color::Hex(0xb9b2a4)},
      {"sky void abyss", kEmptyColor},
      {"town city village house", Color::Hex(0xb9684f)},
      {"carpet rug", Color::Hex(0xd9a79b)},
      {"hay straw crop", Color::Hex(0xe6c65c)},
  }};
  const std::string lower = absl::AsciiStrToLower(name);
  // Too many names have it in them.
  if (lower == "air") return kEmptyColor;
  for (const auto& [words, color] : kAssociations) {
    for (const absl::string_view word : absl::StrSplit(words, ' ')) {
      if (absl::StrContains(lower, word)) return color;
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<Color> TerrainColors(const Rules& rules) {
  std::vector<Color> colors;
  for (const Terrain& terrain : rules.terrains) {
    const bool crossed =
        std::any_of(rules.agents.begin(), rules.agents.end(),
                    [&](const Agent& agent) { return agent.costs.contains(terrain.name); });
    const Color wanted =
        ColorForName(terrain.name).value_or(crossed ? kOpenGroundColor : kSolidColor);
    Color color = wanted;
    for (size_t tries = 0; tries < 64 && std::count(colors.begin(), colors.end(), color) > 0;
         ++tries) {
      color = wanted.Toward(AccentColor(tries), 0.25 + 0.01 * static_cast<double>(tries));
    }
    colors.push_back(color);
  }
  return colors;
}

Color AccentColor(size_t index) {
  constexpr std::array<uint32_t, 8> kAccents = {0xe5383b, 0x1c64d9, 0xf07f13, 0x8e3fc7,
                                                0x009b77, 0xe0479e, 0x8a5a2b, 0x00a3c4};
  return Color::Hex(kAccents[index % kAccents.size()]);
}

Color RampColor(double share) {
  constexpr std::array<uint32_t, 5> kStops = {0xffe98a, 0xfdb15a, 0xee6d62, 0xb5438f, 0x5f349c};
  const double place = std::clamp(share, 0.0, 1.0) * (kStops.size() - 1);
  const size_t stop = std::min(static_cast<size_t>(place), kStops.size() - 2);
  return Color::Hex(kStops[stop])
      .Toward(Color::Hex(kStops[stop + 1]), place - static_cast<double>(stop));
}

}  // namespace gridwend::cli
