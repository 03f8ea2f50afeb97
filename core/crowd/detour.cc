#include "core/crowd/detour.h"

#include <algorithm>
#include <utility>

#include "core/crowd/tuning.h"

namespace gridwend::core::crowd {

Detour::Detour(const Kind& kind, std::vector<Coord> route) : route_(std::move(route)) {
  // To walk beside the route is progress, but less than to walk on it.
  constexpr double kStepBackOn = 1.5;
  route_.resize(std::min<size_t>(route_.size(), kLongestDetour + 1));
  const int count = static_cast<int>(route_.size());
  Spend(300 * count);
  std::vector<Mark> beside;
  for (int index = count - 1; index >= 0; --index) {
    const double steps = count - 1 - index;
    marks_.push_back({KeyOf(route_[index]), index + 1, steps});
    kind.view().ForEachStepFrom(route_[index], [&](Coord position, int /*direction*/) {
      beside.push_back({KeyOf(position), index, steps + kStepBackOn});
    });
  }
  marks_.insert(marks_.end(), beside.begin(), beside.end());
  std::ranges::stable_sort(marks_, {}, &Mark::key);
  marks_.erase(std::ranges::unique(marks_, {}, &Mark::key).begin(), marks_.end());
}

const Detour::Mark* Detour::Find(Coord position) const {
  const auto mark = std::ranges::lower_bound(marks_, KeyOf(position), {}, &Mark::key);
  return mark != marks_.end() && mark->key == KeyOf(position) ? &*mark : nullptr;
}

double Detour::StepsFrom(Coord position) const {
  const Mark* mark = Find(position);
  return mark != nullptr ? mark->steps : kInfinity;
}

std::span<const Coord> Detour::After(Coord position) const {
  return std::span(route_).subspan(Find(position)->next);
}

}  // namespace gridwend::core::crowd
