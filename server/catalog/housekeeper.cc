#include "server/catalog/housekeeper.h"

#include <thread>
#include <utility>

#include "absl/strings/str_cat.h"

namespace gridwend::server {

void Housekeeper::Run() {
  for (Clock::time_point last = Clock::now(); !state_.stopping;) {
    const Clock::time_point now = Clock::now();
    Tick(now - std::exchange(last, now));
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

void Housekeeper::Tick(Clock::duration elapsed) {
  state_.waits->ExpireOverdue(state_.OutOfPatience());
  const bool served = !state_.options.heard_everyone || state_.options.heard_everyone();
  reporter_.AddUnserved(served ? elapsed - state_.table.Advance(elapsed) : elapsed);
  const std::vector<std::string> idle = state_.table.TakeIdle();
  if (!state_.store_reachable) return;
  for (const std::string& name : idle) writer_.Expire(name);
  if (state_.store->shared() && Clock::now() >= report_after_) {
    report_after_ = Clock::now() + std::chrono::milliseconds(500);
    SubmitOnce(JobLane::kRenewal, reporting_, [this] { reporter_.Report(); });
  }
  SubmitOnce(JobLane::kUpkeep, tidying_, [this] { Tidy(); });
}

void Housekeeper::SubmitOnce(JobLane lane, std::atomic<bool>& queued, std::function<void()> work) {
  if (queued.exchange(true)) return;
  state_.jobs.Submit(lane, {}, [this, &queued, work = std::move(work)] {
    if (!state_.stopping) work();
    queued = false;
  });
}

void Housekeeper::Tidy() {
  if (Clock::now() < tidy_after_) return;
  absl::Status status = state_.ephemeral_store.Tidy();
  status.Update(state_.store->Tidy());
  if (status.ok()) return;
  ++state_.store_errors;
  tidy_after_ = Clock::now() + std::chrono::seconds(5);
  state_.Log(state_.store->gone() ? LogLevel::kError : LogLevel::kWarning,
             absl::StrCat("cannot keep up the store: ", status.message()));
}

}  // namespace gridwend::server
