#include "core/query/query_context.h"

#include <utility>

#include "core/query/scratch.h"

namespace gridwend::core {

ScratchPool::ScratchPool() = default;
ScratchPool::~ScratchPool() = default;

QueryContext::QueryContext(ScratchPool& pool, Clock::time_point deadline, Interrupt pause)
    : pool_(pool), deadline_(deadline), pause_(std::move(pause)) {}

QueryContext::~QueryContext() {
  if (!scratch_) return;
  const std::scoped_lock lock(pool_.mutex_);
  pool_.idle_.push_back(std::move(scratch_));
}

void QueryContext::Restart(Clock::time_point deadline) {
  deadline_ = deadline;
  stopped_ = absl::OkStatus();
}

absl::Status QueryContext::Poll() {
  if (stopped_.ok() && deadline_ != Clock::time_point::max() && Clock::now() >= deadline_) {
    stopped_ = absl::DeadlineExceededError("the deadline passed");
  }
  if (stopped_.ok()) stopped_ = core::Poll(pause_);
  return stopped_;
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
