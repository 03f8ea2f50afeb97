#include "core/search/leaf_grounds.h"

#include "core/base/interrupt.h"

namespace gridwend::core {
namespace {

// The ticks for each of the tree's at which every dearer step rounds as well as a plain one does.
int64_t FinenessFor(const Overlay& overlay, const Ticks& ticks) {
  const int64_t finest =
      1 + static_cast<int64_t>(ticks.paid_ends() / Ticks::kSpread) / ticks.cheapest()[0];
  return overlay.denominator() > 0 ? std::min<int64_t>(overlay.denominator(), finest) : finest;
}

// A query cannot wait for the coarsest that would do.
Ticks QuickTicksFor(const PositionView& view) {
  constexpr int kMostTries = 4000;
  Ticks ticks(view.mobility(), kMostTries);
  if (view.has_links()) ticks.FitLinks(view.world().links(), view.mobility());
  return ticks;
}

}  // namespace

LeafGrounds::LeafGrounds(const PositionView& view, const SectorTree* tree)
    : view_(view),
      tree_(tree),
      layout_(tree != nullptr ? tree->layout()
                              : BlockLayout(view.bounds(), SectorTree::kLargestPitch)),
      ticks_(tree != nullptr ? tree->ticks() : QuickTicksFor(view)) {
  if (!view.overlay().changes_costs()) return;
  fineness_ = FinenessFor(view.overlay(), ticks_);
  ticks_ = ticks_.ForAnyWeight(fineness_);
}

const LeafGround& LeafGrounds::Read(Coord leaf) {
  const int index = layout_.IndexOf(leaf);
  if (const auto made = made_.find(index); made != made_.end()) return made->second;
  const auto ground_in = [&](const auto* root) -> const LeafGround* {
    return root != nullptr ? LeafAt(layout_, *root, leaf).ground.get() : nullptr;
  };
  const LeafGround* plain =
      tree_ != nullptr && fineness_ == 1 ? tree_->VisitRoot(ground_in) : nullptr;
  // A wall elsewhere may close the far end of a hop.
  bool stands = plain != nullptr && (plain->hops.outer.empty() || !view_.overlay().has_walls());
  if (plain != nullptr) {
    const Box cells = view_.lattice().CellsUnder(layout().AreaOf(leaf), view_.mobility().size);
    bool is_dearer = false;
    view_.overlay().ForEachOver(cells, [&](const Obstacle& obstacle) {
      stands = false;
      is_dearer |= !obstacle.is_wall();
    });
    if (is_dearer) plain = nullptr;
  }
  if (stands) return *plain;
  Spend(2000);
  return made_.try_emplace(index, view_, ticks_, layout(), leaf, plain).first->second;
}

}  // namespace gridwend::core
