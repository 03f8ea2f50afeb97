#pragma once

#include <cstdint>
#include <vector>

#include "client/import/rules/sides.h"
#include "client/import/scene/shape.h"
#include "gridwend/types.h"

namespace gridwend::importer {

// How a tile is mirrored and turned, as in the top four bits of a Tiled gid.
using Flips = uint8_t;
inline constexpr Flips kFlipAcross = 8;
inline constexpr Flips kFlipDown = 4;
// It swaps a square's axes, and turns a hexagon by 60 degrees.
inline constexpr Flips kFlipDiagonal = 2;
inline constexpr Flips kTurnHexagon120 = 1;

// Where the cells lie on the plane that shapes are measured in. Rows and columns are 1 apart, and
// the centre of a cell that is not shoved is at x + 0.5, y + 0.5.
class Tiling {
 public:
  struct Side {
    // One bit.
    Sides name;
    // To the centre of the cell beyond.
    Vec step;
    // The side's outward direction, and its distance from the centre.
    Vec normal;
    double distance;
  };

  Tiling() : Tiling(Basis{}) {}
  // `look` takes the plane to the picture, in which tiles are flipped.
  explicit Tiling(const Basis& look);
  // `wall` is the length, from 0 to 1, of the side between two hexagons of a row or a column that
  // can be shoved.
  Tiling(GridKind kind, double wall);

  bool hexagonal() const { return kind_ != GridKind::kSquare; }
  // In order round the cell.
  const std::vector<Side>& sides() const { return sides_; }
  Sides all_sides() const;

  Vec Centre(Point cell) const;
  Point CellAt(Vec point) const;
  Point Beyond(Point cell, const Side& side) const { return BoxAt(Centre(cell) + side.step); }
  const Side& NearestSide(Point cell, Vec point) const;
  // Where the cell comes to lie when the whole grid is moved, to the nearest cell.
  Point Moved(Point cell, Vec offset) const;
  // Whether some of the segment is in the cell, further than `depth` from its sides.
  bool Enters(const Segment& segment, Point cell, double depth) const;
  Sides Flipped(Sides sides, Flips flips) const;

  GridKind kind() const { return kind_; }

 private:
  Vec Shove(Point cell) const;
  // The cell, as if each were a box round its centre.
  Point BoxAt(Vec point) const;

  GridKind kind_ = GridKind::kSquare;
  Basis look_;
  std::vector<Side> sides_;
};

bool ShovesColumns(GridKind kind);

// The kind of the same grid when its cells are counted from `origin`.
GridKind KindFrom(GridKind kind, Point origin);

}  // namespace gridwend::importer
