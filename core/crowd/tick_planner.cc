#include "core/crowd/tick_planner.h"

#include <algorithm>

#include "core/crowd/corridors.h"
#include "core/crowd/gathering.h"
#include "core/crowd/tuning.h"

namespace gridwend::core::crowd {
namespace {

// A footprint half way through a step, in halves of a cell.
Box HalfWay(const Unit& unit, Coord to) {
  const Coord corner = unit.at + to;
  return {corner.x, corner.y, 2 * unit.kind->size(), 2 * unit.kind->size()};
}

}  // namespace

void TickPlanner::Plan(std::span<Unit* const> order) {
  encounters_.clear();
  movers_.clear();
  for (size_t turn = 0; turn < order.size(); ++turn) {
    PrefetchFor(order.subspan(turn));
    Unit& unit = *order[turn];
    leader_ = &unit;
    if (unit.can_be_pushed() && !Decide(unit, Urge::kOwn, nullptr, 0))
      unit.decision = Decision::kStays;
  }
  Spend(30 * std::ssize(movers_));
  for (const Unit* unit : movers_) board_.Lift(*unit, unit->at);
  for (const Unit* unit : movers_) {
    board_.Put(*unit, unit->move.to);
    claims_.Lift(*unit, unit->move.to);
  }
}

// A large crowd is bound by misses of the cache. Each stage reads what the one before has fetched.
void TickPlanner::PrefetchFor(std::span<Unit* const> next) const {
  constexpr size_t kStage = 3;
  if (next.size() <= 3 * kStage) return;
  __builtin_prefetch(next[3 * kStage]);
  __builtin_prefetch(&next[3 * kStage]->move);
  __builtin_prefetch(next[2 * kStage]->guide);
  const Unit& unit = *next[kStage];
  unit.guide->Prefetch(unit.at);
  __builtin_prefetch(&unit.kind->view().TileAt(unit.at).moves[PositionTile::IndexOf(unit.at)]);
  board_.Prefetch(unit.at);
  claims_.Prefetch(unit.at);
}

bool TickPlanner::Decide(Unit& unit, Urge urge, const Unit* pusher, int depth) {
  const size_t first = choices_.size();
  ListChoices(board_, unit, pusher, urge == Urge::kPushed ? Listing::kAll : Listing::kProgress,
              choices_);
  if (choices_.size() == first) return false;
  const Choice best = choices_[first];
  Unit* follower = best.is_progress && urge != Urge::kAsked
                       ? FindUnitToLetPass(board_, unit, best.move)
                       : nullptr;
  if (follower != nullptr) ListRetreats(unit, urge, first);
  const size_t pushes = pushes_;
  const size_t end = choices_.size();
  size_t taken = first;
  while (taken < end && !Try(unit, choices_[taken], urge, depth)) ++taken;
  choices_.resize(first);
  if (follower != nullptr && taken == first && taken < end) Pull(*follower, unit.at);
  if (urge == Urge::kOwn && follower == nullptr) NoteEncounters(unit, best);
  // One that has pushed in vain is not tried again, which bounds the work of a tick. Any other may
  // still make a move of its own.
  if (taken == end && pushes_ != pushes) unit.decision = Decision::kStays;
  return taken < end;
}

void TickPlanner::ListRetreats(const Unit& unit, Urge urge, size_t first) {
  choices_.resize(first);
  ListChoices(board_, unit, nullptr, Listing::kAll, choices_);
  std::stable_sort(choices_.begin() + first, choices_.end(), [&](const Choice& a, const Choice& b) {
    return unit.NeedAt(a.move.to) > unit.NeedAt(b.move.to);
  });
  while (urge != Urge::kPushed && choices_.size() > first && choices_.back().is_progress)
    choices_.pop_back();
}

bool TickPlanner::Try(Unit& unit, Choice choice, Urge urge, int depth) {
  const Move& move = choice.move;
  if (IsBarred(unit, move, depth)) return false;
  const size_t movers = movers_.size();
  unit.decision = Decision::kMoves;
  unit.move = move;
  unit.next_cost = choice.cost;
  movers_.push_back(&unit);
  claims_.Put(unit, move.to);
  const auto stays = [&](Unit& other) {
    if (other.decision != Decision::kOpen) return other.decision == Decision::kStays;
    ++pushes_;
    const bool asks = urge == Urge::kAsked || (urge == Urge::kOwn && Respects(unit, other) &&
                                               unit.stall < kStallBeforeJostling);
    return !Decide(other, asks ? Urge::kAsked : Urge::kPushed, &unit, depth + 1);
  };
  if (!board_.AnyInWay(unit, move, stays)) return true;
  UndoTo(movers);
  return false;
}

bool TickPlanner::IsBarred(const Unit& unit, const Move& move, int depth) const {
  const auto will_stay = [&](const Unit& other) {
    if (other.decision == Decision::kMoves) return false;
    return !other.can_be_pushed() || depth == kLongestPush || IsAnchorFor(*leader_, other);
  };
  return !claims_.IsClear(move.to, *unit.kind) || board_.AnyInWay(unit, move, will_stay) ||
         WouldPassThrough(unit, move);
}

bool TickPlanner::WouldPassThrough(const Unit& unit, const Move& move) const {
  const Unit* there = board_.At(move.to);
  if (there != nullptr && there->decision == Decision::kMoves && there->at == move.to &&
      there->move.to == unit.at)
    return true;
  const Kind& kind = *unit.kind;
  if (move.link != nullptr || (kind.is_small() && move.direction % 2 == 0) ||
      kind.view().lattice().is_hexagonal())
    return false;
  // Another that it meets half way begins or ends in the box round the step.
  const Box own = HalfWay(unit, move.to);
  const auto meets = [&](const Unit* other) {
    return other != nullptr && other->decision == Decision::kMoves && other->move.link == nullptr &&
           HalfWay(*other, other->move.to).Intersect(own).area() >= 4;
  };
  const Box swept = Box::Of(unit.at).Enclose(Box::Of(move.to)).Grown(0, kind.size() - 1);
  if (!kind.is_small()) Spend(6 * swept.area());
  for (int y = swept.y; y < swept.bottom(); ++y) {
    for (int x = swept.x; x < swept.right(); ++x) {
      if (meets(board_.At({x, y})) || meets(claims_.At({x, y}))) return true;
    }
  }
  return false;
}

void TickPlanner::Pull(Unit& follower, Coord to) {
  if (!follower.can_be_pushed()) return;
  follower.kind->ForEachMove(follower.at, [&](const Move& move) {
    if (move.to != to || move.link != nullptr) return;
    if (const double cost = follower.guide->CostAt(to); cost != kInfinity)
      Try(follower, {move, cost}, Urge::kOwn, kLongestPush);
  });
}

void TickPlanner::NoteEncounters(Unit& unit, const Choice& best) {
  const bool moves = unit.decision == Decision::kMoves;
  const Move& move = moves ? unit.move : best.move;
  const Unit* last = &unit;
  board_.Find(move.to, unit.kind->entered(move.direction), [&](Unit& other) {
    // A large unit that is pushed may never get out of the way by single steps.
    if (&other != &unit && &other != last &&
        (!moves || !other.kind->is_small() || (!unit.kind->is_small() && other.upset > 0)))
      encounters_.push_back({&unit, &other});
    last = &other;
    return false;
  });
}

void TickPlanner::UndoTo(size_t movers) {
  for (; movers_.size() > movers; movers_.pop_back()) {
    Unit& unit = *movers_.back();
    claims_.Lift(unit, unit.move.to);
    unit.decision = Decision::kOpen;
  }
}

}  // namespace gridwend::core::crowd
