#pragma once

#include <memory>
#include <tuple>
#include <vector>

#include "core/compact/compact_router.h"
#include "core/search/descent.h"
#include "core/search/grid_search.h"
#include "core/search/leaf_search.h"
#include "core/search/tree_search.h"

namespace gridwend::core {

// The searches, each with the memory that it keeps from one query to the next.
struct Scratch {
  // These are large, so each is made when it is first needed.
  template <typename Search>
  Search& Get() {
    auto& search = std::get<std::unique_ptr<Search>>(large);
    if (!search) search = std::make_unique<Search>();
    return *search;
  }

  GridSearch grid;
  CompactScratch compact;
  std::vector<Coord> targets;
  std::tuple<std::unique_ptr<TreeSearch<int32_t>>, std::unique_ptr<TreeSearch<int64_t>>,
             std::unique_ptr<Descent<int32_t>>, std::unique_ptr<Descent<int64_t>>,
             std::unique_ptr<LeafSearch>>
      large;
};

}  // namespace gridwend::core
