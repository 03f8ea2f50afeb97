#include "core/base/workers.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <system_error>
#include <thread>
#include <vector>

#include "core/base/status_macros.h"

namespace gridwend::core {

absl::Status Workers::ForEach(size_t count, const std::function<void(size_t)>& body) const {
  constexpr std::chrono::milliseconds kWaitBetweenPolls{5};
  const size_t chunk = std::clamp<size_t>(count / (size_t{32} * threads), 1, 16);
  std::atomic<size_t> next{0};
  std::atomic<bool> failed{false};
  const auto run_chunks = [&](const Interrupt& own_interrupt, bool reports) {
    absl::Status status = Interruptibly(own_interrupt, [&] {
      for (size_t first = 0; !failed && (first = next.fetch_add(chunk)) < count;) {
        for (size_t i = first; i < std::min(first + chunk, count); ++i) body(i);
        if (reports && progress)
          progress(std::min(1.0, static_cast<double>(next) / static_cast<double>(count)));
        GRIDWEND_RETURN_IF_ERROR(Poll(own_interrupt));
      }
      return absl::OkStatus();
    });
    if (!status.ok()) failed = true;
    return status;
  };

  const Interrupt unless_failed = [&] {
    return failed ? absl::AbortedError("") : absl::OkStatus();
  };
  std::vector<std::future<absl::Status>> helpers;
  try {
    while (helpers.size() + 1 < std::min<size_t>(threads, count))
      helpers.push_back(std::async(std::launch::async, run_chunks, unless_failed, false));
  } catch (const std::system_error&) {
    // The threads that did start, and this one, share the work.
  }
  absl::Status status = run_chunks(interrupt, true);
  for (std::future<absl::Status>& helper : helpers) {
    while (status.ok() && helper.wait_for(kWaitBetweenPolls) != std::future_status::ready)
      status = Poll(interrupt);
    if (!status.ok()) failed = true;
    if (const absl::Status own = helper.get(); !absl::IsAborted(own)) status.Update(own);
  }
  return status;
}

int CountCores() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0) return CPU_COUNT(&allowed);
  return static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
}

}  // namespace gridwend::core
