#include "server/calls/task.h"

#include <algorithm>
#include <ctime>
#include <utility>

#include "core/base/status_macros.h"

namespace gridwend::server {
namespace {

using std::chrono::milliseconds;

// Each later turn is twice as long, so that work which is only a little long is soon done.
constexpr milliseconds kQuickTurn{2};
constexpr milliseconds kFirstSlowTurn{5};
constexpr milliseconds kLongestTurn{40};
// Its stack, and the working memory that earlier queries left it.
constexpr int64_t kBytesOfAPausedTask = 1 << 20;

Clock::duration ThreadCpuTime() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

void Task::Start(const CallPtr& call, Lane lane, std::function<void(Task&)> body) {
  call->Failed(Fiber::Start([call, lane, body = std::move(body)](Fiber& fiber) {
    Task task(call, lane, fiber);
    task.BeginTurn();
    body(task);
    MemoryMeter::Attach(nullptr);
  }));
}

Task::Task(CallPtr call, Lane lane, Fiber& fiber)
    : call_(std::move(call)),
      fiber_(fiber),
      meter_(call_->backend().query_memory()),
      context_(call_->backend().scratch(), kNever, poll_),
      turn_length_(lane == Lane::kQuick ? kQuickTurn : kFirstSlowTurn) {}

Clock::duration Task::CpuTime() const { return cpu_offset_ + ThreadCpuTime(); }

void Task::BeginTurn() {
  turn_began_ = Clock::now();
  cpu_offset_ -= ThreadCpuTime();
  MemoryMeter::Attach(&meter_);
}

absl::Status Task::Poll() {
  // What runs here takes locks, and must not be unwound.
  meter_.SetStrict(false);
  absl::Status status = PauseIfDue();
  status.Update(call_->CheckWanted());
  status.Update(core::Poll(also_wanted));
  meter_.SetStrict(strict_);
  return status.ok() && meter_.overdrawn() ? absl::ResourceExhaustedError("") : status;
}

absl::Status Task::PauseIfDue() {
  if (Clock::now() - turn_began_ < turn_length_ || meter_.overdrawn()) return absl::OkStatus();
  GRIDWEND_RETURN_IF_ERROR(call_->CheckWanted());
  if (!has_paused_) {
    meter_.SetStrict(strict_);
    meter_.Take(kBytesOfAPausedTask);
    meter_.SetStrict(false);
    if (meter_.overdrawn()) return absl::OkStatus();
    GRIDWEND_RETURN_IF_ERROR(refusal_ = core::Poll(before_first_pause));
    has_paused_ = true;
  }
  MemoryMeter::Attach(nullptr);
  worked_ = TimeWorked();
  cpu_offset_ = CpuTime();
  turn_length_ = std::clamp<Clock::duration>(2 * turn_length_, kFirstSlowTurn, kLongestTurn);
  WorkerPool& pool = call_->backend().pool(Lane::kSlow);
  fiber_.Pause([&pool, turn = turn_length_](Fiber::Job job) { pool.Resume(std::move(job), turn); });
  BeginTurn();
  return absl::OkStatus();
}

}  // namespace gridwend::server
