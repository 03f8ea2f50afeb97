#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "core/hierarchy/snapshot.h"

namespace gridwend::core {

// Rises by one with each change to a map, and may jump when a name is used again. Never 0.
using Version = uint64_t;

inline constexpr int kMaxMapNameLength = 128;
inline constexpr int kMaxRequestIdLength = 128;
inline constexpr std::chrono::milliseconds kMaxTtl = std::chrono::hours(24 * 3650);

// InvalidArgument unless `name` is 1 to 128 of A-Z a-z 0-9 . _ -
absl::Status ValidateMapName(const std::string& name);

// The NotFound error for a name.
absl::Status NoSuchMap(const std::string& name);

struct Lifetime {
  // The map is deleted once it has gone unused for this long. Zero means never.
  std::chrono::milliseconds ttl{0};
  // The map is never stored, and ends with the process.
  bool ephemeral = false;

  friend bool operator==(const Lifetime&, const Lifetime&) = default;
};

// One version of a named map. It never changes.
struct MapVersion {
  std::string name;
  Version version = 0;
  Snapshot snapshot;
  // The editor's coordinates of cell 0,0. It is only kept and reported.
  std::optional<Point> origin;
  Lifetime lifetime;
};

// Keeps a version alive, whatever happens to its map.
using PinnedMap = std::shared_ptr<const MapVersion>;

enum class ChangeKind : uint8_t { kUploaded, kCloned, kEdited, kRulesSet, kDeleted, kFellBehind };

// What made one version. After kUploaded or kCloned, any cell may differ. So it may after
// kFellBehind, which stands in for all the changes up to its version.
struct MapChange {
  Version version = 0;
  ChangeKind kind = ChangeKind::kEdited;
  // For kEdited: the edits in order, and the name of the terrain for each of their symbols.
  std::vector<CellEdit> edits;
  std::map<char, std::string> terrains;
  // For kRulesSet.
  std::optional<Rules> rules;

  friend bool operator==(const MapChange&, const MapChange&) = default;
};

inline bool StartsAMap(ChangeKind kind) {
  return kind == ChangeKind::kUploaded || kind == ChangeKind::kCloned;
}

inline std::shared_ptr<const MapChange> BareChange(Version version, ChangeKind kind) {
  return std::make_shared<const MapChange>(MapChange{.version = version, .kind = kind});
}

using MapChanges = std::vector<std::shared_ptr<const MapChange>>;

}  // namespace gridwend::core
