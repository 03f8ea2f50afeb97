#include "core/query/questions.h"

#include <algorithm>

#include "core/base/interrupt.h"
#include "core/base/status_macros.h"
#include "core/compact/compact_graph.h"
#include "core/grid/clearance.h"
#include "core/hierarchy/agent_layer.h"

namespace gridwend::core {
namespace {

std::vector<uint32_t> NumberRegions(const PositionView& view, const RegionTree& regions,
                                    const Box& window) {
  std::vector<uint32_t> numbers(window.area());
  for (int y = window.y; y < window.bottom(); ++y) {
    Spend(window.width);
    const auto row = numbers.begin() + ptrdiff_t{y - window.y} * window.width;
    for (Box run = {window.x, y, 0, 1};
         !(run = view.FindRun({run.right(), y}, window.right())).empty();) {
      std::fill_n(row + (run.x - window.x), run.width, regions.RegionAt(run.origin()) + 1);
    }
  }
  return numbers;
}

// Neighbours share their gates, so each lists those of two sides. A pair of gates comes once.
void AppendCluster(const Frame& frame, const CompactGraph& graph, int agent, Coord block,
                   Inspection& shown) {
  const Cluster& cluster = graph.ClusterAt(agent, block);
  const auto position_of = [&](int gate) {
    return frame.Show(block * graph.layout().size() + cluster.PositionOf(gate));
  };
  for (int from = 0; from < cluster.gates(); ++from) {
    const int side = cluster.SideOfGate(from);
    if (side == kWest || side == kNorth) shown.transitions.push_back(position_of(from));
    for (int to = from + 1; to < cluster.gates(); ++to) {
      const double units = cluster.costs[static_cast<size_t>(from) * cluster.gates() + to];
      if (units == kNoRoute || units == 0) continue;
      shown.edges.push_back({position_of(from), position_of(to), units / graph.lengths().straight});
    }
  }
}

// A leaf joins each two of a piece's gates, which is too many to show. So each entrance, a run of
// gates along a side, stands for all of its own with the one in its middle.
template <typename Cost>
void AppendLeaf(const Frame& frame, const SectorTree& tree, const Sector<Cost>& root, Coord block,
                Inspection& shown) {
  Arena arena;
  Workshop<Cost> shop = {tree.ticks(), arena};
  for (const auto& piece : LeafAt(tree.layout(), root, block).pieces) {
    const std::span<const Gate> gates = piece->crossings.gates;
    const auto position_of = [&](int gate) {
      return frame.Show(block * tree.layout().size() + gates[gate].position());
    };
    std::vector<int> middles;
    for (int gate = 0, first = 0; gate < piece->size; ++gate) {
      if (gates[gate].side == kWest || gates[gate].side == kNorth)
        shown.transitions.push_back(position_of(gate));
      if (gate + 1 < piece->size &&
          gates[gate + 1].OrderFrom(kNorth) == gates[gate].OrderFrom(kNorth) + 1 &&
          gates[gate + 1].side == gates[gate].side) {
        continue;
      }
      middles.push_back((std::exchange(first, gate + 1) + gate) / 2);
    }
    const Kinks<Cost> kinks = piece->crossings.kinks.Unpack();
    RowReader<Cost> reader(shop, kinks, piece->size);
    Cost* costs = shop.TakeCosts(piece->size);
    for (const int from : middles) {
      reader.Read(from, costs);
      for (const int to : middles) {
        if (to > from && costs[to] > 0)
          shown.edges.push_back(
              {position_of(from), position_of(to), tree.ticks().CostOf(costs[to])});
      }
    }
  }
}

}  // namespace

absl::StatusOr<Inspection> Inspect(const Snapshot& snapshot, const InspectQuery& query,
                                   QueryContext& /*context*/) {
  const Frame frame = snapshot.frame();
  const TerrainGrid& cells = snapshot.cells();
  GRIDWEND_ASSIGN_OR_RETURN(const int agent, FindAgent(snapshot.rules(), query.agent));
  GRIDWEND_ASSIGN_OR_RETURN(const Box window,
                            query.window ? frame.Place("window", *query.window) : cells.bounds());
  const AgentLayer& layer = snapshot.layer(agent);
  Inspection shown = {.window = frame.Show(window)};
  if (query.layer != InspectLayer::kGraph) {
    constexpr int kRowsInABand = 64;
    const PositionView view(cells, layer.mobility, layer.positions);
    shown.values.reserve(window.area());
    for (int y = window.y; y < window.bottom(); y += kRowsInABand) {
      const Box band = window.Intersect({window.x, y, window.width, kRowsInABand});
      const std::vector<uint32_t> values =
          query.layer == InspectLayer::kClearance
              ? ComputeClearance(cells, layer.mobility, band, kMaxAgentSize)
              : NumberRegions(view, layer.regions, band);
      shown.values.insert(shown.values.end(), values.begin(), values.end());
    }
  } else {
    const CompactGraph* compact = snapshot.compact();
    const BlockLayout& layout = compact != nullptr ? compact->layout() : layer.tree.layout();
    for (const int index : layout.BlocksOver({&window, 1})) {
      const Coord block = layout.BlockAt(index);
      if (!window.Contains(block * layout.size())) continue;
      if (compact != nullptr) AppendCluster(frame, *compact, agent, block, shown);
      layer.tree.VisitRoot([&](const auto* root) {
        if (root != nullptr) AppendLeaf(frame, layer.tree, *root, block, shown);
      });
      Spend(10'000);
    }
  }
  return shown;
}

}  // namespace gridwend::core
