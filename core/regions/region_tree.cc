#include "core/regions/region_tree.h"

#include <limits>

#include "core/base/disjoint_sets.h"
#include "core/base/interrupt.h"
#include "core/grid/block_tree.h"

namespace gridwend::core {
namespace {

constexpr int kRegionBlockSize = 64;

using RegionHalves = std::array<std::shared_ptr<const RegionNode>, 2>;

std::shared_ptr<const RegionNode> MakeRegionLeaf(const PositionView& view,
                                                 const BlockLayout& layout, Coord block) {
  const Box area = layout.AreaOf(block);
  std::shared_ptr<RegionNode> leaf = MakeMapPart<RegionNode>();
  leaf->positions = WindowRegions(view, area);
  leaf->outer = leaf->positions.count();
  for (int side = 0; side < kSides; ++side) {
    const Box line = SideOf({0, 0, area.width, area.height}, side);
    for (int i = 0; layout.HasNeighbour(block, side) && i < line.area(); ++i) {
      const Coord at = line.origin() + Along(side) * i;
      const int region = leaf->positions.RegionAt(at);
      if (region == WindowRegions::kClosed) continue;
      if (i == 0 || !view.IsLegalStep(area.origin() + at, Along(side) * -1))
        leaf->border.push_back(region);
    }
    leaf->side_starts[side + 1] = leaf->border.size();
  }
  return leaf;
}

std::span<const uint32_t> BorderOn(const RegionNode& node, int side) {
  return {node.border.data() + node.side_starts[side],
          node.border.data() + node.side_starts[side + 1]};
}

std::shared_ptr<const RegionNode> JoinRegions(const Cut& cut, const RegionHalves& halves) {
  const std::array<uint32_t, 2> firsts = {0, halves[0]->outer};
  const uint32_t count = halves[0]->outer + halves[1]->outer;
  Spend(1000 + int64_t{20} * count);
  DisjointSets sets(count);
  const std::span<const uint32_t> near = BorderOn(*halves[0], cut.SeamSide(0));
  const std::span<const uint32_t> far = BorderOn(*halves[1], cut.SeamSide(1));
  for (size_t run = 0; run < near.size(); ++run) sets.Unite(near[run], firsts[1] + far[run]);

  std::shared_ptr<RegionNode> node = MakeMapPart<RegionNode>();
  node->halves = halves;
  constexpr uint32_t kUnnumbered = std::numeric_limits<uint32_t>::max();
  node->renumbering.assign(count, kUnnumbered);
  uint32_t numbered = 0;
  const auto number = [&](uint32_t region) {
    uint32_t& of_set = node->renumbering[sets.Find(region)];
    if (of_set == kUnnumbered) of_set = numbered++;
    return of_set;
  };
  node->border.reserve(halves[0]->border.size() + halves[1]->border.size() - 2 * near.size());
  for (int side = 0; side < kSides; ++side) {
    for (int half = 0; half < 2; ++half) {
      if (side == cut.SeamSide(half)) continue;
      for (const uint32_t region : BorderOn(*halves[half], side)) {
        node->border.push_back(number(firsts[half] + region));
      }
    }
    node->side_starts[side + 1] = node->border.size();
  }
  node->outer = numbered;
  for (uint32_t region = 0; region < count; ++region) node->renumbering[region] = number(region);
  node->inner = numbered - node->outer;
  node->total = node->inner + halves[0]->total + halves[1]->total;
  return node;
}

void CountRegionBytes(const RegionNode& node, ByteCounter& counter) {
  counter.Add(static_cast<int64_t>(sizeof(node)) + BytesOf(node.renumbering) +
              BytesOf(node.border) + node.positions.bytes());
  for (const auto& half : node.halves) {
    if (half) CountRegionBytes(*half, counter);
  }
}

}  // namespace

RegionTree::RegionTree(const Box& bounds) : layout_(bounds, kRegionBlockSize) {}

absl::Status RegionTree::Rebuild(const PositionView& view, std::span<const Box> changed,
                                 const Workers& workers) {
  const auto make_leaf = [&](Coord block, const auto& /*old*/) {
    return MakeRegionLeaf(view, layout_, block);
  };
  const auto join = [&](const Box& range, const RegionHalves& halves, const auto& /*old*/) {
    return JoinRegions(layout_.CutOf(range), halves);
  };
  GRIDWEND_ASSIGN_OR_RETURN(
      root_, RebuildTree(layout_, root_, layout_.BlocksOver(changed), workers, make_leaf, join));
  return absl::OkStatus();
}

uint32_t RegionTree::RegionAt(Coord position) const {
  Spend(50);
  struct Ancestor {
    const RegionNode* node;
    int half;
    uint32_t first_region;
  };
  std::array<Ancestor, kMaxTreeLevels> ancestors;  // NOLINT(*-member-init): filled as it is used.
  const Coord block = layout_.HomeOf(position);
  const RegionNode* node = root_.get();
  uint32_t first_region = 0;
  int depth = 0;
  for (Box range = layout_.blocks(); !IsLeaf(range); ++depth) {
    const Cut cut = Cut::AcrossLongerSide(range);
    const int half = cut.HalfOf(block);
    ancestors[depth] = {node, half, first_region};
    first_region += node->inner + half * node->halves[0]->total;
    node = node->halves[half].get();
    range = cut.Half(range, half);
  }
  uint32_t region = node->positions.RegionAt(position - block * kRegionBlockSize);
  while (depth-- > 0) {
    const Ancestor& above = ancestors[depth];
    region = above.node->renumbering[above.half * above.node->halves[0]->outer + region];
    if (region >= above.node->outer) return above.first_region + region - above.node->outer;
  }
  return region;
}

void RegionTree::CountBytes(ByteCounter& counter) const { CountRegionBytes(*root_, counter); }

}  // namespace gridwend::core
