#include "server/catalog/housekeeper.h"

#include <thread>
#include <utility>

#include "absl/strings/str_cat.h"

namespace gridwend::server {

void Housekeeper::Run() {
  for (; !state_.stopping; std::this_thread::sleep_for(std::chrono::milliseconds(50))) Tick();
}

void Housekeeper::Tick() {
  state_.waits->ExpireOverdue(state_.OutOfPatience());
  if (!state_.store_reachable) return;
  DueMaps due = state_.table.TakeDue();
  for (const std::string& name : due.idle) writer_.Expire(name);
  if (state_.store->shared() && !due.used.empty()) {
    state_.jobs.Submit(JobLane::kRenewal, {},
                       [this, names = std::move(due.used)] { Renew(names); });
  }
  if (!tidying_.exchange(true)) {
    state_.jobs.Submit(JobLane::kUpkeep, {}, [this] {
      Tidy();
      tidying_ = false;
    });
  }
}

void Housekeeper::Renew(const std::vector<std::string>& names) {
  if (state_.stopping) return;
  const absl::Status status = state_.store->Renew(names);
  if (status.ok()) return;
  state_.NoteStoreError(status);
  state_.table.Reprieve(state_.options.expiry_reprieve);
}

void Housekeeper::Tidy() {
  if (state_.stopping || Clock::now() < tidy_after_) return;
  absl::Status status = state_.ephemeral_store.Tidy();
  status.Update(state_.store->Tidy());
  if (status.ok()) return;
  ++state_.store_errors;
  tidy_after_ = Clock::now() + std::chrono::seconds(5);
  state_.Log(LogLevel::kWarning, absl::StrCat("cannot fold the edit log: ", status.message()));
}

}  // namespace gridwend::server
