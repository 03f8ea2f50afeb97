#include "server/catalog/store_sync.h"

#include <algorithm>
#include <memory>
#include <thread>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/interrupt.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"

namespace gridwend::server {
namespace {

// No map can have these names, so they serve as other keys of the job queue.
constexpr const char* kComparisonKey = "/compare";
std::string FamilyKey(int64_t family) { return absl::StrCat("/family/", family); }

// Calls its functions when the last copy is gone.
std::shared_ptr<void> CallAtLastRelease(std::vector<std::function<void()>> callbacks) {
  return {nullptr, [callbacks = std::move(callbacks)](void*) {
            for (const auto& callback : callbacks) callback();
          }};
}

absl::Status BlameStoredMap(const std::string& name, const absl::Status& status) {
  if (!absl::IsInvalidArgument(status)) return status;
  return absl::DataLossError(
      absl::StrCat("the stored map ", Quoted(name), " is damaged: ", status.message()));
}

}  // namespace

absl::Status StoreSync::LoadAll(const core::Interrupt& interrupt) {
  GRIDWEND_ASSIGN_OR_RETURN(state_.retired_version, state_.store->RetiredVersion());
  GRIDWEND_ASSIGN_OR_RETURN(std::vector<MapHead> heads, state_.store->ListHeads());
  std::sort(heads.begin(), heads.end(), [](const MapHead& a, const MapHead& b) {
    return std::tie(a.family, a.name) < std::tie(b.family, b.name);
  });
  LayerBuilder layers;
  for (size_t i = 0; i < heads.size(); ++i) {
    if (i > 0 && heads[i].family != heads[i - 1].family) layers = {};
    GRIDWEND_RETURN_IF_ERROR(core::Poll(interrupt));
    GRIDWEND_RETURN_IF_ERROR(BlameStoredMap(heads[i].name, Load(heads[i].name, layers, interrupt)));
  }
  return absl::OkStatus();
}

absl::Status StoreSync::Load(const std::string& name, LayerBuilder& layers,
                             const core::Interrupt& interrupt) {
  const Known known{.has_layer = [&](int64_t id) { return layers.Has(id); }};
  GRIDWEND_ASSIGN_OR_RETURN(const std::optional<StoredMap> stored, state_.store->Read(name, known));
  if (!stored) return absl::OkStatus();
  const auto build = [&] { return layers.Build(*stored, state_.UnlimitedControl(interrupt)); };
  GRIDWEND_ASSIGN_OR_RETURN(core::Snapshot snapshot, state_.builds.Time(build));
  Publish(name, *stored, std::move(snapshot));
  return absl::OkStatus();
}

void StoreSync::Follow() {
  Clock::time_point next_poll;
  while (!state_.stopping) {
    const absl::Status status = Listen(next_poll);
    if (state_.stopping) return;
    NoteReachable(status);
    if (!status.ok()) std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
}

absl::Status StoreSync::Listen(Clock::time_point& next_poll) {
  GRIDWEND_ASSIGN_OR_RETURN(const StoreNews news,
                            state_.store->AwaitNews(std::chrono::milliseconds(100)));
  for (const MapHead& head : news.changed) {
    const Version held = state_.table.Held(head.name).version();
    if (head.version > held) Request(head.name, head.version);
  }
  if (news.gap || Clock::now() >= next_poll) {
    RequestAll();
    next_poll = Clock::now() + state_.options.poll_interval;
  }
  return absl::OkStatus();
}

void StoreSync::NoteReachable(const absl::Status& status) {
  if (status.ok()) state_.store_heard_at = Clock::now();
  if (state_.store_reachable.exchange(status.ok()) == status.ok()) return;
  if (status.ok()) {
    state_.Log(LogLevel::kInfo, "the database is back; catching up");
  } else {
    state_.Log(LogLevel::kWarning,
               absl::StrCat("answering queries, but taking no writes: ", status.message()));
  }
}

void StoreSync::RequestAll(std::function<void()> done) {
  const std::scoped_lock lock(mutex_);
  if (!pending_all_) {
    pending_all_ = Pending{};
    state_.jobs.Submit(JobLane::kCatchUp, {kComparisonKey}, [this] { CompareAll(); });
  }
  if (done) pending_all_->callbacks.push_back(std::move(done));
}

void StoreSync::CompareAll() {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<void> all_done =
      CallAtLastRelease(std::exchange(pending_all_, std::nullopt)->callbacks);
  // A map that is being loaded may have been deleted since it was read.
  std::map<std::string, Version> held;
  for (const auto& [name, since] : behind_since_) held[name] = 0;
  lock.unlock();
  if (state_.stopping) return;
  for (const HeldMap& map : state_.table.All()) held[map.map->name] = map.version();
  const absl::StatusOr<std::vector<MapHead>> heads = state_.store->ListHeads();
  if (!heads.ok()) return state_.NoteStoreError(heads.status());
  const auto hold = [all_done] {};
  for (const MapHead& head : *heads) {
    const auto mine = held.extract(head.name);
    if (!mine || mine.mapped() != head.version) Request(head.name, head.version, hold);
  }
  for (const auto& [gone, version] : held) Request(gone, version + 1, hold);
  for (const std::string& name : state_.waits->UnconfirmedNames()) Request(name);
}

void StoreSync::Request(const std::string& name, Version heard, std::function<void()> done) {
  const std::scoped_lock lock(mutex_);
  if (heard > 0) behind_since_.try_emplace(name, Clock::now());
  const auto [pending, added] = pending_.try_emplace(name);
  pending->second.heard = std::max(pending->second.heard, heard);
  if (heard == 0 || done) pending->second.must_read = true;
  if (done) pending->second.callbacks.push_back(std::move(done));
  if (!added) return;
  state_.jobs.Submit(JobLane::kCatchUp, {name}, [this, name] {
    std::unique_lock taking(mutex_);
    const Pending taken = std::move(pending_.extract(name).mapped());
    taking.unlock();
    Run(name, taken, JobLane::kCatchUp);
  });
}

void StoreSync::Run(const std::string& name, const Pending& pending, JobLane lane) {
  if (state_.stopping) return Finish(name, pending, StoppingError());
  const Version held = state_.table.Held(name).version();
  // A server hears of its own writes too, often just before it has published them.
  if (!pending.must_read && held >= pending.heard) return Finish(name, pending, absl::OkStatus());
  const VersionWaits::Ticket ticket = state_.waits->NextTicket();
  const auto stored = state_.store->Read(name, {.version = held});
  if (!stored.ok()) return Finish(name, pending, stored.status());
  const auto plan = PlanFor(name, *stored);
  if (!plan.ok()) return Finish(name, pending, plan.status());
  if (lane == JobLane::kCatchUp && *plan && !(*plan)->quick()) {
    // A family is built one map at a time, so that the later ones share with the first.
    return state_.jobs.Submit(JobLane::kRebuild, {name, FamilyKey((*stored)->traits.family)},
                              [=, this] { Run(name, pending, JobLane::kRebuild); });
  }
  const absl::Status applied = Apply(name, *stored, *plan, pending.heard);
  if (applied.ok()) state_.waits->Review(name, ticket);
  Finish(name, pending, applied);
}

void StoreSync::Finish(const std::string& name, const Pending& pending,
                       const absl::Status& status) {
  if (status.ok()) {
    const std::scoped_lock lock(mutex_);
    behind_since_.erase(name);
    const auto next = pending_.find(name);
    if (next != pending_.end() && next->second.heard > 0) behind_since_[name] = Clock::now();
  } else {
    ++state_.store_errors;
  }
  if (!status.ok() && !absl::IsUnavailable(status)) {
    state_.Log(LogLevel::kWarning, absl::StrCat("cannot catch up on map ", Quoted(name), ": ",
                                                BlameStoredMap(name, status).message()));
  }
  for (const auto& callback : pending.callbacks) callback();
}

absl::Status StoreSync::Refresh(const std::string& name, StoreWriter& writer) {
  GRIDWEND_ASSIGN_OR_RETURN(const std::optional<StoredMap> stored,
                            writer.Read(name, {.version = state_.table.Held(name).version()}));
  const auto plan = PlanFor(name, stored);
  return BlameStoredMap(name, plan.ok() ? Apply(name, stored, *plan, 0) : plan.status());
}

absl::StatusOr<std::optional<StoreSync::Plan>> StoreSync::PlanFor(
    const std::string& name, const std::optional<StoredMap>& stored) {
  const HeldMap held = state_.table.Held(name);
  if (!stored || stored->version == held.version()) return std::nullopt;
  if (stored->version < held.version()) {
    GRIDWEND_RETURN_IF_ERROR(state_.store->NoteLostHistory());
    state_.Log(LogLevel::kWarning, absl::StrCat("the store has lost versions ", stored->version + 1,
                                                " to ", held.version(), " of map ", Quoted(name)));
  }
  GRIDWEND_ASSIGN_OR_RETURN(MapContent content,
                            ContentOf(*stored, held.map ? &held.map->snapshot : nullptr));
  PinnedMap base =
      stored->layers.empty() ? held.map : NearestRelative(held, *stored, content.world);
  return Plan{std::move(content), std::move(base)};
}

PinnedMap StoreSync::NearestRelative(const HeldMap& held, const StoredMap& stored,
                                     const core::World& world) {
  constexpr int kMostCandidates = 8;
  PinnedMap nearest;
  size_t fewest_edits = SIZE_MAX;
  int candidates = 0;
  const auto consider = [&](const HeldMap& other) {
    if (!other.map || other.family != stored.traits.family || fewest_edits == 0) return;
    const core::Snapshot& snapshot = other.map->snapshot;
    // Family numbers can come again if the database is restored under a running server.
    if (!CanDerive(snapshot, world, stored.traits.options) || ++candidates > kMostCandidates)
      return;
    const size_t edits = snapshot.world().DifferencesFrom(world).size();
    if (edits >= fewest_edits) return;
    fewest_edits = edits;
    nearest = other.map;
  };
  consider(state_.table.Held(stored.traits.source));
  consider(held);
  if (fewest_edits == 0) return nearest;
  for (const HeldMap& other : state_.table.All()) consider(other);
  return nearest;
}

absl::Status StoreSync::Apply(const std::string& name, const std::optional<StoredMap>& stored,
                              const std::optional<Plan>& plan, Version heard) {
  const Version held = state_.table.Held(name).version();
  if (!stored && held > 0) state_.Remove(name, std::max(held + 1, heard));
  if (!plan) return absl::OkStatus();
  const auto build = [&] {
    const core::BuildControl control = state_.UnlimitedControl();
    if (plan->base) return Derive(plan->base->snapshot, plan->content, control);
    return core::Snapshot::Build(plan->content.world, plan->content.rules, stored->traits.options,
                                 control);
  };
  GRIDWEND_ASSIGN_OR_RETURN(core::Snapshot snapshot,
                            plan->quick() ? build() : state_.builds.Time(build));
  Publish(name, *stored, std::move(snapshot));
  return absl::OkStatus();
}

void StoreSync::Publish(const std::string& name, const StoredMap& stored, core::Snapshot snapshot) {
  const MapTraits& traits = stored.traits;
  Lifetime lifetime;
  if (traits.ttl.count() > 0) lifetime.ttl = absl::FromChrono(traits.ttl);
  state_.Publish({name, stored.version, std::move(snapshot), lifetime}, traits.family,
                 stored.changes);
}

double StoreSync::LagSeconds() {
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  Clock::time_point since = state_.store_reachable ? now : state_.store_heard_at.load();
  for (const auto& [name, behind] : behind_since_) since = std::min(since, behind);
  return std::chrono::duration<double>(now - since).count();
}

}  // namespace gridwend::server
