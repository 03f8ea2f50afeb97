#pragma once

#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "gridwend/maps.h"
#include "proto/wire/queries.h"

// The fields of what describes and changes maps, and of metrics.
namespace gridwend::wire {

// Everything about a new map but its name and its contents.
struct MapHeader {
  int width = 0;
  int height = 0;
  std::optional<Rules> rules;
  BuildOptions options;
  Lifetime lifetime;
  std::optional<Point> origin;
  GridKind grid = GridKind::kSquare;
  std::vector<FloorInfo> upper_floors;
};

constexpr auto Spellings(const auto& /*way*/, GridKind /*type*/) {
  return std::array{std::pair(GridKind::kSquare, v1::GRID_KIND_SQUARE),
                    std::pair(GridKind::kHexOddR, v1::GRID_KIND_HEX_ODD_R),
                    std::pair(GridKind::kHexEvenR, v1::GRID_KIND_HEX_EVEN_R),
                    std::pair(GridKind::kHexOddQ, v1::GRID_KIND_HEX_ODD_Q),
                    std::pair(GridKind::kHexEvenQ, v1::GRID_KIND_HEX_EVEN_Q)};
}

constexpr auto Spellings(const auto& /*way*/, Quality /*type*/) {
  return std::array{std::pair(Quality::kHigh, v1::QUALITY_HIGH),
                    std::pair(Quality::kCompact, v1::QUALITY_COMPACT)};
}

constexpr auto Spellings(const auto& /*way*/, ChangeKind /*type*/) {
  return std::array{std::pair(ChangeKind::kReplaced, v1::CHANGE_KIND_REPLACED),
                    std::pair(ChangeKind::kStarted, v1::CHANGE_KIND_STARTED),
                    std::pair(ChangeKind::kEdited, v1::CHANGE_KIND_EDITED),
                    std::pair(ChangeKind::kRulesSet, v1::CHANGE_KIND_RULES_SET),
                    std::pair(ChangeKind::kDeleted, v1::CHANGE_KIND_DELETED),
                    std::pair(ChangeKind::kFellBehind, v1::CHANGE_KIND_FELL_BEHIND)};
}

void Carry(auto& way, Is<BuildOptions> auto& options, auto& message) {
  GRIDWEND_FIELD(cluster_size, options.cluster_size);
  GRIDWEND_FIELD(quality, options.quality);
}

void Carry(auto& way, Is<Lifetime> auto& lifetime, auto& message) {
  if (lifetime.ttl != absl::InfiniteDuration()) GRIDWEND_FIELD(ttl, lifetime.ttl);
  GRIDWEND_FIELD(ephemeral, lifetime.ephemeral);
}

void Carry(auto& way, Is<FloorInfo> auto& floor, auto& message) {
  GRIDWEND_FIELD(width, floor.width);
  GRIDWEND_FIELD(height, floor.height);
  GRIDWEND_FIELD(origin, floor.origin);
}

void Carry(auto& way, Is<Link> auto& link, auto& message) {
  GRIDWEND_FIELD(name, link.name);
  GRIDWEND_REQUIRED(start, link.from);
  GRIDWEND_REQUIRED(end, link.to);
  GRIDWEND_FIELD(cost, link.cost);
  GRIDWEND_FIELD(two_way, link.two_way);
  GRIDWEND_FIELD(agents, link.agents);
}

// One message of an upload or a download. Its cells are bytes, which the caller cuts and joins.
void Carry(auto& way, Is<Grid> auto& grid, auto& message) {
  GRIDWEND_FIELD(links, grid.links);
  GRIDWEND_FIELD(fences, grid.fences);
}

void Carry(auto& way, Is<MapHeader> auto& header, auto& message) {
  GRIDWEND_FIELD(grid, header.grid);
  GRIDWEND_FIELD(width, header.width);
  GRIDWEND_FIELD(height, header.height);
  GRIDWEND_FIELD(rules, header.rules);
  GRIDWEND_FIELD(options, header.options);
  GRIDWEND_FIELD(lifetime, header.lifetime);
  GRIDWEND_FIELD(origin, header.origin);
  GRIDWEND_FIELD(upper_floors, header.upper_floors);
}

void Carry(auto& way, Is<ReplacedMap> auto& map, auto& message) {
  GRIDWEND_FIELD(version, map.version);
  GRIDWEND_FIELD(width, map.width);
  GRIDWEND_FIELD(height, map.height);
  GRIDWEND_FIELD(lifetime, map.lifetime);
  GRIDWEND_FIELD(edited, map.edited);
}

void Carry(auto& way, Is<MapLoad> auto& load, auto& message) {
  GRIDWEND_FIELD(map, load.map);
  GRIDWEND_FIELD(queries, load.queries);
  GRIDWEND_FIELD(cpu_seconds, load.cpu);
}

void Carry(auto& way, Is<MapInfo> auto& info, Is<v1::BuildOptions> auto& message) {
  GRIDWEND_FIELD(cluster_size, info.cluster_size);
  GRIDWEND_FIELD(quality, info.quality);
}

void Carry(auto& way, Is<MapInfo> auto& info, Is<v1::MapInfo> auto& message) {
  GRIDWEND_FIELD(name, info.name);
  GRIDWEND_FIELD(version, info.version);
  GRIDWEND_FIELD(superseded, info.superseded);
  if (info.superseded) return;
  GRIDWEND_FIELD(grid, info.grid);
  GRIDWEND_FIELD(width, info.width);
  GRIDWEND_FIELD(height, info.height);
  GRIDWEND_FIELD(origin, info.origin);
  GRIDWEND_FIELD(options, info);
  GRIDWEND_FIELD(lifetime, info.lifetime);
  GRIDWEND_FIELD(nodes, info.nodes);
  GRIDWEND_FIELD(edges, info.edges);
  GRIDWEND_FIELD(unpruned_nodes, info.unpruned_nodes);
  GRIDWEND_FIELD(unpruned_edges, info.unpruned_edges);
  GRIDWEND_FIELD(bytes, info.bytes);
  GRIDWEND_FIELD(edited, info.edited);
  GRIDWEND_FIELD(replaced, info.replaced);
  GRIDWEND_FIELD(load, info.load);
  GRIDWEND_FIELD(upper_floors, info.upper_floors);
  GRIDWEND_FIELD(links, info.links);
  GRIDWEND_FIELD(fences, info.fences);
}

void Carry(auto& way, Is<MapDescription> auto& map, auto& message) {
  GRIDWEND_FIELD(map, map.info);
  GRIDWEND_FIELD(rules, map.rules);
}

void Carry(auto& way, Is<MapPage> auto& page, auto& message) {
  GRIDWEND_FIELD(maps, page.maps);
  GRIDWEND_FIELD(next_page_token, page.next_page_token);
}

void Carry(auto& way, Is<CellEdit> auto& edit, auto& message) {
  GRIDWEND_REQUIRED(area, edit.area);
  GRIDWEND_FIELD(terrain, edit.terrain);
  GRIDWEND_FIELD(symbol, edit.symbol);
}

void CarryLinksAndFences(auto& way, auto& edit, auto& message) {
  GRIDWEND_FIELD(links, edit.links);
  GRIDWEND_FIELD(fences, edit.fences);
  GRIDWEND_FIELD(unlink, edit.unlink);
  GRIDWEND_FIELD(unfence, edit.unfence);
}

void Carry(auto& way, Is<WorldEdit> auto& edit, auto& message) {
  GRIDWEND_FIELD(edits, edit.cells);
  CarryLinksAndFences(way, edit, message);
}

void Carry(auto& way, Is<MapChange> auto& change, auto& message) {
  GRIDWEND_FIELD(kind, change.kind);
  GRIDWEND_FIELD(version, change.version);
  GRIDWEND_FIELD(edits, change.edits);
  if (change.kind == ChangeKind::kRulesSet) GRIDWEND_FIELD(rules, change.rules);
  GRIDWEND_FIELD(symbols, change.symbols);
  CarryLinksAndFences(way, change, message);
}

void Carry(auto& way, Is<MethodMetrics> auto& method, auto& message) {
  GRIDWEND_FIELD(method, method.method);
  GRIDWEND_FIELD(requests, method.requests);
  GRIDWEND_FIELD(errors, method.errors);
  GRIDWEND_FIELD(mean_seconds, method.mean);
  GRIDWEND_FIELD(p50_seconds, method.p50);
  GRIDWEND_FIELD(p90_seconds, method.p90);
  GRIDWEND_FIELD(p99_seconds, method.p99);
}

void Carry(auto& way, Is<Metrics> auto& metrics, auto& message) {
  GRIDWEND_FIELD(methods, metrics.methods);
  GRIDWEND_FIELD(values, metrics.values);
  GRIDWEND_FIELD(prometheus_text, metrics.prometheus_text);
  GRIDWEND_FIELD(queries, metrics.queries);
  GRIDWEND_FIELD(busiest_maps, metrics.busiest_maps);
}

}  // namespace gridwend::wire
