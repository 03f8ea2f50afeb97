#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "absl/status/status.h"
#include "server/metrics/counters.h"

namespace gridwend::server {

struct PoolOptions {
  // Such as "quick", for messages, metrics and the threads' names.
  std::string name;
  int threads = 1;
  // The most jobs that may wait.
  int max_queue = 1024;
  // A job is also refused if, at the recent pace, it would wait longer than this.
  Seconds max_wait{0.5};
  // Added to the threads' nice value, so that the kernel prefers other pools.
  int niceness = 0;
};

// Linux keeps a nice value for each thread, which the threads that it starts inherit.
void MakeThisThreadNicer(int niceness);

// What waits in a queue.
struct Backlog {
  size_t jobs = 0;
  Seconds longest_wait{0};
  // Those that say how long they will take, and the sum of that.
  size_t timed_jobs = 0;
  Seconds timed{0};
};

// The recent mean time of a job. One stray long job, or a pause of the machine, hardly moves it.
class Pace {
 public:
  void Record(Seconds took);

  // Whether a job behind `backlog` would wait longer than the pool allows. A burst is taken whole:
  // only once a queue has stood for a while is the mean that of its own jobs.
  bool IsTooLong(const Backlog& backlog, const PoolOptions& pool) const;

 private:
  Seconds mean_{0};
};

// ResourceExhausted, for a queue in front of `pool` that holds `queued` requests.
absl::Status OverloadedError(size_t queued, const PoolOptions& pool);

// A fixed set of threads behind a bounded queue. Safe for any thread.
class WorkerPool {
 public:
  using Job = std::function<void()>;

  explicit WorkerPool(PoolOptions options);
  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;
  ~WorkerPool() { Stop(); }

  // ResourceExhausted if TrySubmit would fail now.
  absl::Status CheckRoom() const;

  // Queues new work, or fails at once with ResourceExhausted.
  absl::Status TrySubmit(Job job);

  // Queues the next step of work that was admitted earlier. It is never refused. With `expected`,
  // it counts as that long, and has no part in the pace of other jobs.
  void Resume(Job job, Clock::duration expected = {});

  // Runs the jobs that are left and those that they queue, and ends the threads. Later jobs are
  // dropped.
  void Stop();

  const PoolOptions& options() const { return options_; }
  const LatencyHistogram& waits() const { return waits_; }
  int queued() const;

 private:
  struct Entry {
    Job job;
    Clock::time_point queued_at;
    Clock::duration expected;
  };

  absl::Status CheckRoomLocked() const;
  void Push(Job job, Clock::duration expected, std::unique_lock<std::mutex> lock);
  void Work();

  const PoolOptions options_;
  LatencyHistogram waits_{kBucketsPerDoubling};

  mutable std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<Entry> queue_;
  size_t timed_jobs_ = 0;
  Clock::duration timed_{0};
  Pace pace_;
  int running_threads_;
  bool stopping_ = false;

  std::vector<std::thread> threads_;
};

}  // namespace gridwend::server
