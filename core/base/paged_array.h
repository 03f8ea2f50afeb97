#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <vector>

#include "core/base/interrupt.h"

namespace gridwend::core {

// A large array whose memory follows the items that are used. It keeps its pages when it begins
// again, so an item is either zero or one that was left at any index before.
template <typename T>
class PagedArray {
 public:
  // If it is a grid, each page is a square of it, row by row.
  static constexpr int kPageSide = 32;

  void Begin(size_t count) {
    for (const size_t page : in_use_) table_[page] = nullptr;
    in_use_.clear();
    if (table_.size() * kPageItems < count) table_.resize(count / kPageItems + 1);
  }

  // The same for a grid.
  void Begin(size_t width, size_t height) {
    pages_across_ = width / kPageSide + 1;
    Begin(pages_across_ * kPageSide * (height + kPageSide));
  }
  size_t IndexOf(size_t x, size_t y) const {
    return (y / kPageSide * pages_across_ + x / kPageSide) * kPageItems +
           y % kPageSide * kPageSide + x % kPageSide;
  }

  T& operator[](size_t index) {
    T* page = table_[index / kPageItems];
    return (page != nullptr ? page : TakePage(index / kPageItems))[index % kPageItems];
  }
  // Null if nothing on its page has been used.
  const T* Find(size_t index) const {
    const T* page = table_[index / kPageItems];
    return page != nullptr ? page + index % kPageItems : nullptr;
  }

 private:
  static constexpr size_t kPageItems = size_t{kPageSide} * kPageSide;
  using Page = std::array<T, kPageItems>;

  [[gnu::noinline]] T* TakePage(size_t page) {
    Spend(sizeof(Page) / 4);
    if (in_use_.size() == pages_.size()) pages_.push_back(std::make_unique<Page>());
    in_use_.push_back(page);
    return table_[page] = pages_[in_use_.size() - 1]->data();
  }

  size_t pages_across_ = 0;
  std::vector<T*> table_;
  std::vector<size_t> in_use_;
  std::vector<std::unique_ptr<Page>> pages_;
};

}  // namespace gridwend::core
