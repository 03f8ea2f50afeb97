#include "tests/bench/measure.h"
#include "tests/bench/workload.h"

namespace gridwend::bench {

void ReportGraph(const Settings& settings) {
  const std::vector<Level> levels = LoadLevels(settings);
  std::vector<std::vector<std::string>> rows = {
      {"map", "quality", "nodes", "edges", "% of unpruned nodes", "% of unpruned edges"}};
  for (const Agent& agent : levels[0].rules.agents) rows[0].push_back(agent.name);
  rows[0].emplace_back("all");
  for (const Quality quality : {Quality::kHigh, Quality::kCompact}) {
    for (const Level& level : levels) {
      const core::Snapshot snapshot = level.Build({settings.options.cluster_size, quality});
      const GraphCounts counts = snapshot.counts();
      const auto percent = [](int64_t part, int64_t whole) {
        return Fixed(100.0 * static_cast<double>(part) / static_cast<double>(whole), 0);
      };
      rows.push_back({level.name, quality == Quality::kHigh ? "high" : "compact",
                      std::to_string(counts.nodes), std::to_string(counts.edges),
                      percent(counts.nodes, counts.unpruned_nodes),
                      percent(counts.edges, counts.unpruned_edges)});
      std::vector<double> means;
      for (const Agent& agent : level.rules.agents) {
        const Workload workload = MakeWorkload(level, snapshot, agent.name, settings.queries);
        means.push_back(Mean(RunTrips(snapshot, workload, PathShape::kCorners).excesses));
        rows.back().push_back(Fixed(means.back(), 2));
      }
      rows.back().push_back(Fixed(Mean(means), 2));
    }
  }
  PrintTable("The graph's size, and each agent's mean cost above the optimum in percent:", rows);
}

}  // namespace gridwend::bench
