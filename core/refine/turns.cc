#include "core/refine/turns.h"

#include <algorithm>
#include <array>
#include "core/base/interrupt.h"
#include "core/grid/corners.h"
#include "core/refine/tightener.h"

namespace gridwend::core {
namespace {

// Tells the directions apart, and is 0 for none.
int CodeOf(Coord delta) { return Sign(delta.x) + 3 * Sign(delta.y); }

// It has no branches, since which points are turns cannot be predicted.
void KeepTurns(std::vector<Coord>& corners) {
  size_t count = 1;
  int heading = 0;
  Coord last = corners[0];
  for (const Coord point : corners) {
    const int code = CodeOf(point - last);
    count += static_cast<size_t>(code != heading) & static_cast<size_t>(code != 0);
    corners[count - 1] = last = point;
    heading = code != 0 ? code : heading;
  }
  corners.resize(count);
}

// Whether the two lines from `from` by `bend` to `to` can be taken in the other order, at no more
// cost. `far` is where they then bend.
bool CanSwap(const PositionView& view, Coord from, Coord bend, Coord far, Coord to) {
  if (!view.bounds().Contains(far) || !view.IsOpen(far)) return false;
  if (!view.uniform() && view.WeightAt(far) > view.WeightAt(bend)) return false;
  if (!view.IsLegalLine(from, far) || !view.IsLegalLine(far, to)) return false;
  return view.uniform() ||
         view.LineCost(from, far) + view.LineCost(far, to) <=
             (view.LineCost(from, bend) + view.LineCost(bend, to)) * (1 + kSumError);
}

// Where the last three of `count` corners' lines zigzag, swaps two of them so that the parallel
// ones join. Returns how many corners are left.
size_t JoinZigzag(const PositionView& view, Coord* corners, size_t count) {
  Coord* const last = corners + count - 4;
  const Coord across = last[2] - last[1];
  if (CodeOf(last[1] - last[0]) != CodeOf(last[3] - last[2])) return count;
  if (const Coord early = last[0] + across; CanSwap(view, last[0], last[1], early, last[2])) {
    const int joined = count > 4 && CodeOf(last[0] - last[-1]) == CodeOf(across) ? 1 : 0;
    last[1 - joined] = early;
    last[2 - joined] = last[3];
    return count - 1 - joined;
  }
  const Coord late = last[3] - across;
  if (!CanSwap(view, last[1], last[2], late, last[3])) return count;
  last[1] = late;
  last[2] = last[3];
  return count - 1;
}

// Puts three lines in the place of the last `lines`, if those zigzag over ground of one weight and
// there is room. Returns how many corners are left.
size_t ShortenStairs(const PositionView& view, Coord* corners, size_t count, size_t lines) {
  constexpr int kMostTries = 64;
  if (count <= lines) return count;
  Coord* const first = corners + count - 1 - lines;
  const double weight = view.WeightAt(first[0]);
  // On hexagons a zigzag can go to and fro, so that its lines in another order leave the map.
  const auto is_even = [&](Coord from, Coord to) {
    return view.bounds().Contains(to) && view.IsLegalLine(from, to) &&
           (view.uniform() || view.IsLineOf(weight, from, to));
  };
  std::array<Coord, 2> sums{};
  for (size_t i = 0; i < lines; ++i) {
    if (i >= 2 && CodeOf(first[i + 1] - first[i]) != CodeOf(sums[i % 2])) return count;
    if (!view.uniform() && !is_even(first[i], first[i + 1])) return count;
    sums[i % 2] = sums[i % 2] + (first[i + 1] - first[i]);
  }
  for (const int outer : {0, 1}) {
    const int steps = CountSteps(sums[outer]);
    for (int taken = 1; taken < steps; taken += 1 + steps / kMostTries) {
      const Coord bend = first[0] + Sign(sums[outer]) * taken;
      const Coord next = bend + sums[1 - outer];
      Spend(50);
      if (!is_even(first[0], bend)) break;
      if (!is_even(bend, next) || !is_even(next, first[lines])) continue;
      const int joined =
          first > corners && CodeOf(first[0] - first[-1]) == CodeOf(sums[outer]) ? 1 : 0;
      std::ranges::copy(std::array{bend, next, first[lines]}, first + 1 - joined);
      return count - lines + 3 - joined;
    }
  }
  return count;
}

size_t ShortenEnd(const PositionView& view, Coord* corners, size_t count) {
  size_t left = JoinZigzag(view, corners, count);
  // With only sides to step over, nearly all routes tie, and a search's choice among them is seldom
  // tidy.
  const bool ties = !view.lattice().has_diagonals() || view.lattice().is_hexagonal();
  for (size_t lines = 4; lines <= 5 && left == count && ties; ++lines)
    left = ShortenStairs(view, corners, count, lines);
  return left;
}

}  // namespace

double ReduceTurns(const PositionView& view, Legs& legs) {
  double cost = 0;
  for (Leg& leg : legs) {
    if (&leg != legs.data()) cost += view.FindLink((&leg - 1)->back(), leg[0])->cost;
    cost += ReduceTurns(view, leg);
  }
  return cost;
}

double ReduceTurns(const PositionView& view, std::vector<Coord>& corners) {
  if (view.lattice().has_free_swerves())
    Tightener().Tighten(view, /*taut_between_joints=*/false, corners);
  KeepTurns(corners);
  size_t count = 0;
  size_t turn = 0;
  for (const Coord corner : corners) {
    SpendOnTurn(turn++, 100);
    // A swap may have left the last line heading the same way as this one.
    if (count >= 2 &&
        CodeOf(corner - corners[count - 1]) == CodeOf(corners[count - 1] - corners[count - 2]))
      --count;
    corners[count++] = corner;
    for (size_t before = 0; count >= 4 && count != before;)
      count = ShortenEnd(view, corners.data(), before = count);
  }
  corners.resize(count);
  return CostOfCorners(view, corners);
}

}  // namespace gridwend::core
