// Dijkstra's method on a seam, a block of posts at a time.

HWY_BEFORE_NAMESPACE();
namespace gridwend::core::HWY_NAMESPACE {

// A block's key is its least cost, rounded down, above its number.
inline constexpr int kKeyRounding = 11;
inline constexpr int kKeyBlockBits = 12;

template <typename Cost>
inline constexpr Cost kIdleKey = kUnreached<Cost> >> kKeyRounding << kKeyBlockBits;

template <bool kAimed, typename Cost>
HWY_INLINE Cost KeyOf(int block, Lanes<Cost> costs, const Cost* bounds) {
  if (kAimed) costs = costs + Load(bounds + block * kLanes);
  return std::min(First(Least(costs)), kUnreached<Cost>) >> kKeyRounding << kKeyBlockBits | block;
}

template <bool kAimed, typename Cost>
bool CloseSeam(const ArcsView<Cost> arcs, const Closing<Cost> closing) {
  Aim<Cost> aim = kAimed ? *closing.aim : Aim<Cost>{};
  Cost* const costs = closing.costs;
  Cost* const keys = closing.work;
  // Whether a block needs all its tiles, and not only those that may beat its own half.
  Cost* const is_mixed = keys + BlocksOf(arcs.blocks) * kLanes;
  Cost* const handed_on = is_mixed + BlocksOf(arcs.blocks) * kLanes;
  const Lanes<Cost> unreached = All(kUnreached<Cost>);
  const Lanes<Cost> idle = All(kIdleKey<Cost>);
  const int half = closing.half;
  for (int block = 0; block < arcs.blocks; block += kLanes) Store(idle, keys + block);
  for (int block = 0; block < arcs.blocks; ++block) {
    Store(All<Cost>(-1), closing.lowered_by + block * kLanes);
    Store(unreached, handed_on + block * kLanes);
    is_mixed[block] = half == kBothHalves;
    const uint32_t* starts = arcs.starts + block * kTileGroups;
    if (half == kBothHalves || starts[half] < starts[half + 2])
      keys[block] = KeyOf<kAimed>(block, Load(costs + block * kLanes), aim.bounds);
  }

  bool any_fell = false;
  for (;;) {
    Lanes<Cost> least = Load(keys);
    for (int block = kLanes; block < arcs.blocks; block += kLanes)
      least = Min(least, Load(keys + block));
    least = Least(least);
    const Cost key = First(least);
    if (key >= kIdleKey<Cost>) break;
    if (kAimed && (key >> kKeyBlockBits << kKeyRounding >= aim.best || aim.best <= aim.enough))
      break;
    const int block = key & ((1 << kKeyBlockBits) - 1);
    const Lanes<Cost> beside = Load(keys + (block & -kLanes));
    Store(IfEqual(beside, least, idle, beside), keys + (block & -kLanes));

    const Cost* sources = costs + block * kLanes;
    const Lanes<Cost> own = Load(sources);
    const Lanes<Cost> fresh = Least(IfLess(own, Load(handed_on + block * kLanes), own, unreached));
    Store(own, handed_on + block * kLanes);
    const uint32_t* starts = arcs.starts + block * kTileGroups;
    const uint32_t end = is_mixed[block] != 0 ? starts[kTileGroups] : starts[half + 2];
    for (uint32_t index = is_mixed[block] != 0 ? starts[0] : starts[half]; index < end; ++index) {
      const ArcTile tile = arcs.tiles[index];
      const int target = tile.target_block;
      const Lanes<Cost> old = Load(costs + target * kLanes);
      if (LessBits(fresh + Load(arcs.vectors + size_t{index} * kLanes), old) == 0) continue;
      Lanes<Cost> now = old;
      const Cost* vector = arcs.vectors + size_t{tile.first_vector} * kLanes;
      for (unsigned bits = tile.sources; bits != 0; bits &= bits - 1, vector += kLanes)
        now = Min(now, All(sources[std::countr_zero(bits)]) + Load(vector));
      if (LessBits(now, old) == 0) continue;

      Store(now, costs + target * kLanes);
      Cost* lowered_by = closing.lowered_by + target * kLanes;
      Store(IfLess(now, old, All<Cost>(index), Load(lowered_by)), lowered_by);
      // A whole vector is stored, since the next load of it would wait for a single lane.
      const Cost own_key = KeyOf<kAimed>(target, IfLess(now, old, now, unreached), aim.bounds);
      const Lanes<Cost> keyed =
          IfEqual(LaneNumbers<Cost>(), All<Cost>(target % kLanes), All(own_key), idle);
      Store(Min(Load(keys + (target & -kLanes)), keyed), keys + (target & -kLanes));
      is_mixed[target] = 1;
      any_fell = true;
      if (kAimed)
        aim.best = std::min(aim.best, First(Least(now + Load(aim.rest + target * kLanes))));
    }
  }
  if (kAimed) closing.aim->best = aim.best;
  return any_fell;
}

template <typename Cost>
bool Close(const ArcsView<Cost>& arcs, const Closing<Cost>& closing) {
  return closing.aim != nullptr ? CloseSeam<true>(arcs, closing) : CloseSeam<false>(arcs, closing);
}

template <typename Cost>
void BoundPosts(const uint16_t* along, int posts, std::array<int, 2> target, int across,
                std::array<Cost, 2> steps, Cost* HWY_RESTRICT out) {
  const int farthest = static_cast<int>(std::min<Cost>(kUnreached<Cost> / steps[1], INT16_MAX));
  across = std::min(across, farthest);
  for (int i = 0; i < BlocksOf(posts) * kLanes; ++i) {
    const int offset =
        std::clamp(std::max(target[0] - along[i], along[i] - target[1]), 0, farthest);
    out[i] = std::max(offset, across) * steps[0] + std::min(offset, across) * (steps[1] - steps[0]);
  }
}

}  // namespace gridwend::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
