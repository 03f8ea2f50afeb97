#include "server/catalog/job_queue.h"

#include <algorithm>
#include <utility>

namespace gridwend::server {

JobQueue::JobQueue(int quick_threads) {
  const auto start = [this](JobLane lane, int count) {
    for (int i = 0; i < count; ++i) {
      threads_.emplace_back([this, lane] { Serve(lanes_[static_cast<size_t>(lane)]); });
    }
  };
  start(JobLane::kQuick, std::max(quick_threads, 1));
  start(JobLane::kLayers, 2);
  start(JobLane::kCatchUp, 2);
  start(JobLane::kRenewal, 1);
  start(JobLane::kRebuild, 2);
  start(JobLane::kSmallBuild, 1);
  start(JobLane::kLargeBuild, 1);
  start(JobLane::kUpkeep, 1);
}

void JobQueue::Submit(JobLane lane, std::vector<std::string> keys, std::function<void()> work) {
  std::sort(keys.begin(), keys.end());
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  const auto job = std::make_shared<Job>(Job{lane, std::move(keys), std::move(work)});
  const std::scoped_lock lock(mutex_);
  ++unfinished_;
  for (const std::string& key : job->keys) {
    auto& line = by_key_[key];
    if (!line.empty()) ++job->keys_awaited;
    line.push_back(job);
  }
  if (job->keys_awaited == 0) MakeReady(job);
}

void JobQueue::Drain() {
  {
    std::unique_lock lock(mutex_);
    idle_.wait(lock, [this] { return unfinished_ == 0; });
    ended_ = true;
  }
  for (ReadyJobs& ready : lanes_) ready.changed.notify_all();
  for (std::thread& thread : std::exchange(threads_, {})) thread.join();
}

void JobQueue::Serve(ReadyJobs& ready) {
  std::unique_lock lock(mutex_);
  while (true) {
    ready.changed.wait(lock, [&] { return ended_ || !ready.jobs.empty(); });
    if (ready.jobs.empty()) return;
    const std::shared_ptr<Job> job = std::move(ready.jobs.front());
    ready.jobs.pop_front();
    lock.unlock();
    std::exchange(job->work, nullptr)();
    lock.lock();
    PassOnKeys(*job);
    if (--unfinished_ == 0) idle_.notify_all();
  }
}

void JobQueue::MakeReady(const std::shared_ptr<Job>& job) {
  ReadyJobs& ready = lanes_[static_cast<size_t>(job->lane)];
  ready.jobs.push_back(job);
  ready.changed.notify_one();
}

void JobQueue::PassOnKeys(const Job& job) {
  for (const std::string& key : job.keys) {
    const auto line = by_key_.find(key);
    line->second.pop_front();
    if (line->second.empty()) {
      by_key_.erase(line);
    } else if (--line->second.front()->keys_awaited == 0) {
      MakeReady(line->second.front());
    }
  }
}

}  // namespace gridwend::server
