#pragma once

#include <chrono>

namespace gridwend::server {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

inline constexpr Clock::time_point kNever = Clock::time_point::max();

// Any span over a year gives kNever, so that no sum overflows.
inline Clock::time_point After(Clock::time_point start, Seconds span) {
  if (span > std::chrono::years(1)) return kNever;
  return start + std::chrono::duration_cast<Clock::duration>(span);
}

inline Clock::time_point FromNow(Seconds span) { return After(Clock::now(), span); }

}  // namespace gridwend::server
