#include "core/search/climb.h"

#include <algorithm>
#include <cstring>

#include "core/kernels/dispatch.h"

namespace gridwend::core {
namespace {

// Whole vectors are quicker than exact counts, and the buffers have slack for them.
void CopyRoughly(const float* from, int count, float* to) {
  for (int i = 0; i < count; i += 4) std::memcpy(to + i, from + i, 4 * sizeof(float));
}

void FillRoughly(int count, float* to) {
  static constexpr std::array<float, 4> kNone = {kNoRoute, kNoRoute, kNoRoute, kNoRoute};
  for (int i = 0; i < count; i += 4) std::memcpy(to + i, kNone.data(), sizeof(kNone));
}

}  // namespace

void Climb::Begin(const AgentLayer& layer, Coord cluster, std::span<const Coord> positions,
                  Heading heading) {
  const Sector* sector = layer.sectors.get();
  Box range = layer.layout.blocks();
  int total = 0;
  int widest_seam = 0;
  int depth = 0;
  for (;; ++depth) {
    const Cut cut(range);
    const int half = cut.HalfOf(cluster);
    levels_[depth] = {sector, range, cut, half, total};
    total += sector->gates() + sector->seam + 2 * kMaxLanes;
    if (IsLeaf(range)) break;
    widest_seam = std::max<int>(widest_seam, sector->seam);
    sector = sector->halves[half].get();
    range = cut.Half(range, half);
  }
  depth_ = depth;
  closed_ = 0;
  if (std::ssize(costs_) < total) costs_.resize(total);
  if (std::ssize(rows_) < widest_seam) rows_.resize(widest_seam);
  reached_ = depth_;
  heading_ = heading;
  origin_ = cluster * layer.layout.size();
  positions_ = positions;
  this->cluster().Join(positions, origin_, heading, &costs_[levels_[depth_].first_cost]);
}

void Climb::Rise() {
  const Level& level = levels_[reached_ - 1];
  const Sector& sector = *level.sector;
  const Sector& half = *levels_[reached_].sector;
  const float* below = &costs_[levels_[reached_].first_cost];
  float* costs = &costs_[level.first_cost];
  const int seam_side = level.cut.SeamSide(level.half);
  --reached_;

  for (int side = 0; side < kSides; ++side) {
    const int own = side == seam_side ? 0 : half.GatesOn(side);
    const int other = sector.GatesOn(side) - own;
    float* out = costs + sector.side_starts[side];
    if (level.half == 1) FillRoughly(other, out);
    CopyRoughly(below + half.side_starts[side], own, level.half == 1 ? out + other : out);
    if (level.half == 0) FillRoughly(other, out + own);
  }
  FoldOverSeam(reached_, sector.GateCosts(0, heading_), sector.gates(), costs);
}

void Climb::FoldOverSeam(int index, const float* first_row, int columns, float* costs) {
  const float* to_seam = SeamCostsAt(index);
  const int seam = levels_[index].sector->seam;
  AddedRow* rows = rows_.data();
  int count = 0;
  for (int seam_gate = 0; seam_gate < seam; ++seam_gate) {
    rows[count] = {first_row + ptrdiff_t{seam_gate} * columns, to_seam[seam_gate], seam_gate};
    count += static_cast<int>(to_seam[seam_gate] != kNoRoute);
  }
  ActiveKernels().fold(rows, count, columns, costs);
}

const float* Climb::ClosedSeamCostsAt(int index) {
  const Sector& sector = *levels_[index].sector;
  float* costs = &costs_[levels_[index].first_cost + sector.gates() + kMaxLanes];
  if ((closed_ >> index & 1) == 0) {
    closed_ |= 1U << index;
    FillRoughly(sector.seam, costs);
    FoldOverSeam(index, sector.SeamCosts(0), sector.seam, costs);
  }
  return costs;
}

int Climb::FindExit(int index, Gate gate) {
  const Sector& sector = *levels_[index].sector;
  const float* to_seam = SeamCostsAt(index);
  float least = kNoRoute;
  if (sector.HalfOf(gate) == levels_[index].half) {
    least = CostsAt(index + 1)[levels_[index + 1].sector->ColumnOf(sector.InHalf(gate))];
  }
  const float* onward = sector.GateCosts(0, heading_) + sector.ColumnOf(gate);
  int exit = -1;
  for (int seam_gate = 0; seam_gate < sector.seam; ++seam_gate) {
    const float cost = to_seam[seam_gate] + onward[ptrdiff_t{seam_gate} * sector.gates()];
    exit = cost < least ? seam_gate : exit;
    least = std::min(least, cost);
  }
  return exit;
}

}  // namespace gridwend::core
