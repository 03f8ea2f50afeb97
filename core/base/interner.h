#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <type_traits>
#include <utility>

#include "absl/container/flat_hash_map.h"

namespace gridwend::core {

// Appends the bytes of `count` values to an interner's key.
template <typename T>
void AppendToKey(std::string& key, const T* values, size_t count) {
  static_assert(std::is_trivially_copyable_v<T>);
  key.append(reinterpret_cast<const char*>(values),
             count * sizeof(T));  // NOLINT(bugprone-sizeof-expression)
}

template <typename... Values>
std::string MakeKey(const Values&... values) {
  std::string key;
  (AppendToKey(key, &values, 1), ...);
  return key;
}

// Lets the equal parts of a build be made once and held once. Threads may share it.
template <typename T>
class Interner {
 public:
  // `key` must hold everything that the result of `make` depends on.
  template <typename Make>
  std::shared_ptr<const T> Get(std::string key, const Make& make) {
    {
      const std::scoped_lock lock(mutex_);
      if (const auto found = parts_.find(key); found != parts_.end()) return found->second;
    }
    std::shared_ptr<const T> part = make();
    const std::scoped_lock lock(mutex_);
    return parts_.try_emplace(std::move(key), std::move(part)).first->second;
  }

 private:
  std::mutex mutex_;
  absl::flat_hash_map<std::string, std::shared_ptr<const T>> parts_;
};

}  // namespace gridwend::core
