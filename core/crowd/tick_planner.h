#pragma once

#include <span>
#include <vector>

#include "core/crowd/board.h"
#include "core/crowd/choices.h"

namespace gridwend::core::crowd {

// A unit, and one that stood in the way of its best move.
struct Encounter {
  Unit* unit;
  Unit* blocker;
};

// Decides the moves of one tick, by priority inheritance with backtracking. Each unit in turn
// claims the best position that it can. Those that stand there must then claim others, and if one
// cannot, all that followed from the claim is undone. No two claims ever collide.
class TickPlanner {
 public:
  // It borrows its arguments.
  TickPlanner(const Box& bounds, std::span<Unit> units, Board& board)
      : board_(board), claims_(bounds, units) {}

  // Sets the decisions and moves of the units in `order`, and of those that they push. All must be
  // open. The movers are then on the board at the ends of their moves, but not yet `at` them.
  void Plan(std::span<Unit* const> order);

  // Those of the last tick that pushing did not, or may not, resolve.
  std::span<const Encounter> encounters() const { return encounters_; }

 private:
  // A unit that is asked moves only if it gains by that.
  enum class Urge { kOwn, kAsked, kPushed };

  // Each says whether the unit moves.
  bool Decide(Unit& unit, Urge urge, const Unit* pusher, int depth);
  bool Try(Unit& unit, Choice choice, Urge urge, int depth);

  void PrefetchFor(std::span<Unit* const> next) const;
  // Puts the moves that lead back in place of the choices from `first` on, farthest first.
  void ListRetreats(const Unit& unit, Urge urge, size_t first);
  bool IsBarred(const Unit& unit, const Move& move, int depth) const;
  bool WouldPassThrough(const Unit& unit, const Move& move) const;
  void Pull(Unit& follower, Coord to);
  void NoteEncounters(Unit& unit, const Choice& best);
  void UndoTo(size_t movers);

  Board& board_;
  Board claims_;
  // In the order of their claims.
  std::vector<Unit*> movers_;
  // Those of each unit that is being decided, one after another.
  std::vector<Choice> choices_;
  // The one whose turn it is.
  const Unit* leader_ = nullptr;
  size_t pushes_ = 0;
  std::vector<Encounter> encounters_;
};

}  // namespace gridwend::core::crowd
