#pragma once

#include <ucontext.h>

#include <functional>

#include "absl/status/status.h"

namespace gridwend::server {

// Work on a stack of its own, so that it can stop half way and go on on another thread.
class Fiber {
 public:
  using Job = std::function<void()>;

  // Runs `body` here until it ends or pauses. ResourceExhausted if no stack can be had.
  static absl::Status Start(std::function<void(Fiber&)> body);

  // For `body`. Leaves this thread, which then gives `park` the job that makes Pause return. That
  // job must be run exactly once.
  void Pause(std::function<void(Job)> park);

 private:
  Fiber() = default;
  static void Enter();
  // Each switches stacks, and returns when it is switched back.
  void GoIn();
  void GoOut();

  std::function<void(Fiber&)> body_;
  std::function<void(Job)> park_;
  void* stack_ = nullptr;
  ucontext_t inside_{};
  ucontext_t outside_{};
  // For AddressSanitizer.
  const void* outer_stack_ = nullptr;
  size_t outer_stack_bytes_ = 0;
};

}  // namespace gridwend::server
