#include "server/calls/backend.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "server/calls/call.h"

namespace gridwend::server {

Backend::Backend(const BackendOptions& options)
    : options_(options),
      buffers_(options.max_buffer_bytes, "buffers", "--max-buffer-memory"),
      query_memory_(options.max_query_bytes, "working memory", "--max-query-memory"),
      counters_(AllMethods().size()),
      scratch_(options.quick_threads + options.slow_threads),
      quick_pool_({.name = "quick",
                   .threads = options.quick_threads,
                   .max_queue = options.max_queue,
                   .max_wait = options.max_queue_wait}),
      slow_pool_({.name = "slow",
                  .threads = options.slow_threads,
                  .max_queue = options.max_queue,
                  .max_wait = options.max_queue_wait,
                  .niceness = kSlowWorkNiceness}) {}

// Jobs use the maps, and the maps' callbacks offer jobs, so the pools stop first and go last.
Backend::~Backend() {
  quick_pool_.Stop();
  slow_pool_.Stop();
}

void Backend::Serve(std::unique_ptr<MapCatalog> maps) {
  maps_ = std::move(maps);
  has_maps_ = true;
  Enter(Phase::kServing);
}

void Backend::Enter(Phase phase) {
  {
    const std::scoped_lock lock(mutex_);
    if (phase <= phase_) return;
    phase_ = phase;
  }
  if (phase == Phase::kStopping && has_maps_) maps_->EndWaits();
  for (const CallPtr& call : LiveCalls()) call->TellPhase();
}

void Backend::CancelStalledCalls() {
  const bool buffers_are_short = buffers_.used() > buffers_.limit() / 2;
  for (const CallPtr& call : LiveCalls()) {
    if (call->AbortIfStalled(options_.stall_timeout, buffers_are_short))
      counters_.Count(Refusal::kStalled);
  }
}

void Backend::CheckTokensAgain() {
  for (const CallPtr& call : LiveCalls()) call->CheckToken();
}

bool Backend::HeardEveryone() {
  const std::scoped_lock lock(mutex_);
  return !std::exchange(turned_calls_away_, false) && phase_ == Phase::kServing;
}

int Backend::working_calls() const {
  const std::scoped_lock lock(mutex_);
  return static_cast<int>(working_calls_.size());
}

absl::Status Backend::Admit(Call& call) {
  const std::scoped_lock lock(mutex_);
  if (phase_ >= Phase::kStopping) return StoppingError();
  if (call.method().needs_maps && !has_maps_) {
    return absl::UnavailableError("the server is still loading its maps");
  }

  if (std::cmp_greater_equal(working_calls_.size(), options_.max_calls)) {
    counters_.Count(Refusal::kCalls);
    turned_calls_away_ = true;
    return absl::ResourceExhaustedError(absl::StrCat("the server is overloaded: it has ",
                                                     working_calls_.size(),
                                                     " calls in flight (--max-calls)"));
  }
  working_calls_.insert(&call);
  return absl::OkStatus();
}

void Backend::Forget(Call& call) {
  const std::scoped_lock lock(mutex_);
  working_calls_.erase(&call);
}

std::vector<CallPtr> Backend::LiveCalls() const {
  std::vector<CallPtr> live;
  const std::scoped_lock lock(mutex_);
  for (Call* listed : working_calls_) {
    if (CallPtr call = listed->weak_from_this().lock()) live.push_back(std::move(call));
  }
  return live;
}

}  // namespace gridwend::server
