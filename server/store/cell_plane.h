#pragma once

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/grid/terrain_grid.h"

namespace gridwend::server {

// The symbols of some of a map's cells, row by row, with a zero byte for each of the others. It is
// stored as a Zstandard frame of spans; see docs/storage.md. Errors are DataLoss.
class CellPlane {
 public:
  // With no cell set.
  static absl::StatusOr<CellPlane> Create(int64_t width, int64_t height);
  explicit CellPlane(const core::TerrainGrid& cells);

  absl::Status Paint(std::span<const core::SymbolEdit> edits);
  // Sets the cells that are set in the plane that `packed` came from.
  absl::Status PaintPacked(const std::string& packed);

  absl::StatusOr<std::string> Pack() const;
  absl::StatusOr<core::TerrainGrid> ToGrid() const;

 private:
  CellPlane(int width, int height, std::string symbols)
      : width_(width), height_(height), symbols_(std::move(symbols)) {}

  int width_;
  int height_;
  std::string symbols_;
};

// The cells that a packed plane sets, in time that depends on their number and not on the map.
absl::StatusOr<std::vector<core::SymbolEdit>> UnpackEdits(const std::string& packed, int64_t width,
                                                          int64_t height);

}  // namespace gridwend::server
