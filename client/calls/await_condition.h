#pragma once

#include <condition_variable>
#include <mutex>

#include "absl/time/time.h"

namespace gridwend::internal {

// condition_variable::wait_for, but safe for timeouts that would overflow its clock.
template <typename Condition>
bool AwaitCondition(std::condition_variable& changed, std::unique_lock<std::mutex>& lock,
                    absl::Duration timeout, Condition condition) {
  if (timeout <= absl::ZeroDuration()) return condition();
  if (timeout < absl::Hours(24 * 365)) {
    return changed.wait_for(lock, absl::ToChronoNanoseconds(timeout), condition);
  }
  changed.wait(lock, condition);
  return true;
}

}  // namespace gridwend::internal
