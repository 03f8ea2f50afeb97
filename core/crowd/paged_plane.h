#pragma once

#include "core/base/paged_array.h"
#include "core/lattice/coord.h"

namespace gridwend::core::crowd {

// A PagedArray with an item for each cell of the plane. Its pages are squares.
template <typename T>
class PagedPlane {
 public:
  explicit PagedPlane(const Box& bounds)
      : across_(bounds.width / kSide + 1),
        count_(across_ * (bounds.height / kSide + 1) * kSide * kSide) {
    Spend(static_cast<int64_t>(count_ / 256));
    Begin();
  }

  void Begin() { items_.Begin(count_); }
  T& operator[](Coord cell) { return items_[IndexOf(cell)]; }
  const T* Find(Coord cell) const { return items_.Find(IndexOf(cell)); }

 private:
  static constexpr size_t kSide = 32;
  static_assert(kSide * kSide == PagedArray<T>::kPageItems);

  size_t IndexOf(Coord cell) const {
    const size_t x = static_cast<unsigned>(cell.x);
    const size_t y = static_cast<unsigned>(cell.y);
    return (y / kSide * across_ + x / kSide) * (kSide * kSide) + y % kSide * kSide + x % kSide;
  }

  size_t across_;
  size_t count_;
  PagedArray<T> items_;
};

}  // namespace gridwend::core::crowd
