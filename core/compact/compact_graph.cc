#include "core/compact/compact_graph.h"

#include "core/base/interner.h"
#include "core/base/status_macros.h"
#include "core/compact/weak_dominance.h"

namespace gridwend::core {
namespace {

// Weights are written as runs, which keeps the keys of a large build small.
std::string ClusterKey(size_t agent, const Box& area, const std::vector<float>& weights,
                       const SideOffsets& gates) {
  std::string key = MakeKey(agent, area.width, area.height);
  for (const Offsets& offsets : gates) {
    key.push_back(static_cast<char>(offsets.size()));
    AppendToKey(key, offsets.data(), offsets.size());
  }
  float previous = 0;
  for (size_t i = 0; i < weights.size(); ++i) {
    if (weights[i] != previous) key += MakeKey(static_cast<uint16_t>(i), previous = weights[i]);
  }
  return key;
}

}  // namespace

absl::Status CompactGraph::Rebuild(std::span<const PositionView* const> agents,
                                   std::span<const Box> changed, const Workers& workers,
                                   MemoryBudget& budget) {
  // Whether a gate is dropped depends on the clusters on both sides of it.
  const std::vector<int> indices = layout_.WithNeighbours(layout_.BlocksOver(changed));
  std::vector by_agent(agents.size(), std::vector<std::shared_ptr<const Cluster>>(indices.size()));
  std::vector<std::shared_ptr<const AnnotatedCluster>> merged(indices.size());
  Interner<Cluster> distinct;
  Interner<AnnotatedCluster> distinct_merged;
  GRIDWEND_RETURN_IF_ERROR(workers.ForEach(indices.size(), [&](size_t i) {
    if (!budget.Spend(0)) return;
    const Box area = layout_.AreaOf(layout_.BlockAt(indices[i]));
    const CompactGates gates = PlaceCompactGates(agents, layout_, layout_.BlockAt(indices[i]));
    std::vector<const Cluster*> own(agents.size());
    for (size_t agent = 0; agent < agents.size(); ++agent) {
      const std::vector<float> weights = agents[agent]->ReadWeights(area);
      by_agent[agent][i] =
          distinct.Get(ClusterKey(agent, area, weights, gates.by_agent[agent]), [&] {
            auto cluster = MakeMapPart<Cluster>(*agents[agent], lengths_, area, weights,
                                                gates.by_agent[agent]);
            budget.Spend(cluster->bytes());
            return cluster;
          });
      own[agent] = by_agent[agent][i].get();
    }
    std::string key = MakeKey(gates.unpruned_nodes, gates.unpruned_edges);
    AppendToKey(key, own.data(), own.size());
    merged[i] = distinct_merged.Get(std::move(key), [&] {
      std::shared_ptr<AnnotatedCluster> cluster = AnnotatedCluster::Merge(own);
      cluster->counts.unpruned_nodes = gates.unpruned_nodes;
      cluster->counts.unpruned_edges = gates.unpruned_edges;
      budget.Spend(cluster->bytes());
      return cluster;
    });
  }));
  GRIDWEND_RETURN_IF_ERROR(budget.Reserve(0));
  for (size_t agent = 0; agent < agents.size(); ++agent)
    clusters_[agent].Assign(indices, by_agent[agent]);
  annotated_.Assign(indices, merged);
  return absl::OkStatus();
}

void CompactGraph::CountBytes(ByteCounter& counter) const {
  for (const SharedArray<Cluster>& clusters : clusters_) {
    counter.Add(clusters.bytes());
    for (size_t index = 0; index < clusters.size(); ++index)
      counter.AddOnce(clusters[index].get(), clusters[index]->bytes());
  }
  annotated_.CountBytes(counter);
}

}  // namespace gridwend::core
