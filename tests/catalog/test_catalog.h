#pragma once

#include <future>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "server/catalog/map_catalog.h"
#include "server/catalog/memory_store.h"
#include "tests/support/process.h"

namespace gridwend::server {

// ground ".G", mud "m" and wall "@", with a small agent "default" and a large one.
Rules CatalogTestRules(double mud_cost = 3);
// Mostly ground.
core::World ScatteredCells(int width, int height, uint32_t seed);
core::World WorldOf(const Grid& grid);
// Of floor 0.
std::string AllCells(const PinnedMap& map);
UploadRequest OpenField(const std::string& name, int width = 8, int height = 8);
EditRequest EditCells(const std::string& name, std::vector<CellEdit> cells, WriteTerms write = {});
EditRequest WallAt(const std::string& name, Point cell, WriteTerms write = {});

// Two floors of hexagons, with stairs that only "default" takes, a drop, and a fence on each.
Grid SmallKeep();
Grid GridOf(const PinnedMap& map);

// Takes the result of an asynchronous call.
template <typename T>
class Later {
 public:
  Done<T> done() const {
    return [promise = promise_](absl::StatusOr<T> result) {
      promise->set_value(Unshared(std::move(result)));
    };
  }
  bool ready() const {
    return future_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  }
  absl::StatusOr<T> Get() const {
    if (future_.wait_for(absl::ToChronoSeconds(harness::kPatience)) == std::future_status::ready) {
      return Unshared(future_.get());
    }
    return absl::InternalError("the call never completed");
  }

 private:
  // Copies of an error share its message, and count their references inside Abseil's library, where
  // ThreadSanitizer cannot see it. So each side of the hand-over gets a message of its own.
  static absl::StatusOr<T> Unshared(absl::StatusOr<T> result) {
    if (result.ok()) return result;
    return absl::Status(result.status().code(), result.status().message());
  }

  using Promise = std::promise<absl::StatusOr<T>>;
  std::shared_ptr<Promise> promise_ = std::make_shared<Promise>();
  std::shared_future<absl::StatusOr<T>> future_ = promise_->get_future();
};

// A loaded catalog, with blocking calls.
class TestCatalog : public MapCatalog {
 public:
  explicit TestCatalog(std::unique_ptr<MapStore> store = std::make_unique<MemoryStore>(),
                       CatalogOptions options = {});

  absl::StatusOr<WriteResult> Do(UploadRequest request);
  absl::StatusOr<WriteResult> Do(CloneRequest request);
  absl::StatusOr<WriteResult> Do(EditRequest request);
  absl::StatusOr<WriteResult> Do(SetRulesRequest request);
  absl::StatusOr<WriteResult> Do(DeleteRequest request);
  // The version that the write made. It fails the test unless the write succeeds.
  template <typename Request>
  Version Must(Request request) {
    const absl::StatusOr<WriteResult> result = Do(std::move(request));
    EXPECT_EQ(result.status(), absl::OkStatus());
    return result.ok() ? result->version : 0;
  }

  absl::StatusOr<PinnedMap> Read(const std::string& name, VersionBounds bounds);
  void CatchUpNow();
  std::vector<std::string> Names();
};

absl::StatusOr<Revisions> NextChanges(MapWatch& watch);

// Matches an absl::StatusOr with that error.
MATCHER_P2(FailsWith, code, text, "") {  // NOLINT
  *result_listener << arg.status();
  return arg.status().code() == code && arg.status().message().find(text) != std::string::npos;
}

}  // namespace gridwend::server
