#include "core/regions/window_regions.h"

#include <algorithm>

#include "absl/container/inlined_vector.h"
#include "core/base/disjoint_sets.h"
#include "core/base/interrupt.h"

namespace gridwend::core {
namespace {

// Whether a legal step leads from a run of the row that starts at `origin` to one of the next row.
bool HasStepDown(const PositionView& view, Coord origin, const WindowRegions::Run& above,
                 const WindowRegions::Run& below) {
  for (int x = std::max<int>(above.begin, below.begin - 1);
       x < std::min<int>(above.end, below.end + 1); ++x) {
    const unsigned moves = view.MovesAt(origin + Coord{x, 0});
    for (const int across : {0, -1, 1}) {
      const bool lands = x + across >= below.begin && x + across < below.end;
      if (lands && (moves >> DirectionOf({across, 1}) & 1) != 0) return true;
    }
  }
  return false;
}

}  // namespace

WindowRegions::WindowRegions(const PositionView& view, const Box& window)
    : row_starts_(window.height + 1) {
  absl::InlinedVector<Run, 256> runs;
  for (int row = 0; row < window.height; ++row) {
    view.ForEachRunIn({window.x, window.y + row, window.width, 1}, [&](const Box& run) {
      runs.push_back(
          {static_cast<uint8_t>(run.x - window.x), static_cast<uint8_t>(run.right() - window.x)});
    });
    row_starts_[row + 1] = runs.size();
  }

  Spend(window.area() + 30 * std::ssize(runs));
  DisjointSets sets(runs.size());
  for (int row = 1; row < window.height; ++row) {
    const int end = row_starts_[row + 1];
    for (int above = row_starts_[row - 1], first = row_starts_[row]; above < row_starts_[row];
         ++above) {
      while (first < end && runs[first].end < runs[above].begin) ++first;
      for (int below = first; below < end && runs[below].begin <= runs[above].end; ++below) {
        if (HasStepDown(view, window.origin() + Coord{0, row - 1}, runs[above], runs[below]))
          sets.Unite(above, below);
      }
    }
  }
  for (uint32_t run = 0; run < runs.size(); ++run) {
    const uint32_t first = sets.Find(run);
    runs[run].region = first == run ? count_++ : runs[first].region;
  }
  runs_.assign(runs.begin(), runs.end());
}

}  // namespace gridwend::core
