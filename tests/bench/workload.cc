#include "tests/bench/workload.h"

#include <algorithm>
#include <map>

#include "absl/strings/str_cat.h"
#include "core/query/questions.h"
#include "gridwend/import.h"
#include "tests/bench/measure.h"

namespace gridwend::bench {
namespace {

// One trip in this many more is run first, to warm the caches and the allocator.
constexpr int kTripsForEachWarmUp = 5;

std::vector<Trip> ReadTrips(const std::filesystem::path& scenario) {
  std::vector<Trip> trips;
  for (const QueryLine& line : Require(ReadQueries(scenario))) {
    const ListedQuery query = Require(line.query);
    if (query.optimal_cost.value_or(0) <= 0) continue;
    trips.push_back({query.start, query.goal, *query.optimal_cost});
  }
  return trips;
}

std::vector<Trip> DrawTrips(const core::Snapshot& snapshot, const Workload& workload, int count) {
  core::ScratchPool pool;
  core::QueryContext context(pool);
  const core::Box bounds = snapshot.world().cells(0).bounds();
  const std::vector<uint32_t> regions =
      Require(Inspect(snapshot, {workload.agent, InspectLayer::kRegions}, context)).values;
  std::map<uint32_t, std::vector<Point>> members;
  for (int i = 0; i < bounds.area(); ++i) {
    if (regions[i] != 0) members[regions[i]].push_back({i % bounds.width, i / bounds.width});
  }
  std::erase_if(members, [](const auto& region) { return region.second.size() < 2; });
  std::mt19937 random(1);
  std::vector<Trip> trips;
  while (!members.empty() && std::ssize(trips) < count) {
    const Point start = RandomCell(snapshot, random);
    const auto region = members.find(regions[start.y * bounds.width + start.x]);
    if (region == members.end()) continue;
    Trip trip = {start, region->second[random() % region->second.size()]};
    PathQuery query = workload.QueryFor(trip);
    query.exact = true;
    trip.optimum = Require(FindPath(snapshot, query, context)).cost;
    if (trip.optimum > 0) trips.push_back(trip);
  }
  return trips;
}

}  // namespace

Level::Level(std::string level_name, const Grid& grid, const Rules& level_rules)
    : name(std::move(level_name)), world(Require(core::World::Create(grid))), rules(level_rules) {}

core::Snapshot Level::Build(const BuildOptions& options, int threads) const {
  return Require(core::Snapshot::Build(world, rules, options, {.threads = threads}));
}

std::vector<Level> LoadLevels(const Settings& settings) {
  std::vector<std::filesystem::path> files;
  for (const std::string& path : settings.maps) {
    if (!std::filesystem::is_directory(path)) {
      files.emplace_back(path);
      continue;
    }
    const auto first = std::ssize(files);
    for (const auto& entry : std::filesystem::directory_iterator(path)) {
      if (entry.path().extension() == ".map") files.push_back(entry.path());
    }
    if (std::ssize(files) == first) throw std::runtime_error(path + " holds no .map file");
    std::sort(files.begin() + first, files.end());
  }
  ImportOptions options;
  if (!settings.rules.empty()) options.rules = Require(ReadRulesFile(settings.rules));
  std::vector<Level> levels;
  for (const std::filesystem::path& file : files) {
    const ImportedMap map = Require(ImportMap(file, options));
    Level& level = levels.emplace_back(file.stem(), map.grid, map.rules);
    const std::filesystem::path scenario = file.string() + ".scen";
    if (!options.rules && std::filesystem::exists(scenario)) level.scenario = scenario;
  }
  return levels;
}

Workload MakeWorkload(const Level& level, const core::Snapshot& snapshot, const std::string& agent,
                      int count) {
  Workload workload = {.level = level.name, .agent = agent};
  const int wanted = count + count / kTripsForEachWarmUp;
  const std::vector<Trip> all =
      level.scenario.empty() ? DrawTrips(snapshot, workload, wanted) : ReadTrips(level.scenario);
  if (all.empty()) throw std::runtime_error(level.name + " has no path for agent " + agent);
  const size_t taken = std::min<size_t>(wanted, all.size());
  for (size_t i = 0; i < taken; ++i) {
    const bool warms_up = i % (kTripsForEachWarmUp + 1) == kTripsForEachWarmUp;
    (warms_up ? workload.warm_up : workload.trips).push_back(all[i * all.size() / taken]);
  }
  return workload;
}

Timings RunTrips(const core::Snapshot& snapshot, const Workload& workload, PathShape shape,
                 bool exact) {
  core::ScratchPool pool;
  core::QueryContext context{pool};
  Timings timings;
  for (const std::vector<Trip>* trips : {&workload.warm_up, &workload.trips}) {
    timings = {};
    for (const Trip& trip : *trips) {
      PathQuery query = workload.QueryFor(trip);
      query.shape = shape;
      query.exact = exact;
      Path path;
      timings.times.push_back(Time([&] { path = Require(FindPath(snapshot, query, context)); }));
      // Scenarios round their lengths, some to two decimals.
      if (path.status != PathStatus::kFound || path.cost < trip.optimum * (1 - 1e-5) - 0.01) {
        throw std::runtime_error(absl::StrCat(
            workload.level, ": from ", ToString(trip.start), " to ", ToString(trip.goal),
            " the optimum should be ", trip.optimum, ", but the answer is ",
            path.status == PathStatus::kFound ? absl::StrCat(path.cost) : "no path"));
      }
      timings.excesses.push_back(std::max(0.0, 100 * (path.cost / trip.optimum - 1)));
    }
  }
  return timings;
}

Point RandomCell(const core::Snapshot& snapshot, std::mt19937& random) {
  const core::Frame& frame = snapshot.frame();
  const Rect& floor =
      frame.RectOf(frame.floors() > 1 ? static_cast<int>(random() % frame.floors()) : 0);
  const int x = static_cast<int>(random() % floor.width);
  return {x, static_cast<int>(random() % floor.height), floor.floor};
}

}  // namespace gridwend::bench
