#pragma once

#include <memory>
#include <span>
#include <tuple>

#include "absl/status/status.h"
#include "core/base/byte_counter.h"
#include "core/base/interner.h"
#include "core/base/memory_budget.h"
#include "core/base/workers.h"
#include "core/grid/block_tree.h"
#include "core/hierarchy/piece.h"
#include "core/hierarchy/ticks.h"

namespace gridwend::core {

template <typename Cost>
const Sector<Cost>& LeafAt(const BlockLayout& layout, const Sector<Cost>& root, Coord block) {
  const Sector<Cost>* sector = &root;
  for (Box range = layout.blocks(); !IsLeaf(range);) {
    const Cut cut = layout.CutOf(range);
    sector = sector->halves[cut.HalfOf(block)].get();
    range = cut.Half(range, cut.HalfOf(block));
  }
  return *sector;
}

// Lets the trees of one build share their equal sectors.
using DistinctSectors = std::tuple<Interner<Sector<int32_t>>, Interner<Sector<int64_t>>>;

// One agent's sectors. Copies share them. Its costs have 32 bits where that is enough, and else 64,
// which gives the same routes.
class SectorTree {
 public:
  static constexpr int kLargestPitch = kLeafSide - 1;
  // A sector's matrix grows with the square of its ports. A map with more in one gets no sectors.
  // Those of links that lie side by side count a quarter.
  static constexpr int kMostPorts = 2560;
  static_assert(kLargestPitch <= Frame::kFloorGap);
  static_assert(ClusterSpacing({.cluster_size = kLeafSide}) == kLargestPitch);

  // It has no sectors until Rebuild has covered the map.
  SectorTree(const Mobility& mobility, const Frame& frame, int pitch)
      : ticks_(mobility), layout_(frame, pitch) {}

  // Takes in the positions of `view` within `changed`.
  absl::Status Rebuild(const PositionView& view, std::span<const Box> changed,
                       const Workers& workers, DistinctSectors& distinct, MemoryBudget& budget);

  const Ticks& ticks() const { return ticks_; }
  // Its blocks are the leaves.
  const BlockLayout& layout() const { return layout_; }

  // Also false for a map with too many ports, or whose costs pass even 64 bits.
  bool has_sectors() const { return narrow_ || wide_; }

  // Calls `visit` with a pointer to the root, of whichever width.
  template <typename Visit>
  std::invoke_result_t<Visit, const Sector<int32_t>*> VisitRoot(const Visit& visit) const {
    return wide_ ? visit(wide_.get()) : visit(narrow_.get());
  }

  GraphCounts counts() const;
  void CountBytes(ByteCounter& counter) const;

 private:
  Ticks ticks_;
  BlockLayout layout_;
  // The links that the ticks and this follow from.
  std::shared_ptr<const void> known_links_;
  bool has_too_many_ports_ = false;
  // At most one is set.
  std::shared_ptr<const Sector<int32_t>> narrow_;
  std::shared_ptr<const Sector<int64_t>> wide_;
};

}  // namespace gridwend::core
