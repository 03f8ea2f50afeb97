#pragma once

#include <functional>

#include "core/query/query_context.h"
#include "server/calls/call.h"
#include "server/calls/fiber.h"
#include "server/calls/memory_meter.h"

namespace gridwend::server {

// A stretch of a call's work, which may prove long. It then gives up its thread at a poll, and goes
// on from there in the slow lane, in turns. Its memory counts against the budget for queries.
class Task {
 public:
  // For a job of `lane`: runs `body` until it ends or first pauses. Unless it `may_be_slow`, it has
  // yet to be admitted to the slow lane.
  static void Start(const CallPtr& call, Lane lane, bool may_be_slow,
                    std::function<void(Task&)> body);

  // Runs `work(context)`, which returns a Status or a StatusOr, as one query. It stops with the
  // call, and with ResourceExhausted if it needs more memory than is left.
  template <typename Work>
  auto Query(const Work& work) {
    meter_.SetStrict(strict_ = true);
    auto result = context_.Run([&] { return work(context_); });
    meter_.SetStrict(strict_ = false);
    if (const absl::Status fault = meter_.TakeFault(); !fault.ok() && !result.ok()) result = fault;
    return result;
  }
  // The same for `work()` that is never refused memory.
  template <typename Work>
  auto Paced(const Work& work) {
    return core::Interruptibly(poll_, work);
  }

  Call& call() const { return *call_; }
  MemoryMeter& meter() { return meter_; }
  // The error, if the call is over or the task was not let pause.
  absl::Status stopped() const { return refusal_.ok() ? call_->CheckWanted() : refusal_; }
  bool has_paused() const { return has_paused_; }
  // The time that it has had a thread for, and the CPU time of that.
  Clock::duration TimeWorked() const { return worked_ + (Clock::now() - turn_began_); }
  Clock::duration CpuTime() const;

  // Polled beside the call, if set.
  core::Interrupt also_wanted;
  // Called before it first pauses. An error stops the query instead.
  core::Interrupt before_first_pause;

 private:
  Task(CallPtr call, Lane lane, bool may_be_slow, Fiber& fiber);

  void BeginTurn();
  absl::Status Poll();
  absl::Status PauseIfDue();
  absl::StatusOr<Lane> NextLane();

  const CallPtr call_;
  Fiber& fiber_;
  MemoryMeter meter_;
  bool strict_ = false;
  const core::Interrupt poll_ = [this] { return Poll(); };
  core::QueryContext context_;
  bool may_be_slow_;
  bool has_paused_ = false;
  absl::Status refusal_;
  Clock::duration turn_length_;
  Clock::time_point turn_began_;
  Clock::duration worked_{0};
  // Added to this thread's CPU clock, it gives the task's.
  Clock::duration cpu_offset_{0};
};

}  // namespace gridwend::server
