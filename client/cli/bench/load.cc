#include "client/cli/bench/load.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <span>
#include <thread>

namespace gridwend::cli {
namespace {

// Times are in seconds from the end of the warm-up, which therefore has negative ones.
class LoadRun {
 public:
  LoadRun(Client& client, const LoadPlan& plan, const std::function<void(double)>& progress)
      : client_(client), plan_(plan), progress_(progress), options_(plan.options) {
    options_.pipelined = plan.mode == LoadMode::kStream;
  }

  LoadReport Run() {
    plan_.rate > 0 ? SendOnSchedule() : SendFlatOut();
    std::unique_lock lock(mutex_);
    call_ended_.wait(lock, [this] { return in_flight_ == 0; });
    report_.seconds = std::max(report_.seconds, plan_.seconds);
    CloseSecond();
    report_.answers = all_.Collect();
    return report_;
  }

 private:
  using Seconds = std::chrono::duration<double>;

  double Now() const {
    return Seconds(std::chrono::steady_clock::now() - started_).count() - plan_.warmup_seconds;
  }

  void SleepUntil(double time) const {
    for (double now = Now(); now < time; now = Now()) {
      progress_((now + plan_.warmup_seconds) / (plan_.seconds + plan_.warmup_seconds));
      std::this_thread::sleep_for(Seconds(std::min(time - now, 0.1)));
    }
  }

  // Each call that ends starts the next.
  void SendFlatOut() {
    for (int call = 0; call < plan_.concurrency && AwaitRoom(); ++call) Send(Now());
    SleepUntil(plan_.seconds);
  }

  void SendOnSchedule() {
    const double interval = plan_.queries_per_call / plan_.rate;
    for (int64_t call = 0;; ++call) {
      const double due = static_cast<double>(call) * interval - plan_.warmup_seconds;
      if (due >= plan_.seconds) return;
      SleepUntil(due);
      if (!AwaitRoom()) {
        const std::scoped_lock lock(mutex_);
        report_.unsent = std::llround((plan_.seconds - std::max(due, 0.0)) * plan_.rate);
        return;
      }
      Send(due);
    }
  }

  // Takes a place for one more call. False once the time is up.
  bool AwaitRoom() {
    // So that a call due at the last moment is not lost to a late wake-up.
    constexpr double kGrace = 0.1;
    std::unique_lock lock(mutex_);
    const Seconds left(plan_.seconds + kGrace - Now());
    if (left.count() < 0 ||
        !call_ended_.wait_for(lock, left, [this] { return in_flight_ < plan_.concurrency; })) {
      return false;
    }
    ++in_flight_;
    return true;
  }

  const PathQuery& NextQuery() { return plan_.queries[queries_sent_++ % plan_.queries.size()]; }

  void Send(double due) {
    if (plan_.mode != LoadMode::kBatch) {
      client_.FindPathAsync(plan_.map, NextQuery(), options_)
          .Then([this, due](const absl::StatusOr<Path>& path) {
            OnReply(due, {&path, 1});
          });
      return;
    }
    std::vector<PathQuery> queries(plan_.queries_per_call);
    for (PathQuery& query : queries) query = NextQuery();
    client_.FindPathsAsync(plan_.map, queries, plan_.obstacles, options_)
        .Then([this, due](absl::StatusOr<PathBatch> paths) {
          if (!paths.ok()) paths = PathBatch(plan_.queries_per_call, paths.status());
          OnReply(due, *paths);
        });
  }

  void OnReply(double due, std::span<const absl::StatusOr<Path>> paths) {
    const double now = Now();
    std::unique_lock lock(mutex_);
    for (const absl::StatusOr<Path>& path : paths) Record(due, now, path);
    if (plan_.rate == 0 && now < plan_.seconds) {
      lock.unlock();
      Send(now);
      return;
    }
    --in_flight_;
    call_ended_.notify_one();
  }

  void Record(double due, double now, const absl::StatusOr<Path>& path) {
    report_.first_error.Update(path.status());
    if (due < 0) return;
    report_.seconds = now;
    const auto second = static_cast<size_t>(now);
    if (second >= report_.timeline.size()) {
      CloseSecond();
      report_.timeline.resize(second + 1);
    }
    if (path.ok()) {
      ++report_.statuses[path->status];
      ++report_.timeline.back().answered;
      report_.longest = std::max(report_.longest, now - due);
      all_.Record(Seconds(now - due));
      this_second_->Record(Seconds(now - due));
    } else {
      ++report_.errors[path.status().code()];
      ++report_.timeline.back().errors;
    }
  }

  void CloseSecond() {
    if (this_second_) report_.timeline.back().p99 = Percentile(this_second_->Collect(), 0.99);
    this_second_.emplace(kBucketsPerDoubling);
  }

  // Percentiles are then right to within 1%.
  static constexpr int kBucketsPerDoubling = 70;

  Client& client_;
  const LoadPlan& plan_;
  const std::function<void(double)>& progress_;
  ReadOptions options_;
  const std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  std::atomic<size_t> queries_sent_ = 0;

  std::mutex mutex_;
  std::condition_variable call_ended_;
  int in_flight_ = 0;
  LoadReport report_;
  LatencyHistogram all_{kBucketsPerDoubling};
  std::optional<LatencyHistogram> this_second_;
};

}  // namespace

LoadReport RunLoad(Client& client, const LoadPlan& plan,
                   const std::function<void(double)>& progress) {
  return LoadRun(client, plan, progress).Run();
}

}  // namespace gridwend::cli
