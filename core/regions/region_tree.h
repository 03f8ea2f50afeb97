#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "absl/status/status.h"
#include "core/base/byte_counter.h"
#include "core/base/workers.h"
#include "core/grid/block_layout.h"
#include "core/regions/window_regions.h"

namespace gridwend::core {

// The regions of a rectangle of blocks. Those numbered below `outer` may go on outside it, and are
// numbered again by its parent; the `inner` ones after them are whole.
struct RegionNode {
  std::array<std::shared_ptr<const RegionNode>, 2> halves;
  uint32_t outer = 0;
  uint32_t inner = 0;
  // The inner regions of this node and of all below it.
  uint32_t total = 0;
  // This node's number for each outer region of the first half, then of the second.
  MapVector<uint32_t> renumbering;
  // A leaf's positions. All of its regions are outer ones.
  WindowRegions positions;
  // The region of each run of legal steps along the sides that face a neighbour, side by side.
  std::array<uint32_t, kSides + 1> side_starts{};
  MapVector<uint32_t> border;

  std::span<const uint32_t> RenumberingOf(int half) const {
    return {renumbering.data() + (half == 0 ? 0 : halves[0]->outer), halves[half]->outer};
  }
};

// Says which positions can walk to each other, without a search. A change renumbers only the
// touched blocks and their ancestors, and copies share the rest.
class RegionTree {
 public:
  // It is empty until Rebuild has covered the map.
  explicit RegionTree(const Box& bounds);

  // Takes in the positions of `view` within `changed`.
  absl::Status Rebuild(const PositionView& view, std::span<const Box> changed,
                       const Workers& workers);

  // Of an open position. Equal for exactly the positions that it can walk to.
  uint32_t RegionAt(Coord position) const;
  // Every region's number is below this.
  uint32_t count() const { return root_->outer + root_->total; }

  const BlockLayout& layout() const { return layout_; }
  // A node's inner regions are numbered first, then those below its first half, then its second's.
  const RegionNode& root() const { return *root_; }
  void CountBytes(ByteCounter& counter) const;

 private:
  BlockLayout layout_;
  std::shared_ptr<const RegionNode> root_;
};

}  // namespace gridwend::core
