#include "core/search/targets.h"

#include <algorithm>
#include <utility>

#include "core/base/interrupt.h"

namespace gridwend::core {

namespace {

// The block's index and the point itself, in a Coord that ReadsBefore orders. So a sort needs no
// memory, and finds each block once.
Coord SortingKey(const BlockLayout& layout, Coord point) {
  return {static_cast<int>(KeyOf(point)), layout.IndexOf(layout.HomeOf(point))};
}

}  // namespace

Targets::Targets(const BlockLayout& layout, const Mobility& mobility, Coord start,
                 std::span<Coord> points)
    : points_(points) {
  for (Coord& point : points) {
    SpendOnTurn(&point - points.data(), 10);
    point = SortingKey(layout, point);
  }
  size_t turn = 0;
  std::ranges::sort(points, [&turn](Coord a, Coord b) {
    SpendOnTurn(turn++, 10);
    return ReadsBefore(a, b);
  });
  double least = kInfinity;
  int block = -1;
  for (Coord& point : points) {
    SpendOnTurn(&point - points.data(), 20);
    const bool is_first = std::exchange(block, point.y) != point.y;
    point = PositionOfKey(point.x);
    if (is_first) groups_.push_back({layout.HomeOf(point), Box::Of(point), {&point, 0}, kInfinity});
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

Box Targets::Bounds() const {
  Box box = groups_[0].box;
  for (const Group& group : groups_) box = box.Enclose(group.box);
  return box;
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
