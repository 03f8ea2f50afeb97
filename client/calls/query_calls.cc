#include <algorithm>
#include <functional>
#include <optional>

#include "client/calls/answers.h"
#include "client/calls/typed_call.h"
#include "gridwend/client.h"

// The client's calls that ask about movement.
namespace gridwend {
namespace internal {
namespace {

// A query beyond this goes alone, so that a server's limit on messages cannot fail its neighbours.
constexpr size_t kMostBytesInPipelinedQuery = size_t{128} << 10;

using AnyBatch = Batch<wire::AnyAnswer>;

bool AddBatchAnswers(const v1::BatchFindPathsResponse& response, AnyBatch& answers) {
  for (const v1::PathAnswer& answer : response.answers()) {
    const bool goes_on = answer.id() + 1 == answers.size();
    if (!goes_on && answer.id() != answers.size()) return false;
    ReadAnswer(answer, goes_on, goes_on ? answers.back() : answers.emplace_back());
  }
  return true;
}

// `needs_expanding` has an entry for each query.
template <typename Answer>
std::shared_ptr<Operation> MakeBatchCall(ClientCore& core, uint64_t id, CallPlan plan,
                                         std::vector<bool> needs_expanding,
                                         std::function<void(absl::StatusOr<Batch<Answer>>)> done) {
  const auto is_whole = [count = needs_expanding.size()](const AnyBatch& answers) {
    return answers.size() == count;
  };
  const auto finish = [needs_expanding = std::move(needs_expanding),
                       done = std::move(done)](absl::StatusOr<AnyBatch> any) {
    if (!any.ok()) return done(any.status());
    Batch<Answer> answers;
    answers.reserve(any->size());
    for (size_t i = 0; i < any->size(); ++i)
      answers.push_back(FinishAnswer<Answer>(std::move((*any)[i]), needs_expanding[i]));
    done(std::move(answers));
  };
  return MakeCall(core, id, std::move(plan),
                  Assembler<v1::BatchFindPathsResponse, AnyBatch>{AddBatchAnswers, is_whole},
                  finish);
}

template <typename Query, typename Answer = wire::AnswerTo<Query>>
Pending<Batch<Answer>> StartBatch(ClientCore& core, const std::string& map,
                                  const std::vector<Query>& queries, const Obstacles& obstacles,
                                  const ReadOptions& options) {
  if (queries.empty()) return AnswerAtOnce<Batch<Answer>>(core, Batch<Answer>());
  google::protobuf::Arena arena;
  auto& request = *google::protobuf::Arena::CreateMessage<v1::BatchFindPathsRequest>(&arena);
  wire::Write(obstacles, *request.mutable_obstacles());
  if (request.obstacles().ByteSizeLong() == 0) request.clear_obstacles();
  std::vector<bool> needs_expanding;
  for (const Query& query : queries) {
    WriteQuery(query, wire::Kind<Query>::AddTo(request));
    needs_expanding.push_back(NeedsExpanding(query));
  }
  const Promise<Batch<Answer>> promise(core);
  CallPlan plan = PlanRead(core, "BatchFindPaths", CallKind::kStreaming, map, options, request);
  core.Submit(promise.id(), MakeBatchCall<Answer>(core, promise.id(), std::move(plan),
                                                  std::move(needs_expanding), promise));
  return promise.pending();
}

// Puts the query on a stream. Nothing if it must have a call of its own.
template <typename Query, typename Answer = wire::AnswerTo<Query>>
std::optional<Pending<Answer>> Pipeline(ClientCore& core, const std::string& map,
                                        const Query& query, const ReadOptions& options) {
  if (!options.pipelined) return std::nullopt;
  const Promise<Answer> promise(core);
  const absl::Duration timeout = options.timeout.value_or(core.options().timeout);

  v1::StreamPathsRequest request;
  v1::StreamedQuery& streamed = *request.add_queries();
  streamed.set_id(promise.id());
  if (timeout != absl::InfiniteDuration()) {
    streamed.set_timeout_micros(std::max<int64_t>(absl::ToInt64Microseconds(timeout), 1));
  }
  AddressRead(core, map, options.min_version, *streamed.mutable_request());
  WriteQuery(query, wire::Kind<Query>::AddTo(streamed));
  std::string message = request.SerializeAsString();
  if (message.size() > kMostBytesInPipelinedQuery) return std::nullopt;
  const auto done = [promise,
                     expands = NeedsExpanding(query)](absl::StatusOr<wire::AnyAnswer> any) {
    promise(FinishAnswer<Answer>(std::move(any), expands));
  };
  core.path_streams().Submit({.id = promise.id(),
                              .map = map,
                              .message = std::move(message),
                              .deadline = core.DeadlineAfter(timeout),
                              .done = done});
  return promise.pending();
}

// A path too long for one response is asked for again as a batch of one, which comes in pieces.
// The two requests have the same fields, so the same bytes serve.
void RepeatAsBatch(ClientCore& core, CallPlan plan, bool expands, const Promise<Path>& promise) {
  plan.method = "BatchFindPaths";
  plan.kind = CallKind::kStreaming;
  const auto done = [promise](absl::StatusOr<PathBatch> paths) {
    promise(paths.ok() ? std::move(paths->front()) : absl::StatusOr<Path>(paths.status()));
  };
  core.Adopt(promise.id(),
             MakeBatchCall<Path>(core, promise.id(), std::move(plan), {expands}, done));
}

Pending<Path> StartUnaryPath(ClientCore& core, const std::string& map, const PathQuery& query,
                             const ReadOptions& options) {
  v1::FindPathRequest request;
  WriteQuery(query, *request.mutable_query());
  const CallPlan plan = PlanRead(core, "FindPath", CallKind::kUnary, map, options, request);
  const bool expands = NeedsExpanding(query);
  const auto finish = [expands](Path& path) {
    if (expands) ExpandCorners(path);
    return true;
  };
  const Promise<Path> promise(core);
  const auto done = [&core, plan, expands, promise](absl::StatusOr<Path> path) {
    if (absl::IsOutOfRange(path.status())) {
      RepeatAsBatch(core, plan, expands, promise);
    } else {
      promise(std::move(path));
    }
  };
  core.Submit(promise.id(), MakeCall(core, promise.id(), plan,
                                     Joining<v1::FindPathResponse, Path>(finish), done));
  return promise.pending();
}

bool Fills(const auto& values, const Rect& window) {
  return std::ssize(values) == int64_t{window.width} * window.height;
}

// Cuts the one row that a matrix arrives as.
bool ShapeMatrix(size_t rows, size_t columns, CostMatrix& matrix) {
  const std::vector<double> all = std::move(matrix.costs[0]);
  matrix.costs.clear();
  if (all.size() != rows * columns) return false;
  for (size_t row = 0; row < rows; ++row) {
    matrix.costs.emplace_back(all.begin() + row * columns, all.begin() + (row + 1) * columns);
  }
  return true;
}

template <typename Request, typename Response, typename Answer>
Pending<Answer> Ask(ClientCore& core, const char* method, CallKind kind, const std::string& map,
                    const auto& query, const ReadOptions& options,
                    std::function<bool(Answer&)> finish = {}) {
  Request request;
  wire::Write(query, request);
  return StartCall(core, PlanRead(core, method, kind, map, options, request),
                   Joining<Response, Answer>(std::move(finish)));
}

}  // namespace
}  // namespace internal

using internal::Ask;
using internal::CallKind;
using internal::Pipeline;
using internal::StartBatch;

Pending<Path> Client::FindPathAsync(const std::string& map, const PathQuery& query,
                                    const ReadOptions& options) {
  if (auto pending = Pipeline(*core_, map, query, options)) return *std::move(pending);
  return internal::StartUnaryPath(*core_, map, query, options);
}

Pending<PathBatch> Client::FindPathsAsync(const std::string& map,
                                          const std::vector<PathQuery>& queries,
                                          const ReadOptions& options) {
  return StartBatch(*core_, map, queries, {}, options);
}

template <typename>
Pending<PathBatch> Client::FindPathsAsync(const std::string& map,
                                          const std::vector<PathQuery>& queries,
                                          const Obstacles& obstacles, const ReadOptions& options) {
  return StartBatch(*core_, map, queries, obstacles, options);
}
template Pending<PathBatch> Client::FindPathsAsync(const std::string&,
                                                   const std::vector<PathQuery>&, const Obstacles&,
                                                   const ReadOptions&);

Pending<Batch<Sight>> Client::CheckSightsAsync(const std::string& map,
                                               const std::vector<SightQuery>& queries,
                                               const Obstacles& obstacles,
                                               const ReadOptions& options) {
  return StartBatch(*core_, map, queries, obstacles, options);
}

Pending<Batch<PathVerdict>> Client::VerifyPathsAsync(const std::string& map,
                                                     const std::vector<VerifyQuery>& queries,
                                                     const Obstacles& obstacles,
                                                     const ReadOptions& options) {
  return StartBatch(*core_, map, queries, obstacles, options);
}

Pending<CostField> Client::FindRangeAsync(const std::string& map, const RangeQuery& query,
                                          const ReadOptions& options) {
  return Ask<v1::FindRangeRequest, v1::FindRangeResponse, CostField>(
      *core_, "FindRange", CallKind::kStreaming, map, query, options);
}

Pending<CostField> Client::FindFlowAsync(const std::string& map, const FlowQuery& query,
                                         const ReadOptions& options) {
  return Ask<v1::FindFlowRequest, v1::FindFlowResponse, CostField>(
      *core_, "FindFlow", CallKind::kStreaming, map, query, options);
}

Pending<DenseFlow> Client::FindDenseFlowAsync(const std::string& map, const DenseFlowQuery& query,
                                              const ReadOptions& options) {
  const auto finish = [with_costs = query.with_costs](const DenseFlow& flow) {
    return internal::Fills(flow.steps, flow.window) &&
           flow.costs.size() == (with_costs ? flow.steps.size() : 0);
  };
  return Ask<v1::FindDenseFlowRequest, v1::FindDenseFlowResponse, DenseFlow>(
      *core_, "FindDenseFlow", CallKind::kStreaming, map, query, options, finish);
}

Pending<CostMatrix> Client::FindCostMatrixAsync(const std::string& map, const MatrixQuery& query,
                                                const ReadOptions& options) {
  const auto finish =
      std::bind_front(internal::ShapeMatrix, query.starts.size(), query.goals.size());
  return Ask<v1::FindCostMatrixRequest, v1::FindCostMatrixResponse, CostMatrix>(
      *core_, "FindCostMatrix", CallKind::kStreaming, map, query, options, finish);
}

Pending<Nearest> Client::FindNearestAsync(const std::string& map, const NearestQuery& query,
                                          const ReadOptions& options) {
  return Ask<v1::FindNearestRequest, v1::FindNearestResponse, Nearest>(
      *core_, "FindNearest", CallKind::kUnary, map, query, options);
}

Pending<Sight> Client::CheckSightAsync(const std::string& map, const SightQuery& query,
                                       const ReadOptions& options) {
  if (auto pending = Pipeline(*core_, map, query, options)) return *std::move(pending);
  return Ask<v1::CheckSightRequest, v1::CheckSightResponse, Sight>(
      *core_, "CheckSight", CallKind::kUnary, map, query, options);
}

Pending<FieldOfView> Client::FindFieldOfViewAsync(const std::string& map,
                                                  const FieldOfViewQuery& query,
                                                  const ReadOptions& options) {
  return Ask<v1::FindFieldOfViewRequest, v1::FindFieldOfViewResponse, FieldOfView>(
      *core_, "FindFieldOfView", CallKind::kStreaming, map, query, options);
}

Pending<PathVerdict> Client::VerifyPathAsync(const std::string& map, const VerifyQuery& query,
                                             const ReadOptions& options) {
  if (auto pending = Pipeline(*core_, map, query, options)) return *std::move(pending);
  return Ask<v1::VerifyPathRequest, v1::VerifyPathResponse, PathVerdict>(
      *core_, "VerifyPath", CallKind::kUnary, map, query, options);
}

Pending<CrowdPlan> Client::PlanCrowdAsync(const std::string& map, const CrowdQuery& query,
                                          const ReadOptions& options) {
  const auto finish = [count = query.units.size()](const CrowdPlan& plan) {
    return plan.units.size() == count && std::ranges::all_of(plan.units, [&](const UnitPlan& unit) {
             return std::ssize(unit.cells) - 1 == plan.ticks;
           });
  };
  return Ask<v1::PlanCrowdRequest, v1::PlanCrowdResponse, CrowdPlan>(
      *core_, "PlanCrowd", CallKind::kStreaming, map, query, options, finish);
}

Pending<Inspection> Client::InspectMapAsync(const std::string& map, const InspectQuery& query,
                                            const ReadOptions& options) {
  const auto finish = [graph = query.layer == InspectLayer::kGraph](Inspection& layer) {
    return graph || internal::Fills(layer.values, layer.window);
  };
  return Ask<v1::InspectMapRequest, v1::InspectMapResponse, Inspection>(
      *core_, "InspectMap", CallKind::kStreaming, map, query, options, finish);
}

}  // namespace gridwend
