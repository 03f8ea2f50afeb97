#include "core/query/narrow_gaps.h"

#include <algorithm>
#include <deque>
#include <iterator>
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
  static constexpr char kMost = 125;
  static constexpr char kClear = 126;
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
  GapFinder(const World& world, const Mobility& mobility, GridSearch& grid)
      : world_(world),
        size_(mobility.size),
        footprint_(mobility.lattice.FootprintAt({}, size_)),
        middle_(mobility.lattice.is_hexagonal() ? Coord{}
                                                : Coord{(size_ - 1) / 2, (size_ - 1) / 2}),
        one_cell_(mobility),
        grid_(grid) {
    one_cell_.size = 1;
  }

  std::vector<Reason> Find(Coord start, std::span<const Coord> targets) const {
    const PositionView view(world_, one_cell_, nullptr, no_overlay_);
    std::vector<Coord> middles(targets.begin(), targets.end());
    for (Coord& target : middles) target = target + middle_;
    const std::optional<Box> window = FindWindowOfAWalk(view, start + middle_, middles, grid_);
    if (!window) return std::vector<Reason>();
    const Crowding walls =
        CountWalls(one_cell_.lattice.PositionsOver(*window, size_ + 1).Intersect(world_.bounds()));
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
  // A footprint that hangs over the edge is closed.
  Crowding CountWalls(const Box& positions) const {
    constexpr uint32_t kOffTheMap = 1 << 16;
    const Box under = one_cell_.lattice.CellsUnder(positions, size_);
    const std::vector<Box> rows = one_cell_.lattice.FootprintRowsAt({}, size_);
    // For each row under the footprints, the running sums of its walls.
    std::deque<std::vector<uint32_t>> sums;
    Crowding walls(positions, 0);
    for (int y = under.y; y < under.bottom(); ++y) {
      Spend(under.width * (5 + std::ssize(rows)));
      std::vector<uint32_t>& sum = sums.emplace_back(1);
      for (const char symbol : world_.ReadSymbols({under.x, y, under.width, 1})) {
        const bool is_wall = one_cell_.cost_of_symbol[symbol] == kInfinity;
        sum.push_back(sum.back() + (symbol == 0 ? kOffTheMap : static_cast<uint32_t>(is_wall)));
      }
      if (sums.size() < rows.size()) continue;
      std::vector<uint32_t> counts(positions.width);
      for (size_t row = 0; row < rows.size(); ++row) {
        const uint32_t* first = &sums[row][positions.x - under.x + rows[row].x];
        for (int x = 0; x < positions.width; ++x)
          counts[x] += first[x + rows[row].width] - first[x];
      }
      std::ranges::transform(counts, &walls[{positions.x, y - rows.back().y}], [](uint32_t count) {
        return count >= kOffTheMap ? Crowding::kClosed : std::min<uint32_t>(count, Crowding::kMost);
      });
      sums.pop_front();
    }
    return walls;
  }

  // For each cell, the count of the footprint that has it as near its middle as the map allows.
  Crowding ByMiddle(const PositionView& view, const Box& window, const Crowding& walls) const {
    Crowding by_middle(window, Crowding::kClosed);
    ForEachPlace(window, [&](Coord cell) {
      if (!view.IsOpen(cell)) return;
      Coord position = cell - middle_;
      if (!walls.area.Contains(position) || walls[position] == Crowding::kClosed) {
        const Point point = world_.frame().Show(position, world_.frame().FloorAt(cell));
        position = NearestFitting(world_.frame(), one_cell_.lattice, size_, point).value_or(cell);
      }
      if (walls.area.Contains(position)) by_middle[cell] = walls[position];
    });
    return by_middle;
  }

  // Empty if there is none.
  std::vector<Coord> LeastCrowdedWalk(const Crowding& crowding, Coord start,
                                      std::span<const Coord> targets) const {
    Mobility mobility = one_cell_;
    for (int count = 0; count <= Crowding::kMost; ++count)
      mobility.cost_of_symbol[count] = 1 + count * kSparedWeight;
    mobility.cost_of_symbol[Crowding::kClosed] = kInfinity;
    mobility.dearest = mobility.cost_of_symbol[Crowding::kMost];
    mobility.least_rate = std::min(1.0, mobility.least_rate);
    // The symbol 0 stands for what is off the map.
    std::string symbols = crowding.counts;
    for (char& count : symbols) count = count == 0 ? Crowding::kClear : count;
    mobility.cost_of_symbol[Crowding::kClear] =
        std::exchange(mobility.cost_of_symbol[0], kInfinity);
    const World counts = world_.WithSymbols(crowding.area, symbols);
    const PositionView view(counts, mobility, nullptr, no_overlay_);
    std::vector<Coord> ends;
    std::ranges::copy_if(targets, std::back_inserter(ends), [&](Coord target) {
      return crowding.area.Contains(target) && view.IsOpen(target);
    });
    std::vector<Coord> walk;
    if (ends.empty() || !view.IsOpen(start)) return walk;
    for (const Leg& leg : FindRouteWithin(view, crowding.area, start, std::move(ends), grid_).legs)
      std::ranges::copy(CornersToCells(leg), std::back_inserter(walk));
    return walk;
  }

  // A gap is a run of closed positions. It is named by the first open cell of its mouth: the part
  // that the first few footprints share.
  std::vector<Reason> ListGaps(const PositionView& view, std::span<const Coord> walk,
                               const Crowding& walls) const {
    const Frame& frame = world_.frame();
    std::vector<Reason> gaps;
    absl::flat_hash_set<std::pair<int, int>> listed;
    std::optional<Box> mouth;
    for (const Coord position : walk) {
      if (walls[position] == 0) {
        mouth.reset();
        continue;
      }
      const Box footprint = view.lattice().CellsUnder(Box::Of(position), size_);
      if (!mouth) gaps.push_back({.kind = ReasonKind::kNarrow, .at = frame.Show(position)});
      mouth = mouth.value_or(footprint).Intersect(footprint);
      bool named = false;
      for (const Coord offset : footprint_) {
        const Coord cell = position + offset;
        if (!view.IsOpen(cell)) {
          if (listed.emplace(cell.x, cell.y).second) gaps.back().cells.push_back(frame.Show(cell));
        } else if (mouth->Contains(cell) && !std::exchange(named, true)) {
          gaps.back().at = frame.Show(cell);
        }
      }
      Spend(10 * std::ssize(footprint_));
      if (listed.size() > kMostCellsToWiden) return std::vector<Reason>();
    }
    std::erase_if(gaps, [](const Reason& gap) { return gap.cells.empty(); });
    return gaps;
  }

  const World& world_;
  const int size_;
  // From a position to each of its cells.
  const std::vector<Coord> footprint_;
  // From a position to the middle of its footprint.
  const Coord middle_;
  Mobility one_cell_;
  const Overlay no_overlay_;
  GridSearch& grid_;
};

}  // namespace

std::vector<Reason> FindNarrowGaps(const World& world, const Mobility& mobility, Coord start,
                                   std::span<const Coord> targets, GridSearch& grid) {
  return GapFinder(world, mobility, grid).Find(start, targets);
}

}  // namespace gridwend::core
