#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <string>

#include "server/calls/call.h"

namespace gridwend::server {

// Makes a call from inside the process, through the same checks and handlers as one over gRPC.
// One thread drives it, by calling Next until it has ended. Destroying it sooner cancels the call.
class LocalCall : private Transport {
 public:
  // `requests` are all the serialised messages that the caller sends.
  LocalCall(Backend& backend, const Method& method, std::string_view authorization,
            std::deque<std::string> requests, Clock::time_point deadline = kNever,
            std::string caller = "");
  LocalCall(const LocalCall&) = delete;
  LocalCall& operator=(const LocalCall&) = delete;
  ~LocalCall() override;

  // The next serialised response. Nothing if the call has ended, or if `until` passes first.
  std::optional<std::string> Next(Clock::time_point until = kNever);

  // Set once the call has ended and Next has returned every response.
  const std::optional<absl::Status>& outcome() const { return outcome_; }
  Seconds work_time() const { return call_->work_time(); }

 private:
  void Read() override;
  void Write(std::string message) override;
  void Finish(const absl::Status& status, std::optional<std::string> last) override;
  void Abort() override;

  std::optional<std::string> TakeRequest();

  std::deque<std::string> requests_;
  std::optional<absl::Status> outcome_;

  std::mutex mutex_;
  std::condition_variable changed_;
  bool read_wanted_ = false;
  bool aborted_ = false;
  std::optional<std::string> response_;
  std::optional<absl::Status> status_;

  CallPtr call_;
};

}  // namespace gridwend::server
