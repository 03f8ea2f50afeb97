#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "gridwend/maps.h"
#include "gridwend/types.h"

// The cells of all a map's floors travel as one run of bytes, after the floors' sizes.
namespace gridwend::wire {

inline int64_t CellsOnFloor(const Grid& grid, int floor) {
  return int64_t{grid.bounds(floor).width} * grid.bounds(floor).height;
}

// A grid with no contents yet, in the shape of a MapInfo or a MapHeader.
Grid EmptyGrid(const auto& map, Point origin) {
  Grid grid = {map.width, map.height, {}, origin, map.grid};
  for (const FloorInfo& floor : map.upper_floors)
    grid.upper_floors.push_back({floor.width, floor.height, {}, floor.origin});
  return grid;
}

// Fills the floors in turn. False if there are more cells than they have room for.
inline bool AppendCells(std::string_view more, Grid& grid) {
  for (int floor = 0; floor < grid.floors(); ++floor) {
    std::string& cells = floor == 0 ? grid.cells : grid.upper_floors[floor - 1].cells;
    const std::string_view own = more.substr(0, CellsOnFloor(grid, floor) - cells.size());
    cells += own;
    more.remove_prefix(own.size());
  }
  return more.empty();
}

}  // namespace gridwend::wire
