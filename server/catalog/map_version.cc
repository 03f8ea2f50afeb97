#include "server/catalog/map_version.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "core/base/text.h"
#include "proto/wire/cutter.h"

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

MapInfo Describe(const MapVersion& map, bool brief) {
  const core::Snapshot& snapshot = map.snapshot;
  const core::World& world = snapshot.world();
  const GraphCounts counts = snapshot.counts();
  return {.name = map.name,
          .version = map.version,
          .width = world.cells(0).width(),
          .height = world.cells(0).height(),
          .origin = world.origin(0),
          .cluster_size = snapshot.options().cluster_size,
          .quality = snapshot.options().quality,
          .lifetime = map.lifetime,
          .nodes = counts.nodes,
          .edges = counts.edges,
          .unpruned_nodes = counts.unpruned_nodes,
          .unpruned_edges = counts.unpruned_edges,
          .bytes = brief ? 0 : snapshot.CountBytes(),
          .edited = map.edited,
          .load = LoadOf(map),
          .grid = world.kind(),
          .upper_floors = UpperFloorsOf(world),
          .links = world.links().count(),
          .fences = world.fence_count()};
}

MapLoad LoadOf(const MapVersion& map) {
  return {map.name, map.load->queries, absl::Nanoseconds(map.load->cpu_nanoseconds.load())};
}

std::vector<FloorInfo> UpperFloorsOf(const core::World& world) {
  std::vector<FloorInfo> floors;
  for (int floor = 1; floor < world.floors(); ++floor)
    floors.push_back(
        {world.cells(floor).width(), world.cells(floor).height(), world.origin(floor)});
  return floors;
}

int64_t ApproximateBytes(const Revision& change) {
  constexpr size_t kNodeBytes = 80;
  size_t nodes = 1 + change.terrains.size();
  if (change.rules) {
    nodes += change.rules->terrains.size();
    for (const Agent& agent : change.rules->agents) nodes += 1 + agent.costs.size();
  }
  const auto& [cells, links, fences, unlink, unfence] = change.edit;
  return static_cast<int64_t>(sizeof(change) + nodes * kNodeBytes +
                              cells.size() * sizeof(core::SymbolEdit) + wire::BytesOf(links) +
                              wire::BytesOf(unlink) +
                              (fences.size() + unfence.size()) * sizeof(Fence));
}

}  // namespace gridwend::server
