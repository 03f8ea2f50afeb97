#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/status_macros.h"
#include "core/base/workers.h"
#include "core/grid/block_layout.h"

// A binary tree over the blocks of a layout. Its shape follows from the layout alone, so nodes
// store no coordinates, and equal parts of a map can be one node.
namespace gridwend::core {

// The most levels of a tree: 8 that part floors, 2 for each doubling of a side of 8192 blocks, and
// the leaves.
inline constexpr int kMaxTreeLevels = 35;

inline bool IsLeaf(const Box& range) { return range.width == 1 && range.height == 1; }

// Makes a tree that shares with `root` all but the `changed` leaves and their ancestors. With
// no root, `changed` must list every block. A Node has a member `halves`.
// make_leaf(block, old) and join(range, halves, old) return the new nodes. `old` may be null.
template <typename Node, typename MakeLeaf, typename Join>
absl::StatusOr<std::shared_ptr<const Node>> RebuildTree(
    const BlockLayout& layout, std::shared_ptr<const Node> root, const std::vector<int>& changed,
    const Workers& workers, const MakeLeaf& make_leaf, const Join& join) {
  struct Job {
    Box range;
    std::span<Coord> changed;
    // It holds the old node at first.
    std::shared_ptr<const Node>* result;
    std::array<std::shared_ptr<const Node>, 2> halves;
  };
  if (changed.empty()) return root;
  std::vector<Coord> blocks;
  blocks.reserve(changed.size());
  for (const int index : changed) blocks.push_back(layout.BlockAt(index));

  std::array<std::vector<Job>, kMaxTreeLevels + 1> levels;
  levels[0].push_back({layout.blocks(), blocks, &root});
  int depth = 0;
  for (; !levels[depth].empty(); ++depth) {
    for (Job& job : levels[depth]) {
      if (IsLeaf(job.range)) continue;
      const Cut cut = layout.CutOf(job.range);
      const auto middle = std::partition(job.changed.begin(), job.changed.end(),
                                         [&](Coord block) { return cut.HalfOf(block) == 0; });
      const std::array<std::span<Coord>, 2> parts = {
          {{job.changed.begin(), middle}, {middle, job.changed.end()}}};
      if (*job.result) job.halves = (*job.result)->halves;
      for (int half = 0; half < 2; ++half) {
        if (parts[half].empty()) continue;
        levels[depth + 1].push_back({cut.Half(job.range, half), parts[half], &job.halves[half]});
      }
    }
  }
  const Workers quiet = {workers.threads, workers.interrupt};
  for (int level = depth - 1; level >= 0; --level) {
    GRIDWEND_RETURN_IF_ERROR(Poll(workers.interrupt));
    GRIDWEND_RETURN_IF_ERROR(quiet.ForEach(levels[level].size(), [&](size_t i) {
      const Job& job = levels[level][i];
      *job.result = IsLeaf(job.range) ? make_leaf(job.range.origin(), *job.result)
                                      : join(job.range, job.halves, *job.result);
    }));
    if (workers.progress) workers.progress(static_cast<double>(depth - level) / depth);
  }
  return root;
}

}  // namespace gridwend::core
