#include "core/snapshot/snapshot_builder.h"

#include <algorithm>
#include <deque>

#include "core/base/status_macros.h"
#include "core/compact/compact_graph.h"
#include "core/hierarchy/agent_layer.h"

namespace gridwend::core {
namespace {

// Less work than this many tiles is done sooner than threads are started.
constexpr size_t kLeastTilesForThreads = 8;
// The part of a typical build that the positions and regions take.
constexpr double kAnnotated = 0.1;

}  // namespace

SnapshotBuilder::SnapshotBuilder(Snapshot snapshot, std::vector<Box> changed, bool is_edit,
                                 const BuildControl& control)
    : snapshot_(std::move(snapshot)),
      changed_(std::move(changed)),
      control_(control),
      budget_(control.max_new_bytes, control.borrow) {
  StartLayers(is_edit);
  if (PositionGrid::TilesAround(snapshot_.world().bounds(), changed_).size() >=
      kLeastTilesForThreads)
    threads_ = control_.threads > 0 ? control_.threads : CountCores();
}

void SnapshotBuilder::StartLayers(bool is_edit) {
  const Rules& rules = snapshot_.rules();
  const BuildOptions& options = snapshot_.options();
  const int pitch =
      options.quality == Quality::kHigh ? ClusterSpacing(options) : SectorTree::kLargestPitch;
  for (size_t agent = 0; agent < rules.agents.size(); ++agent) {
    std::shared_ptr<const AgentLayer>& layer = snapshot_.layers_[agent];
    if (layer && !is_edit) continue;
    // An edit of links can change it, and so part agents that moved alike, or join them.
    const Mobility mobility(snapshot_.world(), rules, rules.agents[agent]);
    const auto twin = std::ranges::find(drafts_, mobility, &AgentLayer::mobility);
    if (twin != drafts_.end()) {
      layer = *twin;
    } else {
      layer =
          drafts_.emplace_back(layer ? MakeMapPart<AgentLayer>(*layer)
                                     : MakeMapPart<AgentLayer>(mobility, snapshot_.frame(), pitch));
      drafts_.back()->mobility = mobility;
    }
  }
}

absl::StatusOr<Snapshot> SnapshotBuilder::Build() && {
  GRIDWEND_RETURN_IF_ERROR(Poll(control_.interrupt));
  for (size_t i = 0; i < drafts_.size(); ++i)
    GRIDWEND_RETURN_IF_ERROR(Annotate(*drafts_[i], WorkersFor(0, kAnnotated, i, drafts_.size())));
  if (snapshot_.options().quality == Quality::kCompact) {
    GRIDWEND_RETURN_IF_ERROR(BuildCompactGraph(WorkersFor(kAnnotated, 1)));
  } else {
    DistinctSectors distinct;
    for (size_t i = 0; i < drafts_.size(); ++i) {
      AgentLayer& layer = *drafts_[i];
      const PositionView view(snapshot_.world(), layer.mobility, layer.positions);
      GRIDWEND_RETURN_IF_ERROR(layer.tree.Rebuild(view, ChangedPositions(layer.mobility.size),
                                                  WorkersFor(kAnnotated, 1, i, drafts_.size()),
                                                  distinct, budget_));
    }
  }
  if (control_.progress) control_.progress(1);
  return std::move(snapshot_);
}

std::vector<Box> SnapshotBuilder::ChangedPositions(int agent_size) const {
  const Lattice lattice(snapshot_.world().kind(), snapshot_.rules());
  std::vector<Box> positions = changed_;
  for (Box& area : positions) area = lattice.PositionsOver(area, agent_size);
  return positions;
}

absl::Status SnapshotBuilder::Annotate(AgentLayer& layer, const Workers& workers) {
  const World& world = snapshot_.world();
  const std::vector<Box> changed = ChangedPositions(layer.mobility.size);
  const std::vector<int> tiles = PositionGrid::TilesAround(world.bounds(), changed);
  const size_t weight_bytes =
      layer.mobility.uniform() ? 0 : sizeof(uint16_t) * PositionTile::kSide * PositionTile::kSide;
  GRIDWEND_RETURN_IF_ERROR(
      budget_.Reserve(static_cast<int64_t>(tiles.size() * (sizeof(PositionTile) + weight_bytes))));
  GRIDWEND_RETURN_IF_ERROR(layer.positions.Rebuild(world, layer.mobility, tiles, workers));
  return layer.regions.Rebuild(PositionView(world, layer.mobility, layer.positions), changed,
                               {workers.threads, workers.interrupt});
}

absl::Status SnapshotBuilder::BuildCompactGraph(const Workers& workers) {
  std::deque<PositionView> views;
  std::vector<const PositionView*> by_agent;
  int largest = 1;
  for (const auto& layer : snapshot_.layers_) {
    by_agent.push_back(&views.emplace_back(snapshot_.world(), layer->mobility, layer->positions));
    largest = std::max(largest, layer->mobility.size);
  }
  const std::shared_ptr<CompactGraph> graph =
      snapshot_.compact_ ? MakeMapPart<CompactGraph>(*snapshot_.compact_)
                         : MakeMapPart<CompactGraph>(snapshot_.rules(), snapshot_.world().bounds(),
                                                     snapshot_.options().cluster_size);
  snapshot_.compact_ = graph;
  return graph->Rebuild(by_agent, ChangedPositions(largest), workers, budget_);
}

Workers SnapshotBuilder::WorkersFor(double from, double to, size_t part, size_t parts) const {
  Workers workers = {threads_, control_.interrupt};
  if (control_.progress) {
    const double share = (to - from) / static_cast<double>(parts);
    workers.progress = [=, this](double done) {
      control_.progress(from + share * (static_cast<double>(part) + done));
    };
  }
  return workers;
}

}  // namespace gridwend::core
