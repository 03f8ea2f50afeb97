#pragma once

#include "absl/status/statusor.h"
#include "core/query/query_context.h"
#include "core/query/scene.h"
#include "gridwend/queries.h"

// One function for each question. gridwend/queries.h says what they mean.
//
// Each fails with InvalidArgument for an unknown agent, a place off the map or a value beyond its
// limits. A blocked end or an unreachable goal is an answer. Call each inside the context's Run.
// The answer's version is left for the caller to set. Threads may share `scene`;
// each needs its own `context`.
namespace gridwend::core {

inline constexpr int kMaxGoals = 16384;
inline constexpr double kMaxTurnPoints = 1e9;

absl::StatusOr<Path> FindPath(const Scene& scene, const PathQuery& query, QueryContext& context);
absl::StatusOr<CostField> FindRange(const Scene& scene, const RangeQuery& query,
                                    QueryContext& context);
absl::StatusOr<CostField> FindFlow(const Scene& scene, const FlowQuery& query,
                                   QueryContext& context);
absl::StatusOr<DenseFlow> FindDenseFlow(const Scene& scene, const DenseFlowQuery& query,
                                        QueryContext& context);
// The caller bounds the number of pairs.
absl::StatusOr<CostMatrix> FindCostMatrix(const Scene& scene, const MatrixQuery& query,
                                          QueryContext& context);
absl::StatusOr<Nearest> FindNearest(const Scene& scene, const NearestQuery& query,
                                    QueryContext& context);
absl::StatusOr<Sight> CheckSight(const Scene& scene, const SightQuery& query,
                                 QueryContext& context);
absl::StatusOr<FieldOfView> FindFieldOfView(const Scene& scene, const FieldOfViewQuery& query,
                                            QueryContext& context);
absl::StatusOr<PathVerdict> VerifyPath(const Scene& scene, const VerifyQuery& query,
                                       QueryContext& context);
absl::StatusOr<Inspection> Inspect(const Scene& scene, const InspectQuery& query,
                                   QueryContext& context);

}  // namespace gridwend::core
