#pragma once

#include <algorithm>
#include <cstdint>
#include <mutex>
#include <string>
#include <unordered_map>

namespace gridwend::internal {

// The highest version of each map that a client has been told of, which its reads then ask for.
// Threads may share it. It forgets a map once tens of thousands of others have been noted since, by
// which time every replica has long caught up.
class SeenVersions {
 public:
  void Note(const std::string& map, uint64_t version) {
    const std::scoped_lock lock(mutex_);
    if (recent_.size() >= kGeneration) older_ = std::exchange(recent_, {});
    const uint64_t highest = std::max(version, Find(map));
    recent_[map] = highest;
  }

  // 0 for a map that it has not heard of.
  uint64_t Of(const std::string& map) const {
    const std::scoped_lock lock(mutex_);
    return Find(map);
  }

  bool empty() const {
    const std::scoped_lock lock(mutex_);
    return recent_.empty();
  }

 private:
  static constexpr size_t kGeneration = 50'000;

  uint64_t Find(const std::string& map) const {
    if (const auto found = recent_.find(map); found != recent_.end()) return found->second;
    const auto found = older_.find(map);
    return found == older_.end() ? 0 : found->second;
  }

  mutable std::mutex mutex_;
  std::unordered_map<std::string, uint64_t> recent_;
  std::unordered_map<std::string, uint64_t> older_;
};

}  // namespace gridwend::internal
