#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/base/min_heap.h"
#include "core/base/paged_array.h"
#include "core/crowd/unit.h"

namespace gridwend::core::crowd {

// A short search of one unit's moves, for a detour. It keeps its memory between searches.
class Scout {
 public:
  struct Limits {
    int visits;
    // Of a route with its estimate.
    double cost = kInfinity;
    // What the estimate is multiplied by, to choose the next position.
    double greed = 1;
  };

  explicit Scout(const Box& bounds) : bounds_(bounds) {}

  // The cheapest route from the unit to a position that `is_end`, or none if it passes the limits.
  // `price(move)` may be infinite. No route leads where the unit's guide has no way back.
  std::vector<Coord> FindRoute(const Unit& unit, Limits limits, const auto& price,
                               const auto& estimate, const auto& is_end) {
    Begin();
    NodeAt(unit.at) = {0, KeyOf(unit.at), false, search_};
    heap_.Push({0, KeyOf(unit.at)});
    while (!heap_.empty() && visits_ < limits.visits) {
      Spend(200);
      const Coord at = PositionOfKey(heap_.Pop().id);
      Node& node = NodeAt(at);
      if (node.is_visited) continue;
      node.is_visited = true;
      if (is_end(at)) return ReadRoute(unit.at, at);
      ++visits_;
      unit.kind->ForEachMove(at, [&](const Move& move) {
        Node& next = NodeAt(move.to);
        const bool is_known = next.search == search_;
        if (is_known && next.is_visited) return;
        if (move.link != nullptr && unit.guide->CostAt(move.to) == kInfinity) return;
        const double cost = node.cost + price(move);
        if (cost >= (is_known ? next.cost : kInfinity)) return;
        const double rest = estimate(move.to);
        if (cost + rest > limits.cost) return;
        next = {cost, KeyOf(at), false, search_};
        heap_.Push({cost + rest * limits.greed, KeyOf(move.to)});
      });
    }
    return {};
  }

  // Of the last search.
  int visits() const { return visits_; }

 private:
  struct Node {
    double cost;
    uint32_t before;
    bool is_visited;
    uint64_t search;
  };

  void Begin() {
    nodes_.Begin(bounds_.width, bounds_.height);
    heap_.Clear();
    ++search_;
    visits_ = 0;
  }
  Node& NodeAt(Coord position) { return nodes_[nodes_.IndexOf(position.x, position.y)]; }
  std::vector<Coord> ReadRoute(Coord start, Coord end) {
    std::vector<Coord> route = {end};
    while (route.back() != start) route.push_back(PositionOfKey(NodeAt(route.back()).before));
    std::ranges::reverse(route);
    return route;
  }

  Box bounds_;
  uint64_t search_ = 0;
  int visits_ = 0;
  PagedArray<Node> nodes_;
  MinHeap heap_;
};

}  // namespace gridwend::core::crowd
