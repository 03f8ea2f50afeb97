#include "server/calls/call.h"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "server/calls/request_parser.h"
#include "server/calls/task.h"

namespace gridwend::server {
namespace {

// A larger request would hold up a transport's thread for over a few milliseconds.
constexpr size_t kMostBytesParsedInline = 128 << 10;

bool IsServerFault(const absl::Status& status) {
  return absl::IsInternal(status) || absl::IsUnknown(status) || absl::IsDataLoss(status);
}

}  // namespace

absl::Status Authorize(Backend& backend, const std::optional<TokenDigest>& bearer, Access access) {
  absl::Status status = backend.tokens().Check(bearer, access);
  if (!status.ok()) {
    backend.counters().Count(absl::IsUnauthenticated(status) ? Refusal::kToken
                                                             : Refusal::kReadOnly);
  }
  return status;
}

Call::Call(Backend& backend, const Method& method, Transport& transport, Clock::time_point deadline,
           std::string caller)
    : backend_(backend),
      method_(method),
      deadline_(deadline),
      caller_(std::move(caller)),
      transport_(transport),
      unsent_(backend.buffers()) {}

// The backend may go as soon as it has no calls.
Call::~Call() {
  if (unanswered_ > 0) {
    counters().by_outcome[static_cast<size_t>(outcome_)] += unanswered_;
  }
  unsent_.Settle(0);
  backend_.Forget(*this);
}

void Call::Start(std::string_view authorization) {
  bearer_ = BearerOf(authorization);
  // Backend::CheckTokensAgain sees only admitted calls, so the token is checked on both sides.
  if (CheckToken() && !Failed(backend_.Admit(*this)) && CheckToken())
    method_.serve(shared_from_this());
}

bool Call::CheckToken() { return !Failed(Authorize(backend_, bearer_, method_.access)); }

void Call::ReadAs(const Message& prototype, ReadCallback then) {
  const std::scoped_lock lock(mutex_);
  if (ended_) return;
  read_prototype_ = &prototype;
  on_read_ = std::move(then);
  transport_.Read();
}

void Call::OnRead(std::optional<std::string> message) {
  std::unique_lock lock(mutex_);
  ReadCallback then = std::exchange(on_read_, nullptr);
  const Message* prototype = read_prototype_;
  const bool is_first = messages_read_++ == 0;
  if (!writing_) stalled_since_.reset();
  lock.unlock();

  if (!then) return;
  if (!message) return then(nullptr);
  if (message->size() <= kMostBytesParsedInline) {
    auto request = ParseRequest(*message, *prototype, backend_);
    if (!Failed(request.status())) then(*std::move(request));
    return;
  }

  struct Unparsed {
    explicit Unparsed(Budget& buffers) : lease(buffers) {}
    Budget::Lease lease;
    std::string bytes;
  };
  const auto unparsed = std::make_shared<Unparsed>(backend_.buffers());
  if (Failed(unparsed->lease.GrowTo(std::ssize(*message)))) return;
  unparsed->bytes = *std::move(message);
  const auto parse = [this, unparsed, prototype, then = std::move(then)](Task& task) {
    auto request = task.Paced([&] { return ParseRequest(unparsed->bytes, *prototype, backend_); });
    if (!Failed(request.status())) then(*std::move(request));
  };
  is_first ? SubmitTask(Lane::kSlow, parse) : ResumeTask(Lane::kSlow, parse);
}

void Call::Write(std::string message, Callback then) {
  std::unique_lock lock(mutex_);
  if (ended_) return;
  if (const absl::Status room = unsent_.GrowTo(std::ssize(message)); !room.ok()) {
    lock.unlock();
    return Finish(room);
  }
  NoteWorkTime();
  writing_ = true;
  on_written_ = std::move(then);
  transport_.Write(std::move(message));
}

void Call::OnWritten(bool ok) {
  std::unique_lock lock(mutex_);
  writing_ = finishing_ = false;
  stalled_since_.reset();
  if (auto end = std::exchange(held_end_, std::nullopt))
    return FinishTransport(end->first, std::move(end->second));
  unsent_.Settle(0);
  const Callback then = std::exchange(on_written_, nullptr);
  lock.unlock();
  if (!ok) return OnCancelled();
  if (then) then();
}

void Call::OnCancelled() {
  if (ended_) return;
  // The caller's clock started first, so it may give up just before the deadline here.
  const Clock::duration lead = std::clamp<Clock::duration>(
      (deadline_ - started_) / 4, std::chrono::milliseconds(2), std::chrono::milliseconds(50));
  const bool expired = Clock::now() + lead >= deadline_;
  Finish(expired ? core::DeadlineError()
                 : absl::CancelledError("the caller cancelled the request"));
}

bool Call::Failed(const absl::Status& status) {
  if (!status.ok()) Finish(status);
  return !status.ok();
}

void Call::FinishTransport(const absl::Status& status, std::optional<std::string> last) {
  finishing_ = last.has_value();
  unsent_.Settle(last ? std::ssize(*last) : 0);
  transport_.Finish(status, std::move(last));
}

void Call::End(absl::Status status, std::optional<std::string> last) {
  // The callbacks may hold the last references to this call, and are destroyed outside the lock.
  const CallPtr self = shared_from_this();
  std::unique_lock lock(mutex_);
  if (ended_.exchange(true)) return;
  const auto dropped =
      std::tuple(std::exchange(on_read_, nullptr), std::exchange(on_written_, nullptr),
                 std::exchange(on_phase_, nullptr));
  const std::vector<Callback> on_end = std::exchange(on_end_, {});
  // The reply to a write is small, and must not be lost.
  if (last && method_.access != Access::kWrite) status = unsent_.GrowTo(std::ssize(*last));
  if (!status.ok()) last.reset();
  NoteWorkTime();
  Record(status);
  if (writing_) {
    held_end_.emplace(status, std::move(last));
  } else {
    FinishTransport(status, std::move(last));
  }
  lock.unlock();
  for (const Callback& callback : on_end) callback();
}

void Call::Record(const absl::Status& status) {
  outcome_ = status.code();
  const Clock::duration took = Clock::now() - started_;
  counters().latency.Record(took);
  ++counters().by_code[static_cast<size_t>(status.code())];

  const auto level = IsServerFault(status) ? spdlog::level::err : spdlog::level::debug;
  if (!spdlog::should_log(level)) return;
  spdlog::log(level, absl::StrCat(method_.name, " took ", Seconds(took).count() * 1000,
                                  " ms: ", status.ToString()));
}

WorkerPool::Job Call::AsJob(Callback work) {
  return [self = shared_from_this(), work = std::move(work)] {
    if (self->Failed(self->CheckWanted())) {
      return self->backend_.counters().Count(Refusal::kExpired);
    }
    std::unique_lock lock(self->mutex_);
    if (!self->working_since_) self->working_since_ = Clock::now();
    lock.unlock();
    work();
  };
}

Call::Callback Call::AsTask(Lane lane, bool may_be_slow, std::function<void(Task&)> work) {
  return [=, this, work = std::move(work)] {
    Task::Start(shared_from_this(), lane, may_be_slow, work);
  };
}

void Call::Submit(Lane lane, Callback work) {
  const absl::Status queued = backend_.pool(lane).TrySubmit(AsJob(std::move(work)));
  if (queued.ok()) return;
  backend_.counters().Count(Refusal::kQueue);
  Finish(queued);
}

void Call::Resume(Lane lane, Callback work) { backend_.pool(lane).Resume(AsJob(std::move(work))); }

void Call::NoteWorkTime() {
  if (working_since_) work_time_ += Clock::now() - *std::exchange(working_since_, std::nullopt);
}

Seconds Call::work_time() const {
  const std::scoped_lock lock(mutex_);
  return work_time_;
}

absl::Status Call::CheckWanted() const {
  if (deadline_ != kNever && Clock::now() >= deadline_) {
    return core::DeadlineError();
  }
  return ended_ ? absl::CancelledError("the caller cancelled the request") : absl::OkStatus();
}

core::Interrupt Call::interrupt() {
  return [self = shared_from_this()] { return self->CheckWanted(); };
}

void Call::OnEnd(Callback callback) {
  std::unique_lock lock(mutex_);
  if (!ended_) return on_end_.push_back(std::move(callback));
  lock.unlock();
  callback();
}

void Call::OnPhase(Callback callback) {
  {
    const std::scoped_lock lock(mutex_);
    if (ended_) return;
    on_phase_ = std::move(callback);
  }
  TellPhase();
}

void Call::TellPhase() {
  std::unique_lock lock(mutex_);
  const Callback callback = on_phase_;
  lock.unlock();
  if (callback) callback();
}

void Call::NotePinned(const PinnedMap& map) {
  const std::scoped_lock lock(mutex_);
  pinned_ = map;
}

bool Call::AbortIfStalled(Seconds patience, bool buffers_are_short) {
  const std::scoped_lock lock(mutex_);
  if (!writing_ && !finishing_ && (!on_read_ || may_idle_)) return false;
  if (!stalled_since_) stalled_since_ = Clock::now();
  if (Clock::now() - *stalled_since_ < patience) return false;
  const PinnedMap pinned = pinned_.lock();
  const bool holds_old_version =
      pinned && backend_.maps().Get(pinned->name, MapUse::kPeek).value_or(nullptr) != pinned;
  if (!buffers_are_short && !holds_old_version) return false;
  stalled_since_.reset();
  transport_.Abort();
  return true;
}

}  // namespace gridwend::server
