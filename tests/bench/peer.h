#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "tests/bench/workload.h"
#include "tests/support/process.h"

namespace gridwend::bench {

// Another pathfinder on one level, as a program in the form of the Grid-Based Path Planning
// Competition: `PROGRAM -pre MAP SCEN` writes an index under index_data/, and
// `PROGRAM -run MAP SCEN` writes result.csv, with each query's path_length and its time_cost in
// nanoseconds. For an agent with several costs, the map keeps its symbols, and MAP.costs has a line
// "SYMBOL COST" for each. A peer that fails, or gives a wrong length, has no result; the cause goes
// to stderr.
class Peer {
 public:
  // `spec` is NAME=PROGRAM. It makes the index.
  Peer(const std::string& spec, const Level& level, const Workload& workload, double timeout);

  static std::string NameIn(const std::string& spec);

  // Runs the workload once more.
  void RunRound();

  // Each is not a number if there is no result.
  double mean_microseconds() const;
  double index_milliseconds() const { return index_milliseconds_; }
  double index_bytes() const { return index_bytes_; }

 private:
  void WriteInputs(const Level& level);
  void Run(const std::string& mode);
  void Fail(const std::string& cause);

  std::string label_;
  std::string program_;
  const Workload& workload_;
  double timeout_;
  harness::ScratchFolder folder_;
  bool failed_ = false;
  double index_milliseconds_ = NAN;
  double index_bytes_ = NAN;
  std::vector<double> round_means_;
};

}  // namespace gridwend::bench
