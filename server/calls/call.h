#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "core/base/interrupt.h"
#include "server/calls/backend.h"
#include "server/calls/methods.h"

namespace google::protobuf {
class Message;
}  // namespace google::protobuf

namespace gridwend::server {

class Task;

template <typename T>
using Shared = std::shared_ptr<const T>;

// Carries one call's serialised messages. Each method only starts its work: it is called under the
// Call's lock, so the Call must hear of the outcome later. Only Abort is called after
// Finish, and nothing after the OnWritten that says that the transport is done.
class Transport {
 public:
  virtual ~Transport() = default;

  // Answered by Call::OnRead.
  virtual void Read() = 0;
  // Answered by Call::OnWritten.
  virtual void Write(std::string message) = 0;
  // Sends `last`, if any, and the status. No write is under way, but a read may be.
  virtual void Finish(const absl::Status& status, std::optional<std::string> last) = 0;
  // Fails the read and the write that are under way, or the sending of Finish's message.
  virtual void Abort() = 0;
};

// Checks a caller's token, and counts a refusal.
absl::Status Authorize(Backend& backend, const std::optional<TokenDigest>& bearer, Access access);

// One call of one method, over any transport. It admits, times, counts and logs the call, and gives
// its handler a way to talk that never blocks. Safe for any thread.
//
// A call ends once: by Reply or Finish, or when its caller cancels or its deadline passes. From
// then on reads, writes and queued work are dropped without a word, so a handler has no clean-up
// to do but what it gives to OnEnd.
class Call : public std::enable_shared_from_this<Call> {
 public:
  using Callback = std::function<void()>;

  Call(Backend& backend, const Method& method, Transport& transport, Clock::time_point deadline,
       std::string caller);
  ~Call();

  // For the transport. Nothing is read from a caller that Start turns away.
  void Start(std::string_view authorization);
  // Empty once the caller has closed its side.
  void OnRead(std::optional<std::string> message);
  void OnWritten(bool ok);
  void OnCancelled();

  // Passes the next request to `then`, or null at the end of them. One read at a time.
  template <typename Request, typename Then>
  void Read(Then then) {
    ReadAs(Request::default_instance(), [then = std::move(then)](Shared<Message> message) {
      then(std::static_pointer_cast<const Request>(std::move(message)));
    });
  }
  // As Read, but the call fails if there is no request.
  template <typename Request, typename Then>
  void ReadFirst(Then then) {
    Read<Request>([this, then = std::move(then)](Shared<Request> request) {
      request ? then(std::move(request))
              : Finish(absl::InvalidArgumentError("no request was sent"));
    });
  }
  // Calls `then` when the transport has taken the message. One write at a time. Until then it
  // counts against the buffers, and the call fails if they have no room for it.
  void Write(std::string message, Callback then);
  // Ends the call well, with a last message.
  void Reply(std::string message) { End(absl::OkStatus(), std::move(message)); }
  void Finish(const absl::Status& status) { End(status, std::nullopt); }
  // Finishes the call if `status` is an error, and says whether it was.
  bool Failed(const absl::Status& status);

  // Queues `work`, or finishes the call with ResourceExhausted.
  void Submit(Lane lane, Callback work);
  // Queues a further step of work that was admitted before.
  void Resume(Lane lane, Callback work);

  // The same two for work that may prove long.
  void SubmitTask(Lane lane, std::function<void(Task&)> work) {
    Submit(lane, AsTask(lane, /*may_be_slow=*/lane == Lane::kSlow, std::move(work)));
  }
  void ResumeTask(Lane lane, std::function<void(Task&)> work) {
    Resume(lane, AsTask(lane, /*may_be_slow=*/true, std::move(work)));
  }

  // Cancelled or DeadlineExceeded once work for this call is of no more use.
  absl::Status CheckWanted() const;
  core::Interrupt interrupt();
  // Runs `callback` when the call ends, or now if it has.
  void OnEnd(Callback callback);
  // Runs `callback` now, and then each time that the backend enters a phase.
  void OnPhase(Callback callback);
  // Marks a call whose caller may rightly send nothing for a long time.
  void AllowIdling() { may_idle_ = true; }

  // Changes the count of its queries that have no answer. Any that are left are counted with
  // the call's own outcome.
  void NoteUnanswered(int64_t change) { unanswered_ += change; }
  // Notes the version that the call keeps alive.
  void NotePinned(const PinnedMap& map);

  // The caller's address, for logs.
  const std::string& caller() const { return caller_; }
  Backend& backend() const { return backend_; }
  const Method& method() const { return method_; }
  MethodCounters& counters() const {
    return backend_.counters().methods[&method_ - AllMethods().data()];
  }
  Clock::time_point deadline() const { return deadline_; }
  // The time that Submit's and Resume's work has taken, up to its latest message.
  Seconds work_time() const;

 private:
  friend class Backend;
  using Message = google::protobuf::Message;
  using ReadCallback = std::function<void(Shared<Message>)>;

  void ReadAs(const Message& prototype, ReadCallback then);
  // Under the lock.
  void FinishTransport(const absl::Status& status, std::optional<std::string> last);
  void End(absl::Status status, std::optional<std::string> last);
  void Record(const absl::Status& status);
  WorkerPool::Job AsJob(Callback work);
  Callback AsTask(Lane lane, bool may_be_slow, std::function<void(Task&)> work);
  void NoteWorkTime();
  // Ends the call unless its token is good, and says whether it is.
  bool CheckToken();
  void TellPhase();
  bool AbortIfStalled(Seconds patience, bool buffers_are_short);

  Backend& backend_;
  const Method& method_;
  const Clock::time_point started_ = Clock::now();
  const Clock::time_point deadline_;
  const std::string caller_;
  // Set before the call is admitted.
  std::optional<TokenDigest> bearer_;
  std::atomic<bool> ended_{false};
  std::atomic<bool> may_idle_{false};
  std::atomic<int64_t> unanswered_{0};

  mutable std::mutex mutex_;
  Transport& transport_;
  const Message* read_prototype_ = nullptr;
  int64_t messages_read_ = 0;
  ReadCallback on_read_;
  Callback on_written_;
  Callback on_phase_;
  std::vector<Callback> on_end_;
  bool writing_ = false;
  // The transport has the last message, but may not have sent it.
  bool finishing_ = false;
  Budget::Lease unsent_;
  std::weak_ptr<const MapVersion> pinned_;
  // The end of a call that has a write to finish first.
  std::optional<std::pair<absl::Status, std::optional<std::string>>> held_end_;
  // When AbortIfStalled first saw the present wait on the caller.
  std::optional<Clock::time_point> stalled_since_;
  std::optional<Clock::time_point> working_since_;
  Clock::duration work_time_{0};
  absl::StatusCode outcome_ = absl::StatusCode::kCancelled;
};

using CallPtr = std::shared_ptr<Call>;

}  // namespace gridwend::server
