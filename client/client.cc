#include "gridwend/client.h"

#include "client/calls/client_core.h"

// Making a client, and its blocking calls. The asynchronous ones behind them are in calls/.
namespace gridwend {

absl::StatusOr<Client> Client::Create(ClientOptions options) {
  if (absl::Status fault = internal::CheckCredentials(options); !fault.ok()) return fault;
  absl::StatusOr<internal::Target> target = internal::MakeTarget(options.addresses);
  if (!target.ok()) return target.status();
  return Client(std::make_unique<internal::ClientCore>(*std::move(target), std::move(options)));
}

Client::Client(std::unique_ptr<internal::ClientCore> core) : core_(std::move(core)) {}
Client::Client(Client&&) noexcept = default;
Client& Client::operator=(Client&&) noexcept = default;
Client::~Client() = default;

absl::StatusOr<MapInfo> Client::UploadMap(const std::string& map, const Grid& grid,
                                          const Rules& rules, const UploadOptions& options) {
  return UploadMapAsync(map, grid, rules, options).Get();
}

absl::StatusOr<MapDescription> Client::GetMap(const std::string& map, const ReadOptions& options) {
  return GetMapAsync(map, options).Get();
}

absl::StatusOr<MapPage> Client::ListMaps(const ListOptions& options) {
  return ListMapsAsync(options).Get();
}

absl::StatusOr<MapContents> Client::DownloadMap(const std::string& map,
                                                const ReadOptions& options) {
  return DownloadMapAsync(map, options).Get();
}

absl::StatusOr<uint64_t> Client::DeleteMap(const std::string& map, const WriteOptions& options) {
  return DeleteMapAsync(map, options).Get();
}

absl::StatusOr<MapInfo> Client::CloneMap(const std::string& map, const std::string& new_name,
                                         const CloneOptions& options) {
  return CloneMapAsync(map, new_name, options).Get();
}

absl::StatusOr<uint64_t> Client::EditMap(const std::string& map, const std::vector<CellEdit>& edits,
                                         const WriteOptions& options) {
  return EditMapAsync(map, edits, options).Get();
}

absl::StatusOr<MapInfo> Client::SetRules(const std::string& map, const Rules& rules,
                                         const WriteOptions& options) {
  return SetRulesAsync(map, rules, options).Get();
}

absl::StatusOr<Path> Client::FindPath(const std::string& map, const PathQuery& query,
                                      const ReadOptions& options) {
  ReadOptions alone = options;
  alone.pipelined = false;
  return FindPathAsync(map, query, alone).Get();
}

absl::StatusOr<PathBatch> Client::FindPaths(const std::string& map,
                                            const std::vector<PathQuery>& queries,
                                            const ReadOptions& options) {
  return FindPathsAsync(map, queries, options).Get();
}

absl::StatusOr<CostField> Client::FindRange(const std::string& map, const RangeQuery& query,
                                            const ReadOptions& options) {
  return FindRangeAsync(map, query, options).Get();
}

absl::StatusOr<CostField> Client::FindFlow(const std::string& map, const FlowQuery& query,
                                           const ReadOptions& options) {
  return FindFlowAsync(map, query, options).Get();
}

absl::StatusOr<CostMatrix> Client::FindCostMatrix(const std::string& map, const MatrixQuery& query,
                                                  const ReadOptions& options) {
  return FindCostMatrixAsync(map, query, options).Get();
}

absl::StatusOr<Nearest> Client::FindNearest(const std::string& map, const NearestQuery& query,
                                            const ReadOptions& options) {
  return FindNearestAsync(map, query, options).Get();
}

absl::StatusOr<Sight> Client::CheckSight(const std::string& map, const SightQuery& query,
                                         const ReadOptions& options) {
  return CheckSightAsync(map, query, options).Get();
}

absl::StatusOr<PathVerdict> Client::VerifyPath(const std::string& map, const VerifyQuery& query,
                                               const ReadOptions& options) {
  return VerifyPathAsync(map, query, options).Get();
}

absl::StatusOr<Inspection> Client::InspectMap(const std::string& map, const InspectQuery& query,
                                              const ReadOptions& options) {
  return InspectMapAsync(map, query, options).Get();
}

absl::StatusOr<Metrics> Client::GetMetrics(const ReadOptions& options) {
  return GetMetricsAsync(options).Get();
}

}  // namespace gridwend
