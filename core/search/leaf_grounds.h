#pragma once

#include <unordered_map>

#include "core/hierarchy/sector_tree.h"

namespace gridwend::core {

// The leaves of a map as one query sees them. They are the tree's own wherever those hold, and are
// otherwise read from the view.
class LeafGrounds {
 public:
  // It borrows its arguments. `tree` is that of the view's agent, or null. It need have no sectors.
  LeafGrounds(const PositionView& view, const SectorTree* tree);

  const PositionView& view() const { return view_; }
  const BlockLayout& layout() const { return layout_; }
  // They are finer than the tree's if an overlay's factors need that.
  const Ticks& ticks() const { return ticks_; }
  int64_t fineness() const { return fineness_; }

  // Whether a sweep's sums of that width have room for the dearest step.
  template <typename Cost>
  bool Suit() const {
    return static_cast<double>(ticks_.dearest_step()) * view_.overlay().dearest() * 16 <
           static_cast<double>(kUnswept<Cost>);
  }

  // It lasts as long as this does.
  const LeafGround& Read(Coord leaf);

 private:
  const PositionView& view_;
  const SectorTree* tree_;
  BlockLayout layout_;
  Ticks ticks_;
  int64_t fineness_ = 1;
  // By the index of a leaf.
  std::unordered_map<int, LeafGround> made_;
};

}  // namespace gridwend::core
