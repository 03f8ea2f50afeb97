// Many searches of a leaf's piece at once, with a lane for each.

HWY_BEFORE_NAMESPACE();
namespace gridwend::core::HWY_NAMESPACE {

template <typename Step>
inline constexpr int kGateLanes = kGateSweepBytes / sizeof(Step);

// Lowers each position of a row from the four neighbours that a pass down (1) or up (-1) has been
// to. Says whether any cost fell.
template <int kWay, typename Step>
HWY_INLINE bool SweepGateRow(PieceSteps<Step>& steps, int y) {
  constexpr int kCount = kGateLanes<Step>;
  constexpr int kBack = -kWay * kCount;
  Lanes<Step, kCount> changes = All<Step, kCount>(0);
  Lanes<Step, kCount> last = changes;
  const int begin = steps.row_starts[y];
  const int end = steps.row_starts[y + 1];
  for (int i = kWay > 0 ? begin : end - 1; kWay > 0 ? i < end : i >= begin; i += kWay) {
    const Step* costs = steps.costs[i].data() + (kWay > 0 ? 4 : 0);
    Step* at = steps.field.data() + steps.indices[i] * kCount;
    const Lanes<Step, kCount> old = Load<kCount>(at);
    Lanes<Step, kCount> now = old;
    for (int n = 1; n < 4; ++n)
      now =
          Min(now, Load<kCount>(at + kBack * (kPaddedSide + 2 - n)) + All<Step, kCount>(costs[n]));
    last = Min(now, last + All<Step, kCount>(costs[0]));
    Store(last, at);
    changes = WithChanges(changes, old, last);
  }
  return !IsZero(changes);
}

// `changed` has a bit for each padded row that holds a target.
template <typename Step>
HWY_INLINE void SweepGateRows(PieceSteps<Step>& steps, uint64_t changed) {
  for (uint64_t down = changed, up = changed; down != 0; up = 0) {
    for (int y = 0; y < kLeafSide; ++y) {
      if ((down >> y & 3) == 0 || !SweepGateRow<1>(steps, y)) continue;
      down |= uint64_t{2} << y;
      up |= uint64_t{2} << y;
    }
    down = 0;
    for (int y = kLeafSide - 1; y >= 0; --y) {
      if ((up >> y & 6) == 0 || !SweepGateRow<-1>(steps, y)) continue;
      down |= uint64_t{2} << y;
      up |= uint64_t{2} << y;
    }
  }
}

// Says whether every cost is below `unreached`.
template <typename Step, typename Cost>
bool SweepGatesBelow(Step unreached, PieceSteps<Step>& steps, std::span<const uint16_t> sources,
                     int targets, int stride, Cost* out) {
  constexpr int kCount = kGateLanes<Step>;
  for (int first = 0; first < targets; first += kCount) {
    const int count = std::min(kCount, targets - first);
    for (const uint16_t index : std::span(steps.indices).first(steps.row_starts[kLeafSide]))
      Store(All<Step, kCount>(unreached), &steps.field[index * kCount]);
    uint64_t changed = 0;
    for (int lane = 0; lane < count; ++lane) {
      steps.field[sources[first + lane] * kCount + lane] = 0;
      changed |= uint64_t{1} << sources[first + lane] / kPaddedSide;
    }
    SweepGateRows(steps, changed);
    const Lanes<Step, kCount> most = All<Step, kCount>(unreached);
    Lanes<Step, kCount> least_room = most;
    for (size_t source = 0; source < sources.size(); ++source) {
      const Step* costs = &steps.field[sources[source] * kCount];
      least_room = Min(least_room, most - Load<kCount>(costs));
      std::copy_n(costs, kCount, out + source * stride + first);
    }
    std::array<Step, kCount> room;
    Store(least_room, room.data());
    if (std::count(room.begin(), room.begin() + count, 0) > 0) return false;
  }
  return true;
}

template <typename Cost>
void SweepGates(PieceSteps<Cost>& steps, std::span<const uint16_t> sources, int targets, int stride,
                Cost* out) {
  // Illegal steps read the positions round the piece, and these sums do not saturate.
  steps.field.fill(0);
  SweepGatesBelow(kUnreached<Cost>, steps, sources, targets, stride, out);
}

template <typename Cost>
bool SweepGatesBriefly(PieceSteps<uint16_t>& steps, std::span<const uint16_t> sources, int targets,
                       int stride, Cost* out) {
  return SweepGatesBelow<uint16_t>(UINT16_MAX, steps, sources, targets, stride, out);
}

}  // namespace gridwend::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
