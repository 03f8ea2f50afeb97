#include "core/compact/overlaid_clusters.h"

namespace gridwend::core {

OverlaidClusters::OverlaidClusters(const AgentLayer& layer, const PositionView& view)
    : layer_(layer), view_(view) {
  if (view.overlaid().empty()) return;
  std::vector<int> clusters = layer.layout.BlocksOver(WithGateMargin(view.overlaid()));
  touched_.insert(clusters.begin(), clusters.end());
  // Weak dominance relied on ways through the touched clusters, so their borders need all their
  // gates back, on both sides.
  if (!layer.sectors) clusters = layer.layout.WithNeighbours(clusters);
  for (const int index : clusters) opened_[index] = nullptr;
}

const Cluster& OverlaidClusters::At(Coord cluster) {
  if (!IsOpened(cluster)) return layer_.ClusterAt(cluster);
  std::unique_ptr<Cluster>& opened = opened_[layer_.layout.IndexOf(cluster)];
  if (!opened) {
    const Box area = layer_.layout.AreaOf(cluster);
    opened =
        std::make_unique<Cluster>(layer_.mobility, area, view_.ReadWeights(area), GatesOf(cluster));
    opened->Link(view_, layer_.ticks, area.origin());
  }
  return *opened;
}

SideOffsets OverlaidClusters::GatesOf(Coord cluster) const {
  const BlockLayout& layout = layer_.layout;
  const Cluster& stored = layer_.ClusterAt(cluster);
  SideOffsets gates;
  for (int side = 0; side < kSides; ++side) {
    if (!layout.HasNeighbour(cluster, side)) continue;
    if (touched_.contains(layout.IndexOf(cluster)) ||
        touched_.contains(layout.IndexOf(cluster + kAcross[side]))) {
      gates[side] = PlaceGates(view_, SideOf(layout.AreaOf(cluster), side));
    } else {
      const auto first = stored.crossings->offsets.begin() + stored.side_starts[side];
      gates[side].assign(first, first + stored.GatesOn(side));
    }
  }
  return gates;
}

}  // namespace gridwend::core
