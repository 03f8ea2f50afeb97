#include "core/snapshot/snapshot_builder.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "core/base/interner.h"
#include "core/base/status_macros.h"
#include "core/compact/annotated_graph.h"
#include "core/compact/weak_dominance.h"

namespace gridwend::core {
namespace {

// Less work than this many positions is done sooner than threads are started.
constexpr int64_t kLeastPositionsForThreads = 1 << 15;

// Where each stage ends, as a fraction of a typical build.
constexpr double kAnnotated = 0.1;
constexpr double kOutlined = 0.25;
constexpr double kLinked = 0.95;

}  // namespace

SnapshotBuilder::SnapshotBuilder(Snapshot snapshot, std::vector<Box> changed,
                                 const BuildControl& control)
    : snapshot_(std::move(snapshot)),
      changed_(std::move(changed)),
      control_(control),
      layout_(snapshot_.cells().bounds(), snapshot_.options().cluster_size) {}

absl::StatusOr<Snapshot> SnapshotBuilder::Build() && {
  GRIDWEND_RETURN_IF_ERROR(Poll(control_.interrupt));
  StartDrafts();
  GRIDWEND_RETURN_IF_ERROR(Annotate());
  GRIDWEND_RETURN_IF_ERROR(snapshot_.options().quality == Quality::kHigh ? OutlineHigh()
                                                                         : OutlineCompact());
  for (const auto& draft : drafts_) GRIDWEND_RETURN_IF_ERROR(Reserve(draft->outlined_bytes()));
  GRIDWEND_RETURN_IF_ERROR(Link());
  GRIDWEND_RETURN_IF_ERROR(MergeGraph());
  if (control_.progress) control_.progress(1);
  return std::move(snapshot_);
}

void SnapshotBuilder::StartDrafts() {
  const Rules& rules = snapshot_.rules();
  const bool is_edit = snapshot_.graph_ != nullptr;
  const bool is_high = snapshot_.options().quality == Quality::kHigh;
  int largest = 1;
  for (size_t agent = 0; agent < rules.agents.size(); ++agent) {
    largest = std::max(largest, rules.agents[agent].size);
    std::shared_ptr<const AgentLayer>& layer = snapshot_.layers_[agent];
    if (layer && !is_edit) continue;
    if (!layer) {
      layer = std::make_shared<AgentLayer>(Mobility(rules, rules.agents[agent]),
                                           snapshot_.cells().bounds(), layout_.size());
    }
    const auto twin = std::find_if(drafts_.begin(), drafts_.end(), [&](const auto& draft) {
      return is_high && draft->layer()->mobility == layer->mobility;
    });
    layer =
        twin != drafts_.end()
            ? (*twin)->layer()
            : drafts_
                  .emplace_back(std::make_unique<LayerDraft>(*layer, snapshot_.cells(), changed_))
                  ->layer();
  }
  std::vector<Box> positions;
  positions.reserve(changed_.size());
  for (const Box& area : changed_) positions.push_back(Lattice(rules).PositionsOver(area, largest));
  changed_clusters_ = layout_.BlocksOver(is_high ? WithGateMargin(positions) : positions);
  if (!is_high) changed_clusters_ = layout_.WithNeighbours(changed_clusters_);
  if (std::ssize(changed_clusters_) * layout_.size() * layout_.size() >=
          kLeastPositionsForThreads &&
      changed_clusters_.size() > kSides) {
    threads_ = control_.threads > 0 ? control_.threads : CountCores();
  }
}

absl::Status SnapshotBuilder::Annotate() {
  for (size_t i = 0; i < drafts_.size(); ++i) {
    GRIDWEND_RETURN_IF_ERROR(Reserve(drafts_[i]->AnnotationBytes()));
    GRIDWEND_RETURN_IF_ERROR(drafts_[i]->Annotate(WorkersFor(0, kAnnotated, i, drafts_.size())));
  }
  return absl::OkStatus();
}

absl::Status SnapshotBuilder::OutlineHigh() {
  for (size_t i = 0; i < drafts_.size(); ++i) {
    LayerDraft& draft = *drafts_[i];
    const std::vector<int> clusters = layout_.BlocksOver(WithGateMargin(draft.changed_positions()));
    const auto gates = [&](size_t cluster) {
      return PlaceGates(draft.view(), layout_, layout_.BlockAt(clusters[cluster]));
    };
    GRIDWEND_RETURN_IF_ERROR(draft.OutlineClusters(
        clusters, gates, WorkersFor(kAnnotated, kOutlined, i, drafts_.size())));
    GRIDWEND_RETURN_IF_ERROR(draft.OutlineSectors(clusters));
  }
  return absl::OkStatus();
}

absl::Status SnapshotBuilder::OutlineCompact() {
  std::vector<const PositionView*> views;
  views.reserve(drafts_.size());
  for (const auto& draft : drafts_) views.push_back(&draft->view());
  std::vector<std::vector<SideOffsets>> placed(changed_clusters_.size());
  unpruned_.resize(placed.size());
  GRIDWEND_RETURN_IF_ERROR(WorkersFor(kAnnotated, kOutlined).ForEach(placed.size(), [&](size_t i) {
    CompactGates compact = PlaceCompactGates(views, layout_, layout_.BlockAt(changed_clusters_[i]));
    placed[i] = std::move(compact.by_agent);
    unpruned_[i] = {.unpruned_nodes = compact.unpruned_nodes,
                    .unpruned_edges = compact.unpruned_edges};
  }));
  for (size_t agent = 0; agent < drafts_.size(); ++agent) {
    GRIDWEND_RETURN_IF_ERROR(drafts_[agent]->OutlineClusters(
        changed_clusters_, [&](size_t i) { return placed[i][agent]; },
        {threads_, control_.interrupt}));
  }
  return absl::OkStatus();
}

absl::Status SnapshotBuilder::Link() {
  const size_t parts = 2 * drafts_.size();
  for (size_t i = 0; i < drafts_.size(); ++i) {
    GRIDWEND_RETURN_IF_ERROR(
        drafts_[i]->LinkClusters(WorkersFor(kOutlined, kLinked, 2 * i, parts)));
    GRIDWEND_RETURN_IF_ERROR(
        drafts_[i]->FillSectors(WorkersFor(kOutlined, kLinked, 2 * i + 1, parts)));
  }
  return absl::OkStatus();
}

absl::Status SnapshotBuilder::MergeGraph() {
  std::vector<std::shared_ptr<const AnnotatedCluster>> merged(changed_clusters_.size());
  Interner<AnnotatedCluster> distinct;
  GRIDWEND_RETURN_IF_ERROR(WorkersFor(kLinked, 1).ForEach(merged.size(), [&](size_t i) {
    absl::InlinedVector<const Cluster*, kMaxAgents> by_agent;
    for (const auto& layer : snapshot_.layers_) {
      by_agent.push_back(layer->clusters[changed_clusters_[i]].get());
    }
    std::string key = unpruned_.empty() ? "" : MakeKey(unpruned_[i]);
    AppendToKey(key, by_agent.data(), by_agent.size());
    merged[i] = distinct.Get(std::move(key), [&] {
      std::shared_ptr<AnnotatedCluster> cluster = AnnotatedCluster::Merge(by_agent);
      if (!unpruned_.empty()) {
        cluster->counts.unpruned_nodes = unpruned_[i].unpruned_nodes;
        cluster->counts.unpruned_edges = unpruned_[i].unpruned_edges;
      }
      return cluster;
    });
  }));
  const std::shared_ptr<AnnotatedGraph> graph = snapshot_.graph_
                                                    ? MakeMapPart<AnnotatedGraph>(*snapshot_.graph_)
                                                    : MakeMapPart<AnnotatedGraph>(layout_.count());
  graph->Assign(changed_clusters_, merged);
  snapshot_.graph_ = graph;
  return absl::OkStatus();
}

absl::Status SnapshotBuilder::Reserve(int64_t bytes) {
  bytes_needed_ += bytes;
  if (control_.max_new_bytes < 0 || bytes_needed_ <= control_.max_new_bytes)
    return absl::OkStatus();
  return absl::ResourceExhaustedError(absl::StrCat("the map needs about ", bytes_needed_,
                                                   " bytes or more, and the memory limit leaves ",
                                                   control_.max_new_bytes));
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
