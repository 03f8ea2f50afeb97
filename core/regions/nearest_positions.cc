#include "core/regions/nearest_positions.h"

#include <algorithm>
#include <optional>

#include "absl/container/inlined_vector.h"
#include "core/base/interrupt.h"
#include "core/grid/block_tree.h"

namespace gridwend::core {
namespace {

// Branch and bound down the region tree, nearer half first.
class NearestSearch {
 public:
  NearestSearch(const Lattice& lattice, const RegionTree& regions)
      : lattice_(lattice), regions_(regions) {}

  void Run(const Area& goal, std::optional<uint32_t> region) {
    Spend(100);
    goal_ = goal;
    const RegionNode* node = &regions_.root();
    Box range = regions_.layout().blocks();
    if (!region) {
      Visit(*node, range, nullptr);
      return;
    }
    // Down to the node in which the region is whole.
    uint32_t number = *region;
    while (!IsLeaf(range) && number >= node->inner) {
      number -= node->inner;
      const int half = number >= node->halves[0]->total ? 1 : 0;
      number -= half * node->halves[0]->total;
      range = regions_.layout().CutOf(range).Half(range, half);
      node = node->halves[half].get();
    }
    Wanted wanted(node->outer + node->inner);
    wanted[IsLeaf(range) ? number : node->outer + number] = true;
    Visit(*node, range, &wanted);
  }

  std::vector<Coord> TakeNearest(const Frame& frame) {
    std::sort(nearest_.begin(), nearest_.end(),
              Spending([&](Coord a, Coord b) { return frame.ReadsBefore(a, b); }));
    nearest_.erase(std::unique(nearest_.begin(), nearest_.end()), nearest_.end());
    return std::move(nearest_);
  }

 private:
  // Which of a node's regions count. Those beyond its end do not; null means that all do.
  using Wanted = absl::InlinedVector<bool, 128>;

  int64_t DistanceTo(const Box& range) const {
    return lattice_.SquaredDistance(goal_, regions_.layout().AreaOf(range));
  }

  void Visit(const RegionNode& node, const Box& range, const Wanted* wanted) {
    if (node.outer + node.total == 0 || DistanceTo(range) > least_) return;
    Spend(IsLeaf(range) ? 10'000 : 100 + node.renumbering.size());
    if (IsLeaf(range)) {
      Scan(node.positions, regions_.layout().AreaOf(range), wanted);
      return;
    }
    const Cut cut = regions_.layout().CutOf(range);
    const int nearer = DistanceTo(cut.Half(range, 1)) < DistanceTo(cut.Half(range, 0)) ? 1 : 0;
    for (const int half : {nearer, 1 - nearer}) {
      Wanted below;
      if (wanted != nullptr) {
        for (const uint32_t region : node.RenumberingOf(half)) {
          below.push_back(region < wanted->size() && (*wanted)[region]);
        }
        if (std::find(below.begin(), below.end(), true) == below.end()) continue;
      }
      Visit(*node.halves[half], cut.Half(range, half), wanted != nullptr ? &below : nullptr);
    }
  }

  void Scan(const WindowRegions& positions, const Box& area, const Wanted* wanted) {
    for (int row = 0; row < area.height; ++row) {
      for (const WindowRegions::Run& run : positions.RunsIn(row)) {
        if (wanted != nullptr && !(*wanted)[run.region]) continue;
        const Box line = {area.x + run.begin, area.y + row, run.end - run.begin, 1};
        const int64_t distance = lattice_.SquaredDistance(goal_, line);
        if (distance > least_) continue;
        if (distance < least_) nearest_.clear();
        least_ = distance;
        const Box nearest = lattice_.RowWithin(goal_, distance, line.y).Intersect(line);
        for (int x = nearest.x; x < nearest.right(); ++x) nearest_.push_back({x, line.y});
      }
    }
  }

  const Lattice& lattice_;
  const RegionTree& regions_;
  Area goal_;
  int64_t least_ = Lattice::kNever - 1;
  std::vector<Coord> nearest_;
};

}  // namespace

std::vector<Coord> FindNearestPositions(const PositionView& view, const RegionTree& regions,
                                        std::span<const Area> goals, const Reach* among) {
  NearestSearch search(view.lattice(), regions);
  for (const Area& goal : goals) {
    if (among == nullptr) {
      search.Run(goal, std::nullopt);
    } else {
      for (const uint32_t region : *among) search.Run(goal, region);
    }
  }
  return search.TakeNearest(view.frame());
}

}  // namespace gridwend::core
