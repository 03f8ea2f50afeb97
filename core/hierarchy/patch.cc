#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

#include "core/hierarchy/piece_builder.h"
#include "core/hierarchy/row_maker.h"

namespace gridwend::core {
namespace {

// A byte for each gate of a piece. Every cost that differs from an older piece's has a marked end.
using Cover = std::vector<uint8_t>;

// An older piece's matrix, numbered by the gates of a newer one.
template <typename Cost>
struct RenumberedMatrix {
  RenumberedMatrix(Workshop<Cost>& shop, const Piece<Cost>& before, const Piece<Cost>& after,
                   int seam_side)
      : kinks(before.crossings.kinks.Unpack(shop.scraps)) {
    if (HaveSameBytes(before.crossings.gates, after.crossings.gates) &&
        HaveSameBytes(before.crossings.ports, after.crossings.ports))
      return;
    old_numbers.assign(after.size, -1);
    // The first gate at or after each old one.
    std::vector<uint16_t> numbers(before.size);
    for (int old = 0, gate = 0; old < before.size; ++old) {
      const GateOrder order = before.OrderAt(old, seam_side);
      while (gate < after.size && after.OrderAt(gate, seam_side) < order) ++gate;
      numbers[old] = gate;
      if (gate < after.size && after.OrderAt(gate, seam_side) == order) old_numbers[gate] = old;
    }
    for (Kink<Cost>& kink : kinks) kink = {numbers[kink.row], numbers[kink.column], kink.value};
    std::erase_if(kinks, [&](const Kink<Cost>& kink) {
      return std::max(kink.row, kink.column) == after.size;
    });
    // The rows and columns of gates that have gone add to the next.
    for (auto drop = kinks.begin();
         (drop = std::ranges::is_sorted_until(drop, kinks.end(), {}, &Kink<Cost>::order)) !=
         kinks.end();) {
      const auto row = std::ranges::equal_range(kinks, drop->row, {}, &Kink<Cost>::row);
      Spend(30 * std::ssize(row));
      std::ranges::stable_sort(row, {}, &Kink<Cost>::column);
    }
    for (size_t i = 1; i < kinks.size(); ++i) {
      if (kinks[i - 1].order() == kinks[i].order())
        kinks[i].value += std::exchange(kinks[i - 1].value, 0);
    }
    std::erase_if(kinks, [](const Kink<Cost>& kink) { return kink.value == 0; });
  }

  // The costs of an added gate are arbitrary.
  void MarkAdded(Cover& cover) const {
    for (size_t gate = 0; gate < old_numbers.size(); ++gate) cover[gate] |= old_numbers[gate] < 0;
  }

  // Marks the gates at which a row of the newer piece differs from one of the older.
  void MarkDifferent(const Cost* row, const Cost* old_row, Cover& cover) const {
    uint8_t* __restrict marks = cover.data();
    const size_t size = cover.size();
    if (old_numbers.empty()) {
      for (size_t gate = 0; gate < size; ++gate) marks[gate] |= row[gate] != old_row[gate];
      return;
    }
    for (size_t gate = 0; gate < size; ++gate)
      marks[gate] |= row[gate] != old_row[std::max(old_numbers[gate], 0)];
  }

  Kinks<Cost> kinks;
  // Each gate's number in the older piece, or -1. Empty if the gates are the same.
  std::vector<int> old_numbers;
};

struct GateRange {
  int size() const { return end - begin; }

  int begin;
  int end;
};

// Cuts the entries of a matrix that are not 0 into rectangles. None spans the row or the column
// `split`.
template <typename Cost>
std::vector<std::array<GateRange, 2>> FindRectangles(Workshop<Cost>& shop, const Kinks<Cost>& kinks,
                                                     int size, int split) {
  std::vector<std::array<GateRange, 2>> rectangles;
  const auto parts_of = [&](int begin, int end) {
    return std::array<GateRange, 2>{{{begin, std::min(end, split)}, {std::max(begin, split), end}}};
  };
  const Arena::Scope scope(shop.arena);
  RowReader<Cost> reader(shop, kinks, size);
  Cost* row = shop.TakeCosts(size);
  Cost* zeros = shop.TakeCosts(size);
  Cost* steps = shop.TakeCosts(size);
  auto* columns = shop.arena.template Take<uint16_t>(size + 1);
  for (auto next = kinks.begin(); next != kinks.end();) {
    const int top = next->row;
    while (next != kinks.end() && next->row == top) ++next;
    reader.Read(top, row);
    FillCosts<Cost>(size, 0, zeros);
    const int count = shop.kernels.find_kinks(row, zeros, size, columns, steps);
    columns[count] = size;
    for (int i = 0; i < count; ++i) {
      const int left = columns[i];
      while (i < count && row[columns[i]] != 0) ++i;
      for (const GateRange rows : parts_of(top, next != kinks.end() ? next->row : size)) {
        for (const GateRange across : parts_of(left, columns[i])) {
          if (rows.size() > 0 && across.size() > 0) rectangles.push_back({rows, across});
        }
      }
    }
  }
  return rectangles;
}

// The change to a matrix, given a cover of it: that of the marked rows, and that of the marked
// columns in the other rows.
template <typename Cost>
Kinks<Cost> FindChange(Workshop<Cost>& shop, const Piece<Cost>& piece, const Kinks<Cost>& old_kinks,
                       const Cover& cover) {
  const int size = piece.size;
  RowWriter<Cost> rows(shop, size);
  RowWriter<Cost> columns(shop, size);
  Cost* change = shop.TakeCosts(size);
  Cost* unmarked = shop.TakeCosts(size);
  for (int gate = 0; gate < size; ++gate) unmarked[gate] = cover[gate] - 1;
  for (const Heading heading : shop.HeadingsOf(piece)) {
    const bool is_away = heading == Heading::kAway;
    const Kinks<Cost> transposed = is_away ? Kinks<Cost>() : Transposed(old_kinks, size);
    RowReader<Cost> before(shop, is_away ? old_kinks : transposed, size);
    RowMaker<Cost> after(shop, piece, heading);
    for (int gate = 0; gate < size; ++gate) {
      if (cover[gate] == 0) continue;
      const Cost* row = after.RowOf(gate);
      before.Read(gate, change);
      shop.kernels.subtract(row, change, size, change);
      if (is_away) rows.Write(gate, change);
      if (heading != shop.HeadingsOf(piece).back()) continue;
      shop.kernels.mask(unmarked, size, change);
      columns.Write(gate, change);
    }
  }
  return Combined(rows.Finish(), Transposed(columns.Finish(), size), 1);
}

// It marks few gates. Of a seam gate and an outer gate, it takes the outer one.
template <typename Cost>
Cover CoverChanges(Workshop<Cost>& shop, const Piece<Cost>& before, const Piece<Cost>& after,
                   int seam_side) {
  const RenumberedMatrix<Cost> old(shop, before, after, seam_side);
  const int split = after.seam_gates;
  const auto rectangles = FindRectangles(
      shop, Combined(after.crossings.kinks.Unpack(shop.scraps), old.kinks, -1), after.size, split);
  Cover cover(after.size);
  old.MarkAdded(cover);
  const auto mark = [&](GateRange range) { std::memset(&cover[range.begin], 1, range.size()); };
  const auto is_marked = [&](GateRange range) {
    return std::memchr(&cover[range.begin], 0, range.size()) == nullptr;
  };
  std::vector<int> changes(after.size + 1);
  for (const auto& [a, b] : rectangles) {
    if ((a.begin < split) != (b.begin < split)) mark(a.begin < split ? b : a);
    changes[a.begin] += b.size();
    changes[a.end] -= b.size();
    changes[b.begin] += a.size();
    changes[b.end] -= a.size();
  }
  std::partial_sum(changes.begin(), changes.end(), changes.begin());
  // Otherwise it takes the side whose gates have more changed costs.
  const auto rank = [&](GateRange range) {
    return std::pair(changes[(range.begin + range.end) / 2], range.begin);
  };
  for (const auto& [a, b] : rectangles) {
    if (!is_marked(a) && !is_marked(b)) mark(rank(a) > rank(b) ? a : b);
  }
  return cover;
}

}  // namespace

template <typename Cost>
Kinks<Cost> PatchMatrix(Workshop<Cost>& shop, const SectorPlace& place, const Piece<Cost>& before,
                        const Piece<Cost>& after) {
  const int size = after.size;
  if (size == 0 || before.size == 0) return MakeMatrix(shop, after);
  Cover by_kid(size);
  std::vector<KidGate> seam_gates;
  for (size_t index = 0; index < after.kids.size(); ++index) {
    const Kid<Cost>& kid = after.kids[index];
    const Piece<Cost>& was = *before.kids[index].piece;
    if (LookTheSame(was, *kid.piece)) continue;
    const Cover own = CoverChanges(shop, was, *kid.piece, Cut::SeamSide(place.axis, kid.half));
    for (int gate = 0; gate < std::ssize(own); ++gate) {
      if (own[gate] == 0) continue;
      if (gate < kid.seam_gates)
        seam_gates.push_back({static_cast<uint16_t>(index), static_cast<uint16_t>(gate)});
      if (gate >= kid.first_outer) by_kid[kid.offset + gate - kid.first_outer] = 1;
    }
  }
  Cover cover(size);
  after.ForEachRun([&](int first, int own, int count) {
    std::copy_n(by_kid.begin() + first, count, cover.begin() + own);
  });
  // Counted in rows. Those of seam gates are made twice, and seldom follow from each other.
  const auto is_dearer_than_all_rows = [&](int64_t more) {
    return (more + std::ranges::count(cover, 1)) * std::ssize(shop.HeadingsOf(after)) > size;
  };
  if (is_dearer_than_all_rows(4 * std::ssize(seam_gates))) return MakeMatrix(shop, after);

  // A way through a post changes only if one of its two parts does.
  const Arena::Scope scope(shop.arena);
  const RenumberedMatrix<Cost> old(shop, before, after, place.seam_side);
  old.MarkAdded(cover);
  for (const Heading heading : shop.HeadingsOf(after)) {
    RowMaker<Cost> rows(shop, after, heading);
    RowMaker<Cost> old_rows(shop, before, heading);
    for (const auto [kid, gate] : seam_gates)
      old.MarkDifferent(rows.RowOf(after.kids[kid], gate), old_rows.RowOf(before.kids[kid], gate),
                        cover);
  }
  if (is_dearer_than_all_rows(size / 4)) return MakeMatrix(shop, after);
  return Combined(old.kinks, FindChange(shop, after, old.kinks, cover), 1);
}

#define GRIDWEND_INSTANTIATE(Cost)                                                          \
  template Kinks<Cost> PatchMatrix(Workshop<Cost>&, const SectorPlace&, const Piece<Cost>&, \
                                   const Piece<Cost>&)
GRIDWEND_INSTANTIATE(int32_t);
GRIDWEND_INSTANTIATE(int64_t);
#undef GRIDWEND_INSTANTIATE

}  // namespace gridwend::core
