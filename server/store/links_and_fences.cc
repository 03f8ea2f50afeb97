#include "server/store/links_and_fences.h"

#include <algorithm>
#include <utility>

#include "core/base/status_macros.h"
#include "server/store/frames.h"
#include "server/store/records.h"

namespace gridwend::server {

void LinksAndFences::Add(core::WorldChange change) {
  const auto set = [this](Fence fence, bool stands) {
    auto& [a, b] = fence;
    if (core::Frame::ReadsBefore(b, a)) std::swap(a, b);
    fences_.insert_or_assign(fences_.end(), Place{a.floor, a.y, a.x, b.y, b.x}, stands);
  };
  for (const std::string& name : change.unlink) links_[name].reset();
  for (Link& link : change.links) {
    std::optional<Link>& kept = links_[link.name];
    kept = std::move(link);
  }
  for (const Fence& fence : change.unfence) set(fence, false);
  for (const Fence& fence : change.fences) set(fence, true);
}

absl::Status LinksAndFences::AddPacked(std::string_view packed) {
  GRIDWEND_ASSIGN_OR_RETURN(core::WorldChange change, UnpackLinksAndFences(packed));
  Add(std::move(change));
  return absl::OkStatus();
}

bool LinksAndFences::removes_any() const {
  const auto is_removal = [](const auto& entry) { return !entry.second; };
  return std::ranges::any_of(links_, is_removal) || std::ranges::any_of(fences_, is_removal);
}

void LinksAndFences::DropRemovalsNotIn(const LinksAndFences& below) {
  const auto drop = [](auto& own, const auto& others) {
    std::erase_if(own, [&](const auto& entry) {
      if (entry.second) return false;
      const auto other = others.find(entry.first);
      return other == others.end() || !other->second;
    });
  };
  drop(links_, below.links_);
  drop(fences_, below.fences_);
}

absl::StatusOr<std::string> LinksAndFences::Pack() && {
  core::WorldChange change;
  for (auto& [name, link] : links_)
    link ? change.links.push_back(*std::move(link)) : change.unlink.push_back(name);
  for (const auto& [place, stands] : fences_) {
    const auto [floor, ay, ax, by, bx] = place;
    (stands ? change.fences : change.unfence).push_back({{ax, ay, floor}, {bx, by, floor}});
  }
  return PackLinksAndFences(change);
}

absl::StatusOr<std::string> PackLinksAndFences(const core::WorldChange& change) {
  const std::string records = EncodeLinksAndFences(change);
  return records.empty() ? records : PackFrame(records);
}

absl::StatusOr<core::WorldChange> UnpackLinksAndFences(std::string_view packed) {
  // A layer adds no more than a map can have, and removes no more. That is under 400 MB.
  constexpr size_t kMostRecordBytes = size_t{512} << 20;
  if (packed.empty()) return core::WorldChange{};
  GRIDWEND_ASSIGN_OR_RETURN(const std::string records, UnpackFrame(packed, kMostRecordBytes));
  return DecodeLinksAndFences(records);
}

}  // namespace gridwend::server
