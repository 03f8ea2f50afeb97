#pragma once

#include <cstdint>
#include <functional>
#include <new>
#include <utility>
#include <vector>

#include "absl/status/status.h"

// How long work is stopped, or made to take turns. Its loops only say how much they do, with Spend.
namespace gridwend::core {

// Polled during long work, which waits while it blocks, and may go on on another thread. An error,
// such as DeadlineExceeded, stops the work and becomes its result. An empty one never interrupts.
using Interrupt = std::function<absl::Status()>;

inline absl::Status Poll(const Interrupt& interrupt) {
  return interrupt ? interrupt() : absl::OkStatus();
}

// Counts work that takes about that many nanoseconds, and polls once in every half a million. An
// error unwinds the stack to the nearest Interruptibly, outside of which this does nothing. So hold
// no lock across it. Every loop whose length a map or a query decides must reach it.
void Spend(int64_t steps);

// The same for each turn of a loop that is too tight for a call in every one.
inline void SpendOnTurn(size_t turn, int64_t steps) {
  constexpr int kTurnsAtOnce = 256;
  if ((turn + 1) % kTurnsAtOnce == 0) [[unlikely]]
    Spend(kTurnsAtOnce * steps);
}

// The same for filling a vector, whose new pages take long to get.
template <typename T>
std::vector<T> SpendingVector(size_t count, const T& value = {}) {
  constexpr size_t kItemsAtOnce = 1 << 16;
  std::vector<T> items;
  items.reserve(count);
  for (; count > kItemsAtOnce; count -= kItemsAtOnce) {
    items.insert(items.end(), kItemsAtOnce, value);
    Spend(kItemsAtOnce * sizeof(T));
  }
  items.insert(items.end(), count, value);
  return items;
}

// The same for making room for `more` items in a vector, which copies it.
template <typename T>
void SpendingGrowth(std::vector<T>& items, size_t more) {
  if (items.size() + more <= items.capacity()) return;
  std::vector<T> grown;
  grown.reserve(2 * items.size() + more);
  for (const T& item : items) {
    SpendOnTurn(grown.size(), sizeof(T));
    grown.push_back(item);
  }
  items.swap(grown);
}

// The same for a comparison, as in a sort.
template <typename Less>
auto Spending(Less less) {
  return [less](const auto& a, const auto& b) {
    Spend(10);
    return less(a, b);
  };
}

// While it exists, this thread's Spend polls `interrupt`, unless that is empty.
class Pacer {
 public:
  // What Spend throws.
  struct Stop {
    absl::Status status;
  };

  explicit Pacer(const Interrupt& interrupt);
  Pacer(const Pacer&) = delete;
  Pacer& operator=(const Pacer&) = delete;
  ~Pacer();

 private:
  const Interrupt* outer_;
};

// Stops the work with `status`, as Spend would, unless it is OK.
void UnwindIfError(absl::Status status);

inline absl::Status DeadlineError() { return absl::DeadlineExceededError("the deadline passed"); }

inline absl::Status OutOfMemoryError() {
  return absl::ResourceExhaustedError("the machine ran out of memory");
}

// Runs `work`, which returns a Status or a StatusOr. It gives the interrupt's error instead if that
// stops it, and ResourceExhausted if an allocation fails. Abseil's hash tables do not survive that,
// so work that can fill a large table uses the standard ones.
template <typename Work>
auto Interruptibly(const Interrupt& interrupt, const Work& work) -> decltype(work()) {
  try {
    const Pacer pacer(interrupt);
    return work();
  } catch (Pacer::Stop& stop) {
    return std::move(stop.status);
  } catch (const std::bad_alloc&) {
    return OutOfMemoryError();
  }
}

}  // namespace gridwend::core
