#pragma once

#include <map>
#include <string>
#include <vector>

#include "gridwend/maps.h"
#include "gridwend/queries.h"

namespace gridwend::cli {

// A path on its map, in characters.
struct Drawing {
  // The part of the map that is shown, and the side of the square that a character stands for.
  Rect window;
  int scale = 1;
  // The map's symbols, and over them the marks, which are spaces where there is none.
  std::vector<std::string> terrain;
  std::vector<std::string> marks;
  // What each mark is printed as, so that none looks like one of the map's symbols.
  std::map<char, char> glyphs;

  std::vector<std::string> Flatten() const;
};

// Shows the whole map if it fits the terminal, or else the path's surroundings, shrunk to fit.
Drawing DrawPath(const MapContents& map, const PathQuery& query, const Path& path);

// With a legend, and in colour on a terminal.
void PrintDrawing(const Drawing& drawing);

}  // namespace gridwend::cli
