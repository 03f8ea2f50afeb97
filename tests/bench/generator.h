#pragma once

#include "gridwend/types.h"

namespace gridwend::bench {

// A square landscape of ground, forest, swamp, lakes, ridges and roads. Its features have the same
// size on a map of any side, and its symbols are valid under the default rules too, where roads
// count as ground.
Grid GenerateLandscape(int side, int seed);

// Agents of several sizes, capabilities and costs for that landscape.
Rules LandscapeRules();

}  // namespace gridwend::bench
