#include <algorithm>

#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"
#include "core/search/cost_fields.h"
#include "core/search/cost_matrix.h"
#include "core/search/probes.h"
#include "server/rpc/convert.h"
#include "server/rpc/handlers.h"
#include "server/rpc/path_answers.h"
#include "server/rpc/query_runner.h"

namespace gridwend::server {
namespace {

// Up to these sizes, a request starts in the quick lane.
constexpr int kMostQuickBatchQueries = 64;
constexpr int kMostQuickPairs = 256;
constexpr int kMostQuickCoordinates = 1 << 16;
constexpr double kMostQuickBudget = 64;

constexpr size_t kMostResponseBytes = 4 << 20;

Lane QuickIf(bool is_small, const v1::Mover& mover) {
  return is_small && !mover.has_own_agent() ? Lane::kQuick : Lane::kSlow;
}

template <typename Query>
absl::StatusOr<Query> QueryFor(const v1::Mover& mover, const Work& work) {
  Query query;
  GRIDWEND_RETURN_IF_ERROR(FromProto(mover, query.mover));
  query.mover.interrupt = work.interrupt;
  return query;
}

template <typename Response>
Response ResponseAt(core::Version version) {
  Response response;
  response.set_version(version);
  return response;
}

absl::StatusOr<Piece> AnswerPath(const v1::FindPathRequest& request, const Work& work) {
  GRIDWEND_RETURN_IF_ERROR(Require(request.has_query(), "query"));
  GRIDWEND_ASSIGN_OR_RETURN(const core::PathResult path,
                            PathSearcher(work.interrupt).Find(work.map.snapshot, request.query()));
  ++work.backend.counters().path_queries;
  auto response = ResponseAt<v1::FindPathResponse>(work.map.version);
  ToProto(path, path.points, *response.mutable_path());
  Piece piece{response.SerializeAsString()};
  if (piece.bytes.size() <= kMostResponseBytes) return piece;
  return absl::OutOfRangeError(absl::StrCat("the path has ", path.points.size(),
                                            " points, too many for FindPath; use BatchFindPaths"));
}

// Answers a batch in turns, so that a long one shares its thread with other slow work.
class BatchAnswerer {
 public:
  explicit BatchAnswerer(Shared<v1::BatchFindPathsRequest> request)
      : request_(std::move(request)) {}

  absl::StatusOr<Piece> operator()(const Work& work) {
    if (unsent_.empty()) GRIDWEND_RETURN_IF_ERROR(AnswerSome(work));
    Piece piece{unsent_.TakeMessage()};
    piece.is_last = unsent_.empty() && answered_ == request_->queries_size();
    piece.next_lane = unsent_.empty() ? Lane::kSlow : Lane::kQuick;
    return piece;
  }

 private:
  absl::Status AnswerSome(const Work& work) {
    constexpr int kQueriesPerCheck = 16;
    const Clock::time_point turn_end = FromNow(std::chrono::milliseconds(50));
    PathSearcher searcher(work.interrupt);
    AnswerQueue answers;
    int next = answered_;
    while (next < request_->queries_size() && answers.bytes() < 3 * kPieceBytes) {
      const v1::PathQuery& query = request_->queries(next);
      const absl::StatusOr<core::PathResult> path = searcher.Find(work.map.snapshot, query);
      answers.Add(next++, work.map.version, path);
      if (path.ok() && next % kQueriesPerCheck != 0 && LaneOf(query) == Lane::kQuick) continue;
      GRIDWEND_RETURN_IF_ERROR(work.interrupt());
      if (work.lane == Lane::kSlow && Clock::now() > turn_end) break;
    }
    work.backend.counters().path_queries += next - answered_;
    answered_ = next;
    unsent_ = std::move(answers);
    return absl::OkStatus();
  }

  Shared<v1::BatchFindPathsRequest> request_;
  int answered_ = 0;
  AnswerQueue unsent_;
};

template <typename Response>
LongAnswer FieldAnswer(core::CostField field, core::Version version) {
  const auto kept = std::make_shared<const core::CostField>(std::move(field));
  const auto serialise = [kept, version](size_t first, size_t count) {
    auto response = ResponseAt<Response>(version);
    response.set_blocked(kept->blocked);
    v1::FieldCells& out = *response.mutable_cells();
    for (const core::FieldCell& cell : std::span(kept->cells).subspan(first, count)) {
      out.add_coordinates(cell.x);
      out.add_coordinates(cell.y);
      out.add_costs(cell.cost);
      out.add_steps(cell.dx);
      out.add_steps(cell.dy);
    }
    return response.SerializeAsString();
  };
  return {
      .items = kept->cells.size(), .item_bytes = sizeof(core::FieldCell), .serialise = serialise};
}

absl::StatusOr<LongAnswer> AnswerRange(const v1::FindRangeRequest& request, const Work& work) {
  GRIDWEND_RETURN_IF_ERROR(Require(request.has_start(), "start"));
  GRIDWEND_ASSIGN_OR_RETURN(auto query, QueryFor<core::RangeQuery>(request.mover(), work));
  query.start = FromProto(request.start());
  query.budget = request.budget();
  GRIDWEND_ASSIGN_OR_RETURN(auto field, core::FindRange(work.map.snapshot, query, work.scratch));
  return FieldAnswer<v1::FindRangeResponse>(std::move(field), work.map.version);
}

absl::StatusOr<LongAnswer> AnswerFlow(const v1::FindFlowRequest& request, const Work& work) {
  GRIDWEND_ASSIGN_OR_RETURN(auto query, QueryFor<core::FlowQuery>(request.mover(), work));
  for (const v1::Rect& goal : request.goals()) query.goals.push_back(FromProto(goal));
  if (request.has_window()) query.window = FromProto(request.window());
  GRIDWEND_ASSIGN_OR_RETURN(auto field, core::FindFlow(work.map.snapshot, query, work.scratch));
  return FieldAnswer<v1::FindFlowResponse>(std::move(field), work.map.version);
}

absl::StatusOr<LongAnswer> AnswerMatrix(const v1::FindCostMatrixRequest& request,
                                        const Work& work) {
  GRIDWEND_ASSIGN_OR_RETURN(auto query, QueryFor<core::MatrixQuery>(request.mover(), work));
  query.starts = FromProto(request.starts());
  query.goals = FromProto(request.goals());
  query.exact = request.exact();
  GRIDWEND_ASSIGN_OR_RETURN(auto costs,
                            core::FindCostMatrix(work.map.snapshot, query, work.scratch));
  const auto kept = std::make_shared<const std::vector<double>>(std::move(costs));
  const auto serialise = [kept, version = work.map.version](size_t first, size_t count) {
    auto response = ResponseAt<v1::FindCostMatrixResponse>(version);
    response.mutable_costs()->Add(kept->begin() + first, kept->begin() + first + count);
    return response.SerializeAsString();
  };
  return LongAnswer{.items = kept->size(), .item_bytes = sizeof(double), .serialise = serialise};
}

absl::StatusOr<Piece> AnswerNearest(const v1::FindNearestRequest& request, const Work& work) {
  GRIDWEND_RETURN_IF_ERROR(Require(request.has_point(), "point"));
  GRIDWEND_ASSIGN_OR_RETURN(auto query, QueryFor<core::NearestQuery>(request.mover(), work));
  query.point = FromProto(request.point());
  if (request.has_reachable_from()) query.reachable_from = FromProto(request.reachable_from());
  GRIDWEND_ASSIGN_OR_RETURN(const auto position, core::FindNearest(work.map.snapshot, query));
  auto response = ResponseAt<v1::FindNearestResponse>(work.map.version);
  if (position) ToProto(*position, *response.mutable_position());
  return Piece{response.SerializeAsString()};
}

absl::StatusOr<Piece> AnswerSight(const v1::CheckSightRequest& request, const Work& work) {
  GRIDWEND_RETURN_IF_ERROR(Require(request.has_start(), "start"));
  GRIDWEND_RETURN_IF_ERROR(Require(request.has_end(), "end"));
  GRIDWEND_ASSIGN_OR_RETURN(auto query, QueryFor<core::SightQuery>(request.mover(), work));
  query.from = FromProto(request.start());
  query.to = FromProto(request.end());
  GRIDWEND_ASSIGN_OR_RETURN(const auto blocked_at, core::FindObstruction(work.map.snapshot, query));
  auto response = ResponseAt<v1::CheckSightResponse>(work.map.version);
  response.set_clear(!blocked_at);
  if (blocked_at) ToProto(*blocked_at, *response.mutable_blocked_at());
  return Piece{response.SerializeAsString()};
}

absl::StatusOr<Piece> AnswerVerify(const v1::VerifyPathRequest& request, const Work& work) {
  const auto& coordinates = request.coordinates();
  if (coordinates.size() % 2 != 0) {
    return absl::InvalidArgumentError(absl::StrCat(
        "coordinates has ", coordinates.size(), " numbers; it needs an x and a y for each point"));
  }
  GRIDWEND_ASSIGN_OR_RETURN(auto query, QueryFor<core::VerifyQuery>(request.mover(), work));
  for (int i = 0; i < coordinates.size(); i += 2) {
    query.points.push_back({coordinates[i], coordinates[i + 1]});
  }
  query.any_angle = request.any_angle();
  GRIDWEND_ASSIGN_OR_RETURN(const auto verdict, core::VerifyPath(work.map.snapshot, query));
  auto response = ResponseAt<v1::VerifyPathResponse>(work.map.version);
  response.set_valid(verdict.valid);
  response.set_cost(verdict.cost);
  if (!verdict.valid) {
    ToProto(verdict.broken_at, *response.mutable_broken_at());
    response.set_broken_index(verdict.broken_index);
  }
  return Piece{response.SerializeAsString()};
}

}  // namespace

void FindPath(const CallPtr& call, const Shared<v1::FindPathRequest>& request) {
  ServeQuery(call, request, LaneOf(request->query()), AnswerPath);
}

void BatchFindPaths(const CallPtr& call, const Shared<v1::BatchFindPathsRequest>& request) {
  const auto& queries = request->queries();
  if (call->Failed(CheckLimit("the batch", queries.size(), "queries",
                              call->backend().options().limits.batch_queries,
                              "--max-batch-queries"))) {
    return;
  }
  const bool is_quick = queries.size() <= kMostQuickBatchQueries &&
                        std::all_of(queries.begin(), queries.end(), [](const v1::PathQuery& query) {
                          return LaneOf(query) == Lane::kQuick;
                        });
  PinAndRun(call, *request, is_quick ? Lane::kQuick : Lane::kSlow, BatchAnswerer(request));
}

void FindRange(const CallPtr& call, const Shared<v1::FindRangeRequest>& request) {
  ServeQuery(call, request, QuickIf(request->budget() <= kMostQuickBudget, request->mover()),
             AnswerRange);
}

void FindFlow(const CallPtr& call, const Shared<v1::FindFlowRequest>& request) {
  ServeQuery(call, request, Lane::kSlow, AnswerFlow);
}

void FindCostMatrix(const CallPtr& call, const Shared<v1::FindCostMatrixRequest>& request) {
  const int64_t pairs = int64_t{request->starts_size()} * request->goals_size();
  if (call->Failed(CheckLimit("the matrix", pairs, "pairs",
                              call->backend().options().limits.matrix_pairs,
                              "--max-matrix-pairs"))) {
    return;
  }
  ServeQuery(call, request,
             QuickIf(pairs <= kMostQuickPairs && !request->exact(), request->mover()),
             AnswerMatrix);
}

void FindNearest(const CallPtr& call, const Shared<v1::FindNearestRequest>& request) {
  ServeQuery(call, request, QuickIf(true, request->mover()), AnswerNearest);
}

void CheckSight(const CallPtr& call, const Shared<v1::CheckSightRequest>& request) {
  ServeQuery(call, request, Lane::kQuick, AnswerSight);
}

void VerifyPath(const CallPtr& call, const Shared<v1::VerifyPathRequest>& request) {
  const bool is_short = request->coordinates_size() <= kMostQuickCoordinates;
  ServeQuery(call, request, is_short ? Lane::kQuick : Lane::kSlow, AnswerVerify);
}

}  // namespace gridwend::server
