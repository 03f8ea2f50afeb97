#include <deque>

#include "absl/strings/str_cat.h"
#include "client/calls/await_condition.h"
#include "client/calls/client_core.h"
#include "client/transport/backoff.h"
#include "client/transport/errors.h"
#include "gridwend/client.h"
#include "proto/wire/wire.h"

namespace gridwend {
namespace internal {
namespace {

// With this many unread, the client stops reading, and the server decides what it can keep.
constexpr size_t kMostUnreadChanges = 256;

}  // namespace

// Follows a map on the loop, and queues its changes for a Watcher on any other thread.
class MapWatch final : public Operation, public std::enable_shared_from_this<MapWatch> {
 public:
  MapWatch(ClientCore& core, uint64_t id, std::string map, const WatchOptions& options)
      : core_(core),
        id_(id),
        map_(std::move(map)),
        cancel_(core.CancellerOf(id)),
        loop_(core.loop()),
        resume_for_(options.resume_for),
        after_version_(options.after_version) {}

  void Start() override {
    v1::WatchMapRequest request;
    request.set_map(wire::ToWireText(map_));
    request.set_seen_version(core_.seen().Of(map_));
    if (after_version_) request.set_after_version(*after_version_);
    const auto self = shared_from_this();
    rpc_ = StartStreamingRpc(
        *core_.loop(), core_.connection().Prepare("WatchMap", absl::InfiniteFuture()),
        {.on_message = [self](const std::string& bytes) { self->OnResponse(bytes); },
         .on_end = [self](absl::Status status) { self->OnAttemptEnded(std::move(status)); }});
    rpc_->Send(request.SerializeAsString());
    rpc_->CloseSending();
  }

  void End(absl::Status status) override {
    if (rpc_) std::exchange(rpc_, nullptr)->Abandon();
    core_.loop()->CancelTimer(retry_);
    core_.Forget(id_);
    const std::scoped_lock lock(mutex_);
    ending_ = std::move(status);
    changed_.notify_all();
  }

  absl::StatusOr<std::optional<MapChange>> Next(absl::Duration wait) {
    if (EventLoop::InsideAny()) wait = absl::ZeroDuration();
    std::unique_lock lock(mutex_);
    AwaitCondition(changed_, lock, wait, [this] { return !unread_.empty() || !ending_.ok(); });
    if (unread_.empty() && !ending_.ok()) return ending_;
    if (unread_.empty()) return std::nullopt;
    MapChange change = std::move(unread_.front());
    unread_.pop_front();
    if (unread_.size() == kMostUnreadChanges / 2) ResumeReading();
    return change;
  }

  void Cancel() const { cancel_(); }

 private:
  void OnResponse(const std::string& bytes) {
    v1::WatchMapResponse response;
    const bool parsed = response.ParseFromString(bytes);
    if (!v1::ChangeKind_IsValid(response.kind())) response.set_kind(v1::CHANGE_KIND_REPLACED);
    response.mutable_symbols()->insert(0, arriving_.symbols);
    if (!parsed || !wire::ReadInto(response, arriving_).ok()) return End(MalformedResponse());
    backoff_.Succeed();
    if (response.more()) return;
    MapChange change = std::exchange(arriving_, {});
    const ChangeKind kind = change.kind;
    // The caller does not see a reconnection.
    if (kind == ChangeKind::kStarted && std::exchange(started_, true)) return;
    after_version_ = response.version();
    core_.seen().Note(map_, response.version());
    Deliver(std::move(change));
    if (kind == ChangeKind::kDeleted) {
      End(absl::NotFoundError(absl::StrCat("map ", Quoted(map_), " was deleted")));
    }
  }

  void Deliver(MapChange change) {
    const std::scoped_lock lock(mutex_);
    unread_.push_back(std::move(change));
    if (unread_.size() >= kMostUnreadChanges) rpc_->SetReading(false);
    changed_.notify_all();
  }

  void ResumeReading() {
    if (const auto loop = loop_.lock()) {
      loop->Post([self = shared_from_this()] {
        if (self->rpc_) self->rpc_->SetReading(true);
      });
    }
  }

  void OnAttemptEnded(absl::Status status) {
    rpc_ = nullptr;
    arriving_ = {};
    if (status.ok()) status = absl::UnavailableError("the server closed the watch");
    const absl::Time next = backoff_.Fail();
    const absl::Duration patience = started_ ? resume_for_ : core_.options().retry_for;
    if (IsTransient(status) && !backoff_.Outlasts(patience, next)) {
      retry_ = core_.loop()->At(next, [self = shared_from_this()] { self->Start(); });
    } else {
      End(core_.connection().Explain(std::move(status)));
    }
  }

  // Valid on the loop only: a Watcher may outlive its Client.
  ClientCore& core_;
  const uint64_t id_;
  const std::string map_;
  const std::function<void()> cancel_;
  const std::weak_ptr<EventLoop> loop_;
  const absl::Duration resume_for_;

  std::shared_ptr<StreamingRpc> rpc_;
  std::optional<uint64_t> after_version_;
  bool started_ = false;
  // A large change comes in pieces.
  MapChange arriving_;
  Backoff backoff_;
  EventLoop::TimerId retry_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<MapChange> unread_;
  absl::Status ending_;
};

}  // namespace internal

Watcher::Watcher(std::shared_ptr<internal::MapWatch> watch) : watch_(std::move(watch)) {}

Watcher& Watcher::operator=(Watcher&& other) noexcept {
  const Watcher replaced(std::exchange(watch_, std::move(other.watch_)));
  return *this;
}

Watcher::~Watcher() {
  if (watch_) watch_->Cancel();
}

absl::StatusOr<std::optional<MapChange>> Watcher::Next(absl::Duration wait) {
  return watch_->Next(wait);
}

Watcher Client::WatchMap(const std::string& map, const WatchOptions& options) {
  const uint64_t id = core_->NewId();
  const auto watch = std::make_shared<internal::MapWatch>(*core_, id, map, options);
  core_->Submit(id, watch);
  return Watcher(watch);
}

}  // namespace gridwend
