#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/base/interrupt.h"
#include "core/grid/frame.h"
#include "core/lattice/coord.h"

namespace gridwend::core {

// The sides of a block. `side / 2` is the axis that crosses it, and `side ^ 1` is the opposite.
inline constexpr int kWest = 0;
inline constexpr int kEast = 1;
inline constexpr int kNorth = 2;
inline constexpr int kSouth = 3;
inline constexpr int kSides = 4;
inline constexpr std::array<Coord, kSides> kAcross = {{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}};

// The direction in which offsets along a side run.
inline Coord Along(int side) { return side < kNorth ? Coord{0, 1} : Coord{1, 0}; }

// The outermost line of `area` on a side.
inline Box SideOf(const Box& area, int side) {
  if (side < kNorth) return {side == kWest ? area.x : area.right() - 1, area.y, 1, area.height};
  return {area.x, side == kNorth ? area.y : area.bottom() - 1, area.width, 1};
}

// Where a range of blocks is halved. These use arithmetic where a branch would be mispredicted at
// every other level.
struct Cut {
  static Cut AcrossLongerSide(const Box& range) {
    const auto axis = static_cast<int>(range.width < range.height);
    return {axis,
            range.x + (range.y - range.x) * axis + (std::max(range.width, range.height) >> 1)};
  }
  // The side of a half that lies on a cut of that axis.
  static int SeamSide(int axis, int half) { return 2 * axis + 1 - half; }

  int HalfOf(Coord block) const {
    return static_cast<int>(block.x + (block.y - block.x) * axis >= at);
  }
  Box Half(const Box& range, int half) const {
    const int down = -axis;
    const int first = at - ((range.x & ~down) | (range.y & down));
    const int second = ((range.width & ~down) | (range.height & down)) - first;
    const int skipped = first & -half;
    const int dropped = skipped | (second & (half - 1));
    return {range.x + (skipped & ~down), range.y + (skipped & down),
            range.width - (dropped & ~down), range.height - (dropped & down)};
  }
  int SeamSide(int half) const { return SeamSide(axis, half); }

  // 0 if the halves lie side by side, 1 if one lies above the other.
  int axis = 0;
  // The first column or row of blocks in the second half.
  int at = 0;
};

// Collects the indices of blocks, each once.
class BlockSet {
 public:
  BlockSet(int across, int count) : across_(across), present_(count) {}

  // Adds the rectangle of blocks with these corners.
  void Add(Coord first, Coord last) {
    Spend(int64_t{2} * (last.y - first.y + 1) * (last.x - first.x + 1));
    for (int y = first.y; y <= last.y; ++y) {
      for (int index = y * across_ + first.x; index <= y * across_ + last.x; ++index) {
        if (!present_[index]) indices_.push_back(index);
        present_[index] = true;
      }
    }
  }

  std::vector<int> Sorted() && {
    std::sort(indices_.begin(), indices_.end(), Spending(std::less()));
    return std::move(indices_);
  }

 private:
  int across_;
  std::vector<bool> present_;
  std::vector<int> indices_;
};

// A map cut into square blocks. Neighbours share the line of positions between them, so every
// step, with the positions beside it, lies wholly inside some block.
class BlockLayout {
 public:
  BlockLayout(const Box& bounds, int size)
      : bounds_(bounds),
        size_(size),
        blocks_{0, 0, std::max(1, (bounds.width + size - 2) / size),
                std::max(1, (bounds.height + size - 2) / size)} {}

  // Its first cuts part the floors, so that each is a subtree. `size` is at most Frame::kFloorGap.
  BlockLayout(const Frame& frame, int size) : BlockLayout(frame.bounds(), size) {
    if (frame.floors() == 1) return;
    const auto cuts = std::make_shared<FloorCuts>();
    PartFloors(frame, 0, frame.floors(), blocks_, *cuts);
    floor_cuts_ = cuts;
  }

  int size() const { return size_; }
  // Of a range that halving the whole has led to.
  Cut CutOf(const Box& range) const {
    if (floor_cuts_) [[unlikely]] {
      if (const auto cut = floor_cuts_->find(KeyOf(range)); cut != floor_cuts_->end())
        return cut->second;
    }
    return Cut::AcrossLongerSide(range);
  }
  const Box& blocks() const { return blocks_; }
  int count() const { return blocks_.width * blocks_.height; }
  int IndexOf(Coord block) const { return block.y * blocks_.width + block.x; }
  Coord BlockAt(int index) const { return {index % blocks_.width, index / blocks_.width}; }

  // One of the blocks that hold a position.
  Coord HomeOf(Coord position) const {
    return {std::min(position.x / size_, blocks_.width - 1),
            std::min(position.y / size_, blocks_.height - 1)};
  }

  // The positions of a rectangle of blocks.
  Box AreaOf(const Box& range) const {
    return bounds_.Intersect(
        {range.x * size_, range.y * size_, range.width * size_ + 1, range.height * size_ + 1});
  }
  Box AreaOf(Coord block) const { return AreaOf(Box::Of(block)); }

  // Those whose home is one of them.
  Box HomeAreaOf(const Box& range) const {
    const Box area = AreaOf(range);
    return {area.x, area.y, area.width - (range.right() < blocks_.width ? 1 : 0),
            area.height - (range.bottom() < blocks_.height ? 1 : 0)};
  }
  Box HomeAreaOf(Coord block) const { return HomeAreaOf(Box::Of(block)); }

  bool HasNeighbour(Coord block, int side) const { return blocks_.Contains(block + kAcross[side]); }

  // The blocks, in order, that hold any of the positions in `areas`.
  std::vector<int> BlocksOver(std::span<const Box> areas) const {
    BlockSet set(blocks_.width, count());
    for (const Box& area : areas) {
      const Box part = area.Grown(1, 0).Intersect(bounds_);
      set.Add(HomeOf(part.origin()), HomeOf({part.right() - 1, part.bottom() - 1}));
    }
    return std::move(set).Sorted();
  }

  // `indices` and the blocks that share a side with them, in order.
  std::vector<int> WithNeighbours(const std::vector<int>& indices) const {
    BlockSet set(blocks_.width, count());
    for (const int index : indices) {
      const Coord block = BlockAt(index);
      set.Add(block, block);
      for (int side = 0; side < kSides; ++side) {
        if (HasNeighbour(block, side)) set.Add(block + kAcross[side], block + kAcross[side]);
      }
    }
    return std::move(set).Sorted();
  }

 private:
  using FloorCuts = absl::flat_hash_map<uint64_t, Cut>;

  static uint64_t KeyOf(const Box& range) {
    return uint64_t{static_cast<uint32_t>(range.x << 16 | range.y)} << 32 |
           static_cast<uint32_t>(range.width << 16 | range.height);
  }
  void PartFloors(const Frame& frame, int first, int end, const Box& range, FloorCuts& cuts) const {
    if (end - first == 1) return;
    const int middle = Partition::MiddleOf(first, end);
    const Partition partition = frame.partitions()[middle - 1];
    const Cut cut = cuts[KeyOf(range)] = {partition.axis, (partition.at + size_ - 1) / size_};
    PartFloors(frame, first, middle, cut.Half(range, 0), cuts);
    PartFloors(frame, middle, end, cut.Half(range, 1), cuts);
  }

  Box bounds_;
  int size_;
  Box blocks_;
  std::shared_ptr<const FloorCuts> floor_cuts_;
};

}  // namespace gridwend::core
