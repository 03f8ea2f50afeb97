#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace gridwend::core {

// The bytes that all maps in this process hold, counting what they share once.
int64_t LiveMapBytes();

void* AllocateMapMemory(size_t bytes);
void FreeMapMemory(void* memory, size_t bytes);

// Allocates memory that LiveMapBytes counts.
template <typename T>
struct MapAllocator {
  using value_type = T;

  MapAllocator() = default;
  template <typename U>
  explicit MapAllocator(const MapAllocator<U>& /*other*/) {}

  // NOLINTBEGIN(readability-identifier-naming,bugprone-sizeof-expression): the standard's names.
  T* allocate(size_t count) { return static_cast<T*>(AllocateMapMemory(count * sizeof(T))); }
  void deallocate(T* memory, size_t count) { FreeMapMemory(memory, count * sizeof(T)); }
  // NOLINTEND(readability-identifier-naming,bugprone-sizeof-expression)
  friend bool operator==(const MapAllocator&, const MapAllocator&) = default;
};

template <typename T>
using MapVector = std::vector<T, MapAllocator<T>>;

template <typename T, typename... Arguments>
std::shared_ptr<T> MakeMapPart(Arguments&&... arguments) {
  return std::allocate_shared<T>(MapAllocator<T>(), std::forward<Arguments>(arguments)...);
}

template <typename T>
int64_t BytesOf(const MapVector<T>& values) {
  return static_cast<int64_t>(values.capacity() * sizeof(T));  // NOLINT(bugprone-sizeof-expression)
}

}  // namespace gridwend::core
