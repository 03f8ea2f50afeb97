#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <vector>

#include "core/base/interrupt.h"

namespace gridwend::core {

struct Scratch;

// Working memory between the queries that use it. It comes to hold a Scratch for each that has run
// at once, and exact searches grow one by up to 16 bytes a cell. Threads may share it.
class ScratchPool {
 public:
  ScratchPool();
  ~ScratchPool();

 private:
  friend class QueryContext;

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

  // For the next query, which keeps the working memory.
  void Restart(Clock::time_point deadline);

  // Long work calls this about once a millisecond, and ends with any error that it gives.
  absl::Status Poll();
  // Poll, for the searches.
  const Interrupt& interrupt() const { return interrupt_; }
  // The error that Poll gave, if any.
  const absl::Status& stopped() const { return stopped_; }

  // Borrowed from the pool at the first call, for as long as the context lives.
  Scratch& scratch();

 private:
  ScratchPool& pool_;
  Clock::time_point deadline_;
  Interrupt pause_;
  Interrupt interrupt_ = [this] { return Poll(); };
  absl::Status stopped_;
  std::unique_ptr<Scratch> scratch_;
};

}  // namespace gridwend::core
