#include <functional>

#include "core/query/questions.h"
#include "tests/bench/measure.h"
#include "tests/bench/workload.h"

namespace gridwend::bench {
namespace {

constexpr int kManyGoals = 16;
constexpr int kBlockedRects = 20;
constexpr int kBlockedOnRoute = 4;
constexpr int kBlockedSide = 3;
constexpr size_t kMatrixSide = 100;

// Times variations on a workload's trips.
class FeatureTimer {
 public:
  FeatureTimer(const core::Snapshot& snapshot, const Workload& workload, int rounds)
      : snapshot_(snapshot), workload_(workload), rounds_(rounds) {}

  // The mean microseconds of the trips after `change`, which may turn one down.
  double TimePaths(const std::function<bool(PathQuery&)>& change) {
    random_.seed(1);
    std::vector<PathQuery> queries;
    for (const Trip& trip : workload_.trips) {
      PathQuery query = workload_.QueryFor(trip);
      if (change(query)) queries.push_back(std::move(query));
    }
    return queries.empty() ? NAN : MedianTime([&] {
                                     for (const PathQuery& query : queries) Find(query);
                                   }) / static_cast<double>(queries.size());
  }

  double TimeMatrix() {
    MatrixQuery query = {.mover = {.agent = workload_.agent}};
    for (size_t i = 0; i < kMatrixSide; ++i) {
      const Trip& trip = workload_.trips[i * workload_.trips.size() / kMatrixSide];
      query.starts.push_back(trip.start);
      query.goals.push_back(trip.goal);
    }
    return MedianTime([&] { Require(FindCostMatrix(snapshot_, query, context_)); });
  }

  // Draws goals until the outcome is one of those wanted.
  bool MoveGoal(PathQuery& query, PathStatus wanted, PathStatus also_wanted) {
    constexpr int kTries = 2000;
    for (int i = 0; i < kTries; ++i) {
      query.goals = {Rect::Of(RandomCell(snapshot_, random_))};
      const PathStatus outcome = Find(query).status;
      if (outcome == wanted || outcome == also_wanted) return true;
    }
    return false;
  }

  void AddGoals(PathQuery& query) {
    while (query.goals.size() < kManyGoals) {
      query.goals.push_back(Rect::Of(workload_.trips[random_() % workload_.trips.size()].goal));
    }
  }

  // Says whether there is still a path.
  bool AddBlocks(PathQuery& query) {
    query.shape = PathShape::kCells;
    const std::vector<Point> route = Find(query).points;
    query.shape = PathShape::kCorners;
    for (int i = 0; i < kBlockedRects; ++i) {
      const Point centre =
          i < kBlockedOnRoute ? route[random_() % route.size()] : RandomCell(snapshot_, random_);
      query.mover.blocked.push_back(
          {centre.x - kBlockedSide / 2, centre.y - kBlockedSide / 2, kBlockedSide, kBlockedSide});
    }
    return Find(query).status == PathStatus::kFound;
  }

 private:
  Path Find(const PathQuery& query) { return Require(FindPath(snapshot_, query, context_)); }

  double MedianTime(const std::function<void()>& work) const {
    std::vector<double> times(rounds_);
    for (double& time : times) time = Time(work);
    return Median(times);
  }

  const core::Snapshot& snapshot_;
  const Workload& workload_;
  int rounds_;
  std::mt19937 random_;
  core::ScratchPool pool_;
  core::QueryContext context_{pool_};
};

}  // namespace

void ReportFeatures(const Settings& settings) {
  PinToOneCore();
  std::vector<std::vector<std::string>> rows = {{"map", "plain", "no path", "partial", "within 8",
                                                 "16 goals", "any-angle", "20 blocks",
                                                 "20 blocks, exact", "100 x 100 matrix"}};
  for (const Level& level : LoadLevels(settings)) {
    const core::Snapshot snapshot = level.Build(settings.options);
    const Workload workload =
        MakeWorkload(level, snapshot, level.rules.agents[0].name, settings.queries);
    FeatureTimer timer(snapshot, workload, settings.rounds);
    const std::vector<std::function<bool(PathQuery&)>> changes = {
        [](PathQuery& /*query*/) { return true; },
        [&](PathQuery& query) {
          return timer.MoveGoal(query, PathStatus::kNoPath, PathStatus::kNoPath);
        },
        [&](PathQuery& query) {
          query.partial = timer.MoveGoal(query, PathStatus::kNoPath, PathStatus::kGoalBlocked);
          return query.partial;
        },
        [](PathQuery& query) {
          query.radius = 8;
          return true;
        },
        [&](PathQuery& query) {
          timer.AddGoals(query);
          return true;
        },
        [](PathQuery& query) {
          query.shape = PathShape::kAnyAngle;
          return true;
        },
        [&](PathQuery& query) { return timer.AddBlocks(query); },
        [&](PathQuery& query) {
          query.exact = !settings.skip_exact && timer.AddBlocks(query);
          return query.exact;
        }};
    rows.push_back({level.name});
    for (const auto& change : changes) rows.back().push_back(Fixed(timer.TimePaths(change), 1));
    rows.back().push_back(Fixed(timer.TimeMatrix(), 0));
  }
  PrintTable("Mean microseconds a query:", rows);
}

}  // namespace gridwend::bench
