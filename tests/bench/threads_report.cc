#include <atomic>
#include <thread>

#include "tests/bench/measure.h"
#include "tests/bench/workload.h"

namespace gridwend::bench {
namespace {

double QueriesPerSecond(const core::Snapshot& snapshot, const Workload& workload, int threads,
                        double seconds) {
  std::vector<PathQuery> queries;
  queries.reserve(workload.trips.size());
  for (const Trip& trip : workload.trips) queries.push_back(workload.QueryFor(trip));
  std::atomic<size_t> answered{0};
  const auto end = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
  const double microseconds = Time([&] {
    std::vector<std::jthread> workers(threads);
    for (size_t worker = 0; worker < workers.size(); ++worker) {
      workers[worker] = std::jthread([&, first = worker * queries.size() / threads] {
        core::ScratchPool pool;
        core::QueryContext context{pool};
        while (std::chrono::steady_clock::now() < end) {
          for (size_t i = 0; i < queries.size(); ++i)
            Require(FindPath(snapshot, queries[(first + i) % queries.size()], context));
          answered += queries.size();
        }
      });
    }
  });
  return static_cast<double>(answered) / microseconds * 1e6;
}

}  // namespace

void ReportThreads(const Settings& settings) {
  std::vector<std::vector<std::string>> rows = {{"map", "one thread", "two threads", "ratio"}};
  for (const Level& level : LoadLevels(settings)) {
    const core::Snapshot snapshot = level.Build(settings.options);
    const Workload workload =
        MakeWorkload(level, snapshot, level.rules.agents[0].name, settings.queries);
    std::vector<double> one, two;
    for (int round = 0; round < settings.rounds; ++round) {
      one.push_back(QueriesPerSecond(snapshot, workload, 1, settings.seconds));
      two.push_back(QueriesPerSecond(snapshot, workload, 2, settings.seconds));
    }
    rows.push_back({level.name, Fixed(Median(one), 0), Fixed(Median(two), 0),
                    Fixed(Median(two) / Median(one), 2)});
  }
  PrintTable("Paths a second:", rows);
}

}  // namespace gridwend::bench
