#pragma once

#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "client/cli/open_map.h"
#include "client/cli/render/map_view.h"

namespace gridwend::cli {

// What a picture is to show. The members of each pair are set together.
struct ViewRequest {
  // The mover of all that is shown, and the options of the paths.
  PathQuery query;
  // A start, its goal, the next start, and so on.
  std::vector<Point> ends;

  std::optional<Point> range_start;
  std::optional<double> budget;

  std::optional<Point> sight_start;
  std::optional<double> radius;

  std::vector<CrowdUnit> units;
  std::optional<int> ticks;

  bool clearance = false;
  bool regions = false;
  bool graph = false;
  std::optional<int> floor;
  std::optional<Rect> window;
  std::optional<int> scale;
};

// Asks the map for all of it. It warns if edits keep the parts from being of one version.
absl::StatusOr<MapView> GatherView(const OpenMap& map, const ViewRequest& asked);

}  // namespace gridwend::cli
