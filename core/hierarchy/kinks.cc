#include "core/hierarchy/kinks.h"
#include "core/base/storage.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <utility>

namespace gridwend::core {

template <typename Cost>
PackedKinks<Cost> PackedKinks<Cost>::Of(const Kinks<Cost>& kinks, Arena& arena) {
  const size_t count = kinks.size();
  auto* large = arena.Take<Large>(count);
  auto* values = arena.Take<HalfCost<Cost>>(count);
  auto* columns = arena.Take<uint16_t>(count);
  auto* row_steps = arena.Take<uint8_t>(count);
  const Kink<Cost>* first = kinks.data();
  size_t large_count = 0;
  for (size_t i = 0, row = 0; i < count; ++i) {
    const Kink<Cost> kink = first[i];
    values[i] = static_cast<HalfCost<Cost>>(kink.value);
    columns[i] = kink.column;
    if (values[i] != kink.value) large[large_count++] = {static_cast<Cost>(i), kink.value};
    row_steps[i] = kink.row - std::exchange(row, kink.row);
  }
  return {{large, large_count}, {values, count}, {columns, count}, {row_steps, count}};
}

template <typename Cost>
Kinks<Cost> PackedKinks<Cost>::UnpackRows(int rows, std::pmr::memory_resource* memory) const {
  size_t count = 0;
  while (count < row_steps.size() && (rows -= row_steps[count]) > 0) ++count;
  return UnpackFirst(count, memory);
}

template <typename Cost>
Kinks<Cost> PackedKinks<Cost>::UnpackFirst(size_t count, std::pmr::memory_resource* memory) const {
  Kinks<Cost> kinks(count + kLanes, memory);
  ActiveKernels<Cost>().unpack_kinks(row_steps.data(), columns.data(), values.data(), count,
                                     kinks.data());
  kinks.resize(count);
  for (const auto [index, value] : large) {
    if (static_cast<size_t>(index) >= count) break;
    kinks[index].value = value;
  }
  return kinks;
}

template <typename Cost>
bool PackedKinks<Cost>::Equals(const PackedKinks& other) const {
  return HaveSameBytes(values, other.values) && HaveSameBytes(columns, other.columns) &&
         HaveSameBytes(large, other.large) && HaveSameBytes(row_steps, other.row_steps);
}

template <typename Cost>
Kinks<Cost> Transposed(const Kinks<Cost>& kinks, int size) {
  std::pmr::vector<uint32_t> starts(size + 1, kinks.get_allocator());
  for (const Kink<Cost>& kink : kinks) ++starts[kink.column + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  Kinks<Cost> out(kinks.size(), kinks.get_allocator());
  for (const Kink<Cost>& kink : kinks) {
    const uint32_t order = std::rotl(kink.order(), 16);
    Kink<Cost>& placed = out[starts[kink.column]++];
    placed.value = kink.value;
    std::memcpy(static_cast<void*>(&placed), &order, sizeof(order));
  }
  return out;
}

template <typename Cost>
Kinks<Cost> Combined(const Kinks<Cost>& a, const Kinks<Cost>& b, int sign) {
  Kinks<Cost> sum(a.size() + b.size(), a.get_allocator());
  Kink<Cost>* out = sum.data();
  auto next = a.begin();
  for (Kink<Cost> kink : b) {
    // Most kinks of a matrix outlast an edit.
    if (sign < 0 && next != a.end() && next->order() == kink.order() && next->value == kink.value) {
      ++next;
      continue;
    }
    while (next != a.end() && next->order() < kink.order()) *out++ = *next++;
    kink.value *= sign;
    if (next != a.end() && next->order() == kink.order()) kink.value += next++->value;
    *out = kink;
    out += static_cast<size_t>(kink.value != 0);
  }
  sum.resize(std::copy(next, a.end(), out) - sum.data());
  return sum;
}

template <typename Cost>
RowWriter<Cost>::RowWriter(Workshop<Cost>& shop, int size)
    : kernels_(shop.kernels),
      size_(size),
      last_(shop.TakeZeros(size)),
      zeros_(shop.TakeZeros(size)),
      columns_(shop.arena.template Take<uint16_t>(size)),
      values_(shop.TakeCosts(size)),
      kinks_(shop.scraps) {
  kinks_.reserve(size_t{6} * size);
}

template <typename Cost>
void RowWriter<Cost>::Write(int row, const Cost* costs) {
  if (row > next_row_) Append(next_row_, zeros_);
  Append(row, costs);
  next_row_ = row + 1;
}

template <typename Cost>
Kinks<Cost> RowWriter<Cost>::Finish() {
  if (next_row_ < size_) Append(next_row_, zeros_);
  return std::move(kinks_);
}

template <typename Cost>
void RowWriter<Cost>::Append(int row, const Cost* costs) {
  const int count = kernels_.find_kinks(costs, last_, size_, columns_, values_);
  kinks_.resize(kinks_.size() + count);
  Kink<Cost>* out = kinks_.data() + kinks_.size() - count;
  for (int i = 0; i < count; ++i) out[i] = {row, columns_[i], values_[i]};
}

#define GRIDWEND_INSTANTIATE(Cost)                          \
  template struct PackedKinks<Cost>;                        \
  template class RowWriter<Cost>;                           \
  template Kinks<Cost> Transposed(const Kinks<Cost>&, int); \
  template Kinks<Cost> Combined(const Kinks<Cost>&, const Kinks<Cost>&, int)
GRIDWEND_INSTANTIATE(int32_t);
GRIDWEND_INSTANTIATE(int64_t);
#undef GRIDWEND_INSTANTIATE

}  // namespace gridwend::core
