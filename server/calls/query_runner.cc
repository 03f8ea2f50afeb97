#include "server/calls/query_runner.h"

#include <algorithm>
#include <utility>

#include "core/base/status_macros.h"

namespace gridwend::server {
namespace {

struct RunningQuery {
  CallPtr call;
  PinnedMap map;
  Answerer answer;
};

void TakeTurn(const std::shared_ptr<RunningQuery>& query, Lane lane) {
  Call& call = *query->call;
  QuickAllowance allowance;
  core::QueryContext context(call.backend().scratch(lane), call.deadline(), [&] {
    GRIDWEND_RETURN_IF_ERROR(call.CheckWanted());
    return lane == Lane::kQuick ? allowance.Poll() : absl::OkStatus();
  });
  absl::StatusOr<Piece> piece = query->answer({*query->map, call.backend(), lane, context});
  if (!piece.ok() && allowance.spent()) {
    return call.Submit(Lane::kSlow, [query] { TakeTurn(query, Lane::kSlow); });
  }
  if (call.Failed(piece.status())) return;
  if (piece->is_last) return call.Reply(std::move(piece->bytes));
  call.Write(std::move(piece->bytes), [query, next = piece->next_lane] {
    query->call->Resume(next, [query, next] { TakeTurn(query, next); });
  });
}

}  // namespace

Answerer InPieces(std::function<absl::StatusOr<LongAnswer>(const Work&)> compute) {
  struct Progress {
    std::optional<LongAnswer> answer;
    std::optional<BufferBudget::Lease> lease;
    size_t sent = 0;
  };
  return [compute = std::move(compute),
          progress = std::make_shared<Progress>()](const Work& work) -> absl::StatusOr<Piece> {
    if (!progress->answer) {
      GRIDWEND_ASSIGN_OR_RETURN(progress->answer, compute(work));
      const LongAnswer& answer = *progress->answer;
      const size_t held = answer.holds_items ? answer.items * answer.item_bytes : 0;
      GRIDWEND_RETURN_IF_ERROR(
          progress->lease.emplace(work.backend.buffers()).GrowTo(static_cast<int64_t>(held)));
    }
    const LongAnswer& answer = *progress->answer;
    const size_t first = progress->sent;
    const size_t count = std::min(answer.items - first, kPieceBytes / answer.item_bytes);
    progress->sent += count;
    return Piece{answer.serialise(first, count), progress->sent == answer.items};
  };
}

// Both are needed: a busy machine makes time pass, and a batch polls more often than the engine.
absl::Status QuickAllowance::Poll() {
  constexpr int kFreePolls = 3;
  constexpr std::chrono::milliseconds kFreeTime(3);
  if (polls_++ == 0) first_poll_ = Clock::now();
  spent_ = polls_ > kFreePolls && Clock::now() - first_poll_ > kFreeTime;
  return spent_ ? absl::AbortedError("the work is too slow for the quick lane") : absl::OkStatus();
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
  call->Submit(lane, [query = std::move(query), lane] { TakeTurn(query, lane); });
}

Lane LaneToDescribe(const MapVersion& map) {
  constexpr int64_t kMostQuickCells = 2 << 20;
  const int64_t cells = map.snapshot.cells().bounds().area();
  return cells * std::ssize(map.snapshot.rules().agents) <= kMostQuickCells ? Lane::kQuick
                                                                            : Lane::kSlow;
}

}  // namespace gridwend::server
