#include <atomic>
#include <mutex>
#include <thread>

#include "core/grid/mobility.h"
#include "tests/bench/editor.h"
#include "tests/bench/measure.h"
#include "tests/bench/workload.h"

namespace gridwend::bench {
namespace {

constexpr std::chrono::milliseconds kEditInterval{10};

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
