#include "core/hierarchy/row_maker.h"

#include <algorithm>
#include <utility>

namespace gridwend::core {

template <typename Cost>
RowMaker<Cost>::RowMaker(Workshop<Cost>& shop, const Piece<Cost>& piece, Heading heading)
    : shop_(shop), piece_(piece), heading_(heading), matrices_(piece.kids.size(), shop.scraps) {
  int largest = 0;
  for (const Kid<Cost>& kid : piece.kids) largest = std::max(largest, kid.piece->size);
  for (Cost** costs : {&own_, &last_own_, &at_kid_, &work_}) *costs = shop.TakeCosts(largest + 1);
  for (Cost** costs : {&across_, &last_across_, &row_}) *costs = shop.TakeCosts(piece.size);
  if (piece.crossings.traits.is_linked()) {
    for (Cost** costs : {&by_kid_, &far_}) *costs = shop.TakeCosts(piece.size);
    FillCosts(piece.size, kFar<Cost>, far_);
  }
  const int posts = piece.seam.posts();
  closing_ = {shop.TakeCosts(posts), 0, shop.TakeCosts(posts),
              shop.TakeCosts(ClosingWork(BlocksOf(posts)))};
}

template <typename Cost>
typename RowMaker<Cost>::KidMatrix& RowMaker<Cost>::MatrixOf(const Kid<Cost>& kid) {
  std::optional<KidMatrix>& matrix = matrices_[&kid - piece_.kids.data()];
  if (matrix) return *matrix;
  Kinks<Cost> kinks = kid.piece->crossings.kinks.Unpack(shop_.scraps);
  if (heading_ == Heading::kToward) kinks = Transposed(kinks, kid.piece->size);
  return matrix.emplace(shop_, std::move(kinks), kid.piece->size);
}

template <typename Cost>
const Cost* RowMaker<Cost>::RowOf(const Kid<Cost>& kid, int gate) {
  std::swap(own_, last_own_);
  MatrixOf(kid).reader.Read(gate, own_);
  if (kid.seam_gates == 0) {
    piece_.Reorder(own_ + kid.first_outer, row_);
    return row_;
  }
  const bool is_outer = gate >= kid.seam_gates;
  const bool follows = last_source_ == std::pair(&kid, true);
  // If the kid's row has only shifted on the seam, so have the costs across it.
  if (follows && shop_.kernels.are_parallel(own_, last_own_, kid.seam_gates)) {
    shift_ += own_[0] - last_own_[0];
  } else {
    Cross(kid, follows && is_outer && piece_.crossings.traits.is_planar(),
          /*only_to_larger=*/false);
    shift_ = 0;
  }
  last_source_ = {is_outer ? &kid : nullptr, true};
  if (!piece_.crossings.traits.is_linked()) {
    piece_.ForEachRun(
        [&](int by_kid, int own, int count) { Assemble(kid, by_kid, by_kid + count, row_ + own); });
    return row_;
  }
  Assemble(kid, 0, piece_.size, by_kid_);
  shop_.kernels.lesser(by_kid_, 0, far_, piece_.size, by_kid_);
  piece_.Reorder(by_kid_, row_);
  return row_;
}

template <typename Cost>
const Cost* RowMaker<Cost>::ToLargerKids(const Kid<Cost>& kid, int gate) {
  MatrixOf(kid).reader.Read(gate, kid.seam_gates, own_);
  Cross(kid, last_source_.first == &kid, /*only_to_larger=*/true);
  last_source_ = {&kid, false};
  return across_;
}

template <typename Cost>
void RowMaker<Cost>::Cross(const Kid<Cost>& source, bool is_near_last, bool only_to_larger) {
  constexpr int kFewBlocks = 4;
  const Kernels<Cost>& kernels = shop_.kernels;
  Spend(piece_.crossings.traits.is_planar() ? piece_.size : piece_.size * piece_.seam.posts() / 16);
  std::swap(across_, last_across_);
  kernels.scatter(source.runs, own_, piece_.seam.posts(), closing_.costs);
  closing_.half = source.half;
  const bool any_fell = kernels.close(piece_.arcs[heading_].view, closing_);
  for (const Kid<Cost>& kid : piece_.kids) {
    if (kid.outer_gates == 0 || (only_to_larger && !IsLarger(kid, source))) continue;
    const TableView<Cost>& table = kid.tables[heading_];
    Cost* out = across_ + kid.offset;
    RowRange rows = {0, &kid != &source || any_fell ? table.rows - 1 : -1};
    if (rows.high >= 0) kernels.gather(kid.runs, closing_.costs, at_kid_);
    if (&kid == &source && any_fell) rows = kernels.find_lowered(at_kid_, own_, table.rows);
    if (rows.high < 0) {
      FillCosts<Cost>(kid.outer_gates, 2 * kUnreached<Cost>, out);
    } else if (&kid != &source && is_near_last && table.block_count > kFewBlocks) {
      kernels.product_near(table, at_kid_, last_across_ + kid.offset, out);
    } else {
      kernels.product(table, at_kid_, rows, work_, out);
    }
  }
}

template <typename Cost>
void RowMaker<Cost>::Assemble(const Kid<Cost>& source, int begin, int end, Cost* out) const {
  const int low = std::clamp<int>(source.offset, begin, end);
  const int high = std::clamp<int>(source.offset + source.outer_gates, begin, end);
  shop_.kernels.shift(across_ + begin, shift_, low - begin, out);
  if (low < high) {
    shop_.kernels.lesser(across_ + low, shift_, own_ + source.first_outer + (low - source.offset),
                         high - low, out + (low - begin));
  }
  shop_.kernels.shift(across_ + high, shift_, end - high, out + (high - begin));
}

template class RowMaker<int32_t>;
template class RowMaker<int64_t>;

}  // namespace gridwend::core
