#include "core/query/narrow_gaps.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "core/base/interrupt.h"
#include "core/grid/corners.h"
#include "core/grid/frame.h"
#include "core/grid/position_view.h"
#include "core/query/changed_map.h"
#include "core/query/windowed_search.h"

namespace gridwend::core {
namespace {

// For each place of a rectangle, how many walls a footprint there covers. It is searched as a map
// whose terrains are those numbers.
struct Crowding {
  static constexpr char kMost = 126;
  static constexpr char kClosed = 127;

  Crowding(const Box& places, char count) : area(places), counts(places.area(), count) {}
  char& operator[](Coord place) { return counts[IndexOf(place)]; }
  char operator[](Coord place) const { return counts[IndexOf(place)]; }
  size_t IndexOf(Coord place) const {
    return static_cast<size_t>(place.y - area.y) * area.width + (place.x - area.x);
  }

  Box area;
  std::string counts;
};

template <typename Visit>
void ForEachPlace(const Box& area, const Visit& visit) {
  for (int y = area.y; y < area.bottom(); ++y) {
    Spend(int64_t{5} * area.width);
    for (int x = area.x; x < area.right(); ++x) visit(Coord{x, y});
  }
}

// The first search keeps the middle of the footprint off the walls, so that it goes through gaps
// and never through a solid wall. The second frees the middle, to fit each gap as well as it can.
class GapFinder {
 public:
  GapFinder(const TerrainGrid& cells, const Mobility& mobility, GridSearch& grid)
      : cells_(cells),
        size_(mobility.size),
        middle_({(size_ - 1) / 2, (size_ - 1) / 2}),
        fitting_(cells.bounds().Grown(0, 1 - size_)),
        one_cell_(mobility),
        grid_(grid) {
    one_cell_.size = 1;
  }

  std::vector<Reason> Find(Coord start, std::span<const Coord> targets) const {
    const PositionView view(cells_, one_cell_, nullptr, no_overlay_);
    std::vector<Coord> middles(targets.begin(), targets.end());
    for (Coord& target : middles) target = target + middle_;
    const std::optional<Box> window = FindWindowOfAWalk(view, start + middle_, middles, grid_);
    if (!window) return std::vector<Reason>();
    const Crowding walls = CountWalls(window->Grown(size_, 0).Intersect(fitting_));
    const Crowding by_middle = ByMiddle(view, *window, walls);
    std::vector<Coord> tight = LeastCrowdedWalk(by_middle, start + middle_, middles);
    std::erase_if(tight, [&](Coord cell) { return by_middle[cell] == 0; });
    if (tight.size() > kMostCellsToWiden) return std::vector<Reason>();

    Crowding at_gaps = walls;
    for (char& count : at_gaps.counts) count = count == 0 ? 0 : Crowding::kClosed;
    for (const Coord cell : tight) {
      ForEachPlace(view.lattice().PositionsOver(Box::Of(cell), size_).Intersect(walls.area),
                   [&](Coord position) { at_gaps[position] = walls[position]; });
    }
    const std::vector<Coord> walk = LeastCrowdedWalk(at_gaps, start, targets);
    return ListGaps(view, walk, walls);
  }

 private:
  Crowding CountWalls(const Box& positions) const {
    const Box under = one_cell_.lattice.CellsUnder(positions, size_);
    std::vector<int> in_column(under.width);
    const auto add_row = [&](int y, int sign) {
      const std::string row = cells_.Read({under.x, y, under.width, 1});
      for (int x = 0; x < under.width; ++x)
        in_column[x] += one_cell_.cost_of_symbol[row[x]] == kInfinity ? sign : 0;
    };
    Crowding walls(positions, 0);
    for (int y = under.y; y < under.y + size_ - 1; ++y) add_row(y, 1);
    for (int y = positions.y; y < positions.bottom(); ++y) {
      Spend(int64_t{5} * under.width);
      add_row(y + size_ - 1, 1);
      for (int x = 0, count = 0; x < under.width; ++x) {
        count += in_column[x];
        if (x < size_ - 1) continue;
        walls[{under.x + x - size_ + 1, y}] = std::min<int>(count, Crowding::kMost);
        count -= in_column[x - size_ + 1];
      }
      add_row(y, -1);
    }
    return walls;
  }

  // For each cell, the count of the footprint that has it as near its middle as the map allows.
  Crowding ByMiddle(const PositionView& view, const Box& window, const Crowding& walls) const {
    Crowding by_middle(window, Crowding::kClosed);
    for (int y = window.y; y < window.bottom(); ++y) {
      ForEachPlace({window.x, y, window.width, 1}, [&](Coord cell) {
        if (view.IsOpen(cell)) by_middle[cell] = walls[NearestIn(fitting_, cell - middle_)];
      });
    }
    return by_middle;
  }

  // There must be a walk.
  std::vector<Coord> LeastCrowdedWalk(const Crowding& crowding, Coord start,
                                      std::span<const Coord> targets) const {
    Mobility mobility = one_cell_;
    for (int count = 0; count <= Crowding::kMost; ++count)
      mobility.cost_of_symbol[count] = 1 + count * kSparedWeight;
    mobility.cost_of_symbol[Crowding::kClosed] = kInfinity;
    mobility.dearest = mobility.cost_of_symbol[Crowding::kMost];
    const Box& area = crowding.area;
    const TerrainGrid counts = *TerrainGrid::Create(area.width, area.height, crowding.counts);
    const PositionView view(counts, mobility, nullptr, no_overlay_);
    std::vector<Coord> ends;
    for (const Coord target : targets) {
      if (area.Contains(target)) ends.push_back(target - area.origin());
    }
    const Route route =
        FindRouteWithin(view, view.bounds(), start - area.origin(), std::move(ends), grid_);
    std::vector<Coord> walk = CornersToCells(route.corners);
    for (Coord& place : walk) place = place + area.origin();
    return walk;
  }

  // A gap is a run of closed positions. It is named by the first open cell of its mouth: the part
  // that the first few footprints share.
  std::vector<Reason> ListGaps(const PositionView& view, std::span<const Coord> walk,
                               const Crowding& walls) const {
    const Frame frame(cells_.bounds());
    std::vector<Reason> gaps;
    absl::flat_hash_set<std::pair<int, int>> listed;
    std::optional<Box> mouth;
    for (const Coord position : walk) {
      if (walls[position] == 0) {
        mouth.reset();
        continue;
      }
      const Box footprint = view.lattice().CellsUnder(Box::Of(position), size_);
      if (!mouth) gaps.push_back({.kind = ReasonKind::kNarrow});
      mouth = mouth.value_or(footprint).Intersect(footprint);
      bool named = false;
      ForEachPlace(footprint, [&](Coord cell) {
        if (!view.IsOpen(cell)) {
          if (listed.emplace(cell.x, cell.y).second) gaps.back().cells.push_back(frame.Show(cell));
        } else if (mouth->Contains(cell) && !std::exchange(named, true)) {
          gaps.back().at = frame.Show(cell);
        }
      });
      if (listed.size() > kMostCellsToWiden) return std::vector<Reason>();
    }
    std::erase_if(gaps, [](const Reason& gap) { return gap.cells.empty(); });
    return gaps;
  }

  const TerrainGrid& cells_;
  const int size_;
  // From a position to the middle of its footprint.
  const Coord middle_;
  // The positions whose footprint lies on the map.
  const Box fitting_;
  Mobility one_cell_;
  const Overlay no_overlay_;
  GridSearch& grid_;
};

}  // namespace

std::vector<Reason> FindNarrowGaps(const TerrainGrid& cells, const Mobility& mobility, Coord start,
                                   std::span<const Coord> targets, GridSearch& grid) {
  return GapFinder(cells, mobility, grid).Find(start, targets);
}

}  // namespace gridwend::core
