#include <functional>

#include "client/calls/paths.h"
#include "client/calls/typed_call.h"
#include "gridwend/client.h"

// The client's calls that ask about movement.
namespace gridwend {
namespace internal {
namespace {

// A query beyond this goes alone, so that a server's limit on messages cannot fail its neighbours.
constexpr size_t kMostBytesInPipelinedQuery = size_t{128} << 10;

bool AddBatchAnswers(const v1::BatchFindPathsResponse& response, PathBatch& paths) {
  for (const v1::PathAnswer& answer : response.answers()) {
    const bool goes_on = answer.id() + 1 == paths.size();
    if (!goes_on && answer.id() != paths.size()) return false;
    ReadAnswer(answer, goes_on, goes_on ? paths.back() : paths.emplace_back());
  }
  return true;
}

Assembler<v1::BatchFindPathsResponse, PathBatch> BatchAssembler(std::vector<PathShape> shapes) {
  return {AddBatchAnswers, [shapes = std::move(shapes)](PathBatch& paths) {
            if (paths.size() != shapes.size()) return false;
            for (size_t i = 0; i < paths.size(); ++i) {
              if (paths[i].ok()) FinishPath(shapes[i], *paths[i]);
            }
            return true;
          }};
}

// A path too long for one response is asked for again as a batch of one, which comes in pieces.
// The two requests have the same fields, so the same bytes serve.
void RepeatAsBatch(ClientCore& core, CallPlan plan, PathShape shape, const Promise<Path>& promise) {
  plan.method = "BatchFindPaths";
  plan.kind = CallKind::kStreaming;
  core.Adopt(promise.id(), MakeCall(core, promise.id(), std::move(plan), BatchAssembler({shape}),
                                    [promise](absl::StatusOr<PathBatch> paths) {
                                      promise(paths.ok() ? std::move(paths->front())
                                                         : absl::StatusOr<Path>(paths.status()));
                                    }));
}

Pending<Path> StartUnaryPath(ClientCore& core, const std::string& map, const PathQuery& query,
                             const ReadOptions& options) {
  v1::FindPathRequest request;
  WritePathQuery(query, *request.mutable_query());
  const CallPlan plan = PlanRead(core, "FindPath", CallKind::kUnary, map, options, request);
  const PathShape shape = query.shape;
  const auto finish = [shape](Path& path) {
    FinishPath(shape, path);
    return true;
  };
  const Promise<Path> promise(core);
  const auto done = [&core, plan, shape, promise](absl::StatusOr<Path> path) {
    if (absl::IsOutOfRange(path.status())) {
      RepeatAsBatch(core, plan, shape, promise);
    } else {
      promise(std::move(path));
    }
  };
  core.Submit(promise.id(), MakeCall(core, promise.id(), plan,
                                     Joining<v1::FindPathResponse, Path>(finish), done));
  return promise.pending();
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

Pending<Path> Client::FindPathAsync(const std::string& map, const PathQuery& query,
                                    const ReadOptions& options) {
  if (!options.pipelined) return internal::StartUnaryPath(*core_, map, query, options);
  const internal::Promise<Path> promise(*core_);
  const absl::Duration timeout = options.timeout.value_or(core_->options().timeout);

  v1::StreamPathsRequest request;
  v1::StreamedQuery& streamed = *request.add_queries();
  streamed.set_id(promise.id());
  if (timeout != absl::InfiniteDuration()) {
    streamed.set_timeout_micros(std::max<int64_t>(absl::ToInt64Microseconds(timeout), 1));
  }
  AddressRead(*core_, map, options.min_version, *streamed.mutable_request());
  internal::WritePathQuery(query, *streamed.mutable_request()->mutable_query());
  std::string message = request.SerializeAsString();
  if (message.size() > internal::kMostBytesInPipelinedQuery) {
    return internal::StartUnaryPath(*core_, map, query, options);
  }
  core_->path_streams().Submit({.id = promise.id(),
                                .map = map,
                                .message = std::move(message),
                                .shape = query.shape,
                                .deadline = core_->DeadlineAfter(timeout),
                                .done = promise});
  return promise.pending();
}

Pending<PathBatch> Client::FindPathsAsync(const std::string& map,
                                          const std::vector<PathQuery>& queries,
                                          const ReadOptions& options) {
  if (queries.empty()) return internal::AnswerAtOnce<PathBatch>(*core_, PathBatch());
  google::protobuf::Arena arena;
  auto& request = *google::protobuf::Arena::CreateMessage<v1::BatchFindPathsRequest>(&arena);
  std::vector<PathShape> shapes;
  for (const PathQuery& query : queries) {
    internal::WritePathQuery(query, *request.add_queries());
    shapes.push_back(query.shape);
  }
  return StartCall(*core_,
                   PlanRead(*core_, "BatchFindPaths", CallKind::kStreaming, map, options, request),
                   internal::BatchAssembler(std::move(shapes)));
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
  return Ask<v1::CheckSightRequest, v1::CheckSightResponse, Sight>(
      *core_, "CheckSight", CallKind::kUnary, map, query, options);
}

Pending<PathVerdict> Client::VerifyPathAsync(const std::string& map, const VerifyQuery& query,
                                             const ReadOptions& options) {
  return Ask<v1::VerifyPathRequest, v1::VerifyPathResponse, PathVerdict>(
      *core_, "VerifyPath", CallKind::kUnary, map, query, options);
}

Pending<Inspection> Client::InspectMapAsync(const std::string& map, const InspectQuery& query,
                                            const ReadOptions& options) {
  const auto finish = [graph = query.layer == InspectLayer::kGraph](Inspection& layer) {
    return graph || std::ssize(layer.values) == int64_t{layer.window.width} * layer.window.height;
  };
  return Ask<v1::InspectMapRequest, v1::InspectMapResponse, Inspection>(
      *core_, "InspectMap", CallKind::kStreaming, map, query, options, finish);
}

}  // namespace gridwend
