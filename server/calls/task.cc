#include "server/calls/task.h"

#include <ctime>
#include <utility>

#include "core/base/status_macros.h"

namespace gridwend::server {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds kQuickTurn{2};
// Most batches end within it, and so wait in the queue only once.
constexpr milliseconds kSlowTurn{40};
// Its stack, and the working memory that earlier queries left it.
constexpr int64_t kBytesOfAPausedTask = 1 << 20;

Clock::duration ThreadCpuTime() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

void Task::Start(const CallPtr& call, Lane lane, bool may_be_slow,
                 std::function<void(Task&)> body) {
  call->Failed(Fiber::Start([call, lane, may_be_slow, body = std::move(body)](Fiber& fiber) {
    Task task(call, lane, may_be_slow, fiber);
    task.BeginTurn();
    try {
      body(task);
    } catch (const std::bad_alloc&) {
      call->Finish(core::OutOfMemoryError());
    }
    MemoryMeter::Attach(nullptr);
  }));
}

Task::Task(CallPtr call, Lane lane, bool may_be_slow, Fiber& fiber)
    : call_(std::move(call)),
      fiber_(fiber),
      meter_(call_->backend().query_memory()),
      context_(call_->backend().scratch(), kNever, poll_),
      may_be_slow_(may_be_slow),
      turn_length_(lane == Lane::kQuick ? kQuickTurn : kSlowTurn) {}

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

// While the slow lane has a queue, work that is only a little long stays in an idle quick one.
absl::StatusOr<Lane> Task::NextLane() {
  if (may_be_slow_) return Lane::kSlow;
  Backend& backend = call_->backend();
  const WorkerPool& quick = backend.pool(Lane::kQuick);
  const WorkerPool& slow = backend.pool(Lane::kSlow);
  if (slow.queued() > 0 && quick.queued() < quick.options().threads && TimeWorked() < kSlowTurn)
    return Lane::kQuick;
  const absl::Status room = slow.CheckRoom();
  may_be_slow_ = room.ok();
  if (may_be_slow_) return Lane::kSlow;
  backend.counters().Count(Refusal::kQueue);
  return room;
}

absl::Status Task::PauseIfDue() {
  if (Clock::now() - turn_began_ < turn_length_ || meter_.overdrawn()) return absl::OkStatus();
  GRIDWEND_RETURN_IF_ERROR(call_->CheckWanted());
  const absl::StatusOr<Lane> lane = NextLane();
  GRIDWEND_RETURN_IF_ERROR(refusal_ = lane.status());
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
  if (*lane == Lane::kSlow) turn_length_ = kSlowTurn;
  WorkerPool& pool = call_->backend().pool(*lane);
  fiber_.Pause([&pool, turn = turn_length_](Fiber::Job job) { pool.Resume(std::move(job), turn); });
  BeginTurn();
  return absl::OkStatus();
}

}  // namespace gridwend::server
