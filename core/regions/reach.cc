#include "core/regions/reach.h"

#include <vector>

#include "core/base/interrupt.h"

namespace gridwend::core {

RegionLinks::RegionLinks(const PositionView& view, const RegionTree& regions) {
  view.ForEachHopIn(view.bounds(), [&](const Hop& hop) {
    if (hop.links[Heading::kAway] == nullptr) return;
    const uint32_t from = regions.RegionAt(hop.here);
    const uint32_t to = regions.RegionAt(hop.there);
    if (from == to) return;
    pairs_[Heading::kAway].emplace_back(from, to);
    pairs_[Heading::kToward].emplace_back(to, from);
  });
  for (auto& pairs : pairs_.items) {
    std::ranges::sort(pairs, Spending(std::less()));
    pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
    pairs.shrink_to_fit();
  }
}

void RegionLinks::Spread(Heading heading, Reach& reach) const {
  const auto& pairs = pairs_[heading];
  // By the index of a region's first pair.
  std::vector<bool> is_done(pairs.size());
  for (size_t next = 0; next < reach.size(); ++next) {
    Spend(50);
    const uint32_t region = reach[next];
    auto pair = std::ranges::lower_bound(pairs, std::pair(region, uint32_t{0}));
    if (pair == pairs.end() || pair->first != region || is_done[pair - pairs.begin()]) continue;
    is_done[pair - pairs.begin()] = true;
    for (; pair != pairs.end() && pair->first == region; ++pair) reach.push_back(pair->second);
  }
  std::sort(reach.begin(), reach.end(), Spending(std::less()));
  reach.erase(std::unique(reach.begin(), reach.end()), reach.end());
}

}  // namespace gridwend::core
