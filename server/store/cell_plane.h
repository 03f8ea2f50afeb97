#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "core/grid/world.h"
#include "server/catalog/map_store.h"

// A layer's cells, which are stored as a frame of spans; see docs/storage.md. Errors are DataLoss.
namespace gridwend::server {

// Numbers a map's cells floor by floor, and row by row.
class CellOrder {
 public:
  // The size is that of floor 0.
  static absl::StatusOr<CellOrder> Create(int64_t width, int64_t height, const MapTraits& traits);

  const std::vector<FloorInfo>& floors() const { return floors_; }
  size_t cells() const { return starts_.back(); }
  size_t IndexOf(Point cell) const {
    return starts_[cell.floor] + static_cast<size_t>(cell.y) * floors_[cell.floor].width + cell.x;
  }
  Point At(size_t index) const;

 private:
  CellOrder() = default;

  std::vector<FloorInfo> floors_;
  // Of each floor, and then the end.
  std::vector<size_t> starts_ = {0};
};

// The symbols of some of a map's cells, with a zero byte for each of the others.
class CellPlane {
 public:
  // With no cell set.
  explicit CellPlane(CellOrder order) : order_(std::move(order)), symbols_(order_.cells(), '\0') {}

  // Sets all cells to those of a world of its shape.
  void Fill(const core::World& world);
  absl::Status Paint(std::span<const core::SymbolEdit> edits);
  // Sets the cells that are set in the plane that `packed` came from.
  absl::Status PaintPacked(std::string_view packed);

  absl::StatusOr<std::string> Pack() const;
  absl::StatusOr<core::World> ToWorld(GridKind kind) const;

 private:
  CellOrder order_;
  std::string symbols_;
};

// The cells that a packed plane sets, in time that depends on their number and not on the map.
absl::StatusOr<std::vector<core::SymbolEdit>> UnpackEdits(std::string_view packed,
                                                          const CellOrder& order);

}  // namespace gridwend::server
