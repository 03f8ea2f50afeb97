#pragma once

#include <memory>
#include <tuple>
#include <vector>

#include "core/compact/compact_router.h"
#include "core/search/descent.h"
#include "core/search/grid_search.h"
#include "core/search/leaf_search.h"
#include "core/search/tree_search.h"
#include "core/search/turn_search.h"

namespace gridwend::core {

// The searches, each with the memory that it keeps from one query to the next.
struct Scratch {
  // These are large, so each is made when it is first needed.
  template <typename Search>
  Search& Get() {
    auto& search = std::get<std::unique_ptr<Search>>(large_);
    if (!search) search = std::make_unique<Search>();
    return *search;
  }

  GridSearch grid;
  TurnSearch turns;
  CompactScratch compact;
  std::vector<Coord> targets;

 private:
  template <typename... Costs>
  using Large =
      std::tuple<std::unique_ptr<TreeSearch<Costs>>..., std::unique_ptr<LeafField<Costs>>...,
                 std::unique_ptr<ByHeading<Descent<Costs>>>...,
                 std::unique_ptr<ByHeading<LeafSearch<Costs>>>...>;

  Large<int32_t, int64_t> large_;
};

}  // namespace gridwend::core
