#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "gridwend/queries.h"
#include "gridwend/types.h"

// What a server says about its maps and itself.
namespace gridwend {

// How long a map lasts. By default it is stored, and stays until it is deleted.
struct Lifetime {
  // Deletes the map once it has gone unused for this long. An open watch is a use.
  std::optional<absl::Duration> ttl;
  // Keeps the map in memory only. A server with a shared store refuses it.
  bool ephemeral = false;

  bool lasting() const { return !ttl && !ephemeral; }
  friend bool operator==(const Lifetime&, const Lifetime&) = default;
};

// A map as it was when another took its name. The members are as in MapInfo.
struct ReplacedMap {
  uint64_t version = 0;
  int width = 0;
  int height = 0;
  Lifetime lifetime;
  bool edited = false;
};

// The work of one server under one name, since the server started or the name was last free.
struct MapLoad {
  std::string map;
  // Each query of a batch or a stream counts.
  uint64_t queries = 0;
  absl::Duration cpu;
};

// A floor above the first. The members are as in MapInfo.
struct FloorInfo {
  int width = 0;
  int height = 0;
  Point origin;

  friend bool operator==(const FloorInfo&, const FloorInfo&) = default;
};

// One version of a map. Its size and origin are those of floor 0.
struct MapInfo {
  std::string name;
  uint64_t version = 0;
  int width = 0;
  int height = 0;
  // See Grid::origin.
  Point origin;
  int cluster_size = 0;
  Quality quality = Quality::kHigh;
  Lifetime lifetime;
  // The abstract graph, and every agent's share of it before either kind of dominance.
  int64_t nodes = 0;
  int64_t edges = 0;
  int64_t unpruned_nodes = 0;
  int64_t unpruned_edges = 0;
  // The memory that this version holds, including what it shares with others.
  int64_t bytes = 0;
  // A repeated write found that the map has changed since the version that it made. Then nothing
  // else is set but the name and that version.
  bool superseded = false;
  // Its cells, links or fences may have been edited since it was uploaded or cloned.
  bool edited = false;
  // Only in the first reply to an upload or a clone that took the name from another map.
  std::optional<ReplacedMap> replaced;
  // On the server that answered.
  MapLoad load;
  GridKind grid = GridKind::kSquare;
  // Floors 1, 2 and so on.
  std::vector<FloorInfo> upper_floors;
  // How many it has.
  int links = 0;
  int fences = 0;

  int floors() const { return 1 + static_cast<int>(upper_floors.size()); }
};

struct MapDescription {
  MapInfo info;
  Rules rules;
};

struct MapContents {
  MapInfo info;
  Rules rules;
  Grid grid;
};

struct MapPage {
  // In order of name.
  std::vector<MapInfo> maps;
  // Empty on the last page.
  std::string next_page_token;
};

enum class ChangeKind {
  // Always first: the changes after this version follow.
  kStarted,
  kEdited,
  kRulesSet,
  // An upload or a clone took the name. Download the map again.
  kReplaced,
  // The map was deleted, or it expired. Nothing follows.
  kDeleted,
  // The changes up to this version are no longer kept, or the watch was ahead of the map. Download
  // the map again.
  kFellBehind,
};

struct MapChange {
  ChangeKind kind = ChangeKind::kStarted;
  // The map's version after the change.
  uint64_t version = 0;
  // For kEdited, in order.
  std::vector<CellEdit> edits;
  // For kRulesSet.
  Rules rules;
  // For kEdited: the symbol that each edit wrote.
  std::string symbols;
  // For kEdited, as in WorldEdit.
  std::vector<Link> links;
  std::vector<Fence> fences;
  std::vector<std::string> unlink;
  std::vector<Fence> unfence;
};

enum class Health { kServing, kNotServing };

struct MethodMetrics {
  std::string method;
  uint64_t requests = 0;
  uint64_t errors = 0;
  absl::Duration mean;
  absl::Duration p50;
  absl::Duration p90;
  absl::Duration p99;
};

// One server's figures since it started.
struct Metrics {
  std::vector<MethodMetrics> methods;
  // Such as "maps" and "map_bytes".
  std::map<std::string, double> values;
  // Everything, as /metrics serves it.
  std::string prometheus_text;
  // The single queries of batches and streams, by the method that carried them.
  std::vector<MethodMetrics> queries;
  // Up to 10, with the one that has taken the most CPU time first.
  std::vector<MapLoad> busiest_maps;
};

}  // namespace gridwend
