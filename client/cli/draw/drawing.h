#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "client/cli/render/tiling.h"
#include "gridwend/maps.h"

namespace gridwend::cli {

// What is drawn over a map's symbols, in the order of the legend.
enum class Mark {
  kStart,
  kGoal,
  kThreat,
  kPath,
  kTurnEnd,
  kFootprint,
  kBlocked,
  kOccupied,
  kStop,
  kPass,
  kLink,
  kLinkUp,
  kLinkDown,
  kLinkEnd,
  kArrival,
  kFence,
  kNone,
};

// The nearest of eight, for two cells of one floor.
const char* ArrowBetween(const Tiling& tiling, Point from, Point to);

// A part of one floor, in characters. Hexagons lie in shoved rows or columns, and cells stand apart
// where fences need the room.
class Drawing {
 public:
  // The terrain and fences of `window`, shrunk if they take more than `columns` or are very tall.
  Drawing(const MapContents& map, const Rect& window, int columns);
  // Whether that would show each cell and each fence.
  static bool Fits(const Grid& grid, const Rect& window, int columns);

  const Rect& window() const { return window_; }
  bool is_shrunk() const { return scale_ > 1; }

  // What lies outside the window is dropped.
  void Put(const Rect& area, Mark mark);
  // The last digit of the turn's number, unless digits are among the map's symbols.
  void PutTurnEnd(Point position, int turn);
  // An arrow where it starts, and another mark where it ends. One that is `taken` stands out.
  void Put(const Link& link, bool taken);

  std::vector<std::string> Rows(bool in_colour = false) const;
  std::string Legend() const;

 private:
  struct Ink {
    // One character. Empty between cells.
    std::string glyph;
    Mark mark = Mark::kNone;
    bool taken = false;
  };

  // The column and the row of a cell's character.
  Point PlaceOf(Point cell) const;
  void Put(Point cell, const Ink& ink);
  Ink InkFor(Mark mark, bool taken = false) const { return {glyphs_.at(mark), mark, taken}; }
  Ink ArrowFor(Point from, Point to, bool taken) const;
  void PutFences(const std::vector<Fence>& fences);

  Tiling tiling_;
  Rect window_;
  bool names_floor_;
  bool hides_fences_ = false;
  // The side of the square of cells that a character stands for.
  int scale_ = 1;
  // The columns and rows from one cell to the next.
  Point pitch_ = {1, 1};
  // None looks like one of the map's symbols.
  std::map<Mark, std::string> glyphs_;
  std::vector<std::vector<Ink>> rows_;
};

}  // namespace gridwend::cli
