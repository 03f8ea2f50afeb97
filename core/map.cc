#include "gridwend/map.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "core/base/status_macros.h"
#include "core/crowd/plan_crowd.h"
#include "core/query/questions.h"

namespace gridwend {

class Map::Versions {
 public:
  struct Version {
    uint64_t number;
    core::Snapshot snapshot;
  };

  Versions(Version first, std::shared_ptr<core::ScratchPool> pool)
      : scratch(std::move(pool)), latest_(std::make_shared<Version>(std::move(first))) {}

  std::shared_ptr<const Version> Pin() const {
    const std::scoped_lock lock(latest_mutex_);
    return latest_;
  }

  // `derive` makes the next snapshot from the latest.
  absl::StatusOr<uint64_t> Change(const auto& derive) {
    const std::scoped_lock changing(change_mutex_);
    const std::shared_ptr<const Version> old = Pin();
    GRIDWEND_ASSIGN_OR_RETURN(core::Snapshot next, derive(old->snapshot));
    const std::scoped_lock lock(latest_mutex_);
    latest_ = std::make_shared<Version>(Version{old->number + 1, std::move(next)});
    return latest_->number;
  }

  core::QueryContext ContextFor(const QueryOptions& options) const {
    using Clock = core::QueryContext::Clock;
    if (options.timeout > absl::Hours(24 * 365))
      return {*scratch, Clock::time_point::max(), options.pause};
    return {
        *scratch,
        Clock::now() + absl::ToChronoNanoseconds(std::max(options.timeout, absl::ZeroDuration())),
        options.pause};
  }

  auto Ask(const auto& question, const auto& query, const QueryOptions& options) const {
    const std::shared_ptr<const Version> version = Pin();
    core::QueryContext context = ContextFor(options);
    auto answer = context.Run([&] { return question(version->snapshot, query, context); });
    if (answer.ok()) answer->version = version->number;
    return answer;
  }

  template <typename Answer, typename Query>
  absl::StatusOr<Batch<Answer>> AskEach(
      absl::StatusOr<Answer> (&question)(const core::Scene&, const Query&, core::QueryContext&),
      const std::vector<Query>& queries, const Obstacles& obstacles,
      const QueryOptions& options) const {
    const std::shared_ptr<const Version> version = Pin();
    core::QueryContext context = ContextFor(options);
    const auto index = [&] { return core::Scene::With(version->snapshot, obstacles); };
    GRIDWEND_ASSIGN_OR_RETURN(const core::Scene scene, context.Run(index));
    Batch<Answer> answers;
    for (const Query& query : queries) {
      auto& answer =
          answers.emplace_back(context.Run([&] { return question(scene, query, context); }));
      if (answer.ok()) answer->version = version->number;
      GRIDWEND_RETURN_IF_ERROR(context.stopped());
    }
    return answers;
  }

  // Clones share it, so that it grows with the queries that run at once, and not with the maps.
  const std::shared_ptr<core::ScratchPool> scratch;

 private:
  std::mutex change_mutex_;
  mutable std::mutex latest_mutex_;
  std::shared_ptr<const Version> latest_;
};

absl::StatusOr<Map> Map::Build(const Grid& grid, const Rules& rules, const BuildOptions& options) {
  GRIDWEND_ASSIGN_OR_RETURN(auto world, core::World::Create(grid));
  GRIDWEND_ASSIGN_OR_RETURN(auto snapshot, core::Snapshot::Build(std::move(world), rules, options));
  return Map(std::make_unique<Versions>(Versions::Version{1, std::move(snapshot)},
                                        std::make_shared<core::ScratchPool>()));
}

Map::Map(std::unique_ptr<Versions> versions) : versions_(std::move(versions)) {}
Map::Map(Map&&) noexcept = default;
Map& Map::operator=(Map&&) noexcept = default;
Map::~Map() = default;

Map Map::Clone() const {
  return Map(std::make_unique<Versions>(*versions_->Pin(), versions_->scratch));
}

absl::StatusOr<uint64_t> Map::Edit(const std::vector<CellEdit>& edits) {
  return EditWorld({.cells = edits});
}

absl::StatusOr<uint64_t> Map::EditWorld(const WorldEdit& edit) {
  return versions_->Change([&](const core::Snapshot& old) -> absl::StatusOr<core::Snapshot> {
    GRIDWEND_ASSIGN_OR_RETURN(const auto change, core::ResolveEdit(old.rules(), edit));
    return old.WithChange(change);
  });
}

absl::StatusOr<uint64_t> Map::SetRules(const Rules& rules) {
  return versions_->Change([&](const core::Snapshot& old) { return old.WithRules(rules); });
}

uint64_t Map::version() const { return versions_->Pin()->number; }
Rules Map::rules() const { return versions_->Pin()->snapshot.rules(); }
GraphCounts Map::counts() const { return versions_->Pin()->snapshot.counts(); }
int64_t Map::CountBytes() const { return versions_->Pin()->snapshot.CountBytes(); }

Grid Map::grid() const { return versions_->Pin()->snapshot.world().ToGrid(); }

absl::StatusOr<Path> Map::FindPath(const PathQuery& query, const QueryOptions& options) const {
  return versions_->Ask(core::FindPath, query, options);
}

absl::StatusOr<CostField> Map::FindRange(const RangeQuery& query,
                                         const QueryOptions& options) const {
  return versions_->Ask(core::FindRange, query, options);
}

absl::StatusOr<CostField> Map::FindFlow(const FlowQuery& query, const QueryOptions& options) const {
  return versions_->Ask(core::FindFlow, query, options);
}

absl::StatusOr<DenseFlow> Map::FindDenseFlow(const DenseFlowQuery& query,
                                             const QueryOptions& options) const {
  return versions_->Ask(core::FindDenseFlow, query, options);
}

absl::StatusOr<CostMatrix> Map::FindCostMatrix(const MatrixQuery& query,
                                               const QueryOptions& options) const {
  return versions_->Ask(core::FindCostMatrix, query, options);
}

absl::StatusOr<Nearest> Map::FindNearest(const NearestQuery& query,
                                         const QueryOptions& options) const {
  return versions_->Ask(core::FindNearest, query, options);
}

absl::StatusOr<Sight> Map::CheckSight(const SightQuery& query, const QueryOptions& options) const {
  return versions_->Ask(core::CheckSight, query, options);
}

absl::StatusOr<FieldOfView> Map::FindFieldOfView(const FieldOfViewQuery& query,
                                                 const QueryOptions& options) const {
  return versions_->Ask(core::FindFieldOfView, query, options);
}

absl::StatusOr<PathVerdict> Map::VerifyPath(const VerifyQuery& query,
                                            const QueryOptions& options) const {
  return versions_->Ask(core::VerifyPath, query, options);
}

absl::StatusOr<CrowdPlan> Map::PlanCrowd(const CrowdQuery& query,
                                         const QueryOptions& options) const {
  return versions_->Ask(core::PlanCrowd, query, options);
}

absl::StatusOr<Inspection> Map::Inspect(const InspectQuery& query,
                                        const QueryOptions& options) const {
  return versions_->Ask(core::Inspect, query, options);
}

absl::StatusOr<PathBatch> Map::FindPaths(const std::vector<PathQuery>& queries,
                                         const QueryOptions& options) const {
  return versions_->AskEach(core::FindPath, queries, {}, options);
}

template <typename>
absl::StatusOr<PathBatch> Map::FindPaths(const std::vector<PathQuery>& queries,
                                         const Obstacles& obstacles,
                                         const QueryOptions& options) const {
  return versions_->AskEach(core::FindPath, queries, obstacles, options);
}
template absl::StatusOr<PathBatch> Map::FindPaths(const std::vector<PathQuery>&, const Obstacles&,
                                                  const QueryOptions&) const;

absl::StatusOr<Batch<Sight>> Map::CheckSights(const std::vector<SightQuery>& queries,
                                              const Obstacles& obstacles,
                                              const QueryOptions& options) const {
  return versions_->AskEach(core::CheckSight, queries, obstacles, options);
}

absl::StatusOr<Batch<PathVerdict>> Map::VerifyPaths(const std::vector<VerifyQuery>& queries,
                                                    const Obstacles& obstacles,
                                                    const QueryOptions& options) const {
  return versions_->AskEach(core::VerifyPath, queries, obstacles, options);
}

}  // namespace gridwend
