#pragma once

#include <optional>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

#include "client/cli/output.h"
#include "gridwend/client.h"
#include "gridwend/map.h"

namespace gridwend::cli {

// A map that answers questions: a server's, or one built here from a file. Long work shows
// progress.
class OpenMap {
 public:
  // With `for_json`, the first question takes along the one that Style needs.
  OpenMap(std::string name, Client& client, ReadOptions options, bool for_json)
      : name_(std::move(name)), map_(Remote{&client, options, for_json}) {}
  // `info` has what the map cannot tell: its layout, and how it was built.
  OpenMap(std::string name, Map map, MapInfo info, absl::Duration timeout)
      : name_(std::move(name)), map_(Local{std::move(map), std::move(info), timeout}) {}

  const std::string& name() const { return name_; }

  absl::StatusOr<MapDescription> Describe() const;
  absl::StatusOr<MapContents> Download() const;
  // How answers from this map are written in JSON.
  absl::StatusOr<JsonStyle> Style() const;

  absl::StatusOr<Path> FindPath(const PathQuery& query) const {
    return Ask(&Map::FindPath, &Client::FindPathAsync, query);
  }
  absl::StatusOr<CostField> FindRange(const RangeQuery& query) const {
    return Ask(&Map::FindRange, &Client::FindRangeAsync, query);
  }
  absl::StatusOr<CostField> FindFlow(const FlowQuery& query) const {
    return Ask(&Map::FindFlow, &Client::FindFlowAsync, query);
  }
  absl::StatusOr<DenseFlow> FindDenseFlow(const DenseFlowQuery& query) const {
    return Ask(&Map::FindDenseFlow, &Client::FindDenseFlowAsync, query);
  }
  absl::StatusOr<CostMatrix> FindCostMatrix(const MatrixQuery& query) const {
    return Ask(&Map::FindCostMatrix, &Client::FindCostMatrixAsync, query);
  }
  absl::StatusOr<Nearest> FindNearest(const NearestQuery& query) const {
    return Ask(&Map::FindNearest, &Client::FindNearestAsync, query);
  }
  absl::StatusOr<Sight> CheckSight(const SightQuery& query) const {
    return Ask(&Map::CheckSight, &Client::CheckSightAsync, query);
  }
  absl::StatusOr<FieldOfView> FindFieldOfView(const FieldOfViewQuery& query) const {
    return Ask(&Map::FindFieldOfView, &Client::FindFieldOfViewAsync, query);
  }
  absl::StatusOr<PathVerdict> VerifyPath(const VerifyQuery& query) const {
    return Ask(&Map::VerifyPath, &Client::VerifyPathAsync, query);
  }
  absl::StatusOr<CrowdPlan> PlanCrowd(const CrowdQuery& query) const {
    return Ask(&Map::PlanCrowd, &Client::PlanCrowdAsync, query);
  }
  absl::StatusOr<Inspection> Inspect(const InspectQuery& query) const {
    return Ask(&Map::Inspect, &Client::InspectMapAsync, query);
  }

  absl::StatusOr<PathBatch> AskEach(const std::vector<PathQuery>& queries,
                                    const Obstacles& obstacles) const {
    return Ask(&Map::FindPaths<>, &Client::FindPathsAsync<>, queries, obstacles);
  }
  absl::StatusOr<Batch<Sight>> AskEach(const std::vector<SightQuery>& queries,
                                       const Obstacles& obstacles) const {
    return Ask(&Map::CheckSights, &Client::CheckSightsAsync, queries, obstacles);
  }
  absl::StatusOr<Batch<PathVerdict>> AskEach(const std::vector<VerifyQuery>& queries,
                                             const Obstacles& obstacles) const {
    return Ask(&Map::VerifyPaths, &Client::VerifyPathsAsync, queries, obstacles);
  }

 private:
  struct Remote {
    Client* client;
    ReadOptions options;
    bool for_json;
  };
  struct Local {
    Map map;
    MapInfo info;
    absl::Duration timeout;
  };

  template <typename Here, typename... Parts>
  std::invoke_result_t<Here, const Map&, const Parts&..., QueryOptions> Ask(
      Here here, auto there, const Parts&... question) const {
    if (const auto* remote = std::get_if<Remote>(&map_)) {
      const Pending answer = (remote->client->*there)(name_, question..., remote->options);
      if (remote->for_json) StartDescribing(*remote);
      return Await("searching", answer);
    }
    ProgressBar progress("searching");
    const auto show = [&progress] {
      progress.ShowElapsed();
      return absl::OkStatus();
    };
    const auto& local = std::get<Local>(map_);
    return (local.map.*here)(question..., {.timeout = local.timeout, .pause = show});
  }

  void StartDescribing(const Remote& remote) const;

  std::string name_;
  std::variant<Remote, Local> map_;
  mutable std::optional<Pending<MapDescription>> describing_;
  mutable std::optional<JsonStyle> style_;
};

}  // namespace gridwend::cli
