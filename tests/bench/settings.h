#pragma once

#include <string>
#include <vector>

#include "core/snapshot/build_control.h"

namespace gridwend::bench {

// The command line. Each report reads the part that it needs.
struct Settings {
  // Map files, or folders of them.
  std::vector<std::string> maps;
  std::string rules;
  BuildOptions options;
  std::string instructions;
  int queries = 1000;
  int rounds = 3;
  double seconds = 2;
  bool skip_exact = false;
  // Parts of the names of the rows to measure. Empty means all.
  std::vector<std::string> only;
  // Each NAME=PROGRAM.
  std::vector<std::string> peers;
  // The name of one that counts neither as the fastest nor in the chart.
  std::string aside;
  double peer_timeout = 120;
  std::string chart;
  std::string scenario;
  std::vector<int> sides;
  int seed = 1;
  int units = 10'000;
};

// Each prints Markdown tables. Failures throw.
void ReportPaths(const Settings& settings);
void ReportGraph(const Settings& settings);
void ReportEdits(const Settings& settings);
void ReportDynamic(const Settings& settings);
void ReportHardMaps(const Settings& settings);
void ReportFeatures(const Settings& settings);
void ReportTurns(const Settings& settings);
void ReportThreads(const Settings& settings);
void ReportWorlds(const Settings& settings);
void ReportScale(const Settings& settings);
void ReportCrowds(const Settings& settings);

// Plans for the first units of a scenario, with four neighbours, until all arrive. It prints the
// sum of their ticks, as the crowds report asks of a peer.
void PrintWholePlan(const Settings& settings);

}  // namespace gridwend::bench
