#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "server/catalog/catalog_options.h"
#include "server/catalog/map_version.h"
#include "server/catalog/requests.h"

namespace gridwend::server {

class MapStore;

// Only a use renews the map's ttl.
enum class MapUse : uint8_t { kUse, kPeek };

struct VersionBounds {
  // Wait until the map has reached this version.
  Version min = 0;
  // A version that some replica has reported. One that is behind it catches up with the store.
  Version seen = 0;

  bool MetBy(Version version) const { return version >= min && version >= seen; }
};

struct CatalogPage {
  // In the byte order of their names.
  std::vector<PinnedMap> maps;
  // Pass it as `after` for the next page. Empty on the last one.
  std::string next_after;
};

// A reader's place in one map's changes. It holds none of them, so a stalled reader costs nothing.
// Any thread may call it. Destroying it cancels it.
class MapWatch {
 public:
  virtual ~MapWatch() = default;

  // The map's version when the watch began.
  virtual Version opened_at() const = 0;

  // Completes with the next changes in order, at least one, as soon as there are any. One call at a
  // time. A reader behind the changes that are kept gets kFellBehind, and goes on from its version.
  // NotFound after kDeleted; Cancelled after Cancel; Unavailable after MapCatalog::EndWaits.
  virtual void Next(Done<Revisions> done) = 0;

  virtual void Cancel() = 0;
};

// The named maps of one server, kept in step with a store. Any thread may call it, and only Load
// and the destructor block.
//
// A write completes once it is durable and Get sees it. Beside the errors of WriteTerms:
//   InvalidArgument     a bad name, ttl, rule, option, area or terrain
//   NotFound            no such map
//   ResourceExhausted   the memory limit, a full queue or a full disk
//   FailedPrecondition  an ephemeral map on a shared store, or a store that is gone
//   Unavailable         still loading, stopping, or the store is away: safe to send again
//   Unknown             the store went away during the commit, and the write has no request id
class MapCatalog {
 public:
  using Deadline = std::chrono::steady_clock::time_point;
  // Completes a wait with Cancelled, unless it is over. Safe at any time, on any thread.
  using CancelWait = std::function<void()>;

  MapCatalog(std::unique_ptr<MapStore> store, CatalogOptions options);
  MapCatalog(const MapCatalog&) = delete;
  MapCatalog& operator=(const MapCatalog&) = delete;
  // Completes all that is pending, with Unavailable unless it is being committed.
  ~MapCatalog();

  // Builds the stored maps. Call it once. Until it succeeds, other calls fail with Unavailable.
  absl::Status Load(const core::Interrupt& interrupt = {});

  // The latest version. It never waits for a writer.
  absl::StatusOr<PinnedMap> Get(const std::string& name, MapUse use = MapUse::kUse) const;

  // As Get, once the map is within `bounds`. NotFound only once the store confirms that there is no
  // such map. DeadlineExceeded at `deadline` (Deadline::max() for none). Unavailable if the store
  // stays away, since another replica may have the version.
  CancelWait Await(const std::string& name, VersionBounds bounds, Deadline deadline,
                   Done<PinnedMap> done);

  // Completes once List shows every write that the store had at the call, or the store is away.
  void CatchUp(std::function<void()> done);

  // Up to `limit` maps whose names start with `prefix` and sort after `after`.
  absl::StatusOr<CatalogPage> List(const std::string& prefix, const std::string& after,
                                   int limit) const;

  // Follows the changes after version `after`, or from now on. NotFound if this replica has no such
  // map, so Await first where the caller knows of a version. An `after` beyond the map's version
  // then stems from a history that is lost, and gets kFellBehind.
  absl::StatusOr<std::unique_ptr<MapWatch>> Watch(const std::string& name,
                                                  std::optional<Version> after);

  // Whether a map of this size could fit at all: lets an upload be refused before its cells arrive.
  // The error's message starts with `cause`.
  absl::Status CheckRoomFor(int64_t bytes, const char* cause = "") const;

  void Upload(UploadRequest request, Done<WriteResult> done);
  void Clone(CloneRequest request, Done<WriteResult> done);
  // Edits that queue up on a map share one rebuild and one commit, but each has its own version.
  void Edit(EditRequest request, Done<WriteResult> done);
  void SetRules(const SetRulesRequest& request, Done<WriteResult> done);
  void Delete(const DeleteRequest& request, Done<WriteResult> done);

  // For a clean stop: completes all present and future waits and watches with Unavailable. Reads
  // and writes go on.
  void EndWaits();

  // Whether the store's files have been taken from under it, so that no write can succeed again.
  bool StoreIsGone() const;
  CatalogFigures Figures() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace gridwend::server
