#include <fstream>
#include <list>

#include "tests/bench/chart.h"
#include "tests/bench/measure.h"
#include "tests/bench/peer.h"

namespace gridwend::bench {
namespace {

struct PeerFigures {
  double query;
  double index_milliseconds;
  double index_bytes;
};

// Times are medians over the rounds. Those of queries are in microseconds.
struct PathFigures {
  std::string name;
  double build_milliseconds;
  double bytes;
  double cost_alone;
  double corners;
  double cells;
  double cells_p99;
  double exact;
  double mean_excess;
  double worst_excess;
  double mean_excess_of_cost_alone;
  double worst_excess_of_cost_alone;
  std::vector<PeerFigures> peers;
};

// Each round builds anew and takes turns with the peers, which start anew too.
PathFigures MeasurePaths(const Settings& settings, const Level& level, const std::string& name,
                         const Workload& workload) {
  std::list<Peer> peers;
  for (const std::string& spec : settings.peers)
    peers.emplace_back(spec, level, workload, settings.peer_timeout);
  std::vector<double> build, cost_alone, corners, cells, cells_p99, exact;
  std::vector<double> excesses, excesses_of_cost_alone;
  double bytes = 0;
  for (int round = 0; round < settings.rounds; ++round) {
    const auto run = [&](PathShape shape, bool exactly = false) {
      std::optional<core::Snapshot> snapshot;
      build.push_back(Time([&] { snapshot = level.Build(settings.options); }) / 1000);
      Timings timings = RunTrips(*snapshot, workload, shape, exactly);
      bytes = static_cast<double>(snapshot->CountBytes());
      return timings;
    };
    corners.push_back(Mean(run(PathShape::kCorners).times));
    const Timings costs = run(PathShape::kNone);
    cost_alone.push_back(Mean(costs.times));
    excesses_of_cost_alone = costs.excesses;
    const Timings in_cells = run(PathShape::kCells);
    cells.push_back(Mean(in_cells.times));
    cells_p99.push_back(Percentile(in_cells.times, 99));
    excesses = in_cells.excesses;
    if (!settings.skip_exact) exact.push_back(Mean(run(PathShape::kCells, true).times));
    for (Peer& peer : peers) peer.RunRound();
  }
  PathFigures figures = {name,
                         Median(build),
                         bytes,
                         Median(cost_alone),
                         Median(corners),
                         Median(cells),
                         Median(cells_p99),
                         Median(exact),
                         Mean(excesses),
                         Percentile(excesses, 100),
                         Mean(excesses_of_cost_alone),
                         Percentile(excesses_of_cost_alone, 100)};
  for (const Peer& peer : peers) {
    figures.peers.push_back(
        {peer.mean_microseconds(), peer.index_milliseconds(), peer.index_bytes()});
  }
  return figures;
}

void PrintOwnFigures(const Settings& settings, const std::vector<PathFigures>& all) {
  std::vector<std::vector<std::string>> rows = {{"map", "build ms", "MB", "cost alone", "corners",
                                                 "cells", "cells p99", "exact A*", "exact / cells",
                                                 "path excess %", "cost alone excess %"}};
  std::vector<double> corners, gains;
  for (const PathFigures& f : all) {
    corners.push_back(f.corners);
    gains.push_back(f.exact / f.cells);
    rows.push_back(
        {f.name, Fixed(f.build_milliseconds, 1), Fixed(f.bytes / 1e6, 1), Fixed(f.cost_alone, 1),
         Fixed(f.corners, 1), Fixed(f.cells, 1), Fixed(f.cells_p99, 1), Fixed(f.exact, 0),
         Fixed(gains.back(), 0), Fixed(f.mean_excess, 4) + " / " + Fixed(f.worst_excess, 4),
         Fixed(f.mean_excess_of_cost_alone, 4) + " / " + Fixed(f.worst_excess_of_cost_alone, 4)});
  }
  rows.push_back({"geometric mean", "", "", "", Fixed(GeometricMean(corners), 1), "", "", "",
                  Fixed(GeometricMean(gains), 0)});
  PrintTable("Microseconds a query, on one core, with the " + settings.instructions +
                 " kernels; excess as mean / worst:",
             rows);
}

void PrintPeerFigures(const Settings& settings, const std::vector<std::string>& names,
                      const std::vector<PathFigures>& all) {
  std::vector<std::vector<std::string>> queries = {{"map"}};
  std::vector<std::vector<std::string>> indices = {{"map", "gridwend"}};
  for (auto* table : {&queries, &indices})
    (*table)[0].insert((*table)[0].end(), names.begin(), names.end());
  queries[0].insert(queries[0].end(), {"gridwend corners", "fastest peer / corners"});
  const auto index_of = [](double milliseconds, double bytes) {
    return Fixed(milliseconds, 0) + " / " + Fixed(bytes / 1e6, 1);
  };
  std::vector<double> leads;
  for (const PathFigures& f : all) {
    queries.push_back({f.name});
    indices.push_back({f.name, index_of(f.build_milliseconds, f.bytes)});
    double fastest = NAN;
    for (const PeerFigures& peer : f.peers) {
      if (names[&peer - f.peers.data()] != settings.aside) fastest = std::fmin(fastest, peer.query);
      queries.back().push_back(Fixed(peer.query, 1));
      indices.back().push_back(index_of(peer.index_milliseconds, peer.index_bytes));
    }
    leads.push_back(fastest / f.corners);
    queries.back().insert(queries.back().end(), {Fixed(f.corners, 1), Fixed(leads.back(), 2)});
  }
  queries.emplace_back(queries[0].size());
  queries.back().front() = "geometric mean";
  queries.back().back() = Fixed(GeometricMean(leads), 2);
  PrintTable("Microseconds a query, beside the peers:", queries);
  PrintTable("Milliseconds to build / MB. A peer's are those of its -pre run and its index files:",
             indices);

  std::vector<std::vector<std::string>> ratios = {
      {"peer", "over corners", "over cells", "over exact A*"}};
  for (size_t peer = 0; peer < names.size(); ++peer) {
    ratios.push_back({names[peer]});
    for (const auto ours : {&PathFigures::corners, &PathFigures::cells, &PathFigures::exact}) {
      std::vector<double> by_map;
      by_map.reserve(all.size());
      for (const PathFigures& f : all) by_map.push_back(f.peers[peer].query / f.*ours);
      ratios.back().push_back(Fixed(GeometricMean(by_map), 2));
    }
  }
  PrintTable("Each peer's time over gridwend's, as a geometric mean:", ratios);
}

void WriteChart(const Settings& settings, const std::vector<std::string>& peers,
                const std::vector<PathFigures>& all) {
  std::vector<std::string> rows;
  std::vector<ChartSeries> series = {{"gridwend"}};
  for (const std::string& name : peers) series.push_back({name});
  for (const PathFigures& f : all) {
    rows.push_back(f.name);
    series[0].values.push_back(f.corners);
    for (size_t peer = 0; peer < peers.size(); ++peer)
      series[peer + 1].values.push_back(f.peers[peer].query);
  }
  std::erase_if(series, [&](const ChartSeries& one) { return one.name == settings.aside; });
  if (!(std::ofstream(settings.chart) << DrawChart(rows, series) << std::flush))
    throw std::runtime_error("cannot write " + settings.chart);
}

}  // namespace

void ReportPaths(const Settings& settings) {
  std::vector<std::string> peers;
  peers.reserve(settings.peers.size());
  for (const std::string& spec : settings.peers) peers.push_back(Peer::NameIn(spec));
  PinToOneCore();
  std::vector<PathFigures> all;
  for (const Level& level : LoadLevels(settings)) {
    for (const Agent& agent : level.rules.agents) {
      const Workload workload =
          MakeWorkload(level, level.Build(settings.options), agent.name, settings.queries);
      const std::string name =
          level.rules.agents.size() > 1 ? level.name + "/" + agent.name : level.name;
      all.push_back(MeasurePaths(settings, level, name, workload));
    }
  }
  PrintOwnFigures(settings, all);
  if (!peers.empty()) PrintPeerFigures(settings, peers, all);
  if (!settings.chart.empty()) WriteChart(settings, peers, all);
}

}  // namespace gridwend::bench
