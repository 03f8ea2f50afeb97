#include "client/cli/open_map.h"

#include "core/base/status_macros.h"

namespace gridwend::cli {

absl::StatusOr<MapDescription> OpenMap::Describe() const {
  if (const auto* remote = std::get_if<Remote>(&map_))
    return remote->client->GetMap(name_, remote->options);
  GRIDWEND_ASSIGN_OR_RETURN(const MapContents contents, Download());
  return MapDescription{contents.info, contents.rules};
}

absl::StatusOr<MapContents> OpenMap::Download() const {
  if (const auto* remote = std::get_if<Remote>(&map_)) {
    return Await("downloading", remote->client->DownloadMapAsync(name_, remote->options));
  }
  const auto& [map, built, timeout] = std::get<Local>(map_);
  Grid grid = map.grid();
  const GraphCounts counts = map.counts();
  const MapInfo info = {.name = name_,
                        .version = map.version(),
                        .width = grid.width,
                        .height = grid.height,
                        .origin = grid.origin,
                        .cluster_size = built.cluster_size,
                        .quality = built.quality,
                        .nodes = counts.nodes,
                        .edges = counts.edges,
                        .unpruned_nodes = counts.unpruned_nodes,
                        .unpruned_edges = counts.unpruned_edges,
                        .bytes = map.CountBytes()};
  return MapContents{info, map.rules(), std::move(grid)};
}

}  // namespace gridwend::cli
