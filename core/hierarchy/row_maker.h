#pragma once

#include <optional>
#include <utility>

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

  // Of the last row: its cost to a gate of its kid, by the ways inside that.
  Cost CostInKid(int gate) const { return own_[gate]; }

  // The costs from an outer gate of a kid to the outer gates of the kids that are larger, in the
  // kids' order. The piece must be planar.
  const Cost* ToLargerKids(const Kid<Cost>& kid, int gate);
  static bool IsLarger(const Kid<Cost>& a, const Kid<Cost>& b) {
    return std::pair(a.outer_gates, a.offset) > std::pair(b.outer_gates, b.offset);
  }

  const Kinks<Cost>& KinksOf(const Kid<Cost>& kid) { return MatrixOf(kid).kinks; }

 private:
  struct KidMatrix {
    KidMatrix(Workshop<Cost>& shop, Kinks<Cost> own, int size)
        : kinks(std::move(own)), reader(shop, kinks, size) {}

    Kinks<Cost> kinks;
    RowReader<Cost> reader;
  };

  KidMatrix& MatrixOf(const Kid<Cost>& kid);
  // Sets `across_` for the row in `own_`.
  void Cross(const Kid<Cost>& source, bool is_near_last, bool only_to_larger);
  // Writes the row from `begin` up to `end`, in the kids' order.
  void Assemble(const Kid<Cost>& source, int begin, int end, Cost* out) const;

  Workshop<Cost>& shop_;
  const Piece<Cost>& piece_;
  const Heading heading_;
  // Each is unpacked when it is first needed.
  std::pmr::vector<std::optional<KidMatrix>> matrices_;
  // The kid of the last row, if that was for an outer gate, and whether it was a whole row.
  std::pair<const Kid<Cost>*, bool> last_source_;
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
