#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/hierarchy/agent_layer.h"

namespace gridwend::core {

// The costs between some positions of one cluster and the gates of each sector that holds it.
// Levels count from the root. A level is worked out when it is first asked for, by one min-plus
// product on the level below.
class Climb {
 public:
  struct Level {
    const Sector* sector;
    Box range;
    Cut cut;
    // The one that holds the cluster.
    int half;
    // Where the costs for the sector's gates start. Those for its seam follow.
    int first_cost;
  };

  // `positions` are open, have `cluster` as their home, and must outlive the climb.
  void Begin(const AgentLayer& layer, Coord cluster, std::span<const Coord> positions,
             Heading heading);

  // The level of the cluster itself.
  int depth() const { return depth_; }
  const Level& level(int index) const { return levels_[index]; }
  std::span<const Coord> positions() const { return positions_; }
  const Cluster& cluster() const { return static_cast<const Cluster&>(*levels_[depth_].sector); }
  Coord origin() const { return origin_; }

  // For each gate of the level's sector, the least cost inside it over all the positions.
  const float* CostsAt(int index) {
    while (reached_ > index) Rise();
    return &costs_[levels_[index].first_cost];
  }
  // For each seam gate of the level's sector, the same inside the half that holds the cluster.
  const float* SeamCostsAt(int index) {
    const Level& here = levels_[index];
    return CostsAt(index + 1) +
           levels_[index + 1].sector->side_starts[here.cut.SeamSide(here.half)];
  }

  // The same inside the whole sector. Only for a climb away from its positions.
  const float* ClosedSeamCostsAt(int index);

  // The seam gate by which the cheapest route to a gate of the level leaves the half, or -1 if it
  // does not.
  int FindExit(int index, Gate gate);

 private:
  void Rise();
  // Lowers `costs` by way of each seam gate of a level. `first_row` is the first gate's.
  void FoldOverSeam(int index, const float* first_row, int columns, float* costs);

  std::array<Level, kMaxTreeLevels> levels_{};
  int depth_ = 0;
  int reached_ = 0;
  // A bit for each level whose closed seam costs are known.
  uint32_t closed_ = 0;
  Heading heading_ = Heading::kAway;
  Coord origin_;
  std::span<const Coord> positions_;
  std::vector<float> costs_;
  std::vector<AddedRow> rows_;
};

}  // namespace gridwend::core
