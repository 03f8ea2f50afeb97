#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <utility>

#include "core/base/map_memory.h"

namespace gridwend::core {

// A fixed-length array of immutable parts. Copies share their pages, so a copy with a few
// changes costs little time and memory.
template <typename T>
class SharedArray {
 public:
  using Part = std::shared_ptr<const T>;

  SharedArray() = default;
  explicit SharedArray(size_t size, const Part& each = nullptr) : size_(size) {
    const std::shared_ptr<Page> page = MakeMapPart<Page>();
    page->fill(each);
    pages_.assign((size + kPageSize - 1) / kPageSize, page);
  }

  size_t size() const { return size_; }
  const Part& operator[](size_t index) const {
    return (*pages_[index / kPageSize])[index % kPageSize];
  }

  // Sets element `indices[i]` to `parts[i]`. Ascending indices copy each page only once.
  template <typename Indices, typename Parts>
  void Assign(const Indices& indices, const Parts& parts) {
    Page* writable = nullptr;
    for (size_t i = 0; i < indices.size(); ++i) {
      const auto index = static_cast<size_t>(indices[i]);
      std::shared_ptr<const Page>& page = pages_[index / kPageSize];
      if ((*page)[index % kPageSize] == parts[i]) continue;
      if (page.get() != writable) {
        std::shared_ptr<Page> copy = MakeMapPart<Page>(*page);
        writable = copy.get();
        page = std::move(copy);
      }
      (*writable)[index % kPageSize] = parts[i];
    }
  }

  // The array's own bytes, without the parts.
  int64_t bytes() const {
    return BytesOf(pages_) + static_cast<int64_t>(pages_.size() * sizeof(Page));
  }

 private:
  static constexpr size_t kPageSize = 64;
  using Page = std::array<Part, kPageSize>;

  size_t size_ = 0;
  MapVector<std::shared_ptr<const Page>> pages_;
};

}  // namespace gridwend::core
