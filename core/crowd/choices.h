#pragma once

#include <cstdint>
#include <vector>

#include "core/crowd/board.h"

namespace gridwend::core::crowd {

// What a unit could do in a tick.
struct Choice {
  Move move;
  // The guide's cost at its end.
  double cost = 0;
  // Whether it is better than to stay.
  bool is_progress = false;
  // How much worse it is than the best, and then what breaks a tie.
  uint64_t order = 0;
};

// Appends the moves after which a unit still has a way to its target, best first.
void ListChoices(const Board& board, const Unit& unit, const Unit* pusher,
                 std::vector<Choice>& choices);

}  // namespace gridwend::core::crowd
