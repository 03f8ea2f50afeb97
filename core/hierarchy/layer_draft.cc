#include "core/hierarchy/layer_draft.h"

#include <algorithm>
#include <string>

#include "absl/strings/str_cat.h"
#include "core/base/interner.h"
#include "core/base/status_macros.h"

namespace gridwend::core {
namespace {

constexpr int64_t kGraphBytesForEachEdge = 12;

// Weights are written as runs, which keeps the keys of a large build small.
std::string ClusterKey(const Box& area, const std::vector<float>& weights,
                       const SideOffsets& gates) {
  std::string key = MakeKey(area.width, area.height);
  for (const Offsets& offsets : gates) {
    key.push_back(static_cast<char>(offsets.size()));
    AppendToKey(key, offsets.data(), offsets.size());
  }
  float previous = 0;
  for (size_t i = 0; i < weights.size(); ++i) {
    if (weights[i] == previous) continue;
    previous = weights[i];
    const auto start = static_cast<uint16_t>(i);
    AppendToKey(key, &start, 1);
    AppendToKey(key, &previous, 1);
  }
  return key;
}

}  // namespace

LayerDraft::LayerDraft(const AgentLayer& base, const TerrainGrid& cells,
                       const std::vector<Box>& changed)
    : cells_(cells), layer_(MakeMapPart<AgentLayer>(base)), old_sectors_(base.sectors) {
  for (const Box& area : changed) changed_positions_.push_back(base.mobility.PositionsOver(area));
  changed_tiles_ = PositionGrid::TilesAround(cells.bounds(), changed_positions_);
}

int64_t LayerDraft::AnnotationBytes() const {
  const size_t weights =
      layer_->mobility.uniform() ? 0 : sizeof(uint16_t) * PositionTile::kSide * PositionTile::kSide;
  return static_cast<int64_t>(changed_tiles_.size() * (sizeof(PositionTile) + weights));
}

absl::Status LayerDraft::Annotate(const Workers& workers) {
  GRIDWEND_RETURN_IF_ERROR(
      layer_->positions.Rebuild(cells_, layer_->mobility, changed_tiles_, workers));
  const PositionView& view = view_.emplace(cells_, layer_->mobility, layer_->positions);
  return layer_->regions.Rebuild(view, changed_positions_, {workers.threads, workers.interrupt});
}

absl::Status LayerDraft::OutlineClusters(const std::vector<int>& indices,
                                         const std::function<SideOffsets(size_t)>& gates,
                                         const Workers& workers) {
  std::vector<std::shared_ptr<const Cluster>> clusters(indices.size());
  unlinked_.resize(indices.size());
  Interner<Cluster> distinct;
  GRIDWEND_RETURN_IF_ERROR(workers.ForEach(indices.size(), [&](size_t i) {
    const Box area = layer_->layout.AreaOf(layer_->layout.BlockAt(indices[i]));
    const std::vector<float> weights = view().ReadWeights(area);
    const SideOffsets own_gates = gates(i);
    std::shared_ptr<Cluster> made;
    clusters[i] = distinct.Get(ClusterKey(area, weights, own_gates), [&] {
      return made = MakeMapPart<Cluster>(layer_->mobility, area, weights, own_gates);
    });
    if (clusters[i] == made) unlinked_[i] = {made, area.origin()};
  }));
  std::erase_if(unlinked_, [](const UnlinkedCluster& entry) { return !entry.cluster; });
  for (const auto& [cluster, origin] : unlinked_) {
    const int64_t own_gates = cluster->gates();
    outlined_bytes_ += cluster->bytes() + own_gates * own_gates * kGraphBytesForEachEdge;
  }
  layer_->clusters.Assign(indices, clusters);
  return absl::OkStatus();
}

absl::Status LayerDraft::OutlineSectors(const std::vector<int>& indices) {
  using Halves = std::array<std::shared_ptr<const Sector>, 2>;
  int most_gates = 0;
  Interner<Sector> distinct;
  const auto make_leaf = [&](Coord block) -> std::shared_ptr<const Sector> {
    return layer_->clusters[layer_->layout.IndexOf(block)];
  };
  const auto join = [&](const Box& range, const Halves& halves, const Sector* old) {
    const Cut cut(range);
    return distinct.Get(MakeKey(halves[0].get(), halves[1].get(), cut.axis), [&] {
      std::shared_ptr<Sector> sector = OutlineSector(cut, halves);
      unfilled_.resize(std::max<size_t>(unfilled_.size(), sector->height + 1));
      unfilled_[sector->height].push_back({sector, range, old});
      outlined_bytes_ += SectorBytes(*sector);
      for (int side = 0; side < kSides; ++side)
        most_gates = std::max(most_gates, sector->GatesOn(side));
      return sector;
    });
  };
  GRIDWEND_ASSIGN_OR_RETURN(
      layer_->sectors, RebuildTree(layer_->layout, old_sectors_, indices, {}, make_leaf, join));
  if (most_gates <= kMaxGatesOnSide) return absl::OkStatus();
  return absl::ResourceExhaustedError(absl::StrCat(
      "one line across the map has ", most_gates, " gates; high quality allows ", kMaxGatesOnSide));
}

absl::Status LayerDraft::LinkClusters(const Workers& workers) {
  return workers.ForEach(unlinked_.size(), [&](size_t i) {
    unlinked_[i].cluster->Link(view(), layer_->ticks, unlinked_[i].origin);
  });
}

absl::Status LayerDraft::FillSectors(const Workers& workers) {
  const Workers quiet = {workers.threads, workers.interrupt};
  for (size_t height = 1; height < unfilled_.size(); ++height) {
    GRIDWEND_RETURN_IF_ERROR(Poll(workers.interrupt));
    GRIDWEND_RETURN_IF_ERROR(quiet.ForEach(unfilled_[height].size(), [&](size_t i) {
      const auto& [sector, range, old] = unfilled_[height][i];
      const Cut cut(range);
      const int shift = (cut.at - (cut.axis == 0 ? range.x : range.y)) * layer_->layout.size();
      FillSector(cut, shift, old, *sector);
    }));
    if (workers.progress)
      workers.progress(static_cast<double>(height + 1) / static_cast<double>(unfilled_.size()));
  }
  return absl::OkStatus();
}

}  // namespace gridwend::core
