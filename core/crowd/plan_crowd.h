#pragma once

#include "absl/status/statusor.h"
#include "core/query/query_context.h"
#include "core/query/scene.h"
#include "gridwend/crowd.h"

namespace gridwend::core {

// A question like those of core/query/questions.h. InvalidArgument names the unit and its field.
// The caller bounds the units times the ticks.
absl::StatusOr<CrowdPlan> PlanCrowd(const Scene& scene, const CrowdQuery& query,
                                    QueryContext& context);

}  // namespace gridwend::core
