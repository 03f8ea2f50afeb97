#pragma once

#include <cstdint>
#include <functional>

#include "core/base/interrupt.h"

namespace gridwend::core {

inline constexpr int kMinClusterSize = 4;
inline constexpr int kMaxClusterSize = 128;

// How a build or a rebuild runs. None of it changes the result.
struct BuildControl {
  // The most threads to use; 0 means one a core. Small rebuilds stay on the caller's thread.
  int threads = 0;
  // The work fails with ResourceExhausted as soon as the new parts of the map pass this.
  // Negative means no limit.
  int64_t max_new_bytes = -1;
  // Told how much of the work's own memory, which the map will not keep, is about to lie beyond
  // `max_new_bytes`. An error stops it. Called on any thread, one at a time.
  std::function<absl::Status(int64_t)> borrow;
  // Called on the caller's thread only.
  Interrupt interrupt;
  // Called now and then on the caller's thread with the fraction done, from 0 to 1.
  std::function<void(double)> progress;
};

}  // namespace gridwend::core
