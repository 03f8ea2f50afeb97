#include "core/compact/annotated_graph.h"
#include "core/grid/graph_counts.h"

#include <algorithm>

namespace gridwend::core {
namespace {

using GraphNode = AnnotatedCluster::Node;
using GraphEdge = AnnotatedCluster::Edge;
using EdgeList = absl::InlinedVector<GraphEdge, 256>;

// Sorts the items from `first` on by `key`, and makes one of those whose keys are equal.
template <typename List, typename Key>
void MergeEqual(List& items, size_t first, const Key& key) {
  const auto before = [&](const auto& a, const auto& b) { return key(a) < key(b); };
  if (!std::is_sorted(items.begin() + first, items.end(), before)) {
    std::sort(items.begin() + first, items.end(), before);
  }
  size_t kept = first;
  for (size_t i = first; i < items.size(); ++i) {
    if (kept > first && key(items[kept - 1]) == key(items[i])) {
      items[kept - 1].agents |= items[i].agents;
    } else {
      items[kept++] = items[i];
    }
  }
  items.resize(kept);
}

// Calls `visit(side, offset, column)` for each node.
template <typename Visit>
void ForEachGate(const Cluster& cluster, const Visit& visit) {
  for (uint8_t side = 0; side < kSides; ++side) {
    for (int column = cluster.side_starts[side]; column < cluster.side_starts[side + 1]; ++column) {
      visit(side, static_cast<uint8_t>(cluster.offsets[column]), column);
    }
  }
}

void AppendEdges(const Cluster& cluster, const GraphNode& from, uint32_t agent, EdgeList& edges) {
  const int row = cluster.FindGate(from.side, from.offset);
  const float* costs = &cluster.costs[static_cast<size_t>(row) * cluster.gates()];
  ForEachGate(cluster, [&](uint8_t side, uint8_t offset, int column) {
    if (column != row && costs[column] != kNoRoute) {
      edges.push_back({side, offset, agent, costs[column]});
    }
  });
}

}  // namespace

std::shared_ptr<AnnotatedCluster> AnnotatedCluster::Merge(
    std::span<const Cluster* const> by_agent) {
  std::shared_ptr<AnnotatedCluster> merged = MakeMapPart<AnnotatedCluster>();
  GraphCounts& counts = merged->counts;
  absl::InlinedVector<Node, 64> nodes;
  for (size_t agent = 0; agent < by_agent.size(); ++agent) {
    ForEachGate(*by_agent[agent], [&](uint8_t side, uint8_t offset, int /*column*/) {
      nodes.push_back({side, offset, 1U << agent, 0});
    });
  }

  MergeEqual(nodes, 0, [](const Node& node) { return node.side << 8 | node.offset; });

  EdgeList edges;
  for (Node& node : nodes) {
    node.first_edge = edges.size();
    for (size_t agent = 0; agent < by_agent.size(); ++agent) {
      if ((node.agents >> agent & 1) != 0) AppendEdges(*by_agent[agent], node, 1U << agent, edges);
    }

    MergeEqual(edges, node.first_edge, [](const Edge& edge) {
      return std::pair(edge.to_side << 8 | edge.to_offset, edge.cost);
    });
  }
  merged->nodes.assign(nodes.begin(), nodes.end());
  merged->edges.assign(edges.begin(), edges.end());
  counts.nodes = static_cast<int64_t>(nodes.size());
  counts.edges = static_cast<int64_t>(nodes.size() + edges.size());
  return merged;
}

std::span<const GraphEdge> AnnotatedCluster::EdgesFrom(int side, int offset) const {
  size_t node = 0;
  while (nodes[node].side != side || nodes[node].offset != offset) ++node;
  const size_t end = node + 1 < nodes.size() ? nodes[node + 1].first_edge : edges.size();
  return {edges.data() + nodes[node].first_edge, edges.data() + end};
}

void AnnotatedGraph::Assign(const std::vector<int>& indices,
                            const std::vector<std::shared_ptr<const AnnotatedCluster>>& clusters) {
  for (size_t i = 0; i < indices.size(); ++i) {
    if (const auto& old = clusters_[indices[i]]) counts_ = counts_ - old->counts;
    counts_ = counts_ + clusters[i]->counts;
  }
  clusters_.Assign(indices, clusters);
}

void AnnotatedGraph::CountBytes(ByteCounter& counter) const {
  counter.Add(clusters_.bytes());
  for (size_t index = 0; index < clusters_.size(); ++index) {
    counter.AddOnce(clusters_[index].get(), clusters_[index]->bytes());
  }
}

}  // namespace gridwend::core
