#include "tests/bench/generator.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>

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

Grid DrawSquare(int side, const auto& symbol_at) {
  Grid grid = {.width = side, .height = side};
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) grid.cells += symbol_at(Point{x, y});
  }
  return grid;
}

// Its terrains are 'a', 'b' and so on, and then '@'.
Rules RulesWithCosts(const std::vector<double>& costs) {
  Rules rules = {.agents = {{"walker", 1}}};
  for (const double cost : costs) {
    const std::string symbol(1, static_cast<char>('a' + rules.terrains.size()));
    rules.terrains.push_back({symbol, symbol});
    rules.agents[0].costs[symbol] = cost;
  }
  rules.terrains.push_back({"wall", "@"});
  return rules;
}

}  // namespace

Grid GenerateLandscape(int side, int seed) {
  return DrawSquare(side, [&](Point cell) { return SymbolAt(seed, cell); });
}

std::vector<HardMap> GenerateHardMaps(int side, int seed) {
  std::vector<double> heights(16);
  std::iota(heights.begin(), heights.end(), 1);
  const auto height_at = [&](Point cell) {
    return static_cast<char>('a' + std::clamp(8 + 8 * Noise(seed, cell, 96, 5), 0.0, 15.0));
  };
  const auto with_trees = [&](char tree) {
    return DrawSquare(
        side, [&](Point cell) { return LatticeValue(seed, cell.x, cell.y) > 0.6 ? tree : 'a'; });
  };
  const auto square_at = [](Point cell) { return (cell.x + cell.y) % 2 == 0 ? 'a' : 'b'; };
  return {{"heightmap", DrawSquare(side, height_at), RulesWithCosts(heights)},
          {"trees that block", with_trees('@'), RulesWithCosts({1})},
          {"trees that cost 4", with_trees('b'), RulesWithCosts({1, 4})},
          {"checkerboard", DrawSquare(side, square_at), RulesWithCosts({1, 2})}};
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
