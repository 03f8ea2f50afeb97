#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/hierarchy/snapshot.h"

// What the engine knows about a map, for pictures of it. Each function fails with InvalidArgument
// for an unknown agent, or a window that does not lie on the map. Cell values come row by row.
namespace gridwend::core {

// For each cell, the side of the largest square within the agent's capability that has the cell
// as its top-left, up to kMaxAgentSize.
absl::StatusOr<std::vector<uint8_t>> InspectClearance(const Snapshot& snapshot,
                                                      const std::string& agent, const Rect& window);

// For each position, 0 if it is closed, or else a number that it shares with exactly the positions
// that it can reach. A region has the same number in every window of one snapshot.
absl::StatusOr<std::vector<uint32_t>> InspectRegions(const Snapshot& snapshot,
                                                     const std::string& agent, const Rect& window);

struct InspectedEdge {
  Point from;
  Point to;
  double cost = 0;
};

struct InspectedGraph {
  // Transitions lie on the rows and columns that are multiples of the cluster size, which
  // neighbouring clusters share. Both ends of an inter-edge are therefore one position.
  std::vector<Point> transitions;
  // The intra-edges, each pair of nodes once.
  std::vector<InspectedEdge> edges;
};

// The agent's part of the abstract graph, in the clusters whose top-left cell lies in the window.
// Windows that tile the map therefore give each edge once.
absl::StatusOr<InspectedGraph> InspectGraph(const Snapshot& snapshot, const std::string& agent,
                                            const Rect& window);

}  // namespace gridwend::core
