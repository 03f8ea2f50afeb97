#include "server/catalog/map_catalog.h"

#include <thread>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"
#include "server/catalog/catalog_state.h"
#include "server/catalog/housekeeper.h"
#include "server/catalog/map_writer.h"
#include "server/catalog/store_sync.h"

namespace gridwend::server {

struct MapCatalog::Parts {
  Parts(std::unique_ptr<MapStore> store, CatalogOptions options)
      : state(std::move(store), std::move(options)) {}

  CatalogState state;
  StoreSync sync{state};
  MapWriter writer{state, sync};
  UseReporter reporter{state};
  Housekeeper housekeeper{state, writer, reporter};
  std::vector<std::jthread> threads;
};

MapCatalog::MapCatalog(std::unique_ptr<MapStore> store, CatalogOptions options)
    : parts_(std::make_unique<Parts>(std::move(store), std::move(options))) {}

MapCatalog::~MapCatalog() {
  parts_->state.stopping = true;
  EndWaits();
  parts_->threads.clear();
  parts_->state.jobs.Drain();
  if (parts_->state.loaded) parts_->reporter.Report(/*is_last=*/true);
}

absl::Status MapCatalog::Load(const core::Interrupt& interrupt) {
  CatalogState& state = parts_->state;
  if (state.loaded) return absl::OkStatus();
  GRIDWEND_RETURN_IF_ERROR(parts_->sync.LoadAll(interrupt));
  if (const absl::Status room = state.CheckRoom(0); !room.ok()) {
    state.Log(LogLevel::kWarning, absl::StrCat("no map can be added: ", room.message()));
  }
  parts_->reporter.Report();
  state.loaded = true;
  parts_->threads.emplace_back([this] { parts_->housekeeper.Run(); });
  if (state.store->shared()) parts_->threads.emplace_back([this] { parts_->sync.Follow(); });
  return absl::OkStatus();
}

absl::StatusOr<PinnedMap> MapCatalog::Get(const std::string& name, MapUse use) const {
  GRIDWEND_RETURN_IF_ERROR(parts_->state.CheckOpen());
  if (PinnedMap map = parts_->state.table.Find(name, use)) return map;
  GRIDWEND_RETURN_IF_ERROR(ValidateMapName(name));
  return NoSuchMap(name);
}

MapCatalog::CancelWait MapCatalog::Await(const std::string& name, VersionBounds bounds,
                                         Deadline deadline, Done<PinnedMap> done) {
  CatalogState& state = parts_->state;
  absl::Status valid = state.CheckOpen();
  valid.Update(ValidateMapName(name));
  if (!valid.ok()) {
    done(valid);
    return [] {};
  }
  const bool shared = state.store->shared();
  const std::optional<VersionWaits::Ticket> ticket = state.waits->Add(
      name,
      {.bounds = bounds, .deadline = deadline, .confirmed = !shared, .done = std::move(done)});
  if (!ticket) return [] {};
  if (shared && state.store_reachable) parts_->sync.Request(name);
  if (state.OutOfPatience()) state.waits->ExpireOverdue(/*store_away=*/true);
  return [waits = state.waits, name, ticket] { waits->Cancel(name, *ticket); };
}

void MapCatalog::CatchUp(std::function<void()> done) {
  const CatalogState& state = parts_->state;
  if (!state.store->shared() || !state.store_reachable || !state.CheckOpen().ok()) return done();
  parts_->sync.RequestAll(std::move(done));
}

absl::StatusOr<CatalogPage> MapCatalog::List(const std::string& prefix, const std::string& after,
                                             int limit) const {
  GRIDWEND_RETURN_IF_ERROR(parts_->state.CheckOpen());
  if (limit < 1) {
    return Invalid("the page size is ", limit, "; it must be at least 1");
  }
  return parts_->state.table.List(prefix, after, limit);
}

absl::StatusOr<std::unique_ptr<MapWatch>> MapCatalog::Watch(const std::string& name,
                                                            std::optional<Version> after) {
  GRIDWEND_RETURN_IF_ERROR(Get(name).status());
  const HeldMap held = parts_->state.table.Held(name);
  if (!held.feed) return NoSuchMap(name);
  return held.feed->Watch(after, held.version());
}

absl::Status MapCatalog::CheckRoomFor(int64_t bytes, const char* cause) const {
  return parts_->state.CheckRoom(bytes, cause);
}

void MapCatalog::Upload(UploadRequest request, Done<WriteResult> done) {
  parts_->writer.Upload(std::move(request), std::move(done));
}

void MapCatalog::Clone(CloneRequest request, Done<WriteResult> done) {
  parts_->writer.Clone(std::move(request), std::move(done));
}

void MapCatalog::Edit(EditRequest request, Done<WriteResult> done) {
  parts_->writer.Edit(std::move(request), std::move(done));
}

void MapCatalog::SetRules(const SetRulesRequest& request, Done<WriteResult> done) {
  parts_->writer.SetRules(request, std::move(done));
}

void MapCatalog::Delete(const DeleteRequest& request, Done<WriteResult> done) {
  parts_->writer.Delete(request, std::move(done));
}

void MapCatalog::EndWaits() {
  parts_->state.waits->End();
  parts_->state.table.EndWatches();
}

bool MapCatalog::StoreIsGone() const { return parts_->state.store->gone(); }

CatalogFigures MapCatalog::Figures() const {
  const CatalogState& state = parts_->state;
  return {.maps = state.table.size(),
          .bytes = state.BytesHeld(),
          .max_bytes = state.options.max_bytes,
          .queued_writes = parts_->writer.queued(),
          .waits = state.waits->size() + state.table.waiting_watches(),
          .builds = state.builds.count(),
          .build_seconds = state.builds.seconds(),
          .edits = state.edits,
          .rebuilds = state.rebuilds.count(),
          .rebuild_seconds = state.rebuilds.seconds(),
          .commits = state.commits.count(),
          .commit_seconds = state.commits.seconds(),
          .store_errors = state.store_errors,
          .expired_maps = state.expired_maps,
          .store_reachable = state.store_reachable,
          .replica_lag_seconds = parts_->sync.LagSeconds()};
}

}  // namespace gridwend::server
