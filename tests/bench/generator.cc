#include "tests/bench/generator.h"

#include <cmath>
#include <cstdint>

namespace gridwend::bench {
namespace {

// From -1 to 1, and the same for the same arguments.
double LatticeValue(uint64_t field, int x, int y) {
  uint64_t bits =
      (field * 0x9e3779b97f4a7c15U) ^ (static_cast<uint64_t>(y) << 32 | static_cast<uint32_t>(x));
  for (const uint64_t factor : {0xbf58476d1ce4e5b9U, 0x94d049bb133111ebU, 0xbf58476d1ce4e5b9U}) {
    bits = (bits ^ bits >> 30) * factor;
  }
  return static_cast<double>(bits >> 11) / static_cast<double>(uint64_t{1} << 52) - 1;
}

// Smooth noise whose largest features are about `scale` cells across.
double Noise(uint64_t field, Point cell, int scale, int octaves) {
  double sum = 0;
  for (int octave = 0; octave < octaves; ++octave, scale /= 2) {
    const auto ease = [&](int at) {
      const double part = static_cast<double>(at % scale) / scale;
      return part * part * (3 - 2 * part);
    };
    const auto across = [&](int row) {
      return std::lerp(LatticeValue(field * 8 + octave, cell.x / scale, row),
                       LatticeValue(field * 8 + octave, cell.x / scale + 1, row), ease(cell.x));
    };
    sum +=
        std::lerp(across(cell.y / scale), across(cell.y / scale + 1), ease(cell.y)) / (1 << octave);
  }
  return sum;
}

char SymbolAt(uint64_t seed, Point cell) {
  // Roads and ridges follow the contours of fields of their own.
  if (std::abs(Noise(seed * 8, cell, 192, 2)) < 0.02) return 'G';
  const double height = Noise(seed * 8 + 1, cell, 96, 4);
  if (height < -0.55) return 'W';
  if (height < -0.42) return 'S';
  if (height > 0.7 || (height > 0 && std::abs(Noise(seed * 8 + 2, cell, 80, 3)) < 0.05)) return '@';
  return Noise(seed * 8 + 3, cell, 48, 3) > 0.45 ? 'T' : '.';
}

}  // namespace

Grid GenerateLandscape(int side, int seed) {
  Grid grid = {.width = side, .height = side};
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) grid.cells += SymbolAt(seed, {x, y});
  }
  return grid;
}

Rules LandscapeRules() {
  return {.terrains = {{"ground", "."},
                       {"road", "G"},
                       {"swamp", "S"},
                       {"forest", "T"},
                       {"water", "W"},
                       {"rock", "@"}},
          .agents = {{"infantry", 1, {{"ground", 1}, {"road", 0.5}, {"swamp", 3}, {"forest", 2}}},
                     {"tank", 2, {{"ground", 1}, {"road", 0.75}, {"swamp", 5}}},
                     {"hover", 3, {{"ground", 1}, {"road", 1}, {"swamp", 1}, {"water", 1}}}}};
}

}  // namespace gridwend::bench
