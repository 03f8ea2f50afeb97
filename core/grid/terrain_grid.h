#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/shared_array.h"
#include "core/lattice/coord.h"
#include "gridwend/types.h"

namespace gridwend::core {

inline constexpr int kMaxMapSide = 32767;

// Sets every cell of `area` to `symbol`. Snapshot::ResolveEdits makes these from CellEdits.
struct SymbolEdit {
  Box area;
  char symbol = '.';

  friend bool operator==(const SymbolEdit&, const SymbolEdit&) = default;
};

// A map's cells, each the symbol of a terrain. Immutable; copies and edited versions share the
// pages that they have in common.
class TerrainGrid {
 public:
  // `symbols` holds the rows one after another. InvalidArgument for a wrong size.
  static absl::StatusOr<TerrainGrid> Create(int width, int height, std::string_view symbols);

  int width() const { return width_; }
  int height() const { return height_; }
  Box bounds() const { return {0, 0, width_, height_}; }

  // Copies the rows of `area`, which must lie on the map, one after another.
  std::string Read(const Box& area) const;

  // InvalidArgument names the first cell whose symbol `rules` lacks.
  absl::Status CheckSymbols(const Rules& rules) const;

  // Applies the edits in order. Their areas must lie on the map.
  TerrainGrid WithEdits(std::span<const SymbolEdit> edits) const;

  // The runs of cells that turn this grid into `other`, which must have the same size. Quick for
  // grids that share pages.
  std::vector<SymbolEdit> EditsTo(const TerrainGrid& other) const;

  int64_t bytes() const;

 private:
  static constexpr int kPageSide = 64;
  using Page = std::array<char, size_t{kPageSide} * kPageSide>;

  TerrainGrid(int width, int height);
  Box PageArea(int page) const;

  int width_;
  int height_;
  int pages_across_;
  SharedArray<Page> pages_;
};

}  // namespace gridwend::core
