#include "server/calls/fiber.h"

#include <sys/mman.h>

#include <mutex>
#include <utility>
#include <vector>

#include "core/base/interrupt.h"

// Null unless the program has AddressSanitizer, which must be told of each change of stacks.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** save, const void* bottom, size_t bytes);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* saved, const void** bottom, size_t* bytes);
}
// NOLINTEND(readability-identifier-naming)

namespace gridwend::server {
namespace {

constexpr size_t kStackBytes = 1 << 20;
// The lowest part, which faults.
constexpr size_t kStackGuardBytes = 64 << 10;

constinit thread_local Fiber* starting_fiber = nullptr;

// Fibers that have ended wait here for another body, which saves setting up a stack.
struct IdleFibers {
  static constexpr size_t kMost = 64;
  std::mutex mutex;
  std::vector<Fiber*> fibers;
};

IdleFibers& Idle() {
  static auto* const idle = new IdleFibers;
  return *idle;
}

// Compilers take getcontext to return twice, and would doubt every variable of its caller.
[[gnu::noinline]] void PrepareContext(ucontext_t& context, void* stack, void (*enter)()) {
  getcontext(&context);
  context.uc_stack = {.ss_sp = stack, .ss_size = kStackBytes};
  makecontext(&context, enter, 0);
}

}  // namespace

absl::Status Fiber::Start(std::function<void(Fiber&)> body) {
  Fiber* fiber = nullptr;
  if (const std::scoped_lock lock(Idle().mutex); !Idle().fibers.empty()) {
    fiber = Idle().fibers.back();
    Idle().fibers.pop_back();
  }
  if (fiber == nullptr) {
    void* stack = mmap(nullptr, kStackBytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (stack == MAP_FAILED) return core::OutOfMemoryError();
    mprotect(stack, kStackGuardBytes, PROT_NONE);
    starting_fiber = fiber = new Fiber;
    fiber->stack_ = stack;
    PrepareContext(fiber->inside_, stack, Enter);
  }
  fiber->body_ = std::move(body);
  fiber->GoIn();
  return absl::OkStatus();
}

void Fiber::Enter() {
  Fiber& fiber = *starting_fiber;
  if (__sanitizer_finish_switch_fiber != nullptr)
    __sanitizer_finish_switch_fiber(nullptr, &fiber.outer_stack_, &fiber.outer_stack_bytes_);
  while (true) {
    std::exchange(fiber.body_, nullptr)(fiber);
    fiber.GoOut();
  }
}

void Fiber::Pause(std::function<void(Job)> park) {
  park_ = std::move(park);
  GoOut();
}

void Fiber::GoIn() {
  void* saved = nullptr;
  if (__sanitizer_start_switch_fiber != nullptr)
    __sanitizer_start_switch_fiber(&saved, stack_, kStackBytes);
  swapcontext(&outside_, &inside_);
  if (__sanitizer_finish_switch_fiber != nullptr)
    __sanitizer_finish_switch_fiber(saved, nullptr, nullptr);

  if (park_) return std::exchange(park_, nullptr)([this] { GoIn(); });
  if (const std::scoped_lock lock(Idle().mutex); Idle().fibers.size() < IdleFibers::kMost)
    return Idle().fibers.push_back(this);
  munmap(stack_, kStackBytes);
  delete this;
}

void Fiber::GoOut() {
  void* saved = nullptr;
  if (__sanitizer_start_switch_fiber != nullptr)
    __sanitizer_start_switch_fiber(&saved, outer_stack_, outer_stack_bytes_);
  swapcontext(&inside_, &outside_);
  if (__sanitizer_finish_switch_fiber != nullptr)
    __sanitizer_finish_switch_fiber(saved, &outer_stack_, &outer_stack_bytes_);
}

}  // namespace gridwend::server
