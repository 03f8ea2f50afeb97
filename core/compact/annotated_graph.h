#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/base/byte_counter.h"
#include "core/base/shared_array.h"
#include "core/compact/cluster.h"
#include "gridwend/types.h"

namespace gridwend::core {

// One cluster of the graph that all agents share. A mask has a bit for each agent of the rules.
struct AnnotatedCluster {
  // A node also stands for its inter-edge, which leads to the same position in the cluster across
  // its side, for the same agents, at no cost.
  struct Node {
    uint8_t side;
    uint8_t offset;
    uint32_t agents;
    uint32_t first_edge;
  };
  // A directed intra-edge, for the agents that can take it at that cost, in StepLengths.
  struct Edge {
    uint8_t to_side;
    uint8_t to_offset;
    uint32_t agents;
    float cost;
  };

  // Strong dominance: edges between the same nodes at the same cost become one. It leaves the
  // unpruned counts at 0.
  static std::shared_ptr<AnnotatedCluster> Merge(std::span<const Cluster* const> by_agent);

  // The edges from a node that the cluster has.
  std::span<const Edge> EdgesFrom(int side, int offset) const;
  int64_t bytes() const { return sizeof(*this) + BytesOf(nodes) + BytesOf(edges); }

  // By side, then by offset.
  MapVector<Node> nodes;
  MapVector<Edge> edges;
  GraphCounts counts;
};

class AnnotatedGraph {
 public:
  explicit AnnotatedGraph(int clusters) : clusters_(clusters) {}

  void Assign(const std::vector<int>& indices,
              const std::vector<std::shared_ptr<const AnnotatedCluster>>& clusters);

  const AnnotatedCluster& cluster(int index) const { return *clusters_[index]; }
  const GraphCounts& counts() const { return counts_; }
  void CountBytes(ByteCounter& counter) const;

 private:
  SharedArray<AnnotatedCluster> clusters_;
  GraphCounts counts_;
};

}  // namespace gridwend::core
