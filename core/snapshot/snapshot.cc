#include "core/snapshot/snapshot.h"

#include <utility>

#include "core/base/status_macros.h"
#include "core/base/text.h"
#include "core/compact/annotated_graph.h"
#include "core/snapshot/snapshot_builder.h"

namespace gridwend::core {
namespace {

void CountSectorBytes(const Sector& sector, ByteCounter& counter) {
  if (sector.height == 0 || !counter.AddOnce(&sector, SectorBytes(sector))) return;
  for (const auto& half : sector.halves) CountSectorBytes(*half, counter);
}

void CountLayerBytes(const AgentLayer& layer, ByteCounter& counter) {
  if (!counter.AddOnce(&layer, int64_t{sizeof(layer)} + layer.clusters.bytes())) return;
  layer.positions.CountBytes(counter);
  layer.regions.CountBytes(counter);
  for (size_t index = 0; index < layer.clusters.size(); ++index) {
    counter.AddOnce(layer.clusters[index].get(), layer.clusters[index]->bytes());
  }
  if (layer.sectors) CountSectorBytes(*layer.sectors, counter);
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
  return SnapshotBuilder(std::move(empty), {bounds}, control).Build();
}

absl::StatusOr<std::vector<SymbolEdit>> Snapshot::ResolveEdits(
    std::span<const CellEdit> edits) const {
  std::vector<SymbolEdit> resolved(edits.size());
  for (size_t i = 0; i < edits.size(); ++i) {
    GRIDWEND_ASSIGN_OR_RETURN(resolved[i].symbol, SymbolOf(*rules_, edits[i].terrain));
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
  Snapshot edited = *this;
  edited.cells_ = cells_.WithEdits(edits);
  std::vector<Box> changed;
  for (const SymbolEdit& change : cells_.EditsTo(edited.cells_)) changed.push_back(change.area);
  if (changed.empty()) return edited;
  return SnapshotBuilder(std::move(edited), std::move(changed), control).Build();
}

absl::StatusOr<Snapshot> Snapshot::WithRules(Rules rules, const BuildControl& control) const {
  if (rules == *rules_) return *this;
  GRIDWEND_RETURN_IF_ERROR(CheckRulesFor(cells_, rules));
  Snapshot next(cells_, std::make_shared<const Rules>(std::move(rules)), options_);
  for (size_t agent = 0; options_.quality == Quality::kHigh && agent < next.layers_.size();
       ++agent) {
    const Mobility mobility(next.rules(), next.rules().agents[agent]);
    for (const auto& layer : layers_) {
      if (layer->mobility == mobility) next.layers_[agent] = layer;
    }
  }
  return SnapshotBuilder(std::move(next), {cells_.bounds()}, control).Build();
}

GraphCounts Snapshot::counts() const { return graph_->counts(); }

int64_t Snapshot::CountBytes() const {
  ByteCounter counter;
  counter.Add(cells_.bytes());
  for (const auto& layer : layers_) CountLayerBytes(*layer, counter);
  graph_->CountBytes(counter);
  return counter.total();
}

}  // namespace gridwend::core
