#include "core/base/map_memory.h"

#include <atomic>
#include <new>

namespace gridwend::core {
namespace {

std::atomic<int64_t> live_map_bytes{0};

}  // namespace

int64_t LiveMapBytes() { return live_map_bytes.load(std::memory_order_relaxed); }

void* AllocateMapMemory(size_t bytes) {
  void* memory = ::operator new(bytes);
  live_map_bytes.fetch_add(static_cast<int64_t>(bytes), std::memory_order_relaxed);
  return memory;
}

void FreeMapMemory(void* memory, size_t bytes) {
  live_map_bytes.fetch_sub(static_cast<int64_t>(bytes), std::memory_order_relaxed);
  ::operator delete(memory);
}

}  // namespace gridwend::core
