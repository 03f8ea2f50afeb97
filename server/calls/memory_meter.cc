#include "server/calls/memory_meter.h"

#include <malloc.h>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <new>
#include <utility>

namespace gridwend::server {
namespace {

// The lease moves in steps of this size, and work that stays within the first takes none.
constexpr int64_t kMeterStepBytes = 512 << 10;
constexpr int64_t kLargeAllocationBytes = 2 << 20;

constinit thread_local MemoryMeter* thread_meter = nullptr;

// Null on failure.
[[gnu::noinline]] void* Allocate(size_t bytes, std::align_val_t alignment = {}) noexcept {
  const auto align = static_cast<size_t>(alignment);
  bytes = std::max<size_t>(bytes, 1);
  void* memory =
      align == 0 ? std::malloc(bytes) : std::aligned_alloc(align, (bytes + align - 1) & -align);
  if (memory == nullptr || thread_meter == nullptr ||
      thread_meter->Take(static_cast<int64_t>(malloc_usable_size(memory))))
    return memory;
  std::free(memory);
  return nullptr;
}

void* AllocateOrThrow(size_t bytes, std::align_val_t alignment = {}) {
  void* memory = Allocate(bytes, alignment);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

[[gnu::noinline]] void Free(void* memory) noexcept {
  if (thread_meter != nullptr) thread_meter->Give(static_cast<int64_t>(malloc_usable_size(memory)));
  std::free(memory);
}

}  // namespace

[[gnu::noinline]] void MemoryMeter::Attach(MemoryMeter* meter) { thread_meter = meter; }

bool MemoryMeter::Take(int64_t bytes) {
  if (held_ + bytes > std::max(leased_, kMeterStepBytes)) {
    const int64_t next = held_ + bytes + kMeterStepBytes;
    if (!lease_.TryGrowTo(next)) {
      if (strict_) wanted_ = held_ + bytes;
      if (strict_ && bytes >= kLargeAllocationBytes) return false;
      lease_.Settle(next);
    }
    leased_ = next;
  }
  held_ += bytes;
  return true;
}

void MemoryMeter::Give(int64_t bytes) {
  held_ = std::max<int64_t>(held_ - bytes, 0);
  if (leased_ > held_ + 2 * kMeterStepBytes) lease_.Settle(leased_ = held_ + kMeterStepBytes);
}

absl::Status MemoryMeter::TakeFault() {
  return overdrawn() ? lease_.Refusal(std::exchange(wanted_, 0)) : absl::OkStatus();
}

}  // namespace gridwend::server

// All forms are replaced, since a sanitizer's or an allocator's own would pass the others by.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define GRIDWEND_REPLACE(create, destroy)                                                    \
  void* operator create(size_t bytes) { return gridwend::server::AllocateOrThrow(bytes); }   \
  void* operator create(size_t bytes, std::align_val_t to) {                                 \
    return gridwend::server::AllocateOrThrow(bytes, to);                                     \
  }                                                                                          \
  void* operator create(size_t bytes, const std::nothrow_t&) noexcept {                      \
    return gridwend::server::Allocate(bytes);                                                \
  }                                                                                          \
  void* operator create(size_t bytes, std::align_val_t to, const std::nothrow_t&) noexcept { \
    return gridwend::server::Allocate(bytes, to);                                            \
  }                                                                                          \
  void operator destroy(void* memory) noexcept { gridwend::server::Free(memory); }           \
  void operator destroy(void* memory, size_t) noexcept { gridwend::server::Free(memory); }   \
  void operator destroy(void* memory, std::align_val_t) noexcept {                           \
    gridwend::server::Free(memory);                                                          \
  }                                                                                          \
  void operator destroy(void* memory, size_t, std::align_val_t) noexcept {                   \
    gridwend::server::Free(memory);                                                          \
  }
// NOLINTEND(bugprone-macro-parentheses)
GRIDWEND_REPLACE(new, delete)
GRIDWEND_REPLACE(new[], delete[])
#undef GRIDWEND_REPLACE
