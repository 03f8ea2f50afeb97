#include "core/regions/window_regions.h"

#include "absl/container/inlined_vector.h"
#include "core/base/disjoint_sets.h"

namespace gridwend::core {

WindowRegions::WindowRegions(const PositionView& view, const Rect& window)
    : row_starts_(window.height + 1) {
  absl::InlinedVector<Run, 256> runs;
  for (int row = 0; row < window.height; ++row) {
    const int y = window.y + row;
    for (int x = view.FindInRow({window.x, y}, window.right(), true); x < window.right();) {
      const int end = view.FindInRow({x, y}, window.right(), false);
      runs.push_back({static_cast<uint8_t>(x - window.x), static_cast<uint8_t>(end - window.x)});
      x = view.FindInRow({end, y}, window.right(), true);
    }
    row_starts_[row + 1] = runs.size();
  }

  // Any other diagonal step has an open position beside it, and so joins nothing new.
  const int squeeze = view.mobility().diagonals == Diagonals::kAlways ? 1 : 0;
  DisjointSets sets(runs.size());
  for (int row = 1; row < window.height; ++row) {
    int above = row_starts_[row - 1];
    int below = row_starts_[row];
    while (above < row_starts_[row] && below < row_starts_[row + 1]) {
      if (runs[above].begin < runs[below].end + squeeze &&
          runs[below].begin < runs[above].end + squeeze) {
        sets.Unite(above, below);
      }
      ++(runs[above].end < runs[below].end ? above : below);
    }
  }
  for (uint32_t run = 0; run < runs.size(); ++run) {
    const uint32_t first = sets.Find(run);
    runs[run].region = first == run ? count_++ : runs[first].region;
  }
  runs_.assign(runs.begin(), runs.end());
}

}  // namespace gridwend::core
