#pragma once

#include <cstddef>
#include <functional>
#include <memory_resource>
#include <utility>

namespace gridwend::core {

// Memory for the short-lived vectors of one thread's build. It is used afresh whenever all have
// gone, so it stays in the cache, unlike the holes that edits leave in the heap. What does not fit
// comes from the heap.
class Scraps final : public std::pmr::memory_resource {
  static constexpr size_t kBytes = 512 << 10;
  static constexpr size_t kAlignment = alignof(std::max_align_t);

  void* do_allocate(size_t bytes, size_t /*alignment*/) override {
    if (bytes >= kBytes - used_) return ::operator new(bytes);
    ++live_;
    return bytes_ + std::exchange(used_, (used_ + bytes + kAlignment - 1) & -kAlignment);
  }
  void do_deallocate(void* memory, size_t /*bytes*/, size_t /*alignment*/) override {
    if (std::less<>()(memory, bytes_) || !std::less<>()(memory, bytes_ + kBytes))
      return ::operator delete(memory);
    if (--live_ == 0) used_ = 0;
  }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  size_t used_ = 0;
  size_t live_ = 0;
  alignas(kAlignment) std::byte bytes_[kBytes];
};

}  // namespace gridwend::core
