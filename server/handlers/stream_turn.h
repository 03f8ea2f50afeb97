#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/interrupt.h"
#include "server/calls/task.h"
#include "server/handlers/path_answers.h"
#include "server/handlers/shared_scenes.h"
#include "server/metrics/ledger.h"

namespace gridwend::server {

// A stream's query, from its arrival to its answer.
struct Ticket {
  const v1::StreamedQuery* query = nullptr;
  // Null unless its message has obstacles.
  SceneCache* scenes = nullptr;
  Lane first_lane = Lane::kQuick;
  Clock::time_point arrived;
  Clock::time_point deadline = kNever;
  std::atomic<bool> cancelled{false};
  // It has waited for its version, so the latest will do.
  bool has_waited = false;

  absl::Status CheckWanted(Clock::time_point now) const {
    if (cancelled) return absl::CancelledError("the caller cancelled the query");
    return now < deadline ? absl::OkStatus() : core::DeadlineError();
  }
};
using TicketPtr = std::shared_ptr<Ticket>;

// What one turn on a pool's thread does for a stream. It needs no lock.
class StreamTurn {
 public:
  StreamTurn(Task& task, std::deque<TicketPtr> taken);

  // Takes tickets from the front, until the turn is over.
  void Run();
  // Call it before the answers go out.
  void Count();
  bool is_searching() const { return is_searching_; }
  Seconds last_took() const { return ledger_.last_took(); }

  std::deque<TicketPtr> waiting;
  AnswerQueue answers;
  std::vector<TicketPtr> answered;
  std::vector<TicketPtr> too_slow;
  std::vector<TicketPtr> awaiting_a_version;

 private:
  void Answer();
  absl::StatusOr<wire::AnyAnswer> Ask(wire::AnyQuery query);
  void Record(Version version, absl::StatusOr<wire::AnyAnswer> result);

  Task& task_;
  Ledger ledger_;
  QueryTally tally_;
  absl::StatusOr<PinnedMap> latest_;
  TicketPtr current_;
  Clock::time_point now_ = Clock::now();
  bool is_searching_ = false;
};

}  // namespace gridwend::server
