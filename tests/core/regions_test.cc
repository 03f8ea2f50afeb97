#include <gmock/gmock.h>

#include "core/regions/region_tree.h"
#include "tests/core/support/sketch.h"

namespace gridwend::core {
namespace {

TEST(RegionsTest, OpenNeighboursWithNoStepBetweenThemAreApart) {
  const Rules rules = RulesWith({{"unit", 1, {{"ground", 1}}}}, Diagonals::kAlways);
  const Snapshot open = BuildMap(std::vector(100, std::string(110, '.')), rules);
  Sketch dice(1);
  for (int round = 0; round < 30; ++round) {
    // It lies about the corner of four blocks.
    const Rect pen = {dice.Between(58, 66), dice.Between(58, 66), dice.Between(1, 9),
                      dice.Between(1, 9)};
    WorldChange change;
    for (const Point cell : CellsIn(pen)) {
      for (const Point side : dice.geometry.Sides()) {
        if (!Contains(pen, cell + side)) change.fences.push_back({cell, cell + side});
      }
    }
    const Inspection regions =
        InspectAll(Ok(open.WithChange(change)), "unit", InspectLayer::kRegions);
    const uint32_t inside = regions.values[pen.y * regions.window.width + pen.x];
    ASSERT_NE(inside, regions.values[0]);
    auto region = regions.values.begin();
    for (const Point cell : CellsIn(regions.window))
      ASSERT_EQ(*region++, Contains(pen, cell) ? inside : regions.values[0]);
  }
}

}  // namespace
}  // namespace gridwend::core
