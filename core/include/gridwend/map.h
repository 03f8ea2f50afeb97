#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "gridwend/crowd.h"
#include "gridwend/queries.h"
#include "gridwend/types.h"

namespace gridwend {

// How one query runs.
struct QueryOptions {
  // A query that is still at work after this long fails with DeadlineExceeded.
  absl::Duration timeout = absl::InfiniteDuration();
  // Called on the query's thread about once a millisecond of long work. It may block, to let other
  // work take its turn. An error stops the query, and becomes its result.
  std::function<absl::Status()> pause;
};

// A map in this process, built and ready for questions. Link gridwend::engine.
//
// Threads may share it, and may ask while another edits: a query never waits for a change, reads
// one version throughout, and names it. The first version is 1.
//
// InvalidArgument names the argument and its value. "No path" is an answer, not an error.
class Map {
 public:
  // Uses every core, if the map is large enough to gain.
  static absl::StatusOr<Map> Build(const Grid& grid, const Rules& rules = DefaultRules(),
                                   const BuildOptions& options = {});

  Map(Map&&) noexcept;
  Map& operator=(Map&&) noexcept;
  ~Map();

  // A map at this version, which shares the memory of whatever later edits leave alone.
  Map Clone() const;

  // Each is all or nothing, and returns the new version. Edits are applied in order.
  absl::StatusOr<uint64_t> Edit(const std::vector<CellEdit>& edits);
  absl::StatusOr<uint64_t> EditWorld(const WorldEdit& edit);
  absl::StatusOr<uint64_t> SetRules(const Rules& rules);

  uint64_t version() const;
  Grid grid() const;
  Rules rules() const;
  GraphCounts counts() const;
  // The memory that this version holds, including what it shares with clones.
  int64_t CountBytes() const;

  absl::StatusOr<Path> FindPath(const PathQuery& query, const QueryOptions& options = {}) const;
  absl::StatusOr<CostField> FindRange(const RangeQuery& query,
                                      const QueryOptions& options = {}) const;
  absl::StatusOr<CostField> FindFlow(const FlowQuery& query,
                                     const QueryOptions& options = {}) const;
  absl::StatusOr<DenseFlow> FindDenseFlow(const DenseFlowQuery& query,
                                          const QueryOptions& options = {}) const;
  absl::StatusOr<CostMatrix> FindCostMatrix(const MatrixQuery& query,
                                            const QueryOptions& options = {}) const;
  absl::StatusOr<Nearest> FindNearest(const NearestQuery& query,
                                      const QueryOptions& options = {}) const;
  absl::StatusOr<Sight> CheckSight(const SightQuery& query, const QueryOptions& options = {}) const;
  absl::StatusOr<FieldOfView> FindFieldOfView(const FieldOfViewQuery& query,
                                              const QueryOptions& options = {}) const;
  absl::StatusOr<PathVerdict> VerifyPath(const VerifyQuery& query,
                                         const QueryOptions& options = {}) const;
  absl::StatusOr<CrowdPlan> PlanCrowd(const CrowdQuery& query,
                                      const QueryOptions& options = {}) const;
  absl::StatusOr<Inspection> Inspect(const InspectQuery& query,
                                     const QueryOptions& options = {}) const;

  // Each batch is answered on one version, within one timeout. The obstacles are in the way of all
  // its queries, and a fault in them fails it.
  absl::StatusOr<PathBatch> FindPaths(const std::vector<PathQuery>& queries,
                                      const QueryOptions& options = {}) const;
  // A template, so that FindPaths(queries, {}) is not ambiguous.
  template <typename = void>
  absl::StatusOr<PathBatch> FindPaths(const std::vector<PathQuery>& queries,
                                      const Obstacles& obstacles,
                                      const QueryOptions& options = {}) const;
  absl::StatusOr<Batch<Sight>> CheckSights(const std::vector<SightQuery>& queries,
                                           const Obstacles& obstacles = {},
                                           const QueryOptions& options = {}) const;
  absl::StatusOr<Batch<PathVerdict>> VerifyPaths(const std::vector<VerifyQuery>& queries,
                                                 const Obstacles& obstacles = {},
                                                 const QueryOptions& options = {}) const;

 private:
  class Versions;

  explicit Map(std::unique_ptr<Versions> versions);

  std::unique_ptr<Versions> versions_;
};

}  // namespace gridwend
