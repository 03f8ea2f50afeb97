#include "server/catalog/use_reporter.h"

#include <utility>

namespace gridwend::server {

void UseReporter::Report(bool is_last) {
  // Less than this waits for more, since it has the store rewrite every lease.
  constexpr std::chrono::milliseconds kLeastUnserved{500};
  // After an outage of the database, the other replicas get this long to speak again.
  const auto settling_time = state_.options.absence_limit / 60;
  if (!state_.store->shared()) return;

  for (std::string& name : state_.table.TakeUsed()) used_.insert(std::move(name));
  UseReport report{
      .replica = state_.run_id, .used = {used_.begin(), used_.end()}, .is_last = is_last};
  const auto unserved = std::chrono::floor<std::chrono::milliseconds>(Clock::duration(unserved_));
  if (unserved >= kLeastUnserved) report.unserved = unserved;
  const Clock::time_point now = Clock::now();
  if (now - last_success_ > std::chrono::seconds(5)) steady_since_ = now;
  if (now - steady_since_ > settling_time) report.forget_after = state_.options.absence_limit;

  if (const absl::Status status = state_.store->Report(report); !status.ok()) {
    return state_.NoteStoreError(status);
  }
  used_.clear();
  AddUnserved(-report.unserved);
  last_success_ = now;
}

}  // namespace gridwend::server
