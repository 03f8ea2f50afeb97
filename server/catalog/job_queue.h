#pragma once

#include <array>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace gridwend::server {

// Each lane has threads of its own, so slow work never holds up quick work.
enum class JobLane : uint8_t {
  kQuick,   // Small edits, and the commits of new rules.
  kLayers,  // The commits of uploads, clones and deletes, which all wait for one lock in the store.
  kCatchUp,  // Reads of what other servers wrote.
  kRenewal,  // Reports of use, which every server's expiries wait for.
  kRebuild,  // Large edits, and maps that arrive from the store.
  kSmallBuild,
  kLargeBuild,  // One at a time, so that each sees how much memory is really left.
  kUpkeep,
};

// Runs jobs that share a key one after another, in the order given, and all others side by side.
// A job that waits for a key holds no thread.
class JobQueue {
 public:
  explicit JobQueue(int quick_threads);
  JobQueue(const JobQueue&) = delete;
  JobQueue& operator=(const JobQueue&) = delete;
  ~JobQueue() { Drain(); }

  void Submit(JobLane lane, std::vector<std::string> keys, std::function<void()> work);

  // Runs all jobs, and those that they submit, then ends the threads.
  void Drain();

 private:
  struct Job {
    JobLane lane;
    std::vector<std::string> keys;
    std::function<void()> work;
    int keys_awaited = 0;
  };
  struct ReadyJobs {
    std::deque<std::shared_ptr<Job>> jobs;
    std::condition_variable changed;
  };

  void Serve(ReadyJobs& ready);
  void MakeReady(const std::shared_ptr<Job>& job);
  void PassOnKeys(const Job& job);

  std::mutex mutex_;
  // The first job of each key holds it.
  std::map<std::string, std::deque<std::shared_ptr<Job>>> by_key_;
  std::array<ReadyJobs, static_cast<size_t>(JobLane::kUpkeep) + 1> lanes_;
  int64_t unfinished_ = 0;
  std::condition_variable idle_;
  bool ended_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace gridwend::server
