// Prints the cost of the path between a map's top corners, before and after a door is opened.

#include <iostream>

#include <gridwend/map.h>

int main() {
  gridwend::Map map = gridwend::Map::Build({.width = 3, .height = 3, .cells = ".@..@...."}).value();
  const gridwend::PathQuery query = {.start = {0, 0}, .goals = {{2, 0}}};
  std::cout << map.FindPath(query).value().cost << '\n';
  if (!map.Edit({{.area = {1, 0}, .terrain = "ground"}}).ok()) return 1;
  std::cout << map.FindPath(query).value().cost << '\n';
}
