#pragma once

#include <array>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "proto/wire/batches.h"
#include "server/calls/task.h"

namespace gridwend::server {

// Counts queries by their outcome, and times them. It adds them to the call's counters all at
// once, which is far cheaper than one by one.
class QueryTally {
 public:
  explicit QueryTally(Call& call) : call_(call) {}
  QueryTally(const QueryTally&) = delete;
  QueryTally& operator=(const QueryTally&) = delete;
  ~QueryTally() { Flush(); }

  void Add(const absl::StatusOr<wire::AnyAnswer>& result, Seconds took);
  void Flush();

 private:
  Call& call_;
  std::array<uint64_t, MethodCounters::kOutcomes> by_outcome_{};
  std::vector<double> seconds_;
};

// Books a task's queries and CPU time to their maps, and logs the queries that are slow.
class Ledger {
 public:
  explicit Ledger(Task& task) : task_(task) {}
  Ledger(const Ledger&) = delete;
  Ledger& operator=(const Ledger&) = delete;
  ~Ledger() { Flush(); }

  // As Task::Query. `request()` gives a request of one of the API's methods that asks it again.
  template <typename Work, typename Request>
  auto Query(const MapVersion& map, const Work& work, const Request& request) {
    if (load_ != map.load) {
      Flush();
      load_ = map.load;
    }
    const Clock::duration began = task_.TimeWorked();
    auto result = task_.Query(work);
    last_took_ = task_.TimeWorked() - began;
    ++queries_;
    if (IsSlowAndDueInTheLog()) LogSlow(map, result.status(), request());
    return result;
  }
  Task& task() const { return task_; }
  Seconds last_took() const { return last_took_; }
  void Flush();

 private:
  bool IsSlowAndDueInTheLog() const;
  void LogSlow(const MapVersion& map, const absl::Status& status,
               const google::protobuf::Message& request) const;

  Task& task_;
  std::shared_ptr<LoadCounters> load_;
  uint64_t queries_ = 0;
  Clock::duration booked_cpu_{0};
  Seconds last_took_{0};
};

}  // namespace gridwend::server
