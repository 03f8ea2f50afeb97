// Prints the CPU microseconds that timing and counting add to a query of a batch, for load.py.

#include <ctime>
#include <iostream>

#include "gridwend/v1/pathfinder.pb.h"
#include "server/metrics/ledger.h"

namespace gridwend::server {
namespace {

struct NoTransport final : Transport {
  void Read() override {}
  void Write(std::string /*message*/) override {}
  void Finish(const absl::Status& /*status*/, std::optional<std::string> /*last*/) override {}
  void Abort() override {}
};

// Books queries that do no work, as a batch books its own.
double MicrosecondsAQuery() {
  constexpr int kBatches = 2000;
  constexpr int kQueriesInABatch = 1000;
  const core::World cell = core::World::Create({1, 1, "."}).value();
  MapVersion map{"m", 1, core::Snapshot::Build(cell, DefaultRules(), {}).value()};
  map.load = std::make_shared<LoadCounters>();
  NoTransport transport;
  Backend backend({});
  const auto call = std::make_shared<Call>(backend, AllMethods().front(), transport, kNever, "");
  const auto answer = [](core::QueryContext&) { return absl::StatusOr<wire::AnyAnswer>(Path{}); };
  const auto request = [] { return v1::FindPathRequest(); };
  const std::clock_t start = std::clock();
  for (int batch = 0; batch < kBatches; ++batch) {
    Task::Start(call, Lane::kSlow, /*may_be_slow=*/true, [&](Task& task) {
      Ledger ledger(task);
      QueryTally tally(task.call());
      for (int i = 0; i < kQueriesInABatch; ++i) {
        const absl::StatusOr<wire::AnyAnswer> path = ledger.Query(map, answer, request);
        tally.Add(path, ledger.last_took());
      }
    });
  }
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC * 1e6 /
         (kBatches * kQueriesInABatch);
}

}  // namespace
}  // namespace gridwend::server

int main() { std::cout << gridwend::server::MicrosecondsAQuery() << "\n"; }
