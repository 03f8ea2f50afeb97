#include "server/calls/local_call.h"

#include <algorithm>
#include <utility>

namespace gridwend::server {

LocalCall::LocalCall(Backend& backend, const Method& method, std::string_view authorization,
                     std::deque<std::string> requests, Clock::time_point deadline,
                     std::string caller)
    : requests_(std::move(requests)),
      call_(std::make_shared<Call>(backend, method, static_cast<Transport&>(*this), deadline,
                                   std::move(caller))) {
  call_->Start(authorization);
}

// After these, the call has finished its transport, whatever was under way.
LocalCall::~LocalCall() {
  call_->OnCancelled();
  for (int step = 0; step < 2; ++step) call_->OnWritten(false);
}

std::optional<std::string> LocalCall::Next(Clock::time_point until) {
  while (true) {
    std::unique_lock lock(mutex_);
    const bool woken = changed_.wait_until(lock, std::min(until, call_->deadline()), [this] {
      return read_wanted_ || aborted_ || response_ || status_;
    });
    std::optional<std::string> response = std::exchange(response_, std::nullopt);
    if (status_) {
      outcome_ = status_;
      return response;
    }
    const bool cancel = std::exchange(aborted_, false) || (!woken && call_->deadline() <= until);
    const bool read = std::exchange(read_wanted_, false);
    lock.unlock();

    if (cancel) call_->OnCancelled();
    if (read) call_->OnRead(TakeRequest());
    if (response) call_->OnWritten(true);
    if (response || (!woken && !cancel)) return response;
  }
}

std::optional<std::string> LocalCall::TakeRequest() {
  if (requests_.empty()) return std::nullopt;
  std::string request = std::move(requests_.front());
  requests_.pop_front();
  return request;
}

void LocalCall::Read() {
  const std::scoped_lock lock(mutex_);
  read_wanted_ = true;
  changed_.notify_one();
}

void LocalCall::Write(std::string message) {
  const std::scoped_lock lock(mutex_);
  response_ = std::move(message);
  changed_.notify_one();
}

void LocalCall::Finish(const absl::Status& status, std::optional<std::string> last) {
  const std::scoped_lock lock(mutex_);
  response_ = std::move(last);
  status_ = status;
  changed_.notify_one();
}

void LocalCall::Abort() {
  const std::scoped_lock lock(mutex_);
  aborted_ = true;
  changed_.notify_one();
}

}  // namespace gridwend::server
