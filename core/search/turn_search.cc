#include "core/search/turn_search.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/base/interrupt.h"

namespace gridwend::core {

TurnRoute TurnSearch::Find(const PositionView& view, const TurnRules& rules, Coord start,
                           std::span<Coord> targets, const Limits& limits, GridSearch& grid) {
  const Targets grouped(BlockLayout(view.bounds(), PositionTile::kSide), view.mobility(), start,
                        targets);
  const DistanceBound rest(view.mobility(), grouped.Cover());
  view_ = &view;
  rules_ = &rules;
  rest_ = &rest;
  aim_ = grouped.nearest();
  bound_ = limits.bound;
  minds_swerves_ = view.lattice().has_free_swerves();
  whole_cover_ = std::max(CoverOf({.turn = 2}), view.mobility().least_rate);

  TurnRoute route;
  if (Way first; Estimate(first, rest(start)) == 1) {
    FloodFirstTurn(grid, view, rules, start, targets, [&](Coord at, const GridSearch::Cell& cell) {
      if (!cell.is_target) return cell.cost <= bound_;
      route = {cell.cost,
               at,
               {grid.ReadLegs(at)},
               rules.LeftAt({cell.cost, 1, rules.stops.Contains(at)})};
      return false;
    });
    if (route.found()) return route;
  }

  ways_.clear();
  slots_.Begin(view.bounds().width, view.bounds().height);
  ties_.clear();
  by_last_.Clear();
  by_turns_.Clear();
  turns_ = 0;
  waiting_within_bound_ = 0;
  for (const Coord target : targets) {
    Spend(30);
    SlotOf(target) = ways_.size();
    SpendingGrowth(ways_, 1);
    ways_.push_back({.progress = {.turn = kNoTurn}, .at = target, .is_target = true});
  }
  Add({.at = start}, SlotOf(start));
  met_the_bound_ = false;
  for (int64_t taken = 0; waiting_within_bound_ > 0; ++taken) {
    if (taken == kWaysOfALongSearch && limits.is_hopeless && limits.is_hopeless()) return route;
    Spend(200);
    const uint32_t index = TakeNext();
    Way& way = ways_[index];
    waiting_within_bound_ -= way.is_within_bound ? 1 : 0;
    if (way.is_beaten) continue;
    if (way.is_target) return ReadRoute(index);
    way.is_expanded = true;
    Expand(index);
  }
  met_the_bound_ = !ties_.empty() || !by_last_.empty() || !by_turns_.empty();
  return route;
}

bool TurnSearch::Reached(Coord position) const {
  const uint32_t* slot = slots_.Find(slots_.IndexOf(position.x, position.y));
  const uint32_t way = slot != nullptr ? LatestWayIn(*slot, position) : kNoWay;
  return way != kNoWay && ways_[way].progress.turn != kNoTurn;
}

double TurnSearch::CoverOf(Progress progress) const {
  const Lattice& lattice = view_->lattice();
  const double rate = view_->mobility().least_rate;
  const double room = std::max(rules_->AllowedAt(progress) - progress.spent, 0.0);
  const bool overdraws = rules_->MayOverdraw(progress);
  const bool ends_by_overdraft = overdraws && rules_->overdraw == Overdraw::kAlways;
  // Where all steps are as long, a part of one covers nothing.
  if (!view_->has_links() && (!lattice.has_diagonals() || lattice.diagonal_length() == 1)) {
    if (ends_by_overdraft) return std::ceil(rules_->LeftAt(progress) / rate - kRounding) * rate;
    return std::max(std::floor(room / rate), overdraws ? 1.0 : 0.0) * rate;
  }
  const double move = rate * (view_->has_links() ? 2.0 * kMaxMapSide : lattice.diagonal_length());
  return ends_by_overdraft ? room + move : std::max(room, overdraws ? move : 0);
}

double TurnSearch::Estimate(Way& way, double rest) const {
  const double beyond = rest - CoverOf(way.progress);
  const double more = std::max(std::ceil(beyond / whole_cover_ - kRounding), 0.0);
  way.least_last = more == 0 ? way.progress.spent + rest : beyond - (more - 1) * whole_cover_;
  return way.progress.turn + more;
}

inline bool TurnSearch::IsAsGood(const Way& way, Progress other, uint32_t other_walked) const {
  const Progress own = way.progress;
  if (own.turn != other.turn)
    return own.turn < other.turn && (!way.is_pass || rules_->LeftAt(own) >= rules_->LeftAt(other));
  // Where a swerve is free, the way that goes less far wins a tie.
  const bool loses_ties = minds_swerves_ && !way.is_expanded && way.walked > other_walked;
  return own.spent * (loses_ties ? 1 + kSumError : 1 - kSumError) <= other.spent;
}

void TurnSearch::Add(Way way, uint32_t& slot) {
  way.rival = LatestWayIn(slot, way.at);
  if (way.rival != kNoWay) {
    Way& rival = ways_[way.rival];
    way.is_target = rival.is_target;
    rival.is_beaten = IsAsGood(way, rival.progress, rival.walked);
    if (rival.is_beaten) way.rival = rival.rival;
  }
  const double rest = (*rest_)(way.at);
  const double turns = Estimate(way, rest);
  way.is_within_bound = way.cost + rest <= bound_;
  waiting_within_bound_ += way.is_within_bound ? 1 : 0;
  slot = ways_.size();
  if (ways_.size() == ways_.capacity()) SpendingGrowth(ways_, 1);
  ways_.push_back(way);
  if (turns > turns_) {
    by_turns_.Push({turns, slot});
  } else if (turns == turns_ && way.least_last > level_) {
    by_last_.Push({way.least_last, slot});
  } else {
    ties_.push_back(slot);
  }
}

inline void TurnSearch::Move(const Departure& from, Coord to, double cost, bool by_link) {
  const bool can_go_on = from.progress.spent + cost <= from.most;
  const bool can_rest = cost <= from.most_after_rest;
  const Progress going_on = {from.progress.spent + cost, from.progress.turn};
  const Progress rested = {cost, from.progress.turn + 1};
  if (!can_go_on && !can_rest) return;
  const uint32_t walked = from.walked + (by_link ? 0 : WalkedLength(to - from.at));
  uint32_t& slot = SlotOf(to);
  const uint32_t latest = LatestWayIn(slot, to);
  const bool is_pass = latest != kNoWay ? ways_[latest].is_pass : rules_->passes.Contains(to);
  const auto offer = [&](Progress progress) {
    progress.is_stopped = latest != kNoWay && ways_[latest].progress.is_stopped;
    for (uint32_t rival = LatestWayIn(slot, to); rival != kNoWay; rival = ways_[rival].rival) {
      if (IsAsGood(ways_[rival], progress, walked)) return;
      if (!is_pass) break;
      Spend(10);
    }
    progress.is_stopped = rules_->stops.Contains(to);
    Add({.progress = progress,
         .cost = from.cost + cost,
         .at = to,
         .before = from.index,
         .walked = walked,
         .by_link = by_link,
         .is_pass = is_pass},
        slot);
  };
  if (can_go_on) offer(going_on);
  if (can_rest && (is_pass || !can_go_on)) offer(rested);
}

void TurnSearch::Expand(uint32_t index) {
  const Departure from = {ways_[index], index, rules_->MostAfter(ways_[index].progress),
                          ways_[index].is_pass ? 0 : rules_->MostAfter({.turn = 2})};
  const Coord at = from.at;
  const Mobility& mobility = view_->mobility();
  const double weight = view_->WeightAt(at);
  const size_t old_ties = ties_.size();
  // With ForEachStepFrom, this function takes 5% more instructions.
  for (unsigned moves = view_->MovesAt(at); moves != 0; moves &= moves - 1) {
    const int direction = std::countr_zero(moves);
    const Coord next = at + kSteps[direction];
    const double charged =
        view_->uniform() ? weight : mobility.Charged(weight, view_->WeightAt(next));
    Move(from, next, mobility.lattice.StepLength(direction) * charged, /*by_link=*/false);
  }
  if (ties_.size() > old_ties + 1) OrderTies(from, std::span(ties_).subspan(old_ties));
  view_->ForEachLinkAt(at, Heading::kAway, [&](Coord next, const PlacedLink& link) {
    Move(from, next, link.cost, /*by_link=*/true);
  });
}

// The last is taken first: one that does not swerve, and then one that keeps straight.
void TurnSearch::OrderTies(const Way& from, std::span<uint32_t> ties) const {
  const Coord came = from.before != kNoWay ? from.at - ways_[from.before].at : Coord{};
  std::ranges::sort(ties, std::greater(), [&](uint32_t tie) {
    const Way& way = ways_[tie];
    const uint32_t length = minds_swerves_ ? way.walked + WalkedLength(aim_ - way.at) : 0;
    return std::tuple(length, way.at - from.at != came, tie);
  });
}

uint32_t TurnSearch::TakeNext() {
  if (!ties_.empty()) {
    const uint32_t tie = ties_.back();
    ties_.pop_back();
    return tie;
  }
  if (by_last_.empty()) {
    for (turns_ = by_turns_.least_key(); !by_turns_.empty() && by_turns_.least_key() == turns_;) {
      Spend(50);
      const uint32_t index = by_turns_.Pop().id;
      by_last_.Push({ways_[index].least_last, index});
    }
  }
  const MinHeap::Entry next = by_last_.Pop();
  level_ = next.key * (1 + kRounding);
  return next.id;
}

TurnRoute TurnSearch::ReadRoute(uint32_t end) const {
  const Way* way = &ways_[end];
  TurnRoute route = {way->cost, way->at, SpendingVector<Legs>(way->progress.turn),
                     rules_->LeftAt(way->progress)};
  for (int turn = way->progress.turn; turn > 0; --turn) {
    Spend(100);
    Legs& legs = route.turns[turn - 1] = {{way->at}};
    while (way->before != kNoWay && way->progress.turn == turn) {
      Spend(20);
      if (way->by_link) legs.emplace_back();
      way = &ways_[way->before];
      AppendCorner(legs.back(), way->at);
    }
    Reverse(legs);
  }
  return route;
}

}  // namespace gridwend::core
