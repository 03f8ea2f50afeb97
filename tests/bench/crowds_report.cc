// Crowds: whole plans beside another planner's, and calls of a few ticks as a game makes them.

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <iostream>
#include <sstream>

#include "core/crowd/plan_crowd.h"
#include "core/hierarchy/agent_layer.h"
#include "gridwend/import.h"
#include "tests/bench/generator.h"
#include "tests/bench/measure.h"
#include "tests/bench/peer.h"
#include "tests/bench/workload.h"

namespace gridwend::bench {
namespace {

constexpr int kTicksOfACall = 16;
constexpr int kCallsOfAGame = 8;
constexpr int kTicksOfAWholePlan = 10'000;

double PeakMegabytes(const rusage& usage) {
  return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

// One run of a planner, from the start of its process to the end.
struct PlannerRun {
  double sum_of_ticks = NAN;
  double milliseconds = NAN;
  double megabytes = NAN;
};

// A child's peak memory starts at its parent's, so this process must still be small.
PlannerRun RunPlanner(std::vector<std::string> command) {
  const harness::ScratchFolder folder;
  const std::string out = folder.Write("out", "");
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out.c_str(), O_WRONLY, 0);
  pid_t child = 0;
  const int error = posix_spawn(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  int status = 0;
  rusage usage{};
  PlannerRun run;
  if (error != 0 || wait4(child, &status, 0, &usage) != child || status != 0 ||
      !(std::ifstream(out) >> run.sum_of_ticks))
    throw std::runtime_error(command[0] + " gave no plan for " + command[command.size() - 3]);
  run.milliseconds = absl::ToDoubleMilliseconds(absl::DurationFromTimeval(usage.ru_utime) +
                                                absl::DurationFromTimeval(usage.ru_stime));
  run.megabytes = PeakMegabytes(usage);
  return run;
}

// The planners take turns. Gives each one's median round.
std::vector<PlannerRun> RunPlanners(const std::vector<std::vector<std::string>>& planners,
                                    const std::string& stem, const std::string& units, int rounds) {
  std::vector<std::vector<PlannerRun>> runs(planners.size());
  for (int round = 0; round < rounds; ++round) {
    for (size_t i = 0; i < planners.size(); ++i) {
      std::vector<std::string> command = planners[i];
      command.insert(command.end(), {stem + ".map", stem + ".scen", units});
      runs[i].push_back(RunPlanner(command));
    }
  }
  std::vector<PlannerRun> medians;
  for (std::vector<PlannerRun>& own : runs) {
    std::ranges::sort(own, {}, &PlannerRun::milliseconds);
    medians.push_back(own[own.size() / 2]);
  }
  return medians;
}

void ReportWholePlans(const Settings& settings) {
  std::vector<std::vector<std::string>> planners = {{"/proc/self/exe", "whole-plan"}};
  std::vector<std::vector<std::string>> rows = {{"map", "units", "sum of ticks", "ms", "MB"}};
  for (const std::string& peer : settings.peers) {
    planners.push_back({peer.substr(peer.find('=') + 1)});
    const std::string name = Peer::NameIn(peer);
    rows[0].insert(rows[0].end(), {name + " ms", name + " MB", "ticks, as a part", "times faster",
                                   "memory, as a part"});
  }
  std::ifstream list(settings.scenario);
  std::string line;
  if (!std::getline(list, line)) throw std::runtime_error("cannot read " + settings.scenario);
  // By peer, and then by the ratio's column.
  std::vector<std::array<std::vector<double>, 3>> ratios(settings.peers.size());
  for (std::string name, units;
       std::getline(list, line) && std::istringstream(line) >> name >> units;) {
    const std::vector<PlannerRun> runs =
        RunPlanners(planners, std::filesystem::path(settings.scenario).replace_filename(name),
                    units, settings.rounds);
    const PlannerRun& own = runs[0];
    rows.push_back({name, units, Fixed(own.sum_of_ticks, 0), Fixed(own.milliseconds, 0),
                    Fixed(own.megabytes, 0)});
    for (size_t i = 0; i < ratios.size(); ++i) {
      const PlannerRun& peer = runs[i + 1];
      rows.back().insert(rows.back().end(),
                         {Fixed(peer.milliseconds, 0), Fixed(peer.megabytes, 0)});
      ratios[i][0].push_back(own.sum_of_ticks / peer.sum_of_ticks);
      ratios[i][1].push_back(peer.milliseconds / own.milliseconds);
      ratios[i][2].push_back(own.megabytes / peer.megabytes);
      for (const auto& column : ratios[i]) rows.back().push_back(Fixed(column.back(), 2));
    }
  }
  if (!ratios.empty()) rows.push_back({"geometric mean", "", "", "", ""});
  for (const auto& columns : ratios) {
    rows.back().insert(rows.back().end(), 2, "");
    for (const auto& column : columns) rows.back().push_back(Fixed(GeometricMean(column), 2));
  }
  PrintTable("Whole plans, with the CPU time and the peak memory of the whole process:", rows);
}

// Starts and goals of their own, anywhere in the map's largest region.
std::vector<CrowdUnit> DrawUnits(const core::Snapshot& snapshot, int count, int seed) {
  const core::AgentLayer& layer = snapshot.layer(0);
  const core::PositionView view(snapshot.world(), layer.mobility, layer.positions);
  std::vector<std::vector<Point>> regions(layer.regions.count());
  for (int y = 0; y < view.bounds().height; ++y) {
    for (int x = 0; x < view.bounds().width; ++x) {
      if (view.IsOpen({x, y}))
        regions[layer.regions.RegionAt({x, y})].push_back(snapshot.frame().Show(core::Coord{x, y}));
    }
  }
  std::ranges::sort(regions, std::greater(), &std::vector<Point>::size);
  if (regions.empty() || std::ssize(regions[0]) < 2 * count)
    throw std::runtime_error("the map has no room for " + std::to_string(count) + " units");
  std::shuffle(regions[0].begin(), regions[0].end(), std::mt19937(seed));
  std::vector<CrowdUnit> units(count);
  for (int i = 0; i < count; ++i)
    units[i] = {.start = regions[0][i], .goal = regions[0][count + i]};
  return units;
}

// A crowd that is asked for a few ticks at a time.
class BenchGame {
 public:
  BenchGame(const core::Snapshot& snapshot, std::vector<CrowdUnit> units, int ticks)
      : snapshot_(snapshot), query_{.units = std::move(units), .ticks = ticks} {}

  // Each gives microseconds of CPU.
  double Call() {
    CrowdPlan plan;
    const double time = CpuTime([&] {
      plan = Require(context_.Run([&] { return core::PlanCrowd(snapshot_, query_, context_); }));
    });
    for (size_t i = 0; i < plan.units.size(); ++i) {
      query_.units[i].start = plan.units[i].cells.back();
      query_.units[i].state = plan.units[i].state;
    }
    return time;
  }
  double FindEachPath() {
    return CpuTime([&] {
      for (const CrowdUnit& unit : query_.units) {
        const PathQuery path = Workload().QueryFor({unit.start, *unit.goal});
        Require(context_.Run([&] { return FindPath(snapshot_, path, context_); }));
      }
    });
  }

 private:
  const core::Snapshot& snapshot_;
  CrowdQuery query_;
  core::ScratchPool pool_;
  core::QueryContext context_{pool_};
};

void ReportCalls(const Settings& settings) {
  std::vector<std::vector<std::string>> rows = {
      {"map", "plain path", "first call", "later calls", "the dearest of those", "peak MB so far"}};
  for (const std::string& map : settings.maps) {
    const Level level = LoadLevels({.maps = {map}})[0];
    const core::Snapshot snapshot = level.Build(settings.options);
    const std::vector<CrowdUnit> units = DrawUnits(snapshot, settings.units, settings.seed);
    std::vector<double> paths;
    // By call, for each round.
    std::array<std::vector<double>, kCallsOfAGame> ratios;
    for (int round = 0; round < settings.rounds; ++round) {
      BenchGame game(snapshot, units, kTicksOfACall);
      for (std::vector<double>& own : ratios) {
        paths.push_back(game.FindEachPath());
        own.push_back(game.Call() / paths.back());
      }
    }
    std::vector<double> later;
    for (const auto& own : std::span(ratios).subspan(1)) later.push_back(Median(own));
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    rows.push_back({level.name, Fixed(Median(paths) / settings.units, 1) + " us",
                    Fixed(Median(ratios[0]), 2), Fixed(Mean(later), 2),
                    Fixed(std::ranges::max(later), 2), Fixed(PeakMegabytes(usage), 0)});
  }
  PrintTable(std::to_string(settings.units) + " units, 16 ticks a call, in plain paths a unit:",
             rows);
}

void ReportCrowdScale(const Settings& settings) {
  // One unit for each hundred cells or so.
  const auto side_for = [](int units) { return static_cast<int>(std::sqrt(units) * 10.24 + 0.5); };
  const std::array counts = {settings.units / 10, settings.units};
  std::vector<core::Snapshot> maps;
  std::vector<std::vector<CrowdUnit>> units;
  for (const int count : counts) {
    const Grid grid = GenerateLandscape(side_for(count), settings.seed);
    maps.push_back(Level("landscape", grid, DefaultRules()).Build(settings.options));
    units.push_back(DrawUnits(maps.back(), count, settings.seed));
  }
  std::vector<std::vector<std::string>> rows = {{"ticks a call"}};
  for (const int count : counts)
    rows[0].push_back(std::to_string(count) + " units, side " + std::to_string(side_for(count)));
  rows[0].emplace_back("ratio");
  constexpr int kTicksOfAGame = 4 * kTicksOfACall;
  for (const int ticks : {kTicksOfACall, kTicksOfAGame}) {
    std::array<std::vector<double>, 2> times;
    std::vector<double> ratios;
    for (int round = 0; round < settings.rounds; ++round) {
      for (size_t i = 0; i < counts.size(); ++i) {
        BenchGame game(maps[i], units[i], ticks);
        double time = 0;
        for (int call = 0; call < kTicksOfAGame / ticks; ++call) time += game.Call();
        times[i].push_back(time / kTicksOfAGame / 1000);
      }
      ratios.push_back(times[1].back() / times[0].back());
    }
    rows.push_back({std::to_string(ticks), Fixed(Median(times[0]), 2), Fixed(Median(times[1]), 2),
                    Fixed(Median(ratios), 1)});
  }
  PrintTable("Milliseconds a tick over the first 64, on generated maps at one density:", rows);
}

}  // namespace

void ReportCrowds(const Settings& settings) {
  PinToOneCore();
  if (!settings.scenario.empty()) ReportWholePlans(settings);
  if (!settings.maps.empty()) ReportCalls(settings);
  ReportCrowdScale(settings);
}

void PrintWholePlan(const Settings& settings) {
  const Grid grid = Require(ImportMap(settings.maps[0])).grid;
  Rules rules = DefaultRules();
  rules.diagonals = Diagonals::kNone;
  const core::Snapshot snapshot = Level("", grid, rules).Build(settings.options);
  const CrowdQuery query = {.units = Require(ReadCrowdFile(settings.scenario, settings.units)),
                            .ticks = kTicksOfAWholePlan};
  core::ScratchPool pool;
  core::QueryContext context(pool);
  const CrowdPlan plan =
      Require(context.Run([&] { return core::PlanCrowd(snapshot, query, context); }));
  int64_t sum = 0;
  for (const UnitPlan& unit : plan.units) {
    if (unit.status != UnitStatus::kArrived) throw std::runtime_error("a unit does not arrive");
    const auto is_away = [&](Point cell) { return cell != unit.cells.back(); };
    sum += unit.cells.rend() - std::find_if(unit.cells.rbegin(), unit.cells.rend(), is_away);
  }
  std::cout << sum << '\n';
}

}  // namespace gridwend::bench
