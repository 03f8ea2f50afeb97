#pragma once

#include <optional>

#include "core/hierarchy/piece.h"
#include "core/hierarchy/workshop.h"

namespace gridwend::core {

// Works out rows of a piece's matrix from its kids, each from the one before where it can. With
// Heading::kToward they are its columns. A row lasts until the next.
template <typename Cost>
class RowMaker {
 public:
  RowMaker(Workshop<Cost>& shop, const Piece<Cost>& piece, Heading heading);

  const Cost* RowOf(int gate) {
    const auto [kid, column] = piece_.Locate(gate);
    return RowOf(*kid, kid->first_outer + column);
  }

  // The costs between any gate of a kid and the piece's gates.
  const Cost* RowOf(const Kid<Cost>& kid, int gate);

 private:
  // Sets `across_` for the row in `own_`.
  void Cross(const Kid<Cost>& source, bool is_near_last);
  // Writes the row from `begin` up to `end`, in the kids' order.
  void Assemble(const Kid<Cost>& source, int begin, int end, Cost* out) const;

  Workshop<Cost>& shop_;
  const Piece<Cost>& piece_;
  const Heading heading_;
  const Kid<Cost>* kid_ = nullptr;
  Kinks<Cost> kinks_;
  std::optional<RowReader<Cost>> reader_;
  // Whether the last row was for an outer gate of the same kid.
  bool follows_ = false;
  // This row and the last, inside the kid.
  Cost* own_;
  Cost* last_own_;
  // The same by way of the other half, once `shift_` is added.
  Cost* across_;
  Cost* last_across_;
  Cost shift_ = 0;
  Closing<Cost> closing_;
  Cost* at_kid_;
  Cost* work_;
  Cost* row_;
  // Where there are links: the row in the kids' order, and one that is all kFar.
  Cost* by_kid_ = nullptr;
  Cost* far_ = nullptr;
};

}  // namespace gridwend::core
