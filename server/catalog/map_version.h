#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/time/clock.h"
#include "core/snapshot/snapshot.h"
#include "gridwend/maps.h"

namespace gridwend::server {

// Rises by one with each change to a map. It may jump when a name is used again, or when the store
// has lost the versions that would come next. Never 0.
using Version = uint64_t;

// Above every version that any store can have made so far, since none makes a million a second.
// A double holds it exactly.
inline Version VersionFromClock() { return absl::ToUnixMicros(absl::Now()); }

inline constexpr int kMaxMapNameLength = 128;
inline constexpr int kMaxRequestIdLength = 128;
inline constexpr absl::Duration kMaxTtl = absl::Hours(24 * 3650);

// InvalidArgument unless `name` is 1 to 128 of A-Z a-z 0-9 . _ -
absl::Status ValidateMapName(const std::string& name);

// The NotFound error for a name.
absl::Status NoSuchMap(const std::string& name);

// For work that ends, or is refused, because the server stops.
inline absl::Status StoppingError() { return absl::UnavailableError("the server is stopping"); }

// A ttl as the catalog and the stores count it. Zero means never.
inline std::chrono::milliseconds TtlOf(const Lifetime& lifetime) {
  return absl::ToChronoMilliseconds(lifetime.ttl.value_or(absl::ZeroDuration()));
}

// What this server has spent on the maps under a name, since the name was last free.
struct LoadCounters {
  std::atomic<uint64_t> queries{0};
  std::atomic<int64_t> cpu_nanoseconds{0};
};

// One version of a named map. It never changes.
struct MapVersion {
  std::string name;
  Version version = 0;
  core::Snapshot snapshot;
  Lifetime lifetime;
  // Its cells, links or fences may have been edited since it was uploaded or cloned.
  bool edited = false;
  std::shared_ptr<LoadCounters> load;
};

// Unless it is `brief`, it visits every part of the map, to count its bytes.
MapInfo Describe(const MapVersion& map, bool brief = false);
MapLoad LoadOf(const MapVersion& map);
std::vector<FloorInfo> UpperFloorsOf(const core::World& world);

// Keeps a version alive, whatever happens to its map.
using PinnedMap = std::shared_ptr<const MapVersion>;

enum class Cause : uint8_t { kUploaded, kCloned, kEdited, kRulesSet, kDeleted, kFellBehind };

// What made one version. After kUploaded or kCloned, anything may differ. So it may after
// kFellBehind, which stands in for all the changes up to its version.
struct Revision {
  Version version = 0;
  Cause kind = Cause::kEdited;
  // For kEdited: the edit, and the name of the terrain for each of its symbols.
  core::WorldChange edit;
  std::map<char, std::string> terrains;
  // For kRulesSet.
  std::optional<Rules> rules;

  friend bool operator==(const Revision&, const Revision&) = default;
};

// Its memory, roughly.
int64_t ApproximateBytes(const Revision& change);

inline bool StartsAMap(Cause kind) { return kind == Cause::kUploaded || kind == Cause::kCloned; }

inline std::shared_ptr<const Revision> BareChange(Version version, Cause kind) {
  return std::make_shared<const Revision>(Revision{.version = version, .kind = kind});
}

using Revisions = std::vector<std::shared_ptr<const Revision>>;

}  // namespace gridwend::server
