#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <vector>

#include "core/base/interrupt.h"
#include "core/base/workers.h"

namespace gridwend::core {

struct Scratch;

// Working memory between the queries that use it. Only what short queries leave is kept, which is a
// few megabytes for each. Threads may share it.
class ScratchPool {
 public:
  explicit ScratchPool(int most_idle = CountCores());
  ~ScratchPool();

 private:
  friend class QueryContext;

  const size_t most_idle_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Scratch>> idle_;
};

// What a query has beside its question: a deadline, working memory, and a way to take turns. It
// serves one query at a time, on any thread.
class QueryContext {
 public:
  using Clock = std::chrono::steady_clock;

  // `pause` is called at each poll. It may block while other work has its turn, or stop the query.
  QueryContext(ScratchPool& pool, Clock::time_point deadline, Interrupt pause);
  explicit QueryContext(ScratchPool& pool) : QueryContext(pool, Clock::time_point::max(), {}) {}
  QueryContext(const QueryContext&) = delete;
  QueryContext& operator=(const QueryContext&) = delete;
  ~QueryContext();

  // Runs one query Interruptibly, under the deadline and the pause. A long one then gives its
  // working memory back.
  template <typename Work>
  auto Run(const Work& work) {
    polls_ = 0;
    stopped_ = absl::OkStatus();
    auto result = Interruptibly(interrupt_, [&] {
      Spend(kStepsOfAnyQuery);
      return work();
    });
    if (polls_ > 0 || !result.ok()) Tidy(StatusOf(result));
    return result;
  }
  // The error that stopped the last query, if the deadline or the pause did.
  const absl::Status& stopped() const { return stopped_; }

  // Borrowed from the pool at the first call.
  Scratch& scratch();

 private:
  static constexpr int kStepsOfAnyQuery = 4000;

  static const absl::Status& StatusOf(const absl::Status& status) { return status; }
  static const absl::Status& StatusOf(const auto& result) { return result.status(); }
  absl::Status Poll();
  void Tidy(const absl::Status& outcome);

  ScratchPool& pool_;
  Clock::time_point deadline_;
  Interrupt pause_;
  Interrupt interrupt_ = [this] { return Poll(); };
  int polls_ = 0;
  absl::Status stopped_;
  std::unique_ptr<Scratch> scratch_;
};

}  // namespace gridwend::core
