#include "core/search/inspect.h"

#include <algorithm>

#include "core/base/status_macros.h"
#include "core/grid/clearance.h"
#include "core/hierarchy/agent_layer.h"

namespace gridwend::core {
namespace {

absl::StatusOr<const AgentLayer*> LayerToInspect(const Snapshot& snapshot, const std::string& agent,
                                                 const Rect& window) {
  GRIDWEND_ASSIGN_OR_RETURN(const int index, FindAgent(snapshot.rules(), agent));
  GRIDWEND_RETURN_IF_ERROR(snapshot.cells().CheckInside("window", window));
  return &snapshot.layer(index);
}

void AppendCluster(const AgentLayer& layer, Point block, InspectedGraph& graph) {
  const Cluster& cluster = layer.ClusterAt(block);
  const auto position_of = [&](int node) {
    return block * layer.layout.size() + cluster.NodeAt(cluster.GateAt(node));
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

absl::StatusOr<std::vector<uint8_t>> InspectClearance(const Snapshot& snapshot,
                                                      const std::string& agent,
                                                      const Rect& window) {
  GRIDWEND_ASSIGN_OR_RETURN(const AgentLayer* layer, LayerToInspect(snapshot, agent, window));
  return ComputeClearance(snapshot.cells(), layer->mobility, window, kMaxAgentSize);
}

absl::StatusOr<std::vector<uint32_t>> InspectRegions(const Snapshot& snapshot,
                                                     const std::string& agent, const Rect& window) {
  GRIDWEND_ASSIGN_OR_RETURN(const AgentLayer* layer, LayerToInspect(snapshot, agent, window));
  const PositionView view(snapshot.cells(), layer->mobility, layer->positions);
  std::vector<uint32_t> regions;
  regions.reserve(window.area());
  for (int y = window.y; y < window.bottom(); ++y) {
    for (int x = window.x; x < window.right();) {
      const bool open = view.IsOpen({x, y});
      const int end = view.FindInRow({x, y}, window.right(), !open);
      regions.insert(regions.end(), end - x, open ? layer->regions.RegionAt({x, y}) + 1 : 0);
      x = end;
    }
  }
  return regions;
}

absl::StatusOr<InspectedGraph> InspectGraph(const Snapshot& snapshot, const std::string& agent,
                                            const Rect& window) {
  GRIDWEND_ASSIGN_OR_RETURN(const AgentLayer* layer, LayerToInspect(snapshot, agent, window));
  const Point first = layer->layout.HomeOf(window.origin());
  const Point last = layer->layout.HomeOf({window.right() - 1, window.bottom() - 1});
  InspectedGraph graph;
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) {
      if (window.Contains(Point{x, y} * layer->layout.size())) AppendCluster(*layer, {x, y}, graph);
    }
  }
  return graph;
}

}  // namespace gridwend::core
