#pragma once

#include <grpc/support/time.h>

#include "client/transport/event_loop.h"

namespace gridwend::internal {

// A time on SteadyNow's clock, as gRPC takes it.
inline gpr_timespec ToGrpcTime(absl::Time time) {
  const absl::Duration left = time - SteadyNow();
  if (left > absl::Hours(24 * 365)) return gpr_inf_future(GPR_CLOCK_MONOTONIC);
  const int64_t micros = absl::ToInt64Microseconds(std::max(left, absl::ZeroDuration()));
  return gpr_time_add(gpr_now(GPR_CLOCK_MONOTONIC), gpr_time_from_micros(micros, GPR_TIMESPAN));
}

}  // namespace gridwend::internal
