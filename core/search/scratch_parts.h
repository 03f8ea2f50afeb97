#pragma once

#include <vector>

#include "core/route/graph_search.h"
#include "core/route/grid_search.h"
#include "core/route/jump_search.h"
#include "core/route/straightener.h"
#include "core/route/tightener.h"
#include "core/route/tree_search.h"
#include "core/search/query.h"

namespace gridwend::core {

struct SearchScratch::Parts {
  GridSearch grid;
  JumpSearch jumps;
  GraphSearch graph;
  TreeSearch tree;
  Straightener straightener;
  Tightener tightener;
  std::vector<Point> targets;
  // The corners of the route that a Router found last.
  std::vector<Point> corners;
};

}  // namespace gridwend::core
