#pragma once

#include <vector>

#include "core/route/graph_search.h"
#include "core/route/grid_search.h"
#include "core/route/smoother.h"
#include "core/route/tree_search.h"
#include "core/search/query.h"

namespace gridwend::core {

struct SearchScratch::Parts {
  GridSearch grid;
  GraphSearch graph;
  TreeSearch tree;
  Smoother smoother;
  std::vector<Point> targets;
  // The corners of the route that a Router found last.
  std::vector<Point> corners;
};

}  // namespace gridwend::core
