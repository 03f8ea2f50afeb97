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
  // How much longer it makes the way.
  double regret = 0;
  // Whether it is better than to stay.
  bool is_progress = false;
  // The least comes first.
  uint64_t order = 0;
};

enum class Listing { kProgress, kAll };

// Appends moves after which a unit still has a way to its target, best first. `pusher` may be null.
void ListChoices(const Board& board, const Unit& unit, const Unit* pusher, Listing listing,
                 std::vector<Choice>& choices);

}  // namespace gridwend::core::crowd
