#pragma once

#include <vector>

#include "core/compact/graph_search.h"
#include "core/refine/straightener.h"
#include "core/refine/tightener.h"
#include "core/search/grid_search.h"
#include "core/search/jump_search.h"
#include "core/search/tree_search.h"

namespace gridwend::core {

// The searches, each with the memory that it keeps from one query to the next.
struct Scratch {
  GridSearch grid;
  JumpSearch jumps;
  GraphSearch graph;
  TreeSearch tree;
  Straightener straightener;
  Tightener tightener;
  std::vector<Coord> targets;
  // The corners of the route that a Router found last.
  std::vector<Coord> corners;
};

}  // namespace gridwend::core
