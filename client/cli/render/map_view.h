#pragma once

#include <optional>
#include <vector>

#include "client/cli/render/picture.h"
#include "gridwend/crowd.h"
#include "gridwend/maps.h"
#include "gridwend/queries.h"

namespace gridwend::cli {

struct DrawnPath {
  Point start;
  Point goal;
  Path answer;
};

struct DrawnCrowd {
  std::vector<CrowdUnit> units;
  // That of each one's agent.
  std::vector<int> sizes;
  CrowdPlan plan;
};

// All that one picture shows.
struct MapView {
  MapContents map;
  // The cells to show, on one floor, and the pixels from the centre of one to that of the next.
  Rect window;
  int scale = 1;
  // Unset when the picture is of no agent in particular.
  std::optional<Agent> agent;
  // For its blocked, occupied and avoided areas.
  Mover mover;
  std::vector<Rect> stops;
  std::vector<Rect> passes;
  std::vector<DrawnPath> paths;
  // Whether the paths lead away from their goals.
  bool goals_are_threats = false;
  std::optional<DrawnCrowd> crowd;
  std::optional<CostField> range;
  Point range_start;
  double budget = 0;
  std::optional<FieldOfView> sight;
  Point sight_start;
  std::optional<Inspection> clearance;
  std::optional<Inspection> regions;
  std::optional<Inspection> graph;
};

// The box round the window lies this many pixels from the picture's top and, unless the map is
// narrower than its legend, from its left.
inline constexpr int kPictureMargin = 16;

// The map, its overlays, and a legend below.
Picture DrawMapView(const MapView& view);

}  // namespace gridwend::cli
