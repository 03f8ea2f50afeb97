#include "tests/bench/peer.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "core/grid/mobility.h"
#include "core/grid/rules.h"
#include "tests/bench/measure.h"

namespace gridwend::bench {
namespace {

std::filesystem::path ProgramIn(const std::string& spec) {
  const std::filesystem::path program = spec.substr(spec.find('=') + 1);
  if (!std::filesystem::is_regular_file(program) || access(program.c_str(), X_OK) != 0)
    throw std::runtime_error("--peer " + spec + ": there is no program at that path");
  return std::filesystem::canonical(program);
}

}  // namespace

std::string Peer::NameIn(const std::string& spec) {
  if (spec.find('=') == std::string::npos)
    throw std::runtime_error("--peer " + spec + " is not NAME=PROGRAM");
  return spec.substr(0, spec.find('='));
}

Peer::Peer(const std::string& spec, const Level& level, const Workload& workload, double timeout)
    : label_(NameIn(spec) + " on " + level.name),
      program_(ProgramIn(spec)),
      workload_(workload),
      timeout_(timeout) {
  WriteInputs(level);
  const std::filesystem::path index = folder_.path() / "index_data";
  std::filesystem::create_directory(index);
  const double microseconds = Time([&] { Run("-pre"); });
  if (failed_) return;
  index_milliseconds_ = microseconds / 1000;
  index_bytes_ = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(index)) {
    if (entry.is_regular_file()) index_bytes_ += static_cast<double>(entry.file_size());
  }
}

void Peer::WriteInputs(const Level& level) {
  const Agent agent = Require(core::AgentOf(level.rules, {.agent = workload_.agent}));
  const core::Mobility mobility(level.world, level.rules, agent);
  std::string costs;
  for (int symbol = 0; symbol < std::ssize(mobility.cost_of_symbol); ++symbol) {
    if (mobility.cost_of_symbol[symbol] == core::kInfinity) continue;
    absl::StrAppendFormat(&costs, "%c %g\n", symbol, mobility.cost_of_symbol[symbol]);
  }
  folder_.Write("level.map.costs", costs);
  const int width = level.world.cells(0).width();
  const int height = level.world.cells(0).height();
  std::string map = absl::StrCat("type octile\nheight ", height, "\nwidth ", width, "\nmap\n");
  for (int y = 0; y < height; ++y) {
    for (const unsigned char symbol : level.world.cells(0).Read({0, y, width, 1})) {
      map += mobility.cost_of_symbol[symbol] == core::kInfinity ? '@'
             : mobility.uniform()                               ? '.'
                                                                : static_cast<char>(symbol);
    }
    map += '\n';
  }
  folder_.Write("level.map", map);
  std::string scenario = "version 1\n";
  for (const std::vector<Trip>* trips : {&workload_.warm_up, &workload_.trips}) {
    for (const auto& [start, goal, optimum] : *trips) {
      absl::StrAppendFormat(&scenario, "0\tlevel.map\t%d\t%d\t%d\t%d\t%d\t%d\t%.8f\n", width,
                            height, start.x, start.y, goal.x, goal.y, optimum);
    }
  }
  folder_.Write("level.map.scen", scenario);
}

void Peer::Run(const std::string& mode) {
  harness::Process process({program_, mode, "level.map", "level.map.scen"},
                           {.working_directory = folder_.path()});
  const std::optional<int> status = process.Wait(absl::Seconds(timeout_));
  if (!status) {
    Fail(absl::StrCat(mode, " took over ", timeout_, " s"));
  } else if (*status != 0) {
    Fail(absl::StrCat(mode, " ended with status ", *status));
  }
}

void Peer::RunRound() {
  if (!failed_) Run("-run");
  if (failed_) return;
  const std::vector<std::string> lines =
      absl::StrSplit(folder_.Read("result.csv"), '\n', absl::SkipEmpty());
  const size_t first = 1 + workload_.warm_up.size();
  if (lines.size() != first + workload_.trips.size()) return Fail("result.csv lacks some queries");
  const std::vector<std::string> heading = absl::StrSplit(lines[0], ',');
  std::vector<double> times;
  for (const Trip& trip : workload_.trips) {
    const std::vector<std::string> fields = absl::StrSplit(lines[first + times.size()], ',');
    const auto field = [&](const char* name) {
      return std::stod(
          fields.at(std::find(heading.begin(), heading.end(), name) - heading.begin()));
    };
    if (std::abs(field("path_length") - trip.optimum) > 0.01 + trip.optimum / 100) {
      return Fail(
          absl::StrCat("length ", field("path_length"), " where the optimum is ", trip.optimum));
    }
    times.push_back(field("time_cost") / 1000);
  }
  round_means_.push_back(Mean(times));
}

double Peer::mean_microseconds() const { return failed_ ? NAN : Median(round_means_); }

void Peer::Fail(const std::string& cause) {
  absl::FPrintF(stderr, "%s has no result: %s\n", label_, cause);
  failed_ = true;
}

}  // namespace gridwend::bench
