#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "gridwend/queries.h"

// What drawings and pictures both need to know of paths and links.
namespace gridwend::cli {

// The stretches of a path's points that its links part. Each is on one floor, and none is empty.
inline std::vector<std::span<const Point>> WalksOf(const Path& path) {
  std::vector<std::span<const Point>> walks;
  const std::span<const Point> points = path.points;
  size_t first = 0;
  for (const LinkUse& link : path.links) {
    walks.push_back(points.subspan(first, link.index + 1 - first));
    first = link.index + 1;
  }
  if (first < points.size()) walks.push_back(points.subspan(first));
  return walks;
}

// The links that a path takes, each pointing the way that it goes.
inline std::vector<Link> LinksOf(const Path& path) {
  std::vector<Link> links;
  links.reserve(path.links.size());
  for (const LinkUse& link : path.links) {
    links.push_back({.name = link.name, .from = path.points.at(link.index), .to = link.to});
  }
  return links;
}

// Where each turn ends, in order. A path with no points gives none.
inline std::vector<Point> TurnEndsOf(const Path& path) {
  std::vector<Point> ends;
  for (const int index : path.turn_ends) {
    if (index < std::ssize(path.points)) ends.push_back(path.points[index]);
  }
  return ends;
}

// A query's own agent has no name.
inline bool MayTake(const Agent& agent, const Link& link) {
  return link.agents.empty() || std::ranges::count(link.agents, agent.name) > 0;
}

}  // namespace gridwend::cli
