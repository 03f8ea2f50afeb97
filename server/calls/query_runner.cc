#include "server/calls/query_runner.h"

#include <optional>
#include <utility>

#include "core/base/status_macros.h"

namespace gridwend::server {
namespace {

struct RunningQuery {
  CallPtr call;
  PinnedMap map;
  Answerer answer;
};

void MakePiece(const std::shared_ptr<RunningQuery>& query, Task& task) {
  Call& call = *query->call;
  Ledger ledger(task);
  absl::StatusOr<Piece> piece = query->answer({*query->map, task, ledger});
  ledger.Flush();
  if (call.Failed(piece.status())) return;
  if (piece->is_last) return call.Reply(std::move(piece->bytes));
  call.Write(std::move(piece->bytes), [query, lane = piece->next_lane] {
    query->call->ResumeTask(lane, [query](Task& next) { MakePiece(query, next); });
  });
}

}  // namespace

Answerer InPieces(std::function<absl::StatusOr<LongAnswer>(const Work&)> compute) {
  struct Progress {
    std::optional<LongAnswer> answer;
    std::optional<Budget::Lease> lease;
    wire::Cutter cutter{kPieceBytes};
  };
  return [compute = std::move(compute),
          progress = std::make_shared<Progress>()](const Work& work) -> absl::StatusOr<Piece> {
    if (!progress->answer) {
      GRIDWEND_ASSIGN_OR_RETURN(progress->answer, compute(work));
      GRIDWEND_RETURN_IF_ERROR(progress->lease.emplace(work.task.call().backend().buffers())
                                   .GrowTo(static_cast<int64_t>(progress->answer->held_bytes)));
    }
    return work.task.Paced([&]() -> absl::StatusOr<Piece> {
      return Piece{progress->answer->serialise_next(progress->cutter),
                   !progress->cutter.EndPiece()};
    });
  };
}

bool MustAwait(const absl::StatusOr<PinnedMap>& found, VersionBounds bounds) {
  return found.ok() ? !bounds.MetBy((*found)->version)
                    : absl::IsNotFound(found.status()) && !bounds.MetBy(0);
}

void PinMap(const CallPtr& call, const std::string& name, VersionBounds bounds,
            std::function<void(PinnedMap)> then, MapUse use) {
  MapCatalog& maps = call->backend().maps();
  absl::StatusOr<PinnedMap> found = maps.Get(name, use);
  if (!MustAwait(found, bounds)) {
    if (!call->Failed(found.status())) then(*std::move(found));
    return;
  }
  call->OnEnd(maps.Await(name, bounds, call->deadline(),
                         [call, then = std::move(then)](absl::StatusOr<PinnedMap> reached) {
                           if (!call->Failed(reached.status())) then(*std::move(reached));
                         }));
}

void RunQuery(const CallPtr& call, PinnedMap map, Lane lane, Answerer answer) {
  auto query =
      std::make_shared<RunningQuery>(RunningQuery{call, std::move(map), std::move(answer)});
  call->NotePinned(query->map);
  call->SubmitTask(lane, [query = std::move(query)](Task& task) { MakePiece(query, task); });
}

}  // namespace gridwend::server
