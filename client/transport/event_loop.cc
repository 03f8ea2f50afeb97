#include "client/transport/event_loop.h"

#include <grpcpp/alarm.h>
#include <grpcpp/completion_queue.h>

#include <chrono>

#include "client/transport/grpc_time.h"

namespace gridwend::internal {
namespace {

using Completion = std::function<void(bool)>;

thread_local bool inside_loop = false;

}  // namespace

absl::Time SteadyNow() {
  return absl::UnixEpoch() + absl::FromChrono(std::chrono::steady_clock::now().time_since_epoch());
}

EventLoop::EventLoop()
    : queue_(std::make_unique<grpc::CompletionQueue>()),
      wake_(std::make_unique<grpc::Alarm>()),
      thread_([this] { Run(); }) {}

EventLoop::~EventLoop() {
  if (thread_.joinable()) Stop([] {});
}

void EventLoop::Post(Task task) {
  const std::scoped_lock lock(mutex_);
  if (stopped_) return;
  posted_.push_back(std::move(task));
  if (posted_.size() == 1) wake_->Set(queue_.get(), gpr_inf_past(GPR_CLOCK_MONOTONIC), this);
}

void EventLoop::Stop(Task last) {
  Post([this, last = std::move(last)] {
    last();
    stopping_ = true;
  });
  thread_.join();
}

EventLoop::TimerId EventLoop::At(absl::Time when, Task task) {
  const TimerId timer = {when, ++timers_made_};
  timers_.emplace_hint(timers_.end(), timer, std::move(task));
  return timer;
}

void* EventLoop::Tag(std::function<void(bool)> done) {
  ++tags_out_;
  return new Completion(std::move(done));
}

bool EventLoop::InsideAny() { return inside_loop; }

void EventLoop::Run() {
  inside_loop = true;
  while (!StopIfIdle()) {
    AwaitEvent();
    RunDueTimers();
  }
  timers_.clear();
  queue_->Shutdown();
  // gRPC wants its queue drained, though nothing is left in it.
  AwaitEvent();
}

void EventLoop::AwaitEvent() {
  const absl::Time until = timers_.empty() ? absl::InfiniteFuture() : timers_.begin()->first.first;
  void* tag = nullptr;
  bool ok = false;
  if (queue_->AsyncNext(&tag, &ok, ToGrpcTime(until)) != grpc::CompletionQueue::GOT_EVENT) return;
  if (tag == this) {
    RunPosted();
    return;
  }
  --tags_out_;
  const std::unique_ptr<Completion> done(static_cast<Completion*>(tag));
  (*done)(ok);
}

void EventLoop::RunPosted() {
  std::vector<Task> tasks;
  {
    const std::scoped_lock lock(mutex_);
    tasks.swap(posted_);
  }
  for (const Task& task : tasks) task();
}

void EventLoop::RunDueTimers() {
  if (timers_.empty()) return;
  const absl::Time now = SteadyNow();
  while (!timers_.empty() && timers_.begin()->first.first <= now) {
    timers_.extract(timers_.begin()).mapped()();
  }
}

bool EventLoop::StopIfIdle() {
  if (!stopping_ || tags_out_ > 0) return false;
  const std::scoped_lock lock(mutex_);
  stopped_ = posted_.empty();
  return stopped_;
}

}  // namespace gridwend::internal
