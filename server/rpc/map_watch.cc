#include <algorithm>

#include "server/rpc/convert.h"
#include "server/rpc/handlers.h"
#include "server/rpc/query_runner.h"

namespace gridwend::server {
namespace {

v1::ChangeKind KindOnTheWire(core::ChangeKind kind) {
  switch (kind) {
    case core::ChangeKind::kEdited:
      return v1::CHANGE_KIND_EDITED;
    case core::ChangeKind::kRulesSet:
      return v1::CHANGE_KIND_RULES_SET;
    case core::ChangeKind::kDeleted:
      return v1::CHANGE_KIND_DELETED;
    case core::ChangeKind::kFellBehind:
      return v1::CHANGE_KIND_FELL_BEHIND;
    case core::ChangeKind::kUploaded:
    case core::ChangeKind::kCloned:
      break;
  }
  return v1::CHANGE_KIND_REPLACED;
}

// Asks for more changes only when the caller has taken the last, so a stalled one costs nothing.
// Its steps follow one another, so it needs no lock.
class ChangeSender : public std::enable_shared_from_this<ChangeSender> {
 public:
  ChangeSender(CallPtr call, std::shared_ptr<core::MapWatch> watch)
      : call_(std::move(call)), watch_(std::move(watch)) {}

  void Start(core::Version version) {
    call_->OnEnd([watch = watch_] { watch->Cancel(); });
    v1::WatchMapResponse response;
    response.set_kind(v1::CHANGE_KIND_STARTED);
    response.set_version(version);
    Send(response);
  }

 private:
  void Send(const v1::WatchMapResponse& response) {
    if (response.kind() == v1::CHANGE_KIND_DELETED)
      return call_->Reply(response.SerializeAsString());
    call_->Write(response.SerializeAsString(), [self = shared_from_this()] { self->GoOn(); });
  }

  void GoOn() {
    if (next_change_ < changes_.size()) return Send(NextResponse());
    changes_.clear();
    next_change_ = 0;
    watch_->Next([self = shared_from_this()](absl::StatusOr<core::MapChanges> changes) {
      if (self->call_->Failed(changes.status())) return;
      self->changes_ = *std::move(changes);
      self->GoOn();
    });
  }

  v1::WatchMapResponse NextResponse() {
    // An edit takes under 160 bytes, with the longest name of a terrain.
    constexpr size_t kMostEdits = kPieceBytes / 160;
    const core::MapChange& change = *changes_[next_change_];
    v1::WatchMapResponse response;
    response.set_kind(KindOnTheWire(change.kind));
    response.set_version(change.version);
    if (change.rules) ToProto(*change.rules, *response.mutable_rules());
    const size_t end = std::min(change.edits.size(), next_edit_ + kMostEdits);
    for (; next_edit_ < end; ++next_edit_) {
      v1::CellEdit& edit = *response.add_edits();
      ToProto(change.edits[next_edit_].area, *edit.mutable_area());
      edit.set_terrain(change.terrains.at(change.edits[next_edit_].symbol));
    }
    response.set_more(end < change.edits.size());
    if (!response.more()) {
      ++next_change_;
      next_edit_ = 0;
    }
    return response;
  }

  const CallPtr call_;
  const std::shared_ptr<core::MapWatch> watch_;
  core::MapChanges changes_;
  size_t next_change_ = 0;
  size_t next_edit_ = 0;
};

}  // namespace

void WatchMap(const CallPtr& call, const Shared<v1::WatchMapRequest>& request) {
  std::optional<core::Version> after;
  if (request->has_after_version()) after = request->after_version();
  // The caller has seen the version that it resumes from, perhaps on another replica.
  const core::VersionBounds bounds{.seen = std::max(request->seen_version(), after.value_or(0))};
  PinMap(call, request->map(), bounds, [call, after](const core::PinnedMap& map) {
    absl::StatusOr<std::unique_ptr<core::MapWatch>> watch =
        call->backend().maps().Watch(map->name, after);
    if (call->Failed(watch.status())) return;
    const core::Version from = after.value_or((*watch)->opened_at());
    std::make_shared<ChangeSender>(call, *std::move(watch))->Start(from);
  });
}

}  // namespace gridwend::server
