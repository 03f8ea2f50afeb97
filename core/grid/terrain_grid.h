#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/shared_array.h"
#include "core/grid/frame.h"
#include "core/lattice/coord.h"
#include "gridwend/types.h"

namespace gridwend::core {

// Sets every cell of `area`, in users' coordinates, to `symbol`.
struct SymbolEdit {
  Box area;
  char symbol = '.';
  // A TerrainGrid is one floor, and neither reads nor sets this.
  int floor = 0;

  friend bool operator==(const SymbolEdit&, const SymbolEdit&) = default;
};

// A byte for each cell of one floor, in users' coordinates: mostly the symbol of its terrain.
// Immutable; copies and edited versions share the pages that they have in common.
class TerrainGrid {
 public:
  class Draft;

  // Its bytes are all 0.
  TerrainGrid(int width, int height);
  // `symbols` holds the rows one after another. InvalidArgument for a wrong size.
  static absl::StatusOr<TerrainGrid> Create(int width, int height, std::string_view symbols);

  int width() const { return width_; }
  int height() const { return height_; }
  Box bounds() const { return {0, 0, width_, height_}; }

  // Copies the rows of `area`, which must lie on the map, one after another.
  std::string Read(const Box& area) const;

  void CopyRow(Coord first, int count, char* out) const;
  char At(Coord cell) const { return (*pages_[PageOf(cell)])[IndexOnPage(cell)]; }

  // InvalidArgument names the first cell whose symbol `rules` lacks.
  absl::Status CheckSymbols(const Rules& rules, int floor = 0) const;

  // Applies the edits in order. Their areas must lie on the map.
  TerrainGrid WithEdits(std::span<const SymbolEdit> edits) const;

  // The runs of cells that turn this grid into `other`, which must have the same size. Quick for
  // grids that share pages.
  std::vector<SymbolEdit> EditsTo(const TerrainGrid& other) const;

  int64_t bytes() const;

 private:
  static constexpr int kPageSide = 64;
  using Page = std::array<char, size_t{kPageSide} * kPageSide>;

  Box PageArea(int page) const;
  int PageOf(Coord cell) const { return cell.y / kPageSide * pages_across_ + cell.x / kPageSide; }
  static int IndexOnPage(Coord cell) { return cell.y % kPageSide * kPageSide + cell.x % kPageSide; }

  int width_;
  int height_;
  int pages_across_;
  SharedArray<Page> pages_;
};

// A grid that is being changed. It borrows the one that it starts from.
class TerrainGrid::Draft {
 public:
  explicit Draft(const TerrainGrid& base) : base_(base) {}

  // The cells after it in its row of the page follow it.
  char& operator[](Coord cell) {
    if (base_.PageOf(cell) != index_) TurnTo(base_.PageOf(cell));
    return (*page_)[IndexOnPage(cell)];
  }
  TerrainGrid Finish() const;

 private:
  void TurnTo(int index);

  const TerrainGrid& base_;
  int index_ = -1;
  Page* page_ = nullptr;
  std::map<int, std::shared_ptr<Page>> painted_;
};

}  // namespace gridwend::core
