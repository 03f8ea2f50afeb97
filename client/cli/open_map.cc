#include "client/cli/open_map.h"

#include "core/base/status_macros.h"

namespace gridwend::cli {

absl::StatusOr<MapDescription> OpenMap::Describe() const {
  if (const auto* remote = std::get_if<Remote>(&map_))
    return remote->client->GetMap(name_, remote->options);
  const auto& local = std::get<Local>(map_);
  const GraphCounts counts = local.map.counts();
  MapInfo info = local.info;
  info.name = name_;
  info.version = local.map.version();
  info.nodes = counts.nodes;
  info.edges = counts.edges;
  info.unpruned_nodes = counts.unpruned_nodes;
  info.unpruned_edges = counts.unpruned_edges;
  info.bytes = local.map.CountBytes();
  return MapDescription{info, local.map.rules()};
}

absl::StatusOr<MapContents> OpenMap::Download() const {
  if (const auto* remote = std::get_if<Remote>(&map_)) {
    return Await("downloading", remote->client->DownloadMapAsync(name_, remote->options));
  }
  GRIDWEND_ASSIGN_OR_RETURN(const MapDescription map, Describe());
  return MapContents{map.info, map.rules, std::get<Local>(map_).map.grid()};
}

void OpenMap::StartDescribing(const Remote& remote) const {
  ReadOptions options = remote.options;
  options.brief = true;
  if (!describing_) describing_ = remote.client->GetMapAsync(name_, options);
}

absl::StatusOr<JsonStyle> OpenMap::Style() const {
  if (const auto* local = std::get_if<Local>(&map_)) {
    return JsonStyle{.floors = local->info.floors() > 1};
  }
  if (!style_) {
    StartDescribing(std::get<Remote>(map_));
    GRIDWEND_ASSIGN_OR_RETURN(const MapDescription map, describing_->Get());
    style_ = JsonStyle{.floors = map.info.floors() > 1};
  }
  return *style_;
}

}  // namespace gridwend::cli
