#include "gridwend/pending.h"

#include "client/calls/await_condition.h"
#include "client/transport/event_loop.h"

namespace gridwend::internal {

bool CallState::WaitFor(absl::Duration timeout) {
  if (ready() || EventLoop::InsideAny()) return ready();
  std::unique_lock lock(mutex_);
  return AwaitCondition(became_ready_, lock, timeout, [this] { return ready(); });
}

void CallState::Cancel() const {
  if (!ready()) cancel_();
}

void CallState::OnReady(std::function<void()> callback) {
  std::unique_lock lock(mutex_);
  if (!ready()) {
    on_ready_ = std::move(callback);
    return;
  }
  lock.unlock();
  callback();
}

void CallState::MarkReady() {
  std::unique_lock lock(mutex_);
  ready_.store(true, std::memory_order_release);
  const std::function<void()> callback = std::exchange(on_ready_, nullptr);
  lock.unlock();
  became_ready_.notify_all();
  if (callback) callback();
}

}  // namespace gridwend::internal
