#include "tests/bench/generator.h"
#include "tests/bench/measure.h"
#include "tests/bench/workload.h"

namespace gridwend::bench {

void ReportScale(const Settings& settings) {
  PinToOneCore();
  std::vector<std::vector<std::string>> rows = {{"side", "cells", "build ms", "MB"}};
  for (const Agent& agent : LandscapeRules().agents) rows[0].push_back(agent.name);
  rows[0].emplace_back("mean excess %");
  std::vector<double> first;
  for (const int side : settings.sides) {
    const Level level("landscape", GenerateLandscape(side, settings.seed), LandscapeRules());
    std::optional<core::Snapshot> snapshot;
    std::vector<double> times(settings.rounds);
    for (double& time : times) {
      snapshot.reset();
      time = Time([&] { snapshot = level.Build(settings.options); });
    }
    std::vector<double> figures = {side * 1e-6 * side, Median(times) / 1000,
                                   static_cast<double>(snapshot->CountBytes()) / 1e6};
    std::vector<double> excesses;
    for (const Agent& agent : level.rules.agents) {
      const Workload workload = MakeWorkload(level, *snapshot, agent.name, settings.queries);
      Timings timings;
      for (double& time : times) {
        timings = RunTrips(*snapshot, workload, PathShape::kCorners);
        time = Mean(timings.times);
      }
      figures.push_back(Median(times));
      excesses.push_back(Mean(timings.excesses));
    }
    if (first.empty()) first = figures;
    rows.push_back({std::to_string(side)});
    for (size_t i = 0; i < figures.size(); ++i) {
      rows.back().push_back(Fixed(figures[i], 1) + " (" + Fixed(figures[i] / first[i], 1) + "x)");
    }
    rows.back().push_back(Fixed(Mean(excesses), 2));
  }
  PrintTable(
      "Millions of cells, a one-thread build of all agents, and each agent's microseconds a path:",
      rows);
}

}  // namespace gridwend::bench
