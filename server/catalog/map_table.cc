#include "server/catalog/map_table.h"

#include <algorithm>
#include <utility>

namespace gridwend::server {
namespace {

constexpr Clock::duration kLongestClockStep = std::chrono::milliseconds(100);

}  // namespace

// The use may lie anywhere in the step that the clock is yet to take.
void MapTable::Entry::Use(Clock::duration now) {
  used_at = now + kLongestClockStep;
  unreported = ttl().count() > 0;
}

bool MapTable::Entry::IdleAt(Clock::duration now) const {
  return ttl().count() > 0 && now >= used_at + ttl() && !held.feed->watched();
}

MapTable::MapTable(const CatalogOptions& options) {
  feeds_->max_changes = options.history_changes;
  feeds_->max_bytes = options.history_bytes;
}

MapTable::Shard& MapTable::ShardOf(const std::string& name) {
  return shards_[std::hash<std::string>()(name) % shards_.size()];
}

template <typename Visit>
void MapTable::VisitEntry(const std::string& name, Visit visit) {
  Shard& shard = ShardOf(name);
  const std::scoped_lock lock(shard.mutex);
  if (const auto found = shard.entries.find(name); found != shard.entries.end()) {
    visit(found->second);
  }
}

template <typename Visit>
void MapTable::VisitAll(Visit visit) {
  for (Shard& shard : shards_) {
    const std::scoped_lock lock(shard.mutex);
    for (auto& [name, entry] : shard.entries) visit(entry);
  }
}

PinnedMap MapTable::Find(const std::string& name, MapUse use) {
  PinnedMap map;
  VisitEntry(name, [&](Entry& entry) {
    map = entry.held.map;
    if (use == MapUse::kUse) entry.Use(now_);
  });
  return map;
}

HeldMap MapTable::Held(const std::string& name) {
  HeldMap held;
  VisitEntry(name, [&](const Entry& entry) { held = entry.held; });
  return held;
}

std::vector<HeldMap> MapTable::All() {
  std::vector<HeldMap> all;
  all.reserve(size_);
  VisitAll([&](const Entry& entry) { all.push_back(entry.held); });
  return all;
}

CatalogPage MapTable::List(const std::string& prefix, const std::string& after, int limit) {
  CatalogPage page;
  const std::scoped_lock lock(names_mutex_);
  auto name = after < prefix ? names_.lower_bound(prefix) : names_.upper_bound(after);
  for (; name != names_.end() && name->starts_with(prefix); ++name) {
    if (std::ssize(page.maps) == limit) {
      page.next_after = page.maps.back()->name;
      break;
    }
    if (PinnedMap map = Find(*name, MapUse::kPeek)) page.maps.push_back(std::move(map));
  }
  return page;
}

void MapTable::Publish(PinnedMap map, int64_t family, const Revisions& changes) {
  const std::string name = map->name;
  // Also keeps the old version alive, so that it is freed outside the lock.
  const HeldMap old = Held(name);
  const auto feed = old.feed ? old.feed : std::make_shared<ChangeFeed>(name, map->version, feeds_);
  if (!old.feed) feed->Append(changes);
  const bool restarts_ttl = !old.map || StartsAMap(changes.front()->kind);
  {
    Shard& shard = ShardOf(name);
    const std::scoped_lock lock(shard.mutex);
    Entry& entry = shard.entries[name];
    entry.held = {std::move(map), family, feed};
    if (restarts_ttl) {
      entry.reported_at = entry.spared_until = now_;
      entry.used_at = entry.reported_at + kLongestClockStep;
    }
  }
  if (old.feed) {
    // Only now, so that whoever hears of a version can read it.
    feed->Append(changes);
    feed->Wake();
  } else {
    const std::scoped_lock lock(names_mutex_);
    names_.insert(name);
    ++size_;
  }
}

void MapTable::Remove(const std::string& name, Version version) {
  const HeldMap old = Held(name);
  if (!old.map) return;
  {
    Shard& shard = ShardOf(name);
    const std::scoped_lock lock(names_mutex_, shard.mutex);
    shard.entries.erase(name);
    names_.erase(name);
    --size_;
  }
  old.feed->Append({BareChange(version, Cause::kDeleted)});
  old.feed->Wake();
}

void MapTable::EndWatches() {
  feeds_->ended = true;
  for (const HeldMap& held : All()) held.feed->Wake();
}

Clock::duration MapTable::Advance(Clock::duration elapsed) {
  const Clock::duration step = std::min(elapsed, kLongestClockStep);
  now_ = now_.load() + step;
  return step;
}

std::vector<std::string> MapTable::TakeIdle() {
  const Clock::duration now = now_;
  std::vector<std::string> idle;
  VisitAll([&](Entry& entry) {
    if (entry.held.feed->watched()) entry.Use(now);
    if (!entry.IdleAt(now) || now < entry.spared_until) return;
    idle.push_back(entry.held.map->name);
    entry.spared_until = now + std::chrono::seconds(1);
  });
  return idle;
}

bool MapTable::IsIdle(const std::string& name) {
  bool idle = false;
  VisitEntry(name, [&](const Entry& entry) { idle = entry.IdleAt(now_); });
  return idle;
}

void MapTable::PostponeExpiry(const std::string& name, Clock::duration delay) {
  VisitEntry(name, [&](Entry& entry) { entry.spared_until = now_.load() + delay; });
}

std::vector<std::string> MapTable::TakeUsed() {
  constexpr Clock::duration kLongestSilence = std::chrono::seconds(5);
  const Clock::duration now = now_;
  std::vector<std::string> used;
  VisitAll([&](Entry& entry) {
    if (!entry.unreported || now - entry.reported_at < std::min(entry.ttl() / 4, kLongestSilence))
      return;
    used.push_back(entry.held.map->name);
    entry.reported_at = now;
    entry.unreported = false;
  });
  return used;
}

int64_t MapTable::bytes() const {
  constexpr int64_t kBytesPerMap = 2048;
  return size_ * kBytesPerMap + feeds_->bytes;
}

}  // namespace gridwend::server
