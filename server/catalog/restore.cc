#include "server/catalog/restore.h"

#include <utility>

#include "core/base/interrupt.h"
#include "core/base/status_macros.h"

namespace gridwend::server {
namespace {

absl::StatusOr<MapContent> Replay(MapContent content, const Revisions& changes, Version after) {
  for (const auto& change : changes) {
    if (change->version <= after) continue;
    GRIDWEND_ASSIGN_OR_RETURN(content.world, content.world.With(change->edit));
    if (change->rules) content.rules = *change->rules;
  }
  return content;
}

}  // namespace

bool CanDerive(const core::Snapshot& base, const core::World& world, const BuildOptions& options) {
  return base.options() == options && base.world().HasShapeOf(world) &&
         base.world().origin(0) == world.origin(0) &&
         UpperFloorsOf(base.world()) == UpperFloorsOf(world);
}

absl::StatusOr<core::Snapshot> Derive(const core::Snapshot& base, const MapContent& content,
                                      const core::BuildControl& control) {
  // An equal world, made of the parts of the base's where they serve.
  GRIDWEND_ASSIGN_OR_RETURN(const core::World world, core::Interruptibly(control.interrupt, [&] {
                              return base.world().With(base.world().ChangeTo(content.world));
                            }));
  if (base.rules() == content.rules) return base.WithWorld(world, control);
  // Each step must leave a map whose rules know all its symbols, and its links' agents.
  if (world.CheckRules(base.rules()).ok()) {
    GRIDWEND_ASSIGN_OR_RETURN(const core::Snapshot edited, base.WithWorld(world, control));
    return edited.WithRules(content.rules, control);
  }
  if (base.world().CheckRules(content.rules).ok()) {
    GRIDWEND_ASSIGN_OR_RETURN(const core::Snapshot ruled, base.WithRules(content.rules, control));
    return ruled.WithWorld(world, control);
  }
  return core::Snapshot::Build(world, content.rules, base.options(), control);
}

absl::StatusOr<MapContent> ContentOf(const StoredMap& stored, const core::Snapshot* held) {
  if (stored.layers.empty()) return Replay({held->world(), held->rules()}, stored.changes, 0);
  MapContent content{*stored.layers.front().bare_world, stored.layers.back().rules};
  for (const StoredLayer& layer : stored.layers) {
    GRIDWEND_ASSIGN_OR_RETURN(content.world, content.world.With(layer.change));
  }
  return Replay(std::move(content), stored.changes, stored.layered_version);
}

absl::StatusOr<core::Snapshot> LayerBuilder::Build(const StoredMap& stored,
                                                   const core::BuildControl& control) {
  const core::Snapshot* below = nullptr;
  const auto build = [&](const StoredLayer& layer) -> absl::StatusOr<core::Snapshot> {
    const core::World& before = layer.bare_world ? *layer.bare_world : below->world();
    GRIDWEND_ASSIGN_OR_RETURN(core::World world, before.With(layer.change));
    if (!layer.bare_world) return Derive(*below, {std::move(world), layer.rules}, control);
    return core::Snapshot::Build(std::move(world), layer.rules, stored.traits.options, control);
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
      Replay({below->world(), below->rules()}, stored.changes, stored.layered_version));
  return Derive(*below, content, control);
}

}  // namespace gridwend::server
