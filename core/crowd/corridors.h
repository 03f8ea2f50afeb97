#pragma once

#include "core/crowd/board.h"

namespace gridwend::core::crowd {

// Two units of one cell cannot pass in a corridor, however hard one pushes. If the move `wanted`
// would lead to that, this gives the other one. The unit should then back off toward a junction,
// and draw the other after it. Otherwise it is null.
Unit* FindUnitToLetPass(const Board& board, const Unit& unit, const Move& wanted);

}  // namespace gridwend::core::crowd
