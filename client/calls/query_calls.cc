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
    if (answer.id() == paths.size()) {
      paths.push_back(Read(answer));
    } else if (!paths.empty() && answer.id() == paths.size() - 1 && paths.back().ok()) {
      AppendPoints(answer.path().coordinates(), paths.back()->points);
    } else {
      return false;
    }
  }
  return true;
}

Reader<v1::BatchFindPathsResponse, PathBatch> BatchReader(std::vector<PathShape> shapes) {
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
  core.Adopt(promise.id(), MakeCall(core, promise.id(), std::move(plan), BatchReader({shape}),
                                    [promise](absl::StatusOr<PathBatch> paths) {
                                      promise(paths.ok() ? std::move(paths->front())
                                                         : absl::StatusOr<Path>(paths.status()));
                                    }));
}

Pending<Path> StartUnaryPath(ClientCore& core, const std::string& map, const PathQuery& query,
                             const ReadOptions& options) {
  v1::FindPathRequest request;
  Write(query, *request.mutable_query());
  const CallPlan plan = PlanRead(core, "FindPath", CallKind::kUnary, map, options, request);
  const PathShape shape = query.shape;
  const auto add = [shape](const v1::FindPathResponse& response, Path& path) {
    path = Read(response.path(), response.version());
    FinishPath(shape, path);
    return response.has_path();
  };
  const Promise<Path> promise(core);
  const auto done = [&core, plan, shape, promise](absl::StatusOr<Path> path) {
    if (absl::IsOutOfRange(path.status())) {
      RepeatAsBatch(core, plan, shape, promise);
    } else {
      promise(std::move(path));
    }
  };
  core.Submit(promise.id(),
              MakeCall(core, promise.id(), plan, Reader<v1::FindPathResponse, Path>{add}, done));
  return promise.pending();
}

template <typename Response>
Reader<Response, CostField> FieldReader() {
  return {[](const Response& response, CostField& field) {
    const v1::FieldCells& cells = response.cells();
    const int count = cells.costs_size();
    if (cells.coordinates_size() != 2 * count || cells.steps_size() != 2 * count) return false;
    field.version = response.version();
    field.blocked = response.blocked();
    for (int i = 0; i < count; ++i) {
      field.cells.push_back({.position = {cells.coordinates(2 * i), cells.coordinates(2 * i + 1)},
                             .cost = cells.costs(i),
                             .step = {cells.steps(2 * i), cells.steps(2 * i + 1)}});
    }
    return true;
  }};
}

Reader<v1::FindCostMatrixResponse, CostMatrix> MatrixReader(size_t rows, size_t columns) {
  return {[columns](const v1::FindCostMatrixResponse& response, CostMatrix& matrix) {
            matrix.version = response.version();
            for (const double cost : response.costs()) {
              if (matrix.costs.empty() || matrix.costs.back().size() == columns) {
                matrix.costs.emplace_back().reserve(columns);
              }
              matrix.costs.back().push_back(cost);
            }
            return true;
          },
          [rows, columns](CostMatrix& matrix) {
            if (columns == 0) matrix.costs.resize(rows);
            return matrix.costs.size() == rows &&
                   (rows == 0 || matrix.costs.back().size() == columns);
          }};
}

}  // namespace
}  // namespace internal

using internal::CallKind;
using internal::Read;
using internal::Reader;
using internal::Write;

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
  Write(query, *streamed.mutable_request()->mutable_query());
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
  if (queries.empty()) {
    const internal::Promise<PathBatch> promise(*core_);
    promise(PathBatch());
    return promise.pending();
  }
  google::protobuf::Arena arena;
  auto& request = *google::protobuf::Arena::CreateMessage<v1::BatchFindPathsRequest>(&arena);
  std::vector<PathShape> shapes;
  for (const PathQuery& query : queries) {
    Write(query, *request.add_queries());
    shapes.push_back(query.shape);
  }
  return StartCall(*core_,
                   PlanRead(*core_, "BatchFindPaths", CallKind::kStreaming, map, options, request),
                   internal::BatchReader(std::move(shapes)));
}

Pending<CostField> Client::FindRangeAsync(const std::string& map, const RangeQuery& query,
                                          const ReadOptions& options) {
  v1::FindRangeRequest request;
  Write(query.mover, *request.mutable_mover());
  Write(query.start, *request.mutable_start());
  request.set_budget(query.budget);
  return StartCall(*core_,
                   PlanRead(*core_, "FindRange", CallKind::kStreaming, map, options, request),
                   internal::FieldReader<v1::FindRangeResponse>());
}

Pending<CostField> Client::FindFlowAsync(const std::string& map, const FlowQuery& query,
                                         const ReadOptions& options) {
  v1::FindFlowRequest request;
  Write(query.mover, *request.mutable_mover());
  for (const Rect& goal : query.goals) Write(goal, *request.add_goals());
  if (query.window) Write(*query.window, *request.mutable_window());
  return StartCall(*core_,
                   PlanRead(*core_, "FindFlow", CallKind::kStreaming, map, options, request),
                   internal::FieldReader<v1::FindFlowResponse>());
}

Pending<CostMatrix> Client::FindCostMatrixAsync(const std::string& map, const MatrixQuery& query,
                                                const ReadOptions& options) {
  v1::FindCostMatrixRequest request;
  Write(query.mover, *request.mutable_mover());
  for (const Point start : query.starts) Write(start, *request.add_starts());
  for (const Point goal : query.goals) Write(goal, *request.add_goals());
  request.set_exact(query.exact);
  return StartCall(*core_,
                   PlanRead(*core_, "FindCostMatrix", CallKind::kStreaming, map, options, request),
                   internal::MatrixReader(query.starts.size(), query.goals.size()));
}

Pending<Nearest> Client::FindNearestAsync(const std::string& map, const NearestQuery& query,
                                          const ReadOptions& options) {
  v1::FindNearestRequest request;
  Write(query.mover, *request.mutable_mover());
  Write(query.point, *request.mutable_point());
  if (query.reachable_from) Write(*query.reachable_from, *request.mutable_reachable_from());
  const auto add = [](const v1::FindNearestResponse& response, Nearest& nearest) {
    nearest.version = response.version();
    if (response.has_position()) nearest.position = Read(response.position());
    return true;
  };
  return StartCall(*core_, PlanRead(*core_, "FindNearest", CallKind::kUnary, map, options, request),
                   Reader<v1::FindNearestResponse, Nearest>{add});
}

Pending<Sight> Client::CheckSightAsync(const std::string& map, const SightQuery& query,
                                       const ReadOptions& options) {
  v1::CheckSightRequest request;
  Write(query.mover, *request.mutable_mover());
  Write(query.start, *request.mutable_start());
  Write(query.end, *request.mutable_end());
  const auto add = [](const v1::CheckSightResponse& response, Sight& sight) {
    sight = {response.version(), response.clear(), Read(response.blocked_at())};
    return true;
  };
  return StartCall(*core_, PlanRead(*core_, "CheckSight", CallKind::kUnary, map, options, request),
                   Reader<v1::CheckSightResponse, Sight>{add});
}

Pending<PathVerdict> Client::VerifyPathAsync(const std::string& map, const VerifyQuery& query,
                                             const ReadOptions& options) {
  v1::VerifyPathRequest request;
  Write(query.mover, *request.mutable_mover());
  for (const Point point : query.points) {
    request.add_coordinates(point.x);
    request.add_coordinates(point.y);
  }
  request.set_any_angle(query.any_angle);
  const auto add = [](const v1::VerifyPathResponse& response, PathVerdict& verdict) {
    verdict = {response.version(), response.valid(), response.cost(), Read(response.broken_at()),
               response.broken_index()};
    return true;
  };
  return StartCall(*core_, PlanRead(*core_, "VerifyPath", CallKind::kUnary, map, options, request),
                   Reader<v1::VerifyPathResponse, PathVerdict>{add});
}

}  // namespace gridwend
