#include "server/catalog/catalog_state.h"

#include <algorithm>
#include <random>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/interrupt.h"
#include "core/base/map_memory.h"

namespace gridwend::server {
namespace {

constexpr const char* kMemoryAdvice = "; delete some maps, or raise --max-memory";

std::string RandomRunId() {
  std::random_device random;
  return absl::StrCat(absl::Hex(random()), "-", absl::Hex(random()));
}

// Where some changes are not known, any of them may have been an edit.
bool EditedAfter(const PinnedMap& before, const Revisions& changes) {
  const Revision& first = *changes.front();
  const bool follows_on = before && before->version + 1 == first.version;
  return (!StartsAMap(first.kind) && (!follows_on || before->edited)) ||
         std::any_of(changes.begin(), changes.end(),
                     [](const auto& change) { return change->kind == Cause::kEdited; });
}

}  // namespace

CatalogState::CatalogState(std::unique_ptr<MapStore> durable_store, CatalogOptions catalog_options)
    : options(std::move(catalog_options)),
      run_id(RandomRunId()),
      store(std::move(durable_store)),
      table(options),
      waits(std::make_shared<VersionWaits>(table, options.max_waits)),
      jobs(options.write_threads) {}

absl::Status CatalogState::CheckOpen() const {
  if (stopping) return StoppingError();
  return loaded ? absl::OkStatus() : absl::UnavailableError("the server is still loading its maps");
}

absl::Status CatalogState::CheckWritable() const {
  if (store_reachable || stopping) return CheckOpen();
  return absl::UnavailableError("the database is unavailable, so this server takes no writes");
}

bool CatalogState::OutOfPatience() const {
  return !store_reachable && Clock::now() >= store_heard_at.load() + options.outage_patience;
}

void CatalogState::Log(LogLevel level, const std::string& line) const {
  if (options.log) options.log(level, line);
}

void CatalogState::NoteStoreError(const absl::Status& error) {
  const int64_t count = ++store_errors;
  // An outage has a line of its own.
  if (stopping || !store_reachable) return;
  const Clock::time_point now = Clock::now();
  Clock::time_point due = log_store_error_at;
  if (now >= due &&
      log_store_error_at.compare_exchange_strong(due, now + std::chrono::seconds(10))) {
    Log(LogLevel::kError,
        absl::StrCat("store error ", count, " since the start: ", error.message()));
  }
}

void CatalogState::Publish(MapVersion map, int64_t family, const Revisions& changes) {
  const std::string name = map.name;
  const PinnedMap before = table.Find(name, MapUse::kPeek);
  map.edited = EditedAfter(before, changes);
  map.load = before ? before->load : std::make_shared<LoadCounters>();
  table.Publish(std::make_shared<const MapVersion>(std::move(map)), family, changes);
  waits->Review(name);
}

void CatalogState::Remove(const std::string& name, Version version) {
  RaiseTo(retired_version, version);
  table.Remove(name, version);
  waits->Review(name);
}

int64_t CatalogState::BytesHeld() const { return core::LiveMapBytes() + table.bytes(); }

absl::Status CatalogState::CheckRoom(int64_t bytes, const char* cause) const {
  const int64_t needed = BytesHeld() + bytes;
  if (options.max_bytes < 0 || needed <= options.max_bytes) return absl::OkStatus();
  return absl::ResourceExhaustedError(absl::StrCat(cause, "the maps would take at least ", needed,
                                                   " bytes, above the memory limit of ",
                                                   options.max_bytes, kMemoryAdvice));
}

core::BuildControl CatalogState::UnlimitedControl(core::Interrupt interrupt) const {
  return {.threads = options.build_threads, .interrupt = [this, caller = std::move(interrupt)] {
            return stopping ? StoppingError() : core::Poll(caller);
          }};
}

core::BuildControl CatalogState::LimitedControl(core::Interrupt interrupt) const {
  core::BuildControl control = UnlimitedControl(std::move(interrupt));
  if (options.working_memory != nullptr) {
    control.borrow = [lease = std::make_shared<Budget::Lease>(*options.working_memory)](
                         int64_t bytes) { return lease->GrowTo(bytes); };
  }
  if (options.max_bytes >= 0) {
    control.max_new_bytes = std::max<int64_t>(options.max_bytes - BytesHeld(), 0);
  }
  return control;
}

absl::StatusOr<core::Snapshot> WithMemoryAdvice(absl::StatusOr<core::Snapshot> built) {
  if (!absl::IsResourceExhausted(built.status())) return built;
  return absl::ResourceExhaustedError(absl::StrCat(built.status().message(), kMemoryAdvice));
}

}  // namespace gridwend::server
