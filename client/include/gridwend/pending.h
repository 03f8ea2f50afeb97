#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace gridwend {
namespace internal {

// The meeting point of a call and its caller. Not part of the API.
class CallState {
 public:
  explicit CallState(std::function<void()> cancel) : cancel_(std::move(cancel)) {}

  bool ready() const { return ready_.load(std::memory_order_acquire); }
  // Never blocks a client's own thread.
  bool WaitFor(absl::Duration timeout);
  void Cancel() const;
  void OnReady(std::function<void()> callback);
  void MarkReady();
  // True only for the first caller.
  bool Claim() { return !claimed_.exchange(true); }

 private:
  const std::function<void()> cancel_;
  std::atomic<bool> ready_ = false;
  std::atomic<bool> claimed_ = false;
  std::mutex mutex_;
  std::condition_variable became_ready_;
  std::function<void()> on_ready_;
};

template <typename T>
struct CallResult : CallState {
  using CallState::CallState;

  absl::StatusOr<T> result;
};

}  // namespace internal

// The result of an asynchronous call, to poll, wait for or be called with. Take it once, through
// Get or Then; a second try gets FailedPrecondition. Copies stand for the same call, so that
// another thread can cancel it. Dropping them all lets the call run on. It may outlive its Client.
template <typename T>
class Pending {
 public:
  explicit Pending(std::shared_ptr<internal::CallResult<T>> state) : state_(std::move(state)) {}

  // Whether Get would return at once. It is cheap enough to ask every frame.
  bool ready() const { return state_->ready(); }

  // Returns ready(), after waiting up to `timeout` for it.
  bool WaitFor(absl::Duration timeout) const { return state_->WaitFor(timeout); }

  // Waits for the result, and moves it out. Inside a callback, waiting would stall the thread that
  // brings the result, so it fails there with FailedPrecondition.
  absl::StatusOr<T> Get() const {
    if (!WaitFor(absl::InfiniteDuration())) {
      return absl::FailedPreconditionError("a gridwend callback cannot wait for another call");
    }
    if (!state_->Claim()) return AlreadyTaken();
    return std::move(state_->result);
  }

  // Hands the result to `callback`: on the client's thread, or here and now if it is ready. The
  // callback holds up the client's other calls, so keep it short.
  void Then(std::function<void(absl::StatusOr<T>)> callback) const {
    if (!state_->Claim()) return callback(AlreadyTaken());
    state_->OnReady([state = state_.get(), callback = std::move(callback)] {
      callback(std::move(state->result));
    });
  }

  // Stops the call, and the server's work on it. It soon ends with Cancelled, unless the answer
  // came first. A cancelled write may still be applied.
  void Cancel() const { state_->Cancel(); }

 private:
  static absl::Status AlreadyTaken() {
    return absl::FailedPreconditionError("the call's result was already taken, by Get or Then");
  }

  std::shared_ptr<internal::CallResult<T>> state_;
};

}  // namespace gridwend
