#pragma once

#include <string>
#include <vector>

#include "gridwend/types.h"

namespace gridwend::bench {

// A square landscape of ground, forest, swamp, lakes, ridges and roads. Its features have the same
// size on a map of any side, and its symbols are valid under the default rules too, where roads
// count as ground.
Grid GenerateLandscape(int side, int seed);

// Agents of several sizes, capabilities and costs for that landscape.
Rules LandscapeRules();

// A square map on which one agent's tree is large, or its edits are slow.
struct HardMap {
  std::string name;
  Grid grid;
  // Each terrain has one symbol. The agent's come first, by rising cost, and the last is a wall.
  Rules rules;
};

// A heightmap of 16 costs, 20% scattered trees that block or that cost 4, and a checkerboard of
// single cells that cost 1 and 2.
std::vector<HardMap> GenerateHardMaps(int side, int seed);

}  // namespace gridwend::bench
