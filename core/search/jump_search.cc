#include "core/search/jump_search.h"

#include <algorithm>
#include <bit>

#include "core/grid/corners.h"

namespace gridwend::core {
namespace {

// One scan sees this far. Where it sees nothing, its end counts as a jump point.
constexpr int kScanSteps = 63;

unsigned BitFor(int direction) { return 1U << (direction & 7); }

}  // namespace

JumpSearch::Outcome JumpSearch::Find(const PositionView& view, Coord start, Coord goal,
                                     double bound, int most_settled) {
  view_ = &view;
  goal_ = goal;
  longest_ = bound / view.mobility().cheapest;
  nodes_.clear();
  // Unlike clear(), this keeps the table's memory.
  node_at_.erase(node_at_.begin(), node_at_.end());
  heap_.Clear();
  Reach(start, 0, 0, kDirections);
  while (!heap_.empty()) {
    last_ = heap_.Pop().id;
    Node& node = nodes_[last_];
    if (std::exchange(node.settled, true)) continue;
    if (node.at == goal) return Outcome::kFound;
    if (--most_settled < 0) return Outcome::kGaveUp;
    for (unsigned moves = OnwardMoves(node); moves != 0; moves &= moves - 1) {
      Jump(last_, std::countr_zero(moves));
    }
  }
  return Outcome::kNoneWithinBound;
}

unsigned JumpSearch::OnwardMoves(const Node& node) const {
  const unsigned legal = view_->MovesAt(node.at);
  const int heading = node.came_by;
  if (heading == kDirections) return legal;
  if (heading % 2 == 1)
    return legal & (BitFor(heading - 1) | BitFor(heading) | BitFor(heading + 1));
  unsigned onward = BitFor(heading);
  for (const int turn : {-1, 1}) {
    // A wall behind on this side has just ended.
    if ((legal & BitFor(heading + 3 * turn)) == 0) {
      onward |= BitFor(heading + turn) | BitFor(heading + 2 * turn);
    }
  }
  return legal & onward;
}

int JumpSearch::Scan(Coord from, int direction) const {
  const bool vertical = (direction & 2) != 0;
  const bool forward = direction < 4;
  const int line = vertical ? from.x : from.y;
  const int along = vertical ? from.y : from.x;
  const auto read = [&](int beside) {
    return view_->OpenBits(vertical, line + beside, forward ? along : along - kScanSteps);
  };
  const auto wall_ends = [&](uint64_t open) {
    return open & ~(forward ? open << 1 | 1 : open >> 1 | 1ULL << kScanSteps);
  };
  const auto steps_to = [&](uint64_t bits) {
    return forward ? std::countr_zero(bits) : std::countl_zero(bits);
  };
  const int to_wall = steps_to(~read(0));
  if (to_wall == 1) return 0;
  int steps = std::min(kScanSteps, steps_to(wall_ends(read(-1)) | wall_ends(read(1))));
  const int to_goal = ((vertical ? goal_.y : goal_.x) - along) * (forward ? 1 : -1);
  if ((vertical ? goal_.x : goal_.y) == line && to_goal > 0) steps = std::min(steps, to_goal);
  return steps < to_wall ? steps : 0;
}

void JumpSearch::Jump(uint32_t parent, int direction) {
  Coord at = nodes_[parent].at;
  double length = nodes_[parent].length;
  if (direction % 2 == 0) {
    const int steps = Scan(at, direction);
    if (steps > 0) Reach(at + kSteps[direction] * steps, length + steps, parent, direction);
    return;
  }
  const Lattice& lattice = view_->lattice();
  do {
    at = at + kSteps[direction];
    length += lattice.diagonal_length();
    if (length + lattice.OpenLength(goal_ - at) > longest_) return;
    if (at == goal_ || Scan(at, direction - 1) > 0 || Scan(at, (direction + 1) & 7) > 0) {
      Reach(at, length, parent, direction);
      return;
    }
  } while ((view_->MovesAt(at) & BitFor(direction)) != 0);
}

void JumpSearch::Reach(Coord at, double length, uint32_t parent, int direction) {
  const double key = length + view_->lattice().OpenLength(goal_ - at);
  if (key > longest_) return;
  const auto [entry, is_new] =
      node_at_.try_emplace(static_cast<uint32_t>(at.y) << 16 | at.x, nodes_.size());
  if (is_new) nodes_.push_back({.length = kInfinity});
  Node& node = nodes_[entry->second];
  if (node.settled || length >= node.length) return;
  node = {at, length, parent, direction, false};
  heap_.Push({key, entry->second});
}

void JumpSearch::ReadCorners(std::vector<Coord>& corners) const {
  corners.clear();
  for (uint32_t node = last_; node != 0; node = nodes_[node].parent) {
    AppendCorner(corners, nodes_[node].at);
  }
  AppendCorner(corners, nodes_[0].at);
  std::reverse(corners.begin(), corners.end());
}

}  // namespace gridwend::core
