#include "core/crowd/kind.h"

#include <algorithm>
#include <utility>

namespace gridwend::core::crowd {

Kind::Kind(const Snapshot& snapshot, PlacedMover mover)
    : mover_(std::move(mover)),
      map_(snapshot, mover_),
      grounds_(view(), map_.tree()),
      size_(view().mobility().size),
      cheapest_(view().mobility().cheapest),
      even_{cheapest_, cheapest_ * view().lattice().diagonal_length()} {
  const std::vector<Coord> all = view().lattice().FootprintAt({}, size_);
  Spend(400 * std::ssize(all));
  for (int direction = 0; direction < kDirections; ++direction) {
    for (const Coord cell : all) {
      if (!std::ranges::binary_search(all, cell + kSteps[direction], ReadsBefore))
        entered_[direction].push_back(cell);
    }
  }
  entered_[Move::kNoStep] = all;
}

bool Kind::Overlaps(Coord position, const Kind& other, Coord there) const {
  const Coord apart = there - position;
  if (view().lattice().is_hexagonal())
    return std::max(CountSteps(apart), std::abs(apart.x + apart.y)) < size_ + other.size_ - 1;
  return std::max(apart.x, apart.y) < size_ && std::min(apart.x, apart.y) > -other.size_;
}

}  // namespace gridwend::core::crowd
