#include <atomic>
#include <mutex>
#include <thread>

#include "core/grid/mobility.h"
#include "tests/bench/measure.h"
#include "tests/bench/workload.h"

namespace gridwend::bench {
namespace {

constexpr std::chrono::milliseconds kEditInterval{10};

// Walls random cells that the first agent can cross, and opens every other one again.
class Editor {
 public:
  explicit Editor(const core::Snapshot& snapshot)
      : mobility_(snapshot.world(), snapshot.rules(), snapshot.rules().agents[0]) {
    for (const Terrain& terrain : snapshot.rules().terrains) {
      if (IsWall(terrain.symbols[0])) wall_ = terrain.symbols[0];
    }
    if (wall_ == 0)
      throw std::runtime_error("the first agent crosses every terrain, so no edit can block it");
  }

  core::SymbolEdit NextEdit(const core::Snapshot& snapshot) {
    constexpr int kMostTries = 100000;
    if (++edits_ % 3 == 2) return undo_;
    for (int tries = 0; tries < kMostTries; ++tries) {
      const auto [x, y, floor] = RandomCell(snapshot, random_);
      undo_ = {{x, y}, snapshot.world().cells(floor).At({x, y}), floor};
      if (!IsWall(undo_.symbol)) return {undo_.area, wall_, floor};
    }
    throw std::runtime_error("there are too few open cells for so many edits");
  }

 private:
  bool IsWall(unsigned char symbol) const {
    return mobility_.cost_of_symbol[symbol] == core::kInfinity;
  }

  core::Mobility mobility_;
  char wall_ = 0;
  int edits_ = 0;
  core::SymbolEdit undo_;
  std::mt19937 random_{1};
};

// Each includes freeing what the old version alone held.
std::vector<double> TimeEdits(core::Snapshot snapshot, int count) {
  Editor editor(snapshot);
  std::vector<double> times;
  for (int i = 0; i < count; ++i) {
    const core::SymbolEdit edit = editor.NextEdit(snapshot);
    times.push_back(
        Time([&] { snapshot = Require(snapshot.WithChange({{edit}}, {.threads = 1})); }));
  }
  return times;
}

// Each query pins the newest version, as the server's do.
double QueryP99(const core::Snapshot& first, const Workload& workload, double seconds,
                bool editing) {
  std::mutex mutex;
  auto newest = std::make_shared<const core::Snapshot>(first);
  const auto pin = [&] {
    const std::scoped_lock lock(mutex);
    return newest;
  };
  const auto start = std::chrono::steady_clock::now();
  const auto end = start + std::chrono::duration<double>(seconds);
  const std::jthread writer([&] {
    Editor editor(first);
    for (auto due = start; editing && due < end; due += kEditInterval) {
      std::this_thread::sleep_until(due);
      const core::SymbolEdit edit = editor.NextEdit(*pin());
      auto next = std::make_shared<const core::Snapshot>(Require(pin()->WithChange({{edit}})));
      const std::scoped_lock lock(mutex);
      newest.swap(next);
    }
  });
  core::ScratchPool pool;
  core::QueryContext context{pool};
  std::vector<double> times;
  while (std::chrono::steady_clock::now() < end) {
    for (const Trip& trip : workload.trips) {
      const PathQuery query = workload.QueryFor(trip);
      times.push_back(Time([&] { Require(FindPath(*pin(), query, context)); }));
    }
  }
  return Percentile(times, 99);
}

}  // namespace

void ReportEdits(const Settings& settings) {
  std::vector<std::vector<std::string>> rows = {
      {"map", "build", "edit median", "edit p99", "bytes a cell", "query p99", "with 100 edits/s"}};
  for (const Level& level : LoadLevels(settings)) {
    const core::Snapshot snapshot = level.Build(settings.options);
    std::vector<double> builds(settings.rounds);
    for (double& build : builds) build = Time([&] { level.Build(settings.options); });
    const double build = Median(builds);
    const std::vector<double> edits = TimeEdits(snapshot, settings.queries);
    const Workload workload =
        MakeWorkload(level, snapshot, level.rules.agents[0].name, settings.queries);
    rows.push_back({level.name, Fixed(build, 0), Fixed(Median(edits), 0),
                    Fixed(Percentile(edits, 99), 0),
                    Fixed(static_cast<double>(snapshot.CountBytes()) /
                              static_cast<double>(level.world.cells(0).bounds().area()),
                          1),
                    Fixed(QueryP99(snapshot, workload, settings.seconds, false), 1),
                    Fixed(QueryP99(snapshot, workload, settings.seconds, true), 1)});
  }
  PrintTable("Microseconds for a one-thread build, a one-cell edit and a path:", rows);
}

}  // namespace gridwend::bench
