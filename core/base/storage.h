#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <span>
#include <tuple>
#include <utility>

#include "core/base/map_memory.h"

namespace gridwend::core {

template <typename T>
bool HaveSameBytes(std::span<const T> a, std::span<const T> b) {
  return a.size() == b.size() &&
         (a.empty() || std::memcmp(a.data(), b.data(), a.size_bytes()) == 0);
}

// Owns some arrays of a map, in one allocation that copies share.
class Storage {
 public:
  // Copies the arrays, and returns their owner and the copies. The first starts a vector, so list
  // them by falling alignment. A vector may be read from any item.
  template <typename... T>
  static std::tuple<Storage, std::span<const T>...> Of(std::span<T>... arrays) {
    constexpr size_t kAlignment = 32;
    constexpr size_t kSpare = 64 + kAlignment / 2;
    Storage storage;
    const size_t bytes = (sizeof(Header) + ... + arrays.size_bytes()) + kSpare;
    storage.header_ = new (AllocateMapMemory(bytes)) Header{{1}, bytes};
    auto* next = reinterpret_cast<std::byte*>(storage.header_ + 1);
    next += -reinterpret_cast<uintptr_t>(next) % kAlignment;
    const auto place = [&]<typename Item>(std::span<Item> items) {
      auto* copy = reinterpret_cast<std::remove_const_t<Item>*>(next);
      std::copy(items.begin(), items.end(), copy);
      next += items.size_bytes();
      return std::span<const Item>(copy, items.size());
    };
    return {std::move(storage), place(arrays)...};
  }

  Storage() = default;
  Storage(const Storage& other) : header_(other.header_) {
    if (header_ != nullptr) header_->owners.fetch_add(1, std::memory_order_relaxed);
  }
  Storage(Storage&& other) noexcept : header_(std::exchange(other.header_, nullptr)) {}
  Storage& operator=(Storage other) noexcept {
    std::swap(header_, other.header_);
    return *this;
  }
  ~Storage() {
    if (header_ != nullptr && --header_->owners == 0) FreeMapMemory(header_, header_->bytes);
  }

  // The same for copies, and null if it owns nothing.
  const void* id() const { return header_; }
  int64_t bytes() const { return header_ == nullptr ? 0 : static_cast<int64_t>(header_->bytes); }
  bool is_shared() const { return header_ != nullptr && header_->owners > 1; }

 private:
  struct Header {
    std::atomic<size_t> owners;
    size_t bytes;
  };

  Header* header_ = nullptr;
};

}  // namespace gridwend::core
