#include "server/catalog/map_version.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "core/base/text.h"

namespace gridwend::server {

absl::Status ValidateMapName(const std::string& name) {
  const auto allowed = [](unsigned char c) {
    return absl::ascii_isalnum(c) || c == '.' || c == '_' || c == '-';
  };
  if (!name.empty() && name.size() <= kMaxMapNameLength &&
      std::all_of(name.begin(), name.end(), allowed)) {
    return absl::OkStatus();
  }
  return Invalid("map name ", Quoted(name), " must be 1 to ", kMaxMapNameLength,
                 " of A-Z a-z 0-9 . _ -");
}

absl::Status NoSuchMap(const std::string& name) {
  return absl::NotFoundError(absl::StrCat("there is no map named ", Quoted(name)));
}

MapInfo Describe(const MapVersion& map) {
  const core::Snapshot& snapshot = map.snapshot;
  const GraphCounts counts = snapshot.counts();
  return {.name = map.name,
          .version = map.version,
          .width = snapshot.cells().width(),
          .height = snapshot.cells().height(),
          .origin = map.origin.value_or(Point{}),
          .cluster_size = snapshot.options().cluster_size,
          .quality = snapshot.options().quality,
          .lifetime = map.lifetime,
          .nodes = counts.nodes,
          .edges = counts.edges,
          .unpruned_nodes = counts.unpruned_nodes,
          .unpruned_edges = counts.unpruned_edges,
          .bytes = snapshot.CountBytes(),
          .edited = map.edited,
          .load = LoadOf(map)};
}

MapLoad LoadOf(const MapVersion& map) {
  return {map.name, map.load->queries, absl::Nanoseconds(map.load->cpu_nanoseconds.load())};
}

}  // namespace gridwend::server
