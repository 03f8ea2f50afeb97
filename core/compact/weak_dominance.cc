#include "core/compact/weak_dominance.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <tuple>
#include <utility>

#include "core/regions/window_regions.h"
#include "core/search/grid_route.h"

namespace gridwend::core {
namespace {

// The way round by another gate may cost this many sides of a cluster, at the agent's least weight,
// in each of the two clusters.
constexpr double kDearestWayRound = 2;

// One agent on one border: its entrances, and each position's regions in the two clusters.
struct AgentOnBorder {
  const PositionView* view = nullptr;
  absl::InlinedVector<Entrance, 8> entrances;
  std::vector<std::pair<int, int>> regions;
};

// For each position of a border, the mask of the agents that have a gate there.
using BorderMasks = std::vector<uint32_t>;

BorderMasks PlaceOnePerEntrance(const std::vector<AgentOnBorder>& agents, size_t positions) {
  BorderMasks open(positions);
  std::vector<std::pair<Entrance, uint32_t>> entrances;
  for (size_t agent = 0; agent < agents.size(); ++agent) {
    for (const Entrance& entrance : agents[agent].entrances) {
      entrances.emplace_back(entrance, 1U << agent);
      for (int at = entrance.first; at <= entrance.last; ++at) open[at] |= 1U << agent;
    }
  }
  // Narrow entrances have the least choice, so they choose first and wider ones join them.
  std::stable_sort(entrances.begin(), entrances.end(), [](const auto& a, const auto& b) {
    return a.first.last - a.first.first < b.first.last - b.first.first;
  });
  BorderMasks masks(positions);
  for (const auto& [entrance, agent] : entrances) {
    const int twice_middle = entrance.first + entrance.last;
    const auto merit = [&](int at) {
      return std::tuple(masks[at] != 0, std::popcount(open[at]), -std::abs(2 * at - twice_middle));
    };
    int best = entrance.first;
    for (int at = best + 1; at <= entrance.last; ++at) {
      if (merit(at) > merit(best)) best = at;
    }
    masks[best] |= agent;
  }
  return masks;
}

bool IsCheapWithin(GridSearch& grid, const PositionView& view, const BlockLayout& layout,
                   const Box& cluster, Coord from, Coord to) {
  const double most = kDearestWayRound * layout.size() * view.mobility().cheapest;
  const Targets target(layout, view.mobility(), from, {&to, 1});
  return FindOnGrid(grid, view, from, target, {cluster, most}).value().found();
}

// `is_cheap(view, dropped, kept)` judges the way round between two offsets.
void DropDominated(const std::vector<AgentOnBorder>& agents, const auto& is_cheap,
                   BorderMasks& masks) {
  const int positions = static_cast<int>(masks.size());
  const auto dominates = [&](int kept, int dropped) {
    if (kept < 0 || kept >= positions || masks[kept] == 0) return false;
    for (size_t agent = 0; agent < agents.size(); ++agent) {
      const auto& regions = agents[agent].regions;
      if ((masks[dropped] >> agent & 1) == 0) continue;
      if (regions[kept] != regions[dropped] || !is_cheap(*agents[agent].view, dropped, kept))
        return false;
    }
    return true;
  };
  // From the corners inward, so that the gates which stay tend to be central.
  for (int turn = 0; turn < positions; ++turn) {
    const int dropped = turn % 2 == 0 ? turn / 2 : positions - 1 - turn / 2;
    for (int distance = 1; distance < positions && masks[dropped] != 0; ++distance) {
      for (const int kept : {dropped - distance, dropped + distance}) {
        if (dominates(kept, dropped)) masks[kept] |= std::exchange(masks[dropped], 0);
      }
    }
  }
}

}  // namespace

CompactGates PlaceCompactGates(std::span<const PositionView* const> agents,
                               const BlockLayout& layout, Coord cluster) {
  const Box area = layout.AreaOf(cluster);
  CompactGates result = {.by_agent = std::vector<SideOffsets>(agents.size())};
  GridSearch grid;
  std::vector<WindowRegions> inside;
  std::vector<std::vector<int64_t>> gates_in_region;
  for (const PositionView* view : agents) {
    gates_in_region.emplace_back(inside.emplace_back(*view, area).count());
  }
  for (int side = 0; side < kSides; ++side) {
    if (!layout.HasNeighbour(cluster, side)) continue;
    const Box border = SideOf(area, side);
    const Box other_area = layout.AreaOf(cluster + kAcross[side]);
    std::vector<AgentOnBorder> on_border(agents.size());
    for (size_t agent = 0; agent < agents.size(); ++agent) {
      auto& [view, entrances, regions] = on_border[agent];
      view = agents[agent];
      entrances = FindEntrances(*agents[agent], border);
      const WindowRegions outside(*agents[agent], other_area);
      for (int at = 0; at < border.area(); ++at) {
        const Coord position = border.origin() + Along(side) * at;
        regions.emplace_back(inside[agent].RegionAt(position - area.origin()),
                             outside.RegionAt(position - other_area.origin()));
      }
      for (const Entrance& entrance : entrances) {
        ++result.unpruned_nodes;
        // Its inter-edge, and an intra-edge each way with every gate so far that it can reach.
        result.unpruned_edges += 1 + 2 * gates_in_region[agent][regions[entrance.first].first]++;
      }
    }
    BorderMasks masks = PlaceOnePerEntrance(on_border, border.area());
    const auto is_cheap = [&](const PositionView& view, int dropped, int kept) {
      const Coord from = border.origin() + Along(side) * dropped;
      const Coord to = border.origin() + Along(side) * kept;
      return IsCheapWithin(grid, view, layout, area, from, to) &&
             IsCheapWithin(grid, view, layout, other_area, from, to);
    };
    DropDominated(on_border, is_cheap, masks);
    for (size_t at = 0; at < masks.size(); ++at) {
      for (size_t agent = 0; agent < agents.size(); ++agent) {
        if ((masks[at] >> agent & 1) != 0) result.by_agent[agent][side].push_back(at);
      }
    }
  }
  return result;
}

}  // namespace gridwend::core
