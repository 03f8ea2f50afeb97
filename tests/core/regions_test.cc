#include <gmock/gmock.h>

#include "core/regions/region_tree.h"
#include "tests/core/support/worlds.h"

namespace gridwend::core {
namespace {

// Takes away each step between a position of `pen` and one outside it, and leaves both open.
void FenceIn(const Box& pen, const PositionView& view) {
  constexpr int kMask = PositionTile::kSide - 1;
  for (int index = 0; index < view.bounds().area(); ++index) {
    const Coord at = {index % view.bounds().width, index / view.bounds().width};
    auto& tile = const_cast<PositionTile&>(view.TileAt(at));
    for (int direction = 0; direction < kDirections; ++direction) {
      if (pen.Contains(at) == pen.Contains(at + kSteps[direction])) continue;
      tile.moves[PositionTile::IndexOf(at)] &= ~(1 << direction);
      if (direction == 0) tile.lines[0][at.y & kMask] &= ~(uint64_t{1} << (at.x & kMask));
    }
  }
}

TEST(RegionsTest, OpenNeighboursWithNoStepBetweenThemAreApart) {
  // Four tiles, of which no two are equal, and so shared.
  const TerrainGrid cells = GridOf(std::vector(100, std::string(110, '.')));
  const Rules rules = RulesWith({{"unit", 1, {{"ground", 1}}}}, Diagonals::kAlways);
  const Mobility mobility(rules, rules.agents[0]);
  World dice(1);
  for (int round = 0; round < 30; ++round) {
    PositionGrid grid(cells.bounds());
    ASSERT_TRUE(grid.Rebuild(cells, mobility, {0, 1, 2, 3}, {}).ok());
    const PositionView view(cells, mobility, grid);
    const Box pen = {dice.Between(58, 66), dice.Between(58, 66), dice.Between(1, 9),
                     dice.Between(1, 9)};
    FenceIn(pen, view);
    RegionTree regions(cells.bounds());
    ASSERT_TRUE(regions.Rebuild(view, std::vector{cells.bounds()}, {}).ok());
    const uint32_t inside = regions.RegionAt(pen.origin());
    const uint32_t outside = regions.RegionAt({0, 0});
    ASSERT_NE(inside, outside);
    for (int index = 0; index < cells.bounds().area(); ++index) {
      const Coord at = {index % cells.width(), index / cells.width()};
      ASSERT_EQ(regions.RegionAt(at), pen.Contains(at) ? inside : outside);
    }
  }
}

}  // namespace
}  // namespace gridwend::core
