#include <algorithm>

#include "absl/strings/str_cat.h"
#include "core/hierarchy/ticks.h"
#include "tests/bench/dynamic_scenario.h"
#include "tests/bench/measure.h"
#include "tests/bench/peer.h"

namespace gridwend::bench {
namespace {

// An edit for each run of one symbol along a row of a patch.
core::WorldChange ChangeOf(const DynamicScenario& scenario, const DynamicScenario::Round& round) {
  core::WorldChange change;
  for (const auto& [index, origin] : round.patches) {
    const Grid& patch = scenario.patches[index];
    for (int y = 0; y < patch.height; ++y) {
      const char* row = &patch.cells[static_cast<size_t>(y) * patch.width];
      for (int x = 0, end = 0; x < patch.width; x = end) {
        while (end < patch.width && row[end] == row[x]) ++end;
        change.cells.push_back({{origin.x + x, origin.y + y, end - x, 1}, row[x]});
      }
    }
  }
  return change;
}

void CheckOptimal(const Trip& trip, const Path& path) {
  const double cost = path.status == PathStatus::kFound ? path.cost : 0;
  if (std::abs(cost - trip.optimum) <= trip.optimum * core::Ticks::kSpread) return;
  throw std::runtime_error(absl::StrCat("from ", ToString(trip.start), " to ", ToString(trip.goal),
                                        " the optimum should be ", trip.optimum,
                                        ", but the answer is ", cost, " (0 is no path)"));
}

// Microseconds over the whole scenario.
struct Playing {
  double edits = 0;
  double queries = 0;
  std::vector<double> peers;
};

// A peer is timed on its queries alone. It has each round's map for nothing, and warms up on the
// same queries, since its process is new.
Playing Play(const Settings& settings, const std::string& name, const DynamicScenario& scenario) {
  Level level(name, scenario.start, DefaultRules());
  core::Snapshot snapshot = level.Build(settings.options);
  core::ScratchPool pool;
  core::QueryContext context{pool};
  Playing times = {.peers = std::vector<double>(settings.peers.size())};
  for (const DynamicScenario::Round& round : scenario.rounds) {
    times.edits += Time([&] {
      snapshot = Require(snapshot.WithChange(ChangeOf(scenario, round), {.threads = 1}));
    });
    const Workload workload = {name, level.rules.agents[0].name, round.trips, round.trips};
    for (const Trip& trip : round.trips) {
      const PathQuery query = workload.QueryFor(trip);
      Path path;
      times.queries += Time([&] { path = Require(FindPath(snapshot, query, context)); });
      CheckOptimal(trip, path);
    }
    for (size_t i = 0; i < times.peers.size() && !round.trips.empty(); ++i) {
      Peer peer(settings.peers[i], Level(name, snapshot.world().ToGrid(), level.rules), workload,
                settings.peer_timeout);
      peer.RunRound();
      times.peers[i] += peer.mean_microseconds() * static_cast<double>(round.trips.size());
    }
  }
  return times;
}

}  // namespace

void ReportDynamic(const Settings& settings) {
  PinToOneCore();
  const DynamicScenario scenario = DynamicScenario::Read(settings.scenario);
  const std::string name = std::filesystem::path(settings.scenario).stem();
  std::vector<Playing> playings(settings.rounds);
  for (Playing& playing : playings) playing = Play(settings, name, scenario);
  const auto milliseconds = [&](const auto& part) {
    std::vector<double> times(playings.size());
    std::ranges::transform(playings, times.begin(), part);
    return Median(times) / 1000;
  };
  size_t patches = 0;
  size_t queries = 0;
  for (const DynamicScenario::Round& round : scenario.rounds) {
    patches += round.patches.size();
    queries += round.trips.size();
  }
  const double total = milliseconds([](const Playing& one) { return one.edits + one.queries; });
  std::vector<std::vector<std::string>> rows = {
      {"scenario", "edits", "patches", "queries", "editing", "answering", "together"},
      {name, std::to_string(scenario.rounds.size()), std::to_string(patches),
       std::to_string(queries), Fixed(milliseconds(&Playing::edits), 2),
       Fixed(milliseconds(&Playing::queries), 2), Fixed(total, 2)}};
  for (size_t i = 0; i < settings.peers.size(); ++i) {
    const std::string peer = Peer::NameIn(settings.peers[i]);
    const double time = milliseconds([&](const Playing& one) { return one.peers[i]; });
    rows[0].insert(rows[0].end(), {peer, "together / " + peer});
    rows[1].insert(rows[1].end(), {Fixed(time, 2), Fixed(total / time, 3)});
  }
  PrintTable("Milliseconds for the whole scenario, on one thread:", rows);
}

}  // namespace gridwend::bench
