#include "core/search/targets.h"

#include <algorithm>
#include <tuple>

#include "core/base/interrupt.h"

namespace gridwend::core {

namespace {

auto SortingKey(const BlockLayout& layout, Coord point) {
  return std::tuple(layout.IndexOf(layout.HomeOf(point)), point.y, point.x);
}

}  // namespace

Targets::Targets(const BlockLayout& layout, const Mobility& mobility, Coord start,
                 std::span<Coord> points)
    : points_(points), layout_(layout) {
  std::ranges::sort(points, Spending(std::less()),
                    [&](Coord point) { return SortingKey(layout, point); });
  double least = kInfinity;
  for (const Coord& point : points) {
    SpendOnTurn(&point - points.data(), 20);
    const Coord block = layout.HomeOf(point);
    if (groups_.empty() || groups_.back().block != block) {
      groups_.push_back({block, Box::Of(point), {&point, 0}, kInfinity});
    }
    Group& group = groups_.back();
    const double bound = mobility.LowerBound(point - start);
    group.box = group.box.Enclose(Box::Of(point));
    group.points = {group.points.data(), group.points.size() + 1};
    group.least_cost = std::min(group.least_cost, bound);
    if (bound < least) nearest_ = point;
    least = std::min(least, bound);
  }
  std::sort(groups_.begin(), groups_.end(), Spending([](const Group& a, const Group& b) {
              return std::pair(a.least_cost, a.points.data()) <
                     std::pair(b.least_cost, b.points.data());
            }));
}

size_t Targets::IndexOf(Coord point) const {
  const auto key = [&](Coord other) { return SortingKey(layout_, other); };
  return std::ranges::lower_bound(points_, key(point), {}, key) - points_.begin();
}

absl::InlinedVector<Box, 16> Targets::Cover() const {
  constexpr size_t kMostBoxes = 16;
  absl::InlinedVector<Box, 16> boxes;
  for (const Group& group : groups_) {
    Spend(100);
    const auto growth = [&](const Box& box) { return box.Enclose(group.box).area() - box.area(); };
    auto* snuggest = std::min_element(boxes.begin(), boxes.end(), [&](const Box& a, const Box& b) {
      return growth(a) < growth(b);
    });
    if (boxes.size() == kMostBoxes ||
        (!boxes.empty() && snuggest->Grown(1, 1).Overlaps(group.box))) {
      *snuggest = snuggest->Enclose(group.box);
    } else {
      boxes.push_back(group.box);
    }
  }
  return boxes;
}

}  // namespace gridwend::core
