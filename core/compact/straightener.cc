#include "core/compact/straightener.h"

#include "core/base/interrupt.h"
#include "core/grid/corners.h"

namespace gridwend::core {
namespace {

// A shortcut replaces at most this many lines, and the search for one ends after this many misses.
constexpr int kLookBack = 5;
constexpr int kMostMisses = 2;

}  // namespace

void Straightener::Append(const PositionView& view, Coord point) {
  const Corner last = taut_.back();
  if (last.at == point) return;
  const double cost = view.LineCost(last.at, point);
  if (taut_.size() >= 2 && Sign(last.at - taut_[taut_.size() - 2].at) == Sign(point - last.at)) {
    taut_.back() = {point, last.cost + cost};
  } else {
    taut_.push_back({point, cost});
  }
}

bool Straightener::ShortenEnd(const PositionView& view) {
  const int last = static_cast<int>(taut_.size()) - 1;
  const Corner end = taut_[last];
  int misses = 0;
  double cost = end.cost;
  for (int lines = 2; lines <= std::min(last, kLookBack) && misses < kMostMisses; ++lines) {
    const Corner& from = taut_[last - lines];
    cost += taut_[last - lines + 1].cost;
    const double budget = cost * (lines > 2 ? 1 + kSumError : 1 - 1e-7);
    if (view.mobility().LowerBound(end.at - from.at) > budget) continue;
    const std::optional<Shortcut> shortcut = FindShortcut(view, from.at, end.at, budget);
    if (!shortcut) {
      ++misses;
      continue;
    }
    taut_.resize(last - lines + 1);
    Append(view, shortcut->bend);
    Append(view, end.at);
    return true;
  }
  return false;
}

void Straightener::Straighten(const PositionView& view, std::vector<Coord>& corners) {
  taut_.assign(1, {corners[0], 0});
  for (size_t i = 1; i < corners.size(); ++i) {
    SpendOnTurn(i, 200);
    Append(view, corners[i]);
    while (ShortenEnd(view)) {
    }
  }
  corners.clear();
  for (const Corner& corner : taut_) corners.push_back(corner.at);
}

}  // namespace gridwend::core
