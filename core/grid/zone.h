#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "absl/status/statusor.h"
#include "core/grid/mobility.h"

namespace gridwend::core {

// The positions at which an agent covers a cell of some rectangles. It paints them a tile at a
// time as they are asked for, so threads may not share it.
class Zone {
 public:
  // They may hang over the map's edge. InvalidArgument calls one `what`. It borrows `mobility`.
  static absl::StatusOr<Zone> Of(const char* what, std::span<const Rect> rects, const Frame& frame,
                                 const Mobility& mobility);

  bool empty() const { return areas_.empty(); }
  // Of positions.
  std::span<const Area> areas() const { return areas_; }
  // The position must lie on the plane.
  bool Contains(Coord p) const {
    if (empty()) return false;
    const Coord origin = {p.x & -kSide, p.y & -kSide};
    if (origin != last_origin_) TurnTo(origin);
    return (tiles_[last_tile_][p.y - origin.y] >> (p.x - origin.x) & 1) != 0;
  }

 private:
  static constexpr int kSide = 64;

  void TurnTo(Coord origin) const;

  const Lattice* lattice_ = nullptr;
  std::vector<Area> areas_;
  // [y] bit x
  mutable std::vector<std::array<uint64_t, kSide>> tiles_;
  mutable std::unordered_map<uint32_t, size_t> tile_at_;
  mutable Coord last_origin_ = {-1, -1};
  mutable size_t last_tile_ = 0;
};

}  // namespace gridwend::core
