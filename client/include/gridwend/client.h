#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "gridwend/crowd.h"
#include "gridwend/maps.h"
#include "gridwend/options.h"
#include "gridwend/pending.h"
#include "gridwend/queries.h"
#include "gridwend/types.h"

namespace gridwend {
namespace internal {
class ClientCore;
class MapWatch;
}  // namespace internal

// The changes to one map, in order. After a broken connection it resumes where it was, on any
// replica. Destroying it stops the watch.
class Watcher {
 public:
  explicit Watcher(std::shared_ptr<internal::MapWatch> watch);
  Watcher(Watcher&&) noexcept = default;
  Watcher& operator=(Watcher&& other) noexcept;
  ~Watcher();

  // The next change, or nothing if none comes within `wait`; pass zero to poll. An error is final:
  // NotFound, for one, follows ChangeKind::kDeleted.
  absl::StatusOr<std::optional<MapChange>> Next(absl::Duration wait = absl::InfiniteDuration());

 private:
  std::shared_ptr<internal::MapWatch> watch_;
};

// A connection to one gridwend server, or to several that share a store. Threads may share it.
//
// Each call has a blocking form, and an asynchronous one that returns at once. Calls that fail for
// want of a server are retried, and writes are still applied once. A read sees every version that
// this client has written or been told of, on any replica.
//
// Errors: InvalidArgument names the argument and its value; NotFound is an unknown map;
// ResourceExhausted is an overloaded or full server. "No path" is an answer, not an error.
class Client {
 public:
  // Checks the options; the first call makes the connection.
  static absl::StatusOr<Client> Create(ClientOptions options = {});

  Client(Client&&) noexcept;
  Client& operator=(Client&&) noexcept;
  // Unfinished calls end with Cancelled. Do not destroy a client from one of its callbacks.
  ~Client();

  // Creates or replaces a map. After a failure, the old map goes on serving.
  absl::StatusOr<MapInfo> UploadMap(const std::string& map, const Grid& grid, const Rules& rules,
                                    const UploadOptions& options = {}) {
    return UploadMapAsync(map, grid, rules, options).Get();
  }
  absl::StatusOr<MapDescription> GetMap(const std::string& map, const ReadOptions& options = {}) {
    return GetMapAsync(map, options).Get();
  }
  absl::StatusOr<MapPage> ListMaps(const ListOptions& options = {}) {
    return ListMapsAsync(options).Get();
  }
  absl::StatusOr<MapContents> DownloadMap(const std::string& map, const ReadOptions& options = {}) {
    return DownloadMapAsync(map, options).Get();
  }
  // Returns a version above all that the map had.
  absl::StatusOr<uint64_t> DeleteMap(const std::string& map, const WriteOptions& options = {}) {
    return DeleteMapAsync(map, options).Get();
  }
  // The clone shares whatever later edits leave alone, and outlives its source.
  absl::StatusOr<MapInfo> CloneMap(const std::string& map, const std::string& new_name,
                                   const CloneOptions& options = {}) {
    return CloneMapAsync(map, new_name, options).Get();
  }
  // Applies the edits in order, all or nothing. Returns the new version.
  absl::StatusOr<uint64_t> EditMap(const std::string& map, const std::vector<CellEdit>& edits,
                                   const WriteOptions& options = {}) {
    return EditMapAsync(map, edits, options).Get();
  }
  // The same for cells, links and fences together. An edit travels whole, in at most 64 MiB.
  absl::StatusOr<uint64_t> EditWorld(const std::string& map, const WorldEdit& edit,
                                     const WriteOptions& options = {}) {
    return EditWorldAsync(map, edit, options).Get();
  }
  absl::StatusOr<MapInfo> SetRules(const std::string& map, const Rules& rules,
                                   const WriteOptions& options = {}) {
    return SetRulesAsync(map, rules, options).Get();
  }
  // Returns at once; errors come from Watcher::Next.
  Watcher WatchMap(const std::string& map, const WatchOptions& options = {});

  absl::StatusOr<Path> FindPath(const std::string& map, const PathQuery& query,
                                const ReadOptions& options = {}) {
    return FindPathAsync(map, query, Alone(options)).Get();
  }
  absl::StatusOr<CostField> FindRange(const std::string& map, const RangeQuery& query,
                                      const ReadOptions& options = {}) {
    return FindRangeAsync(map, query, options).Get();
  }
  absl::StatusOr<CostField> FindFlow(const std::string& map, const FlowQuery& query,
                                     const ReadOptions& options = {}) {
    return FindFlowAsync(map, query, options).Get();
  }
  absl::StatusOr<DenseFlow> FindDenseFlow(const std::string& map, const DenseFlowQuery& query,
                                          const ReadOptions& options = {}) {
    return FindDenseFlowAsync(map, query, options).Get();
  }
  absl::StatusOr<CostMatrix> FindCostMatrix(const std::string& map, const MatrixQuery& query,
                                            const ReadOptions& options = {}) {
    return FindCostMatrixAsync(map, query, options).Get();
  }
  absl::StatusOr<Nearest> FindNearest(const std::string& map, const NearestQuery& query,
                                      const ReadOptions& options = {}) {
    return FindNearestAsync(map, query, options).Get();
  }
  absl::StatusOr<Sight> CheckSight(const std::string& map, const SightQuery& query,
                                   const ReadOptions& options = {}) {
    return CheckSightAsync(map, query, Alone(options)).Get();
  }
  absl::StatusOr<FieldOfView> FindFieldOfView(const std::string& map, const FieldOfViewQuery& query,
                                              const ReadOptions& options = {}) {
    return FindFieldOfViewAsync(map, query, options).Get();
  }
  absl::StatusOr<PathVerdict> VerifyPath(const std::string& map, const VerifyQuery& query,
                                         const ReadOptions& options = {}) {
    return VerifyPathAsync(map, query, Alone(options)).Get();
  }
  absl::StatusOr<CrowdPlan> PlanCrowd(const std::string& map, const CrowdQuery& query,
                                      const ReadOptions& options = {}) {
    return PlanCrowdAsync(map, query, options).Get();
  }
  absl::StatusOr<Inspection> InspectMap(const std::string& map, const InspectQuery& query,
                                        const ReadOptions& options = {}) {
    return InspectMapAsync(map, query, options).Get();
  }

  // Each batch answers up to 10,000 queries on one version. The obstacles are in the way of all of
  // them, and a fault in those fails it.
  absl::StatusOr<PathBatch> FindPaths(const std::string& map, const std::vector<PathQuery>& queries,
                                      const ReadOptions& options = {}) {
    return FindPathsAsync(map, queries, options).Get();
  }
  // A template, so that FindPaths(map, queries, {}) is not ambiguous.
  template <typename = void>
  absl::StatusOr<PathBatch> FindPaths(const std::string& map, const std::vector<PathQuery>& queries,
                                      const Obstacles& obstacles, const ReadOptions& options = {}) {
    return FindPathsAsync(map, queries, obstacles, options).Get();
  }
  absl::StatusOr<Batch<Sight>> CheckSights(const std::string& map,
                                           const std::vector<SightQuery>& queries,
                                           const Obstacles& obstacles = {},
                                           const ReadOptions& options = {}) {
    return CheckSightsAsync(map, queries, obstacles, options).Get();
  }
  absl::StatusOr<Batch<PathVerdict>> VerifyPaths(const std::string& map,
                                                 const std::vector<VerifyQuery>& queries,
                                                 const Obstacles& obstacles = {},
                                                 const ReadOptions& options = {}) {
    return VerifyPathsAsync(map, queries, obstacles, options).Get();
  }

  // Each asks one server. CheckHealth does not retry, and prefers a server that is serving.
  absl::StatusOr<Health> CheckHealth(const ReadOptions& options = {});
  absl::StatusOr<Metrics> GetMetrics(const ReadOptions& options = {}) {
    return GetMetricsAsync(options).Get();
  }

  // The asynchronous forms copy their arguments. Calls in flight together run in any order.
  Pending<MapInfo> UploadMapAsync(const std::string& map, const Grid& grid, const Rules& rules,
                                  const UploadOptions& options = {});
  Pending<MapDescription> GetMapAsync(const std::string& map, const ReadOptions& options = {});
  Pending<MapPage> ListMapsAsync(const ListOptions& options = {});
  Pending<MapContents> DownloadMapAsync(const std::string& map, const ReadOptions& options = {});
  Pending<uint64_t> DeleteMapAsync(const std::string& map, const WriteOptions& options = {});
  Pending<MapInfo> CloneMapAsync(const std::string& map, const std::string& new_name,
                                 const CloneOptions& options = {});
  Pending<uint64_t> EditMapAsync(const std::string& map, const std::vector<CellEdit>& edits,
                                 const WriteOptions& options = {});
  Pending<uint64_t> EditWorldAsync(const std::string& map, const WorldEdit& edit,
                                   const WriteOptions& options = {});
  Pending<MapInfo> SetRulesAsync(const std::string& map, const Rules& rules,
                                 const WriteOptions& options = {});
  Pending<PathBatch> FindPathsAsync(const std::string& map, const std::vector<PathQuery>& queries,
                                    const ReadOptions& options = {});
  template <typename = void>
  Pending<PathBatch> FindPathsAsync(const std::string& map, const std::vector<PathQuery>& queries,
                                    const Obstacles& obstacles, const ReadOptions& options = {});
  Pending<Batch<Sight>> CheckSightsAsync(const std::string& map,
                                         const std::vector<SightQuery>& queries,
                                         const Obstacles& obstacles = {},
                                         const ReadOptions& options = {});
  Pending<Batch<PathVerdict>> VerifyPathsAsync(const std::string& map,
                                               const std::vector<VerifyQuery>& queries,
                                               const Obstacles& obstacles = {},
                                               const ReadOptions& options = {});
  Pending<CostField> FindRangeAsync(const std::string& map, const RangeQuery& query,
                                    const ReadOptions& options = {});
  Pending<CostField> FindFlowAsync(const std::string& map, const FlowQuery& query,
                                   const ReadOptions& options = {});
  Pending<DenseFlow> FindDenseFlowAsync(const std::string& map, const DenseFlowQuery& query,
                                        const ReadOptions& options = {});
  Pending<CostMatrix> FindCostMatrixAsync(const std::string& map, const MatrixQuery& query,
                                          const ReadOptions& options = {});
  Pending<Nearest> FindNearestAsync(const std::string& map, const NearestQuery& query,
                                    const ReadOptions& options = {});
  Pending<FieldOfView> FindFieldOfViewAsync(const std::string& map, const FieldOfViewQuery& query,
                                            const ReadOptions& options = {});
  Pending<CrowdPlan> PlanCrowdAsync(const std::string& map, const CrowdQuery& query,
                                    const ReadOptions& options = {});
  Pending<Inspection> InspectMapAsync(const std::string& map, const InspectQuery& query,
                                      const ReadOptions& options = {});
  Pending<Metrics> GetMetricsAsync(const ReadOptions& options = {});
  // These three share streams, many to a message, which is much cheaper than a call for each.
  Pending<Path> FindPathAsync(const std::string& map, const PathQuery& query,
                              const ReadOptions& options = {});
  Pending<Sight> CheckSightAsync(const std::string& map, const SightQuery& query,
                                 const ReadOptions& options = {});
  Pending<PathVerdict> VerifyPathAsync(const std::string& map, const VerifyQuery& query,
                                       const ReadOptions& options = {});

 private:
  explicit Client(std::unique_ptr<internal::ClientCore> core);

  static ReadOptions Alone(ReadOptions options) {
    options.pipelined = false;
    return options;
  }

  std::unique_ptr<internal::ClientCore> core_;
};

// Whether a call failed because no healthy server could be reached, and not because one refused.
bool IsUnreachable(const absl::Status& status);

}  // namespace gridwend
