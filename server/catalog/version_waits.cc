#include "server/catalog/version_waits.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "core/base/text.h"

namespace gridwend::server {

VersionWaits::Outcome VersionWaits::Answer(const std::string& name, const Wait& wait) {
  PinnedMap map = table_.Find(name, MapUse::kUse);
  if (map && (wait.confirmed ? map->version >= wait.bounds.min : wait.bounds.MetBy(map->version))) {
    return map;
  }
  if (!map && wait.confirmed) return NoSuchMap(name);
  return std::nullopt;
}

std::optional<VersionWaits::Ticket> VersionWaits::Add(const std::string& name, Wait wait) {
  std::unique_lock lock(mutex_);
  Outcome outcome = Answer(name, wait);
  if (!outcome && ended_) outcome = StoppingError();
  if (!outcome && std::ssize(waits_) >= limit_) {
    outcome = absl::ResourceExhaustedError(
        absl::StrCat(limit_, " requests are waiting for a version already; try again later"));
  }
  if (!outcome) {
    waits_.emplace(Key{name, next_ticket_}, std::move(wait));
    return next_ticket_++;
  }
  lock.unlock();
  wait.done(*std::move(outcome));
  return std::nullopt;
}

void VersionWaits::Cancel(const std::string& name, Ticket ticket) {
  std::unique_lock lock(mutex_);
  const auto removed = waits_.extract({name, ticket});
  lock.unlock();
  if (removed) removed.mapped().done(absl::CancelledError("the wait for a version was cancelled"));
}

VersionWaits::Ticket VersionWaits::NextTicket() {
  const std::scoped_lock lock(mutex_);
  return next_ticket_;
}

void VersionWaits::Settle(const std::string* name,
                          const std::function<Outcome(const Key&, Wait&)>& judge) {
  std::vector<std::pair<Done<PinnedMap>, absl::StatusOr<PinnedMap>>> settled;
  {
    const std::scoped_lock lock(mutex_);
    auto wait = name == nullptr ? waits_.begin() : waits_.lower_bound({*name, 0});
    while (wait != waits_.end() && (name == nullptr || wait->first.first == *name)) {
      if (Outcome outcome = judge(wait->first, wait->second)) {
        settled.emplace_back(std::move(wait->second.done), *std::move(outcome));
        wait = waits_.erase(wait);
      } else {
        ++wait;
      }
    }
  }
  for (auto& [done, result] : settled) done(std::move(result));
}

void VersionWaits::Review(const std::string& name, Ticket ticket) {
  Settle(&name, [&](const Key& key, Wait& wait) {
    if (key.second < ticket) wait.confirmed = true;
    return Answer(name, wait);
  });
}

void VersionWaits::ExpireOverdue(bool store_away) {
  const Clock::time_point now = Clock::now();
  Settle(nullptr, [&](const Key& key, const Wait& wait) -> Outcome {
    const bool cut_off = store_away && !wait.confirmed;
    if (now < wait.deadline && !cut_off) return std::nullopt;
    const PinnedMap map = table_.Find(key.first, MapUse::kPeek);
    const std::string shortfall =
        absl::StrCat("map ", Quoted(key.first), " has not reached version ",
                     std::max(wait.bounds.min, wait.confirmed ? 0 : wait.bounds.seen),
                     map ? absl::StrCat("; it is at ", map->version) : "");
    if (cut_off) return absl::UnavailableError(shortfall + " here, and the database is away");
    return absl::DeadlineExceededError(shortfall);
  });
}

void VersionWaits::End() {
  {
    const std::scoped_lock lock(mutex_);
    ended_ = true;
  }
  Settle(nullptr, [](const Key&, const Wait&) -> Outcome { return StoppingError(); });
}

std::vector<std::string> VersionWaits::UnconfirmedNames() {
  std::vector<std::string> names;
  const std::scoped_lock lock(mutex_);
  for (const auto& [key, wait] : waits_) {
    if (!wait.confirmed && (names.empty() || names.back() != key.first)) names.push_back(key.first);
  }
  return names;
}

int64_t VersionWaits::size() {
  const std::scoped_lock lock(mutex_);
  return std::ssize(waits_);
}

}  // namespace gridwend::server
