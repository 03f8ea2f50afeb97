#include "core/crowd/choices.h"

#include <algorithm>
#include <span>

#include "core/crowd/tuning.h"

namespace gridwend::core::crowd {
namespace {

// The fields of Choice::order, from the lowest.
constexpr int kHindranceShift = 12;
constexpr int kRegretShift = 16;
constexpr int kSetbackShift = 63;
// Regret is counted in this many parts of a step, which hides the rounding of ticks.
constexpr double kGrainsOfAStep = 32;
constexpr double kMostGrains = 1e13;

// The neighbours that a unit might get in the way of.
class Neighbours {
 public:
  Neighbours(const Board& board, const Unit& unit, const Unit* pusher) : pusher_(pusher) {
    if (!unit.kind->is_small()) return;
    for (unsigned left = unit.kind->view().MovesAt(unit.at); left != 0; left &= left - 1) {
      const Unit* other = board.At(unit.at + kSteps[std::countr_zero(left)]);
      if (other != nullptr && other->kind->is_small() && !other->is_resting())
        all_[count_++] = {other, other->detour ? other->NeedAt(other->at) : other->cost};
    }
  }

  // How many would still have the unit ahead of them after the move.
  uint64_t CountHindered(const Move& move) const {
    uint64_t count = pusher_ != nullptr && !pusher_->kind->is_small() &&
                     pusher_->move.direction == move.direction;
    for (const auto& [other, need] : std::span(all_).first(count_))
      count += move.link == nullptr && other->at != move.to && other->NeedAt(move.to) < need;
    return count;
  }

 private:
  const Unit* pusher_;
  std::array<std::pair<const Unit*, double>, kDirections> all_;
  size_t count_ = 0;
};

}  // namespace

void ListChoices(const Board& board, const Unit& unit, const Unit* pusher,
                 std::vector<Choice>& choices) {
  const size_t first = choices.size();
  const Kind& kind = *unit.kind;
  const Detour* detour = unit.detour.get();
  const double need = detour != nullptr ? detour->StepsFrom(unit.at) : unit.cost;
  const auto regret_of = [&](const Choice& choice) {
    return detour != nullptr
               ? std::min<double>(1 + detour->StepsFrom(choice.move.to) - need, kLongestDetour)
               : choice.move.cost + choice.cost - need;
  };
  // To stay is as bad as to lose the best move.
  double least = kInfinity;
  double step = 1;
  kind.ForEachMove(unit.at, [&](const Move& move) {
    const double cost = unit.guide->CostAt(move.to);
    if (cost == kInfinity || move.to == unit.at) return;
    const double regret = regret_of(choices.emplace_back(Choice{move, cost}));
    if (detour == nullptr && regret < least) step = move.cost;
    least = std::min(least, regret);
  });
  const std::span own = std::span(choices).subspan(first);
  Spend(20 + 20 * std::ssize(own));
  const uint32_t seed = unit.index + (static_cast<uint32_t>(unit.stall) << 16);
  const bool is_rude = unit.stall > 0 && Draw(seed, KeyOf(unit.at)) % kChoicesForEachRudeOne == 0;
  const double grains = kGrainsOfAStep / (detour != nullptr ? 1 : std::min(step, kind.cheapest()));
  const Neighbours neighbours(board, unit, pusher);
  for (Choice& choice : own) {
    const Move& move = choice.move;
    double regret = regret_of(choice);
    choice.is_progress = regret < step * 0.999 && (detour != nullptr || choice.cost < need);
    if (!is_rude && board.Find(move.to, kind.entered(move.direction), [&](const Unit& other) {
          return &other != &unit && other.is_resting();
        }))
      regret += kCourtesy * step;
    choice.order = uint64_t{!choice.is_progress} << kSetbackShift |
                   static_cast<uint64_t>(std::clamp(regret * grains + 0.5, 0.0, kMostGrains))
                       << kRegretShift |
                   neighbours.CountHindered(move) << kHindranceShift | LotOf(seed, move);
  }
  std::ranges::sort(own, [](const Choice& a, const Choice& b) {
    return a.order != b.order ? a.order < b.order
                              : std::pair(KeyOf(a.move.to), a.move.direction) <
                                    std::pair(KeyOf(b.move.to), b.move.direction);
  });
}

}  // namespace gridwend::core::crowd
