#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/base/interrupt.h"
#include "core/base/min_heap.h"
#include "core/base/paged_array.h"
#include "core/grid/corners.h"
#include "core/grid/position_view.h"

namespace gridwend::core {

// A window that no path from `start` leaves unless it costs more than `budget`.
Box WindowInReach(const PositionView& view, Coord start, double budget);

// A* or Dijkstra's method, position by position, inside a window. Its memory follows the
// positions that it reaches, and is kept between searches.
class GridSearch {
 public:
  static constexpr uint8_t kFromSource = kDirections;
  static constexpr uint8_t kByLink = kDirections + 1;

  struct Cell {
    double cost;
    uint32_t search;
    // Of two ways at one cost, the one that goes less far has less of this. It wraps round.
    uint16_t detour;
    // The directions in which the cell before this one could step.
    uint8_t moves_before;
    // The direction in which the search came here.
    uint8_t came_by : 4;
    bool settled : 1;
    bool is_target : 1;
  };

  // Costs are those of paths away from the sources, or toward them.
  void Begin(const PositionView& view, const Box& window, Heading heading);
  // Both take open positions in the window.
  void AddSource(Coord position, double estimate);
  // Says whether it was not one already.
  bool MarkTarget(Coord position) {
    Spend(10);
    Cell& cell = Touch(cells_[IndexOf(position)]);
    const bool was_one = cell.is_target;
    cell.is_target = true;
    return !was_one;
  }

  // Passes over those outside the window.
  void MarkTargets(std::span<const Coord> positions) {
    for (const Coord position : positions) {
      if (window_.Contains(position)) MarkTarget(position);
    }
  }

  // Settles positions in order of cost plus `estimate(position)`, which must be consistent, until
  // that would pass `bound` or `visit(position, cell)` returns false.
  template <typename Estimate, typename Visit>
  void Run(const Estimate& estimate, double bound, const Visit& visit) {
    Run(estimate, bound, visit, [](Coord /*position*/, double /*cost*/) { return kInfinity; });
  }
  // The same, where no move from a position may bring the cost above `most_after(position, cost)`.
  // That must not rise along a way.
  template <typename Estimate, typename Visit, typename MostAfter>
  void Run(const Estimate& estimate, double bound, const Visit& visit,
           const MostAfter& most_after) {
    return view_->uniform() ? RunOn<true>(estimate, bound, visit, most_after)
                            : RunOn<false>(estimate, bound, visit, most_after);
  }

  // Null unless the search has settled the position.
  const Cell* Settled(Coord position) const {
    const Cell* cell = window_.Contains(position) ? cells_.Find(IndexOf(position)) : nullptr;
    return cell != nullptr && cell->search == search_ && cell->settled ? cell : nullptr;
  }

  // The path from a source to a settled position.
  Legs ReadLegs(Coord end) const;
  // The position before one that the search came to by a link.
  Coord BeforeLink(Coord position) const {
    return PositionOfKey(before_links_.at(KeyOf(position)));
  }

 private:
  static constexpr int kPageSide = PagedArray<Cell>::kPageSide;

  // By the direction of a step and the moves of the position that it left: the directions from
  // its end that lead nowhere that the position left cannot reach as cheaply, at one weight.
  static const std::array<std::array<uint8_t, 256>, kByLink + 1> kRedundantMoves;

  size_t IndexOf(Coord p) const { return cells_.IndexOf(p.x - window_.x, p.y - window_.y); }

  Cell& Touch(Cell& cell) const {
    if (cell.search != search_) cell = {kInfinity, search_, 0, 0, kFromSource, false, false};
    return cell;
  }

  template <bool kUniform, typename Estimate, typename Visit, typename MostAfter>
  void RunOn(const Estimate& estimate, double bound, const Visit& visit,
             const MostAfter& most_after) {
    const bool has_links = view_->has_links();
    double level = 0;
    for (size_t turn = 0; !level_.empty() || !heap_.empty(); ++turn) {
      SpendOnTurn(turn, 50);
      uint32_t id = 0;
      if (level_.empty()) {
        const MinHeap::Entry entry = heap_.Pop();
        if (entry.key > bound) break;
        id = entry.id;
        level = entry.key * (1 + kSumError);
      } else {
        id = level_.back();
        level_.pop_back();
      }
      const Coord at = PositionOfKey(id);
      Cell& cell = cells_[IndexOf(at)];
      if (cell.settled) continue;
      cell.settled = true;
      if (!visit(at, cell)) break;
      const double most = most_after(at, cell.cost);
      Expand<kUniform>(at, cell, estimate, level, bound, most);
      if (has_links) TakeLinks(at, cell, estimate, bound, most);
    }
  }

  template <bool kUniform, typename Estimate>
  void Expand(Coord at, Cell& cell, const Estimate& estimate, double level, double bound,
              double most) {
    const unsigned moves = view_->MovesAt(at) & MovesWithin(window_, at);
    unsigned left = kUniform ? moves & ~kRedundantMoves[cell.came_by][cell.moves_before] : moves;
    const double own_weight = kUniform ? 0 : view_->WeightAt(at) * own_share_;
    const unsigned on_page =
        MovesWithin({0, 0, kPageSide, kPageSide},
                    {(at.x - window_.x) & (kPageSide - 1), (at.y - window_.y) & (kPageSide - 1)});
    for (; left != 0; left &= left - 1) {
      const int direction = std::countr_zero(left);
      const Coord next = at + kSteps[direction];
      double step = step_costs_[direction & 1];
      if (!kUniform) step *= own_weight + view_->WeightAt(next) * (1 - own_share_);
      const double cost = cell.cost + step;
      if (cost > most) continue;
      Cell& reached = Touch((on_page >> direction & 1) != 0
                                ? (&cell)[kSteps[direction].y * kPageSide + kSteps[direction].x]
                                : cells_[IndexOf(next)]);
      const uint16_t detour = cell.detour + (direction & 1) * diagonal_detour_;
      const bool is_shorter = static_cast<int16_t>(detour - reached.detour) < 0;
      if (cost * (is_shorter ? 1 - kSumError : 1 + kSumError) >= reached.cost || reached.settled)
        continue;
      reached.detour = detour;
      reached.cost = cost;
      reached.came_by = direction;
      reached.moves_before = moves;
      const double key = cost + estimate(next);
      if (key <= level) {
        level_.push_back(KeyOf(next));
      } else if (key <= bound) {
        heap_.Push({key, KeyOf(next)});
      }
    }
  }

  template <typename Estimate>
  [[gnu::noinline]] void TakeLinks(Coord at, const Cell& cell, const Estimate& estimate,
                                   double bound, double most) {
    view_->ForEachLinkAt(at, heading_, [&](Coord next, const PlacedLink& link) {
      if (!window_.Contains(next)) return;
      const double cost = cell.cost + link.cost;
      const double key = cost + estimate(next);
      if (key > bound || cost > most) return;
      Cell& reached = Touch(cells_[IndexOf(next)]);
      if (cost * (1 + kSumError) >= reached.cost || reached.settled) return;
      reached.cost = cost;
      reached.detour = cell.detour;
      reached.came_by = kByLink;
      before_links_[KeyOf(next)] = KeyOf(at);
      heap_.Push({key, KeyOf(next)});
    });
  }

  const PositionView* view_ = nullptr;
  Heading heading_ = Heading::kAway;
  Box window_;
  double own_share_ = 0;
  // 1 if a diagonal step goes farther than its length, -1 if less far, and 0 if no swerve is free.
  int diagonal_detour_ = 0;
  std::array<double, 2> step_costs_{};
  uint32_t search_ = 0;
  PagedArray<Cell> cells_;
  std::unordered_map<uint32_t, uint32_t> before_links_;
  MinHeap heap_;
  // Open cells that tie with the one last taken from the heap. Taking the newest first spares the
  // heap, and heads straight for the target over open ground.
  std::vector<uint32_t> level_;
};

}  // namespace gridwend::core
