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
    view.ForEachRunIn({window.x, y, window.width, 1}, [&](const Box& run) {
      std::fill_n(row + (run.x - window.x), run.width, regions.RegionAt(run.origin()) + 1);
    });
  }
  return numbers;
}

// A value for each cell of `area`, row by row as users count them. `compute` gives those of a box.
template <typename Compute>
std::vector<uint32_t> ReadValues(const Frame& frame, const Rect& area, const Compute& compute) {
  constexpr int kRowsInABand = 64;
  std::vector<uint32_t> values = SpendingVector<uint32_t>(int64_t{area.width} * area.height);
  const Area whole = frame.Place(area);
  for (int top = whole.box.y; top < whole.box.bottom(); top += kRowsInABand) {
    Area band = whole;
    band.box = whole.box.Intersect({whole.box.x, top, whole.box.width, kRowsInABand});
    const Box around = band.Bounds();
    const std::vector<uint32_t> computed = compute(around);
    for (int y = top; y < around.bottom(); ++y) {
      const Box row = band.Row(y);
      Spend(int64_t{3} * row.width);
      for (int x = row.x; x < row.right(); ++x) {
        const Point cell = frame.Show({x, y}, area.floor);
        values[static_cast<size_t>(cell.y - area.y) * area.width + cell.x - area.x] =
            computed[static_cast<size_t>(y - top) * around.width + x - around.x];
      }
    }
  }
  return values;
}

// Whether a block is shown with a window: its first position is in it, once moved onto the floor.
bool StartsIn(const Frame& frame, const Rect& window, Coord first) {
  const Point cell = frame.Show(first, window.floor);
  const Rect& whole = frame.RectOf(window.floor);
  return Box{window.x, window.y, window.width, window.height}.Contains(
      {std::clamp(cell.x, 0, whole.width - 1), std::clamp(cell.y, 0, whole.height - 1)});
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
      if (piece->PortAt(gate) != nullptr) {
        first = gate + 1;
        continue;
      }
      if (gates[gate].side == kWest || gates[gate].side == kNorth)
        shown.transitions.push_back(position_of(gate));
      if (gate + 1 < piece->size && piece->PortAt(gate + 1) == nullptr &&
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
        if (to > from && costs[to] > 0 && costs[to] < kFar<Cost>)
          shown.edges.push_back(
              {position_of(from), position_of(to), tree.ticks().CostOf(costs[to])});
      }
    }
  }
}

}  // namespace

absl::StatusOr<Inspection> Inspect(const Scene& scene, const InspectQuery& query,
                                   QueryContext& /*context*/) {
  const Snapshot& snapshot = scene.snapshot;
  const Frame& frame = snapshot.frame();
  const World& world = snapshot.world();
  GRIDWEND_ASSIGN_OR_RETURN(const int agent, FindAgent(snapshot.rules(), query.agent));
  Inspection shown = {.window = query.window.value_or(frame.RectOf(0))};
  GRIDWEND_ASSIGN_OR_RETURN(const Area window, frame.Place("window", shown.window));
  const AgentLayer& layer = snapshot.layer(agent);
  if (query.layer != InspectLayer::kGraph) {
    const PositionView view(world, layer.mobility, layer.positions);
    shown.values = ReadValues(frame, shown.window, [&](const Box& band) {
      return query.layer == InspectLayer::kClearance
                 ? ComputeClearance(world, layer.mobility, band, kMaxAgentSize)
                 : NumberRegions(view, layer.regions, band);
    });
  } else {
    const CompactGraph* compact = snapshot.compact();
    const BlockLayout& layout = compact != nullptr ? compact->layout() : layer.tree.layout();
    shown.cluster_corner = frame.Show(Coord{0, 0}, shown.window.floor);
    const Box around = window.Bounds().Grown(0, layout.size()).Intersect(window.floor);
    for (const int index : layout.BlocksOver({&around, 1})) {
      const Coord block = layout.BlockAt(index);
      if (!StartsIn(frame, shown.window, block * layout.size())) continue;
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
