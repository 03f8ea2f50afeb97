#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"
#include "core/crowd/plan_crowd.h"
#include "core/query/questions.h"
#include "proto/wire/wire.h"
#include "server/calls/errors.h"
#include "server/calls/query_runner.h"
#include "server/handlers/handlers.h"
#include "server/handlers/lanes.h"
#include "server/handlers/path_answers.h"
#include "server/handlers/slices.h"

namespace gridwend::server {
namespace {

// Up to these sizes, a request starts in the quick lane.
constexpr int kMostQuickBatchQueries = 64;
constexpr int kMostQuickPairs = 256;
constexpr double kMostQuickBudget = 64;
constexpr double kMostQuickRadius = 64;

absl::StatusOr<Piece> AnswerPath(const v1::FindPathRequest& request, const Work& work) {
  GRIDWEND_RETURN_IF_ERROR(Require(request.has_query(), "query"));
  const absl::StatusOr<wire::AnyAnswer> answer =
      AnswerQuery(work.map, nullptr, &request.query(), work.ledger);
  QueryTally(work.task.call()).Add(answer, work.ledger.last_took());
  GRIDWEND_RETURN_IF_ERROR(answer.status());
  const auto& path = std::get<Path>(*answer);
  // A point takes at least two bytes.
  if (2 * path.points.size() <= wire::kMostResponseBytes) {
    Piece piece{wire::Serialise<v1::FindPathResponse>(path)};
    if (piece.bytes.size() <= wire::kMostResponseBytes) return piece;
  }
  return absl::OutOfRangeError(
      absl::StrCat("the path has ", path.points.size(),
                   " points, and is too long for FindPath; use BatchFindPaths"));
}

// Answers a batch a piece at a time, so that its caller gets the first answers early.
class BatchAnswerer {
 public:
  BatchAnswerer(Shared<v1::BatchFindPathsRequest> request, Budget& buffers)
      : request_(std::move(request)), unsent_(buffers) {}

  absl::StatusOr<Piece> NextPiece(const Work& work) {
    if (unsent_.empty()) GRIDWEND_RETURN_IF_ERROR(AnswerSome(work));
    Piece piece{unsent_.TakeMessage()};
    piece.is_last = unsent_.empty() && answered_ == wire::CountQueries(*request_);
    piece.next_lane = unsent_.empty() ? Lane::kSlow : Lane::kQuick;
    return piece;
  }

 private:
  absl::Status AnswerSome(const Work& work) {
    constexpr Seconds kWorkInAPiece{0.05};
    if (request_->has_obstacles() && !shared_) {
      GRIDWEND_ASSIGN_OR_RETURN(shared_,
                                SharedScene::Index(work.map, request_->obstacles(), work.task));
    }
    QueryTally tally(work.task.call());
    absl::Status stopped;
    for (Seconds worked{0}; stopped.ok() && answered_ < wire::CountQueries(*request_) &&
                            unsent_.bytes() < 3 * kPieceBytes && worked < kWorkInAPiece;
         ++answered_) {
      absl::StatusOr<wire::AnyAnswer> answer =
          AnswerQuery(work.map, shared_.get(), wire::QueryOf(*request_, answered_), work.ledger);
      const Seconds took = work.ledger.last_took();
      unsent_.Add(answered_, work.map.version, answer, work.task);
      tally.Add(answer, took);
      worked += took;
      if (!answer.ok()) stopped = work.task.stopped();
    }
    return stopped;
  }

  Shared<v1::BatchFindPathsRequest> request_;
  Shared<SharedScene> shared_;
  int answered_ = 0;
  AnswerQueue unsent_;
};

// Serves a question whose request holds its query. An answer that has lists goes in pieces.
template <typename Response, typename Request, typename Query, typename Answer>
void ServeQuestion(const CallPtr& call, const Shared<Request>& request, Lane lane,
                   Question<Query, Answer> question) {
  const auto answer = [request, question](const Work& work) -> absl::StatusOr<LongAnswer> {
    const auto ask = [&](core::QueryContext& context) -> absl::StatusOr<Answer> {
      GRIDWEND_ASSIGN_OR_RETURN(const Query query, wire::Read<Query>(*request));
      return question(work.map.snapshot, query, context);
    };
    const auto again = [&]() -> const Request& { return *request; };
    GRIDWEND_ASSIGN_OR_RETURN(Answer found, work.ledger.Query(work.map, ask, again));
    found.version = work.map.version;
    const auto kept = std::make_shared<const Answer>(std::move(found));
    return LongAnswer{HeldBytes(*kept), [kept](wire::Cutter& cutter) {
                        const Answer slice = NextSlice(*kept, cutter);
                        return wire::Serialise<Response>(slice, cutter.writer());
                      }};
  };
  PinAndRun(call, *request, lane, InPieces(answer));
}

}  // namespace

void FindPath(const CallPtr& call, const Shared<v1::FindPathRequest>& request) {
  call->NoteUnanswered(1);
  PinAndRun(call, *request, LaneOf(request->query()),
            [request](const Work& work) { return AnswerPath(*request, work); });
}

void BatchFindPaths(const CallPtr& call, const Shared<v1::BatchFindPathsRequest>& request) {
  const int count = wire::CountQueries(*request);
  call->NoteUnanswered(count);
  bool is_quick = count <= kMostQuickBatchQueries;
  for (int i = 0; is_quick && i < count; ++i)
    is_quick = LaneOf(wire::QueryOf(*request, i), request->obstacles()) == Lane::kQuick;
  const auto batch = std::make_shared<BatchAnswerer>(request, call->backend().buffers());
  PinAndRun(call, *request, QuickIf(is_quick),
            [batch](const Work& work) { return batch->NextPiece(work); });
}

void FindRange(const CallPtr& call, const Shared<v1::FindRangeRequest>& request) {
  const bool is_small = request->budget() <= kMostQuickBudget &&
                        request->stops_size() + request->passes_size() <= kMostQuickAreas;
  ServeQuestion<v1::FindRangeResponse>(call, request, QuickIf(is_small, request->mover()),
                                       core::FindRange);
}

void FindFlow(const CallPtr& call, const Shared<v1::FindFlowRequest>& request) {
  ServeQuestion<v1::FindFlowResponse>(call, request, Lane::kSlow, core::FindFlow);
}

void FindDenseFlow(const CallPtr& call, const Shared<v1::FindDenseFlowRequest>& request) {
  ServeQuestion<v1::FindDenseFlowResponse>(call, request, Lane::kSlow, core::FindDenseFlow);
}

void FindCostMatrix(const CallPtr& call, const Shared<v1::FindCostMatrixRequest>& request) {
  const int64_t pairs = int64_t{request->starts_size()} * request->goals_size();
  ServeQuestion<v1::FindCostMatrixResponse>(
      call, request, QuickIf(pairs <= kMostQuickPairs && !request->exact(), request->mover()),
      core::FindCostMatrix);
}

void FindNearest(const CallPtr& call, const Shared<v1::FindNearestRequest>& request) {
  ServeQuestion<v1::FindNearestResponse>(call, request, QuickIf(true, request->mover()),
                                         core::FindNearest);
}

void CheckSight(const CallPtr& call, const Shared<v1::CheckSightRequest>& request) {
  ServeQuestion<v1::CheckSightResponse>(call, request, LaneOfSight(*request), core::CheckSight);
}

void FindFieldOfView(const CallPtr& call, const Shared<v1::FindFieldOfViewRequest>& request) {
  ServeQuestion<v1::FindFieldOfViewResponse>(
      call, request, QuickIf(request->radius() <= kMostQuickRadius, request->mover()),
      core::FindFieldOfView);
}

void VerifyPath(const CallPtr& call, const Shared<v1::VerifyPathRequest>& request) {
  ServeQuestion<v1::VerifyPathResponse>(call, request, LaneOfVerify(*request), core::VerifyPath);
}

void PlanCrowd(const CallPtr& call, const Shared<v1::PlanCrowdRequest>& request) {
  if (call->Failed(CheckLimit("the crowd", int64_t{request->units_size()} * request->ticks(),
                              "moves (units times ticks)",
                              call->backend().options().limits.crowd_moves, "--max-crowd-moves")))
    return;
  ServeQuestion<v1::PlanCrowdResponse>(call, request, Lane::kSlow, core::PlanCrowd);
}

void InspectMap(const CallPtr& call, const Shared<v1::InspectMapRequest>& request) {
  ServeQuestion<v1::InspectMapResponse>(call, request, Lane::kSlow, core::Inspect);
}

}  // namespace gridwend::server
