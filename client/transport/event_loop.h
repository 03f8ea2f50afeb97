#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "absl/time/time.h"

namespace grpc {
class Alarm;
class CompletionQueue;
}  // namespace grpc

namespace gridwend::internal {

// The clock of every deadline and timer in the client. Setting the date does not move it.
absl::Time SteadyNow();

// A client's one thread. All state of the calls in flight belongs to it, and so needs no locks.
// Only Post and Stop may be called from other threads.
class EventLoop {
 public:
  using Task = std::function<void()>;
  using TimerId = std::pair<absl::Time, uint64_t>;

  EventLoop();
  EventLoop(const EventLoop&) = delete;
  EventLoop& operator=(const EventLoop&) = delete;
  ~EventLoop();

  // Tasks run in order. Once the loop has stopped, they are dropped.
  void Post(Task task);

  // Runs `last` on the loop, then waits until every tag has come back. Timers are dropped.
  void Stop(Task last);

  TimerId At(absl::Time when, Task task);
  // Harmless for a timer that has fired, or a default TimerId.
  void CancelTimer(const TimerId& timer) { timers_.erase(timer); }

  // The tag for one operation on queue(). `done` gets the operation's "ok".
  void* Tag(std::function<void(bool)> done);
  grpc::CompletionQueue& queue() { return *queue_; }

  // Whether the calling thread is that of any loop.
  static bool InsideAny();

 private:
  void Run();
  void AwaitEvent();
  void RunPosted();
  void RunDueTimers();
  bool StopIfIdle();

  const std::unique_ptr<grpc::CompletionQueue> queue_;
  const std::unique_ptr<grpc::Alarm> wake_;
  std::map<TimerId, Task> timers_;
  uint64_t timers_made_ = 0;
  int tags_out_ = 0;
  bool stopping_ = false;

  std::mutex mutex_;
  // `wake_` is set exactly while this is not empty.
  std::vector<Task> posted_;
  bool stopped_ = false;

  std::thread thread_;
};

}  // namespace gridwend::internal
