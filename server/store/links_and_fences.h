#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/grid/world.h"

namespace gridwend::server {

// What some changes, one after another, come to for a map's links and fences. A layer stores it as
// a frame of records, or as no bytes if it is nothing; see docs/storage.md.
class LinksAndFences {
 public:
  // It ignores the cells.
  void Add(core::WorldChange change);
  absl::Status AddPacked(std::string_view packed);

  bool removes_any() const;
  // Forgets each removal of something that `below` does not put there.
  void DropRemovalsNotIn(const LinksAndFences& below);

  absl::StatusOr<std::string> Pack() &&;

 private:
  // The floor, and then the y and x of each cell, in reading order.
  using Place = std::array<int, 5>;

  // Empty for one that is removed.
  std::map<std::string, std::optional<Link>> links_;
  // Whether it stands.
  std::map<Place, bool> fences_;
};

// The same form for one change, as it is. Unpacking fails with DataLoss.
absl::StatusOr<std::string> PackLinksAndFences(const core::WorldChange& change);
absl::StatusOr<core::WorldChange> UnpackLinksAndFences(std::string_view packed);

}  // namespace gridwend::server
