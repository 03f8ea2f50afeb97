#include "server/catalog/restore.h"

#include <utility>

#include "core/base/status_macros.h"

namespace gridwend::server {
namespace {

absl::Status PaintStored(std::span<const core::SymbolEdit> edits, core::TerrainGrid& cells) {
  GRIDWEND_ASSIGN_OR_RETURN(
      const core::World world,
      core::World::Create(GridKind::kSquare, {{cells}})->With({{edits.begin(), edits.end()}}));
  cells = world.cells(0);
  return absl::OkStatus();
}

absl::StatusOr<MapContent> Replay(MapContent content, const Revisions& changes, Version after) {
  std::vector<core::SymbolEdit> edits;
  for (const auto& change : changes) {
    if (change->version <= after) continue;
    edits.insert(edits.end(), change->edits.begin(), change->edits.end());
    if (change->rules) content.rules = *change->rules;
  }
  GRIDWEND_RETURN_IF_ERROR(PaintStored(edits, content.cells));
  return content;
}

}  // namespace

absl::StatusOr<core::Snapshot> Derive(const core::Snapshot& base, const MapContent& content,
                                      const core::BuildControl& control) {
  const std::vector<core::SymbolEdit> edits = base.cells().EditsTo(content.cells);
  if (base.rules() == content.rules) {
    return edits.empty() ? base : base.WithEdits(edits, control);
  }
  // Each step must leave a map whose rules know all its symbols.
  if (content.cells.CheckSymbols(base.rules()).ok()) {
    GRIDWEND_ASSIGN_OR_RETURN(const core::Snapshot edited, base.WithEdits(edits, control));
    return edited.WithRules(content.rules, control);
  }
  if (base.cells().CheckSymbols(content.rules).ok()) {
    GRIDWEND_ASSIGN_OR_RETURN(const core::Snapshot ruled, base.WithRules(content.rules, control));
    return ruled.WithEdits(edits, control);
  }
  return core::Snapshot::Build(base.cells().WithEdits(edits), content.rules, base.options(),
                               control);
}

absl::StatusOr<MapContent> ContentOf(const StoredMap& stored, const core::Snapshot* held) {
  if (stored.layers.empty()) return Replay({held->cells(), held->rules()}, stored.changes, 0);
  MapContent content{*stored.layers.front().cells, stored.layers.back().rules};
  for (const StoredLayer& layer : stored.layers) {
    GRIDWEND_RETURN_IF_ERROR(PaintStored(layer.edits, content.cells));
  }
  return Replay(std::move(content), stored.changes, stored.layered_version);
}

absl::StatusOr<core::Snapshot> LayerBuilder::Build(const StoredMap& stored,
                                                   const core::BuildControl& control) {
  const core::Snapshot* below = nullptr;
  const auto build = [&](const StoredLayer& layer) -> absl::StatusOr<core::Snapshot> {
    if (layer.cells) {
      return core::Snapshot::Build(*layer.cells, layer.rules, stored.traits.options, control);
    }
    MapContent content{below->cells(), layer.rules};
    GRIDWEND_RETURN_IF_ERROR(PaintStored(layer.edits, content.cells));
    return Derive(*below, content, control);
  };
  for (const StoredLayer& layer : stored.layers) {
    if (!Has(layer.id)) {
      GRIDWEND_ASSIGN_OR_RETURN(core::Snapshot snapshot, build(layer));
      built_.emplace(layer.id, std::move(snapshot));
    }
    below = &built_.at(layer.id);
  }
  GRIDWEND_ASSIGN_OR_RETURN(
      const MapContent content,
      Replay({below->cells(), below->rules()}, stored.changes, stored.layered_version));
  return Derive(*below, content, control);
}

}  // namespace gridwend::server
