#include "core/query/questions.h"

#include <algorithm>

#include "core/base/status_macros.h"
#include "core/grid/clearance.h"
#include "core/hierarchy/agent_layer.h"

namespace gridwend::core {
namespace {

std::vector<uint32_t> NumberRegions(const PositionView& view, const RegionTree& regions,
                                    const Box& window) {
  std::vector<uint32_t> numbers(window.area());
  for (int y = window.y; y < window.bottom(); ++y) {
    const auto row = numbers.begin() + ptrdiff_t{y - window.y} * window.width;
    for (Box run = {window.x, y, 0, 1};
         !(run = view.FindRun({run.right(), y}, window.right())).empty();) {
      std::fill_n(row + (run.x - window.x), run.width, regions.RegionAt(run.origin()) + 1);
    }
  }
  return numbers;
}

// Neighbours share their gates, so each lists those of two sides. A pair of gates comes once.
void AppendCluster(const Frame& frame, const AgentLayer& layer, Coord block, Inspection& graph) {
  const Cluster& cluster = layer.ClusterAt(block);
  const auto position_of = [&](int gate) {
    return frame.Show(block * layer.layout.size() + cluster.PositionOf(cluster.GateAt(gate)));
  };
  for (int from = 0; from < cluster.gates(); ++from) {
    const int side = cluster.GateAt(from).side;
    if (side == kWest || side == kNorth) graph.transitions.push_back(position_of(from));
    for (int to = from + 1; to < cluster.gates(); ++to) {
      const double ticks =
          cluster.crossings->costs[static_cast<size_t>(from) * cluster.gates() + to];
      if (ticks == kNoRoute || ticks == 0) continue;
      graph.edges.push_back({position_of(from), position_of(to), ticks / layer.ticks.straight});
    }
  }
}

}  // namespace

absl::StatusOr<Inspection> Inspect(const Snapshot& snapshot, const InspectQuery& query,
                                   QueryContext& context) {
  const Frame frame = snapshot.frame();
  const TerrainGrid& cells = snapshot.cells();
  GRIDWEND_ASSIGN_OR_RETURN(const int agent, FindAgent(snapshot.rules(), query.agent));
  GRIDWEND_ASSIGN_OR_RETURN(const Box window,
                            query.window ? frame.Place("window", *query.window) : cells.bounds());
  const AgentLayer& layer = snapshot.layer(agent);
  Inspection shown = {.window = frame.Show(window)};
  if (query.layer == InspectLayer::kClearance) {
    shown.values = ComputeClearance(cells, layer.mobility, window, kMaxAgentSize);
  } else if (query.layer == InspectLayer::kRegions) {
    shown.values =
        NumberRegions(PositionView(cells, layer.mobility, layer.positions), layer.regions, window);
  } else {
    for (const int index : layer.layout.BlocksOver({&window, 1})) {
      const Coord block = layer.layout.BlockAt(index);
      if (window.Contains(block * layer.layout.size())) AppendCluster(frame, layer, block, shown);
      GRIDWEND_RETURN_IF_ERROR(context.Poll());
    }
  }
  return shown;
}

}  // namespace gridwend::core
