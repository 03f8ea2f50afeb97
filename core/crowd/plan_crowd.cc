#include "core/crowd/plan_crowd.h"

namespace gridwend::core {

absl::StatusOr<CrowdPlan> PlanCrowd(const Scene& /*scene*/, const CrowdQuery& /*query*/,
                                    QueryContext& /*context*/) {
  return absl::UnimplementedError("crowds cannot be planned yet");
}

}  // namespace gridwend::core
