#include <algorithm>

#include "proto/wire/wire.h"
#include "server/calls/query_runner.h"
#include "server/handlers/handlers.h"

namespace gridwend::server {
namespace {

ChangeKind KindOf(Cause kind) {
  switch (kind) {
    case Cause::kEdited:
      return ChangeKind::kEdited;
    case Cause::kRulesSet:
      return ChangeKind::kRulesSet;
    case Cause::kDeleted:
      return ChangeKind::kDeleted;
    case Cause::kFellBehind:
      return ChangeKind::kFellBehind;
    case Cause::kUploaded:
    case Cause::kCloned:
      break;
  }
  return ChangeKind::kReplaced;
}

// Asks for more changes only when the caller has taken the last, so a stalled one costs nothing.
// Its steps follow one another, so it needs no lock.
class ChangeSender : public std::enable_shared_from_this<ChangeSender> {
 public:
  ChangeSender(CallPtr call, std::shared_ptr<MapWatch> watch)
      : call_(std::move(call)), watch_(std::move(watch)) {}

  void Start(Version version) {
    call_->OnEnd([watch = watch_] { watch->Cancel(); });
    v1::WatchMapResponse response;
    wire::Write(MapChange{ChangeKind::kStarted, version}, response);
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
    watch_->Next([self = shared_from_this()](absl::StatusOr<Revisions> changes) {
      if (self->call_->Failed(changes.status())) return;
      self->changes_ = *std::move(changes);
      self->GoOn();
    });
  }

  v1::WatchMapResponse NextResponse() {
    const Revision& change = *changes_[next_change_];
    MapChange piece = {KindOf(change.kind), change.version, {}, change.rules.value_or(Rules{})};
    piece.unlink = cutter_.Take(change.edit.unlink);
    piece.unfence = cutter_.Take(change.edit.unfence);
    piece.edits = cutter_.Take(change.edit.cells, [&](const core::SymbolEdit& edit) {
      const auto& [area, symbol, floor] = edit;
      piece.symbols += symbol;
      return CellEdit{{area.x, area.y, area.width, area.height, floor}, change.terrains.at(symbol)};
    });
    piece.links = cutter_.Take(change.edit.links);
    piece.fences = cutter_.Take(change.edit.fences);
    v1::WatchMapResponse response;
    wire::Write(piece, response, cutter_.writer());
    response.set_more(cutter_.EndPiece());
    if (!response.more()) {
      ++next_change_;
      cutter_ = wire::Cutter(kPieceBytes);
    }
    return response;
  }

  const CallPtr call_;
  const std::shared_ptr<MapWatch> watch_;
  Revisions changes_;
  size_t next_change_ = 0;
  wire::Cutter cutter_{kPieceBytes};
};

}  // namespace

void WatchMap(const CallPtr& call, const Shared<v1::WatchMapRequest>& request) {
  std::optional<Version> after;
  if (request->has_after_version()) after = request->after_version();
  // The caller has seen the version that it resumes from, perhaps on another replica.
  const VersionBounds bounds{.seen = std::max(request->seen_version(), after.value_or(0))};
  PinMap(call, request->map(), bounds, [call, after](const PinnedMap& map) {
    absl::StatusOr<std::unique_ptr<MapWatch>> watch =
        call->backend().maps().Watch(map->name, after);
    if (call->Failed(watch.status())) return;
    const Version from = after.value_or((*watch)->opened_at());
    std::make_shared<ChangeSender>(call, *std::move(watch))->Start(from);
  });
}

}  // namespace gridwend::server
