#include "server/calls/worker_pool.h"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"

namespace gridwend::server {
namespace {

// However slow recent jobs were, this many may wait for each thread.
constexpr size_t kAlwaysQueuedPerThread = 4;
// The weight of the latest job in the mean job time.
constexpr double kPaceWeight = 1.0 / 16;

}  // namespace

void MakeThisThreadNicer(int niceness) {
  const auto self = static_cast<id_t>(gettid());
  setpriority(PRIO_PROCESS, self, getpriority(PRIO_PROCESS, self) + niceness);
}

void Pace::Record(Seconds took) {
  const Seconds most = 8 * mean_ + std::chrono::milliseconds(5);
  mean_ += (std::min(took, most) - mean_) * kPaceWeight;
}

bool Pace::IsTooLong(const Backlog& backlog, const PoolOptions& pool) const {
  const Seconds work = mean_ * (backlog.jobs - backlog.timed_jobs) + backlog.timed;
  return backlog.jobs >= kAlwaysQueuedPerThread * pool.threads &&
         backlog.longest_wait > pool.max_wait / 5 && work / pool.threads > pool.max_wait;
}

absl::Status OverloadedError(size_t queued, const PoolOptions& pool) {
  return absl::ResourceExhaustedError(absl::StrCat("the server is overloaded: ", queued,
                                                   " requests wait in its ", pool.name,
                                                   " queue; try again later"));
}

WorkerPool::WorkerPool(PoolOptions options)
    : options_(std::move(options)), running_threads_(options_.threads) {
  for (int i = 0; i < options_.threads; ++i) threads_.emplace_back([this] { Work(); });
}

absl::Status WorkerPool::CheckRoom() const {
  const std::scoped_lock lock(mutex_);
  return CheckRoomLocked();
}

absl::Status WorkerPool::TrySubmit(Job job) {
  std::unique_lock lock(mutex_);
  GRIDWEND_RETURN_IF_ERROR(CheckRoomLocked());
  Push(std::move(job), {}, std::move(lock));
  return absl::OkStatus();
}

void WorkerPool::Resume(Job job, Clock::duration expected) {
  Push(std::move(job), expected, std::unique_lock(mutex_));
}

void WorkerPool::Stop() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_all();
  for (std::thread& thread : threads_) thread.join();
  threads_.clear();
}

int WorkerPool::queued() const {
  const std::scoped_lock lock(mutex_);
  return static_cast<int>(queue_.size());
}

absl::Status WorkerPool::CheckRoomLocked() const {
  if (queue_.empty()) return absl::OkStatus();
  const Backlog backlog{queue_.size(), Clock::now() - queue_.front().queued_at, timed_jobs_,
                        timed_};
  const bool full = std::cmp_greater_equal(queue_.size(), options_.max_queue) ||
                    pace_.IsTooLong(backlog, options_);
  return full ? OverloadedError(queue_.size(), options_) : absl::OkStatus();
}

void WorkerPool::Push(Job job, Clock::duration expected, std::unique_lock<std::mutex> lock) {
  if (running_threads_ == 0) return;
  queue_.push_back({std::move(job), Clock::now(), expected});
  timed_jobs_ += expected.count() > 0 ? 1 : 0;
  timed_ += expected;
  lock.unlock();
  wake_.notify_one();
}

void WorkerPool::Work() {
  pthread_setname_np(pthread_self(), options_.name.c_str());
  MakeThisThreadNicer(options_.niceness);
  std::unique_lock lock(mutex_);
  while (true) {
    wake_.wait(lock, [this] { return stopping_ || !queue_.empty(); });
    if (queue_.empty()) break;
    Entry entry = std::move(queue_.front());
    queue_.pop_front();
    timed_jobs_ -= entry.expected.count() > 0 ? 1 : 0;
    timed_ -= entry.expected;
    lock.unlock();

    const Clock::time_point start = Clock::now();
    waits_.Record(start - entry.queued_at);
    std::exchange(entry.job, nullptr)();
    const Seconds took = Clock::now() - start;

    lock.lock();
    if (entry.expected.count() == 0) pace_.Record(took);
  }
  --running_threads_;
}

}  // namespace gridwend::server
