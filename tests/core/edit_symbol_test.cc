#include <string>

#include "gmock/gmock.h"
#include "gridwend/map.h"
#include "tests/core/support/sketch.h"

namespace gridwend::core {
namespace {

TEST(EditSymbolTest, WritesTheOneNamedIfTheTerrainHasIt) {
  Map map = Ok(Map::Build({3, 1, "..."}));
  Ok(map.Edit({{{0, 0}, "wall"}, {{1, 0}, "wall", "#"}, {{2, 0}, "ground", "G"}}));
  EXPECT_EQ(map.grid().cells, "@#G");
  for (const std::string symbol : {".", "@O", "x"}) {
    EXPECT_THAT(std::string(map.Edit({{{0, 0}, "wall", symbol}}).status().message()),
                testing::HasSubstr(R"(is not one of terrain "wall", which has "@O#")"));
  }
}

}  // namespace
}  // namespace gridwend::core
