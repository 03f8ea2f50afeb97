// A piece's whole matrix, from its kids. That of a planar piece takes whole rows and columns only
// where a kid's gates begin. Of its other kinks, those within a kid are the kid's own, and those
// between two kids come from the rows and columns of the smaller.

#include <algorithm>
#include <numeric>
#include <optional>

#include "core/hierarchy/piece_builder.h"
#include "core/hierarchy/row_maker.h"

namespace gridwend::core {
namespace {

// Stands for a gate whose whole row and column are known.
constexpr int kKnownGate = -1;

template <typename Cost>
struct LooseKink {
  int row;
  int column;
  Cost value;
};

// Leaves out those with a kKnownGate.
template <typename Cost>
void AppendKinks(size_t count, const auto& kink_at, Kinks<Cost>& kinks) {
  Spend(10 * static_cast<int64_t>(count));
  const size_t size = kinks.size();
  kinks.resize(size + count);
  Kink<Cost>* out = kinks.data() + size;
  for (size_t i = 0; i < count; ++i) {
    const LooseKink<Cost> kink = kink_at(i);
    out->row = kink.row;
    out->column = kink.column;
    out->value = kink.value;
    out += static_cast<size_t>((kink.row | kink.column) >= 0);
  }
  kinks.resize(out - kinks.data());
}

// Collects kinks of a planar piece's matrix in no order, or with Heading::kToward of the transposed
// one. `numbers` has the piece's gate for each of the kids' outer gates, or kKnownGate.
template <typename Cost>
class KinkFinder {
 public:
  KinkFinder(Workshop<Cost>& shop, const Piece<Cost>& piece, Heading heading, const int* numbers)
      : kernels_(shop.kernels),
        piece_(piece),
        numbers_(numbers),
        rows_(shop, piece, heading),
        last_(shop.TakeZeros(piece.size + piece.kids.size() * kLanes)),
        columns_(shop.arena.template Take<uint16_t>(piece.size)),
        values_(shop.TakeCosts(piece.size)),
        kinks_(shop.scraps) {
    kinks_.reserve(size_t{heading == Heading::kAway ? 8U : 2U} * piece.size);
  }

  Kinks<Cost>& kinks() { return kinks_; }

  // These come first. It says whether a cheapest way from the gate to `last`, the last of its kid,
  // lies in the kid. No way between the gates that this encloses need cross it, so their costs are
  // then the kid's own.
  bool AddWholeRow(const Kid<Cost>& kid, int gate, int last) {
    if (gate == 0) {
      FillCosts<Cost>(piece_.size, 0, last_);
    } else if (gate != next_gate_) {
      CopyCosts(rows_.RowOf(gate - 1), piece_.size, last_);
    }
    next_gate_ = gate + 1;
    const int count = kernels_.find_kinks(rows_.RowOf(gate), last_, piece_.size, columns_, values_);
    AppendKinks(
        count,
        [&](size_t i) {
          return LooseKink<Cost>{gate, columns_[i], values_[i]};
        },
        kinks_);
    return last_[last] == rows_.CostInKid(kid.piece->size - 1);
  }

  // A row has such kinks only if it has one on the seam.
  void AddToLargerKids(const Kid<Cost>& source) {
    const auto is_larger = [&](const Kid<Cost>& kid) { return rows_.IsLarger(kid, source); };
    if (source.outer_gates < 2 || std::ranges::none_of(piece_.kids, is_larger)) return;
    int gate = source.first_outer;
    AddRowToLargerKids(source, gate);
    for (const Kink<Cost>& kink : LaterRowsOf(source)) {
      if (kink.row != gate && kink.column > 0 && kink.column < source.seam_gates)
        AddRowToLargerKids(source, gate = kink.row);
    }
  }

  void AddWithin(const Kid<Cost>& kid) {
    if (kid.outer_gates < 2) return;
    const std::span<const Kink<Cost>> own = LaterRowsOf(kid);
    // Its first outer gate is known, and so stands in for those on the seam.
    const auto number = [numbers = numbers_ + kid.offset, first = kid.first_outer](int gate) {
      return numbers[std::max(gate - first, 0)];
    };
    const auto kink_at = [&](size_t i) {
      return LooseKink<Cost>{number(own[i].row), number(own[i].column), own[i].value};
    };
    AppendKinks(own.size(), kink_at, kinks_);
  }

 private:
  void AddRowToLargerKids(const Kid<Cost>& source, int gate) {
    const Cost* costs = rows_.ToLargerKids(source, gate);
    const int row = numbers_[source.offset + gate - source.first_outer];
    for (const Kid<Cost>& kid : piece_.kids) {
      if (!rows_.IsLarger(kid, source)) continue;
      // The kids' parts of it lie apart, since the kernel writes beyond each.
      Cost* last = last_ + kid.offset + (&kid - piece_.kids.data()) * kLanes;
      const int count =
          kernels_.find_kinks(costs + kid.offset, last, kid.outer_gates, columns_, values_);
      const auto kink_at = [&](size_t i) {
        return LooseKink<Cost>{row, numbers_[kid.offset + columns_[i]], values_[i]};
      };
      AppendKinks(count, kink_at, kinks_);
    }
  }

  // The kid's kinks in the rows after that of its first outer gate.
  std::span<const Kink<Cost>> LaterRowsOf(const Kid<Cost>& kid) {
    const Kinks<Cost>& all = rows_.KinksOf(kid);
    return {std::ranges::upper_bound(all, kid.first_outer, {}, &Kink<Cost>::row), all.end()};
  }

  const Kernels<Cost>& kernels_;
  const Piece<Cost>& piece_;
  const int* const numbers_;
  RowMaker<Cost> rows_;
  // The row before. For a whole one, it is that of the gate before `next_gate_`.
  Cost* const last_;
  int next_gate_ = 0;
  uint16_t* const columns_;
  Cost* const values_;
  Kinks<Cost> kinks_;
};

template <typename Cost>
Kinks<Cost> MakePlanarMatrix(Workshop<Cost>& shop, const Piece<Cost>& piece) {
  int* numbers = shop.arena.template Take<int>(piece.size);
  int* own_numbers = shop.arena.template Take<int>(piece.size);
  std::iota(own_numbers, own_numbers + piece.size, 0);
  piece.ForEachRun([&](int by_kid, int own, int count) {
    std::copy_n(own_numbers + own, count, numbers + by_kid);
  });
  KinkFinder<Cost> rows(shop, piece, Heading::kAway, numbers);
  std::optional<KinkFinder<Cost>> columns;
  if (!shop.IsSymmetric(piece)) columns.emplace(shop, piece, Heading::kToward, numbers);

  for (const Kid<Cost>& kid : piece.kids) {
    const std::span gates(numbers + kid.offset, kid.outer_gates);
    bool are_rows_own = false;
    bool are_columns_own = !columns;
    for (int& gate : gates) {
      if (are_rows_own && are_columns_own && gate != 0) continue;
      const int last = gates.back();
      are_rows_own |= rows.AddWholeRow(kid, gate, last);
      if (columns) are_columns_own |= columns->AddWholeRow(kid, gate, last);
      own_numbers[gate] = kKnownGate;
      gate = kKnownGate;
    }
  }
  for (const Kid<Cost>& kid : piece.kids) {
    rows.AddToLargerKids(kid);
    if (columns) columns->AddToLargerKids(kid);
  }
  const Kinks<Cost>& mirrored = columns ? columns->kinks() : rows.kinks();
  const auto image_at = [&](size_t i) {
    return LooseKink<Cost>{own_numbers[mirrored[i].column], mirrored[i].row, mirrored[i].value};
  };
  AppendKinks(mirrored.size(), image_at, rows.kinks());
  for (const Kid<Cost>& kid : piece.kids) rows.AddWithin(kid);
  return Transposed(Transposed(rows.kinks(), piece.size), piece.size);
}

}  // namespace

template <typename Cost>
Kinks<Cost> MakeMatrix(Workshop<Cost>& shop, const Piece<Cost>& piece) {
  const Arena::Scope scope(shop.arena);
  if (piece.crossings.traits.is_planar()) return MakePlanarMatrix(shop, piece);
  RowWriter<Cost> writer(shop, piece.size);
  RowMaker<Cost> maker(shop, piece, Heading::kAway);
  for (int gate = 0; gate < piece.size; ++gate) writer.Write(gate, maker.RowOf(gate));
  return writer.Finish();
}

template Kinks<int32_t> MakeMatrix(Workshop<int32_t>&, const Piece<int32_t>&);
template Kinks<int64_t> MakeMatrix(Workshop<int64_t>&, const Piece<int64_t>&);

}  // namespace gridwend::core
