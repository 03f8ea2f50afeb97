#include "client/import/rules/sides.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "client/import/base/text.h"

namespace gridwend::importer {
namespace {

constexpr std::array<std::array<absl::string_view, 4>, 8> kSideNames = {{
    {"east", "e", "right", "right"},
    {"southeast", "se", "downright", "bottomright"},
    {"south", "s", "down", "bottom"},
    {"southwest", "sw", "downleft", "bottomleft"},
    {"west", "w", "left", "left"},
    {"northwest", "nw", "upleft", "topleft"},
    {"north", "n", "up", "top"},
    {"northeast", "ne", "upright", "topright"},
}};

}  // namespace

Sides SideToward(double x, double y) {
  constexpr std::array<std::array<int, 3>, 3> kBits = {{{5, 6, 7}, {4, 0, 0}, {3, 2, 1}}};
  const auto third = [](double value) { return value < -0.25 ? 0 : value > 0.25 ? 2 : 1; };
  return 1 << kBits[third(y)][third(x)];
}

absl::StatusOr<Sides> ParseSides(absl::string_view text) {
  Sides sides = 0;
  for (const absl::string_view word :
       absl::StrSplit(text, absl::ByAnyChar(" \t\n,;|"), absl::SkipEmpty())) {
    std::string plain = absl::AsciiStrToLower(word);
    std::erase_if(plain, [](char c) { return c == '-' || c == '_'; });
    const auto* names = std::ranges::find_if(kSideNames, [&](const auto& candidates) {
      return std::ranges::count(candidates, plain) > 0;
    });
    if (names != kSideNames.end()) {
      sides |= 1 << (names - kSideNames.begin());
    } else if (plain != "none") {
      return Invalid(Quoted(word), " is not a side; the sides are ", NameSides(UINT8_MAX));
    }
  }
  return sides;
}

std::string NameSides(Sides sides) {
  std::string names;
  for (size_t bit = 0; bit < kSideNames.size(); ++bit) {
    if ((sides >> bit & 1) != 0)
      absl::StrAppend(&names, names.empty() ? "" : ", ", kSideNames[bit][0]);
  }
  return names;
}

}  // namespace gridwend::importer
