#pragma once

#include "absl/status/statusor.h"
#include "core/query/query_context.h"
#include "core/snapshot/snapshot.h"
#include "gridwend/queries.h"

// One function for each question. gridwend/queries.h says what they mean.
//
// Each fails with InvalidArgument for an unknown agent, a place off the map or a value beyond its
// limits. A blocked end or an unreachable goal is an answer. Call each inside the context's Run.
// The answer's version is left for the caller to set. Threads may share `snapshot`;
// each needs its own `context`.
namespace gridwend::core {

inline constexpr int kMaxGoals = 1024;

absl::StatusOr<Path> FindPath(const Snapshot& snapshot, const PathQuery& query,
                              QueryContext& context);
absl::StatusOr<CostField> FindRange(const Snapshot& snapshot, const RangeQuery& query,
                                    QueryContext& context);
absl::StatusOr<CostField> FindFlow(const Snapshot& snapshot, const FlowQuery& query,
                                   QueryContext& context);
// The caller bounds the number of pairs.
absl::StatusOr<CostMatrix> FindCostMatrix(const Snapshot& snapshot, const MatrixQuery& query,
                                          QueryContext& context);
absl::StatusOr<Nearest> FindNearest(const Snapshot& snapshot, const NearestQuery& query,
                                    QueryContext& context);
absl::StatusOr<Sight> CheckSight(const Snapshot& snapshot, const SightQuery& query,
                                 QueryContext& context);
absl::StatusOr<PathVerdict> VerifyPath(const Snapshot& snapshot, const VerifyQuery& query,
                                       QueryContext& context);
absl::StatusOr<Inspection> Inspect(const Snapshot& snapshot, const InspectQuery& query,
                                   QueryContext& context);

}  // namespace gridwend::core
