#pragma once

#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/base/min_heap.h"
#include "core/grid/position_view.h"

namespace gridwend::core {

// Jump point search (Harabor and Grastien): A* that queues only the positions where a shortest path
// may have to turn, and finds them a word of positions at a time.
class JumpSearch {
 public:
  static bool Suits(const PositionView& view) {
    return view.uniform() && view.lattice().diagonals() == Diagonals::kStrict;
  }

  enum class Outcome : uint8_t { kFound, kNoneWithinBound, kGaveUp };

  // Looks for the cheapest path between two open positions, if it costs at most `bound`. It gives
  // up after `most_settled` jump points.
  Outcome Find(const PositionView& view, Coord start, Coord goal, double bound, int most_settled);

  // The path that was found.
  void ReadCorners(std::vector<Coord>& corners) const;

 private:
  struct Node {
    Coord at;
    double length;
    uint32_t parent;
    // kDirections at the start.
    int came_by;
    bool settled;
  };

  unsigned OnwardMoves(const Node& node) const;
  // The steps from a position to the next jump point in a straight direction, or 0 if there is
  // none.
  int Scan(Coord from, int direction) const;
  void Jump(uint32_t parent, int direction);
  void Reach(Coord at, double length, uint32_t parent, int direction);

  const PositionView* view_ = nullptr;
  Coord goal_;
  double longest_ = 0;
  uint32_t last_ = 0;
  std::vector<Node> nodes_;
  absl::flat_hash_map<uint32_t, uint32_t> node_at_;
  MinHeap heap_;
};

}  // namespace gridwend::core
