#include "core/snapshot/snapshot.h"

#include <algorithm>
#include <utility>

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

absl::Status CheckRulesFor(const TerrainGrid& cells, const Rules& rules) {
  GRIDWEND_RETURN_IF_ERROR(ValidateRules(rules));
  return cells.CheckSymbols(rules);
}

}  // namespace

Snapshot::Snapshot(TerrainGrid cells, std::shared_ptr<const Rules> rules, BuildOptions options)
    : cells_(std::move(cells)),
      rules_(std::move(rules)),
      options_(options),
      layers_(rules_->agents.size()) {}

absl::StatusOr<Snapshot> Snapshot::Build(TerrainGrid cells, Rules rules, BuildOptions options,
                                         const BuildControl& control) {
  if (options.cluster_size < kMinClusterSize || options.cluster_size > kMaxClusterSize) {
    return Invalid("cluster size ", options.cluster_size, " must be from ", kMinClusterSize, " to ",
                   kMaxClusterSize);
  }
  GRIDWEND_RETURN_IF_ERROR(CheckRulesFor(cells, rules));
  const Box bounds = cells.bounds();
  Snapshot empty(std::move(cells), std::make_shared<const Rules>(std::move(rules)), options);
  return SnapshotBuilder(std::move(empty), {bounds}, /*is_edit=*/false, control).Build();
}

absl::StatusOr<std::vector<SymbolEdit>> Snapshot::ResolveEdits(
    std::span<const CellEdit> edits) const {
  std::vector<SymbolEdit> resolved(edits.size());
  for (size_t i = 0; i < edits.size(); ++i) {
    SpendOnTurn(i, 50);
    GRIDWEND_ASSIGN_OR_RETURN(resolved[i].symbol,
                              SymbolOf(*rules_, edits[i].terrain, edits[i].symbol));
    GRIDWEND_ASSIGN_OR_RETURN(resolved[i].area, frame().Place("the edit at", edits[i].area));
  }
  return resolved;
}

absl::StatusOr<Snapshot> Snapshot::WithEdits(std::span<const SymbolEdit> edits,
                                             const BuildControl& control) const {
  std::string symbols;
  for (const Terrain& terrain : rules_->terrains) symbols += terrain.symbols;
  for (const auto& [area, symbol] : edits) {
    GRIDWEND_RETURN_IF_ERROR(frame().Place("the edit at", frame().Show(area)).status());
    if (symbols.find(symbol) != std::string::npos) continue;
    return Invalid("an edit has the unknown symbol ", Quoted({&symbol, 1}),
                   "; the rules' terrains have ", Quoted(symbols));
  }
  return Interruptibly(control.interrupt, [&]() -> absl::StatusOr<Snapshot> {
    Snapshot edited = *this;
    edited.cells_ = cells_.WithEdits(edits);
    std::vector<Box> changed;
    for (const SymbolEdit& change : cells_.EditsTo(edited.cells_)) changed.push_back(change.area);
    if (changed.empty()) return edited;
    return SnapshotBuilder(std::move(edited), std::move(changed), /*is_edit=*/true, control)
        .Build();
  });
}

absl::StatusOr<Snapshot> Snapshot::WithRules(Rules rules, const BuildControl& control) const {
  if (rules == *rules_) return *this;
  GRIDWEND_RETURN_IF_ERROR(CheckRulesFor(cells_, rules));
  Snapshot next(cells_, std::make_shared<const Rules>(std::move(rules)), options_);
  for (size_t agent = 0; agent < next.layers_.size(); ++agent) {
    const Mobility mobility(next.rules(), next.rules().agents[agent]);
    for (const auto& layer : layers_) {
      if (layer->mobility == mobility) next.layers_[agent] = layer;
    }
  }
  return SnapshotBuilder(std::move(next), {cells_.bounds()}, /*is_edit=*/false, control).Build();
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
  counter.Add(cells_.bytes());
  for (const auto& layer : layers_) CountLayerBytes(*layer, counter);
  if (compact_) compact_->CountBytes(counter);
  return counter.total();
}

}  // namespace gridwend::core
