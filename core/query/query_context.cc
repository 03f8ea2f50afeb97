#include "core/query/query_context.h"

#include <utility>

#include "core/query/scratch.h"

namespace gridwend::core {

ScratchPool::ScratchPool(int most_idle) : most_idle_(most_idle) { idle_.reserve(most_idle); }
ScratchPool::~ScratchPool() = default;

QueryContext::QueryContext(ScratchPool& pool, Clock::time_point deadline, Interrupt pause)
    : pool_(pool), deadline_(deadline), pause_(std::move(pause)) {}

QueryContext::~QueryContext() {
  if (!scratch_) return;
  const std::scoped_lock lock(pool_.mutex_);
  if (pool_.idle_.size() < pool_.most_idle_) pool_.idle_.push_back(std::move(scratch_));
}

absl::Status QueryContext::Poll() {
  ++polls_;
  const bool is_late = deadline_ != Clock::time_point::max() && Clock::now() >= deadline_;
  return stopped_ = is_late ? DeadlineError() : core::Poll(pause_);
}

// A search that was stopped may have been left half way through a change.
void QueryContext::Tidy(const absl::Status& outcome) {
  constexpr int kMostPollsOfAShortQuery = 2;
  if (polls_ > kMostPollsOfAShortQuery || !(outcome.ok() || absl::IsInvalidArgument(outcome)))
    scratch_.reset();
}

Scratch& QueryContext::scratch() {
  if (scratch_) return *scratch_;
  const std::scoped_lock lock(pool_.mutex_);
  if (pool_.idle_.empty()) pool_.idle_.push_back(std::make_unique<Scratch>());
  scratch_ = std::move(pool_.idle_.back());
  pool_.idle_.pop_back();
  return *scratch_;
}

}  // namespace gridwend::core
