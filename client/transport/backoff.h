#pragma once

#include <algorithm>
#include <optional>
#include <random>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "client/transport/event_loop.h"

namespace gridwend::internal {

// Whether another attempt may do better. The client's own cancellations never come this way, so
// Cancelled means a server that is going down.
inline bool IsTransient(const absl::Status& status) {
  return absl::IsUnavailable(status) || absl::IsCancelled(status);
}

// Paces the attempts after a run of failures. These are the client's only retries: those of gRPC
// 1.51 end after five attempts, and once the server has begun to answer.
class Backoff {
 public:
  // Notes a failure, and returns when to try again.
  absl::Time Fail() {
    thread_local std::minstd_rand random(std::random_device{}());
    const absl::Time now = SteadyNow();
    failures_ = failing_since_ ? failures_ + 1 : 1;
    if (!failing_since_) failing_since_ = now;
    const absl::Duration pause = std::min((now - *failing_since_) / 2, absl::Milliseconds(500));
    return now + absl::Milliseconds(5) + pause * std::uniform_real_distribution(0.5, 1.0)(random);
  }

  // Whether the run of failures will have outlasted `patience` at `time`. The first few never have,
  // so that even a caller with no patience gets past one server that is stopping.
  bool Outlasts(absl::Duration patience, absl::Time time) const {
    constexpr int kFewestAttempts = 3;
    return failing_since_ && failures_ >= kFewestAttempts && time - *failing_since_ > patience;
  }

  void Succeed() { failing_since_.reset(); }

 private:
  std::optional<absl::Time> failing_since_;
  int failures_ = 0;
};

}  // namespace gridwend::internal
