#include "core/snapshot/snapshot.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_join.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"
#include "core/compact/compact_graph.h"
#include "core/grid/graph_counts.h"
#include "core/hierarchy/agent_layer.h"
#include "core/snapshot/snapshot_builder.h"

namespace gridwend::core {
namespace {

void CountLayerBytes(const AgentLayer& layer, ByteCounter& counter) {
  if (!counter.AddOnce(&layer, sizeof(layer))) return;
  layer.positions.CountBytes(counter);
  layer.regions.CountBytes(counter);
  layer.tree.CountBytes(counter);
}

absl::Status CheckRulesFor(const World& world, const Rules& rules) {
  GRIDWEND_RETURN_IF_ERROR(ValidateRules(rules));
  return world.CheckRules(rules);
}

}  // namespace

absl::Status CheckQuality(const World& world, const BuildOptions& options) {
  std::vector<const char*> refused;
  if (world.kind() != GridKind::kSquare) refused.push_back("hexagons");
  if (world.floors() > 1) refused.push_back("floors");
  if (!world.links().empty()) refused.push_back("links");
  if (world.fence_count() > 0) refused.push_back("fences");
  if (refused.empty() || options.quality != Quality::kCompact) return absl::OkStatus();
  return Invalid("compact quality cannot have ", absl::StrJoin(refused, " or "),
                 "; build the map at high quality");
}

Snapshot::Snapshot(World world, std::shared_ptr<const Rules> rules, BuildOptions options)
    : world_(std::move(world)),
      rules_(std::move(rules)),
      options_(options),
      layers_(rules_->agents.size()) {}

absl::StatusOr<Snapshot> Snapshot::Build(World world, Rules rules, BuildOptions options,
                                         const BuildControl& control) {
  if (options.cluster_size < kMinClusterSize || options.cluster_size > kMaxClusterSize) {
    return Invalid("cluster size ", options.cluster_size, " must be from ", kMinClusterSize, " to ",
                   kMaxClusterSize);
  }
  GRIDWEND_RETURN_IF_ERROR(CheckQuality(world, options));
  GRIDWEND_RETURN_IF_ERROR(CheckRulesFor(world, rules));
  const Box bounds = world.bounds();
  Snapshot empty(std::move(world), std::make_shared<const Rules>(std::move(rules)), options);
  return SnapshotBuilder(std::move(empty), {bounds}, /*is_edit=*/false, control).Build();
}

absl::StatusOr<Snapshot> Snapshot::WithWorld(World next, const BuildControl& control) const {
  if (!next.HasShapeOf(world_)) return Invalid("an edit cannot change a map's shape");
  GRIDWEND_RETURN_IF_ERROR(CheckQuality(next, options_));
  return Interruptibly(control.interrupt, [&]() -> absl::StatusOr<Snapshot> {
    GRIDWEND_RETURN_IF_ERROR(next.CheckRules(*rules_, &world_));
    std::vector<Box> changed = world_.DifferencesFrom(next);
    Snapshot edited = *this;
    edited.world_ = std::move(next);
    if (changed.empty()) return edited;
    return SnapshotBuilder(std::move(edited), std::move(changed), /*is_edit=*/true, control)
        .Build();
  });
}

absl::StatusOr<Snapshot> Snapshot::WithChange(const WorldChange& change,
                                              const BuildControl& control) const {
  GRIDWEND_ASSIGN_OR_RETURN(World next,
                            Interruptibly(control.interrupt, [&] { return world_.With(change); }));
  return WithWorld(std::move(next), control);
}

absl::StatusOr<Snapshot> Snapshot::WithRules(Rules rules, const BuildControl& control) const {
  if (rules == *rules_) return *this;
  GRIDWEND_RETURN_IF_ERROR(CheckRulesFor(world_, rules));
  Snapshot next(world_, std::make_shared<const Rules>(std::move(rules)), options_);
  for (size_t agent = 0; agent < next.layers_.size(); ++agent) {
    const Mobility mobility(world_, next.rules(), next.rules().agents[agent]);
    for (const auto& layer : layers_) {
      if (layer->mobility == mobility) next.layers_[agent] = layer;
    }
  }
  return SnapshotBuilder(std::move(next), {world_.bounds()}, /*is_edit=*/false, control).Build();
}

GraphCounts Snapshot::counts() const {
  if (compact_) return compact_->annotated().counts();
  GraphCounts total;
  for (const auto& layer : layers_) {
    GraphCounts own = layer->tree.counts();
    // Agents that move alike have one tree.
    if (&*std::ranges::find(layers_, layer) != &layer) own.nodes = own.edges = 0;
    total = total + own;
  }
  return total;
}

int64_t Snapshot::CountBytes() const {
  ByteCounter counter;
  counter.Add(world_.bytes());
  for (const auto& layer : layers_) CountLayerBytes(*layer, counter);
  if (compact_) compact_->CountBytes(counter);
  return counter.total();
}

}  // namespace gridwend::core
