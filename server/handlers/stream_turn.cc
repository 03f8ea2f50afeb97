#include "server/handlers/stream_turn.h"

#include <chrono>
#include <utility>

#include "core/base/status_macros.h"
#include "server/calls/query_runner.h"

namespace gridwend::server {
namespace {

// A turn starts no query after this, so that other calls get theirs.
constexpr std::chrono::milliseconds kTurnTime(1);

}  // namespace

StreamTurn::StreamTurn(Task& task, std::deque<TicketPtr> taken)
    : waiting(std::move(taken)),
      answers(task.call().backend().buffers()),
      task_(task),
      ledger_(task),
      tally_(task.call()) {
  task.also_wanted = [this] { return current_->CheckWanted(Clock::now()); };
}

void StreamTurn::Run() {
  const Clock::time_point start = Clock::now();
  while (!waiting.empty() && now_ < start + kTurnTime) {
    current_ = std::move(waiting.front());
    waiting.pop_front();
    Answer();
  }
}

void StreamTurn::Count() {
  tally_.Flush();
  ledger_.Flush();
}

void StreamTurn::Answer() {
  const v1::FindPathRequest& request = current_->query->request();
  Backend& backend = task_.call().backend();
  if (const absl::Status wanted = current_->CheckWanted(now_); !wanted.ok()) {
    backend.counters().Count(Refusal::kExpired);
    return Record(0, wanted);
  }
  // Every ticket arrived before this turn began, so the turn's first look-up is new enough.
  if (!latest_.ok() || (*latest_)->name != request.map())
    latest_ = backend.maps().Get(request.map());
  if (!current_->has_waited && MustAwait(latest_, BoundsOf(request)))
    return awaiting_a_version.push_back(current_);
  if (!latest_.ok()) return Record(0, latest_.status());
  is_searching_ = true;
  absl::StatusOr<wire::AnyAnswer> answer = Ask(wire::QueryOf(*current_->query));
  is_searching_ = false;
  if (absl::IsAborted(answer.status())) {
    now_ = Clock::now();
    return too_slow.push_back(current_);
  }
  Record((*latest_)->version, std::move(answer));
}

absl::StatusOr<wire::AnyAnswer> StreamTurn::Ask(wire::AnyQuery query) {
  Shared<SharedScene> shared;
  if (current_->scenes != nullptr) {
    GRIDWEND_ASSIGN_OR_RETURN(shared, current_->scenes->On(*latest_, task_));
  }
  return AnswerQuery(**latest_, shared.get(), query, ledger_);
}

void StreamTurn::Record(Version version, absl::StatusOr<wire::AnyAnswer> result) {
  answers.Add(current_->query->id(), version, result, task_);
  now_ = Clock::now();
  tally_.Add(result, now_ - current_->arrived);
  answered.push_back(current_);
}

}  // namespace gridwend::server
