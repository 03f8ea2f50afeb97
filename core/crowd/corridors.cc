#include "core/crowd/corridors.h"

#include <bit>
#include <utility>

#include "core/crowd/gathering.h"
#include "core/crowd/tuning.h"

namespace gridwend::core::crowd {
namespace {

// A walk along a corridor: the position that it has come to, and the one before.
class CorridorWalk {
 public:
  enum class Ahead { kDeadEnd, kCorridor, kJunction };

  CorridorWalk(const Board& board, const Kind& kind, Coord from, Coord to)
      : behind(from), at(to), board_(board), view_(kind.view()) {}

  // Takes the next step if there is only one. A niche that a unit rests in is no way on.
  Ahead Advance() {
    int ways = 0;
    Coord next;
    for (unsigned left = view_.MovesAt(at); left != 0 && ways < 2; left &= left - 1) {
      const Coord beside = at + kSteps[std::countr_zero(left)];
      if (beside == behind) continue;
      const Unit* other = board_.At(beside);
      if (other != nullptr && other->is_resting() &&
          (other->is_fixed() || std::has_single_bit(view_.MovesAt(beside))))
        continue;
      ++ways;
      next = beside;
    }
    if (ways != 1) return ways == 0 ? Ahead::kDeadEnd : Ahead::kJunction;
    behind = std::exchange(at, next);
    return Ahead::kCorridor;
  }

  Coord behind;
  Coord at;

 private:
  const Board& board_;
  const PositionView& view_;
};

using Ahead = CorridorWalk::Ahead;

// Whether `front` would want to come back through `rear`, after that has pushed it as far as it
// wants to go, with no place to step aside on the way.
bool PushIsInVain(CorridorWalk walk, const Unit& rear, const Unit& front) {
  const auto goes_on = [&] { return rear.NeedAt(walk.at) < rear.NeedAt(walk.behind); };
  for (int steps = 0; steps < kLongestCorridor && goes_on(); ++steps) {
    Spend(40);
    const Ahead ahead = walk.Advance();
    if (ahead == Ahead::kJunction) return false;
    if (ahead == Ahead::kDeadEnd) break;
  }
  return front.NeedAt(walk.behind) < front.NeedAt(walk.at) &&
         (goes_on() || rear.NeedAt(walk.behind) == 0);
}

bool LeadsToAJunction(CorridorWalk walk) {
  for (int steps = 0; steps < kLongestCorridor; ++steps) {
    Spend(20);
    if (const Ahead ahead = walk.Advance(); ahead != Ahead::kCorridor)
      return ahead == Ahead::kJunction;
  }
  return false;
}

}  // namespace

Unit* FindUnitToLetPass(const Board& board, const Unit& unit, const Move& wanted) {
  const Kind& kind = *unit.kind;
  if (!kind.is_small() || wanted.link != nullptr ||
      std::popcount(kind.view().MovesAt(wanted.to)) > kMostStepsInACorridor)
    return nullptr;
  const CorridorWalk forward(board, kind, unit.at, wanted.to);
  if (CorridorWalk(forward).Advance() == Ahead::kJunction) return nullptr;
  const auto takes_part = [&](const Unit* other) {
    return other != nullptr && other->kind->is_small() && !other->is_fixed() &&
           !Respects(unit, *other) && !Respects(*other, unit);
  };
  const auto can_back_off = [&] { return LeadsToAJunction({board, kind, wanted.to, unit.at}); };
  Unit* front = board.At(wanted.to);
  if (takes_part(front) && front->decision == Decision::kOpen &&
      PushIsInVain(forward, unit, *front))
    return can_back_off() ? front : nullptr;
  // One that is about to follow may have farther to go.
  for (unsigned left = kind.view().MovesAt(unit.at); left != 0; left &= left - 1) {
    Unit* rear = board.At(unit.at + kSteps[std::countr_zero(left)]);
    if (rear != front && takes_part(rear) && !rear->is_resting() &&
        PushIsInVain(forward, *rear, unit))
      return can_back_off() ? rear : nullptr;
  }
  return nullptr;
}

}  // namespace gridwend::core::crowd
