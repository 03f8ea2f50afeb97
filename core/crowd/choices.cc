#include "core/crowd/choices.h"

#include <algorithm>
#include <span>
#include <tuple>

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
    unit.kind->view().ForEachStepFrom(unit.at, [&](Coord beside, int /*direction*/) {
      const Unit* other = board.At(beside);
      if (other != nullptr && other->kind->is_small() && !other->is_resting())
        all_[count_++] = {other, other->detour ? other->NeedAt(other->at) : other->cost};
    });
  }

  // How many would still have the unit ahead of them after the move.
  uint64_t CountHindered(const Move& move) const {
    uint64_t count = pusher_ != nullptr && !pusher_->kind->is_small() &&
                     pusher_->move.direction == move.direction;
    for (const auto& [other, need] : std::span(all_).first(count_)) {
      if (other->at == move.to) continue;
      count += (other->detour ? other->NeedAt(move.to) : other->guide->KnownCostAt(move.to)) < need;
    }
    return count;
  }

 private:
  struct Neighbour {
    const Unit* unit;
    double need;
  };

  const Unit* pusher_;
  std::array<Neighbour, kDirections> all_;  // NOLINT(*-member-init): filled as it is used.
  size_t count_ = 0;
};

// How much longer the move makes the way: in cost, or on a detour in steps.
double RegretOf(const Unit& unit, const Choice& choice) {
  if (!unit.detour) return choice.move.cost + choice.cost - unit.cost;
  return std::min<double>(1 + unit.NeedAt(choice.move.to) - unit.NeedAt(unit.at), kLongestDetour);
}

// `step` is what the best move costs.
void SortChoices(const Board& board, const Unit& unit, const Unit* pusher, double step,
                 std::span<Choice> choices) {
  const Kind& kind = *unit.kind;
  // One that is not held up draws as its guide did when it read ahead.
  const uint32_t seed = pusher != nullptr || unit.frustration() > 0 ? unit.seed() : unit.index;
  const bool is_rude =
      unit.frustration() > 0 && Draw(seed, KeyOf(unit.at)) % kChoicesForEachRudeOne == 0;
  const double grains = kGrainsOfAStep / (unit.detour ? 1 : std::min(step, kind.cheapest()));
  const auto rests = [](const Unit& other) { return other.is_resting(); };
  const Neighbours neighbours(board, unit, pusher);
  for (Choice& choice : choices) {
    const Move& move = choice.move;
    const bool disturbs = !is_rude && board.AnyInWay(unit, move, rests);
    const double regret = choice.regret + (disturbs ? kCourtesy * step : 0);
    const auto rounded = static_cast<int64_t>(std::clamp(regret * grains + 0.5, 0.0, kMostGrains));
    choice.order = uint64_t{!choice.is_progress} << kSetbackShift | rounded << kRegretShift |
                   neighbours.CountHindered(move) << kHindranceShift | LotOf(seed, move, kind);
  }
  std::ranges::sort(choices, {}, [](const Choice& choice) {
    return std::tuple(choice.order, KeyOf(choice.move.to), choice.move.direction);
  });
}

}  // namespace

void ListChoices(const Board& board, const Unit& unit, const Unit* pusher, Listing listing,
                 std::vector<Choice>& choices) {
  const size_t first = choices.size();
  // To stay is as bad as to lose the best move.
  double least = kInfinity;
  double step = 1;
  int moves = 0;
  unit.kind->ForEachMove(unit.at, [&](const Move& move) {
    ++moves;
    Choice choice = {move, unit.guide->CostAt(move.to)};
    choice.is_progress = unit.detour || choice.cost < unit.cost;
    if (choice.cost == kInfinity || (listing == Listing::kProgress && !choice.is_progress)) return;
    choice.regret = RegretOf(unit, choice);
    if (!unit.detour && choice.regret < least) step = move.cost;
    least = std::min(least, choice.regret);
    choices.push_back(choice);
  });
  Spend(60 + 30 * moves);
  size_t end = first;
  for (Choice& choice : std::span(choices).subspan(first)) {
    choice.is_progress &= choice.regret < step * (1 - kTickError);
    if (listing == Listing::kAll || choice.is_progress) choices[end++] = choice;
  }
  choices.resize(end);
  if (end - first > 1) SortChoices(board, unit, pusher, step, std::span(choices).subspan(first));
}

}  // namespace gridwend::core::crowd
