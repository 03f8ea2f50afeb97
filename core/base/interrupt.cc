#include "core/base/interrupt.h"

namespace gridwend::core {
namespace {

constexpr int64_t kStepsBetweenPolls = 500'000;

constinit thread_local int64_t steps_to_poll = kStepsBetweenPolls;
constinit thread_local const Interrupt* thread_interrupt = nullptr;

// Work can change threads in a poll, so no caller may keep a thread's variable's address.
[[gnu::noinline]] const Interrupt* SwapInterrupt(const Interrupt* interrupt) {
  return std::exchange(thread_interrupt, interrupt);
}

[[gnu::noinline]] void PollThisThread() {
  const Interrupt* interrupt = SwapInterrupt(nullptr);
  if (interrupt == nullptr) return;
  absl::Status status = Poll(*interrupt);
  SwapInterrupt(interrupt);
  UnwindIfError(std::move(status));
}

}  // namespace

[[gnu::noinline]] void Spend(int64_t steps) {
  steps_to_poll -= steps;
  if (steps_to_poll > 0) return;
  steps_to_poll = kStepsBetweenPolls;
  PollThisThread();
}

void UnwindIfError(absl::Status status) {
  if (!status.ok()) throw Pacer::Stop{std::move(status)};
}

Pacer::Pacer(const Interrupt& interrupt) : outer_(SwapInterrupt(&interrupt)) {
  if (!interrupt) SwapInterrupt(outer_);
}

Pacer::~Pacer() { SwapInterrupt(outer_); }

}  // namespace gridwend::core
