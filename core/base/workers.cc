#include "core/base/workers.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <new>
#include <system_error>
#include <thread>
#include <vector>

namespace gridwend::core {

absl::Status Workers::ForEach(size_t count, const std::function<void(size_t)>& body) const {
  const size_t chunk = std::clamp<size_t>(count / (size_t{32} * threads), 1, 16);
  std::atomic<size_t> next{0};
  std::atomic<bool> out_of_memory{false};
  const auto run_chunk = [&] {
    const size_t first = next.fetch_add(chunk);
    try {
      for (size_t i = first; i < std::min(first + chunk, count); ++i) body(i);
    } catch (const std::bad_alloc&) {
      out_of_memory = true;
      next = count;
    }
    return first + chunk < count;
  };

  std::vector<std::thread> helpers;
  try {
    while (helpers.size() + 1 < std::min<size_t>(threads, count)) {
      helpers.emplace_back([&] {
        while (run_chunk()) {
        }
      });
    }
  } catch (const std::system_error&) {
    // The threads that did start, and this one, share the work.
  }
  absl::Status status;
  while (status.ok() && run_chunk()) {
    status = Poll(interrupt);
    if (progress) progress(std::min(1.0, static_cast<double>(next) / static_cast<double>(count)));
  }
  next = count;
  for (std::thread& helper : helpers) helper.join();
  return out_of_memory ? absl::ResourceExhaustedError("the machine ran out of memory") : status;
}

int CountCores() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0) return CPU_COUNT(&allowed);
  return static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
}

}  // namespace gridwend::core
