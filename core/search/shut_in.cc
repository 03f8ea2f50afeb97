#include "core/search/shut_in.h"

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "core/base/interrupt.h"

namespace gridwend::core {

bool AreShutIn(const PositionView& view, const TurnRules& rules, Coord start,
               std::span<const Coord> targets) {
  constexpr size_t kMostVisits = 10'000;
  if (targets.size() > kMostVisits || !rules.MayCutOff(view)) return false;
  const double most = rules.MostAfter({.turn = 2});
  // For each position that leads to a target, the least sum from there to a place to rest.
  std::unordered_map<uint32_t, double> sums;
  std::vector<Coord> queue;
  const auto come_from = [&](Coord at, double sum) {
    const bool is_pass = at != start && rules.passes.Contains(at);
    if (sum > most || (is_pass && rules.stops.Contains(at))) return;
    const auto entry = sums.try_emplace(KeyOf(at), kInfinity).first;
    if (!is_pass) sum = 0;
    if (sum < entry->second) queue.push_back(at);
    entry->second = std::min(entry->second, sum);
  };
  for (const Coord target : targets) come_from(target, 0);
  for (size_t visits = 0; visits < queue.size(); ++visits) {
    const Coord at = queue[visits];
    if (at == start || visits == kMostVisits) return false;
    Spend(300);
    const double sum = sums[KeyOf(at)];
    view.ForEachStepFrom(at, [&](Coord before, int /*direction*/) {
      come_from(before, sum + view.StepCost(before, at));
    });
    view.ForEachLinkAt(at, Heading::kToward, [&](Coord before, const PlacedLink& link) {
      come_from(before, sum + link.cost);
    });
  }
  return true;
}

}  // namespace gridwend::core
