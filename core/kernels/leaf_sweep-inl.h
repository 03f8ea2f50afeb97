// One search of a leaf, by sweeps of whole rows down and up it. That takes more steps than
// Dijkstra's method, but needs no heap and few branches.

// Without vectors, or with a sanitizer, a row is so many values that inlining these would take
// minutes to compile.
#undef GRIDWEND_ROW_STEP
#if HWY_TARGET == HWY_SCALAR || HWY_IS_ASAN || HWY_IS_TSAN
#define GRIDWEND_ROW_STEP HWY_NOINLINE
#else
#define GRIDWEND_ROW_STEP HWY_INLINE
#endif

HWY_BEFORE_NAMESPACE();
namespace gridwend::core::HWY_NAMESPACE {

template <typename Cost>
void PriceLeaf(const uint8_t* grades, const Cost* prices, int count, Cost* out) {
  for (int i = 0; i < kLeafPositions; i += kLanes) {
    const Lanes<Cost> own = LoadWidened<Cost>(grades + i);
    Lanes<Cost> priced = LookUp(prices, own);
    for (int first = Lanes<Cost>::kWidth; first < count; first += Lanes<Cost>::kWidth)
      priced = IfLess(own, All<Cost>(first), priced, LookUp(prices + first, own));
    Store(priced, out + i);
  }
}

template <typename Cost, bool kEven>
class LeafSweep {
 public:
  HWY_INLINE LeafSweep(const LeafSteps<Cost>& steps, Cost* costs) : steps_(steps), costs_(costs) {}

  HWY_INLINE void Run(uint32_t seeded, int watched, Cost enough) {
    for (uint32_t left = seeded; left != 0; left &= left - 1) Spread(std::countr_zero(left));
    // The rows that have yet to hand their costs down, and up.
    const uint32_t has_below = (uint32_t{1} << (steps_.rows - 1)) - 1;
    const uint32_t has_above = has_below << 1;
    uint32_t down = seeded & has_below;
    uint32_t up = seeded & has_above;
    for (bool rising = watched / kLeafSide < std::countr_zero(seeded); (down | up) != 0;
         rising = !rising) {
      while ((rising ? up : down) != 0) {
        if (costs_[watched] == enough) return;
        const int from = rising ? static_cast<int>(std::bit_width(up)) - 1 : std::countr_zero(down);
        const int y = rising ? from - 1 : from + 1;
        (rising ? up : down) &= ~(uint32_t{1} << from);
        if (!(rising ? Lower<kSouthward>(y, from) : Lower<kNorthward>(y, from))) continue;
        down |= uint32_t{1} << y & has_below;
        up |= uint32_t{1} << y & has_above;
      }
    }
  }

  HWY_INLINE void Rank(bool prefers_diagonals, Cost* out) const {
    for (int y = 0; y < steps_.rows; ++y) {
      const Row moves = MovesOf(y);
      const Row costs = LoadRow(costs_, y);
      Row ranks;
      for (int v = 0; v < kVectors; ++v) ranks[v] = All<Cost>(Cost{kNoStepRank} << 8 * v);
      // No step leads past the first or the last row, so any row can stand for those beyond.
      const int above = std::max(y - 1, 0);
      const int below = std::min(y + 1, steps_.rows - 1);
      const auto rank_of = [&](int direction) {
        return RankOfStep(direction, (direction % 2 == 1) == prefers_diagonals);
      };
      Offer<1, 0>(y, y, moves, costs, rank_of(0), ranks);
      Offer<1, 1>(y, below, moves, costs, rank_of(1), ranks);
      Offer<0, 2>(y, below, moves, costs, rank_of(2), ranks);
      Offer<-1, 3>(y, below, moves, costs, rank_of(3), ranks);
      Offer<-1, 4>(y, y, moves, costs, rank_of(4), ranks);
      Offer<-1, 5>(y, above, moves, costs, rank_of(5), ranks);
      Offer<0, 6>(y, above, moves, costs, rank_of(6), ranks);
      Offer<1, 7>(y, above, moves, costs, rank_of(7), ranks);
      Vector four = All<Cost>(0);
      for (int v = 0; v < kVectors; ++v) {
        const Vector reached =
            IfLess(costs[v], All(kUnswept<Cost>), ranks[v], All<Cost>(Cost{kNoStepRank} << 8 * v));
        four = four + IfEqual(costs[v], All<Cost>(0), All<Cost>(kSourceRank), reached);
      }
      Store(four, out + y * kLanes);
    }
  }

 private:
  static constexpr int kVectors = kLeafSide / kLanes;
  // Directions, as in directions.h.
  static constexpr int kEastward = 0;
  static constexpr int kSouthward = 2;
  static constexpr int kWestward = 4;
  static constexpr int kNorthward = 6;

  using Vector = Lanes<Cost>;
  using Row = std::array<Vector, kVectors>;

  static GRIDWEND_ROW_STEP Row LoadRow(const Cost* leaf, int y) {
    const Cost* row = leaf + y * kLeafSide;
    return {Load(row), Load(row + kLanes), Load(row + 2 * kLanes), Load(row + 3 * kLanes)};
  }

  GRIDWEND_ROW_STEP Row MovesOf(int y) const {
    Row moves;
    for (int v = 0; v < kVectors; ++v)
      moves[v] = LoadWidened<Cost>(steps_.moves + y * kLeafSide + v * kLanes);
    return moves;
  }

  // Each position's neighbour to the west (-1) or the east (1). No legal step leads round the end.
  template <int kSide>
  static GRIDWEND_ROW_STEP Row Beside(const Row& row) {
    if (kSide < 0) return {Rotate<1>(row[3]), row[0], row[1], row[2]};
    return kSide > 0 ? Row{row[1], row[2], row[3], Rotate<-1>(row[0])} : row;
  }

  // The costs of the steps between row `y` and its neighbours in row `from`, or kUnswept.
  template <int kSide, int kDirection>
  GRIDWEND_ROW_STEP Row StepsTo(int y, int from, const Row& moves) const {
    Row steps;
    if constexpr (kEven) {
      for (Vector& step : steps) step = All(steps_.even[kDirection % 2]);
    } else {
      const Row own = LoadRow(steps_.prices[kDirection % 2], y);
      const Row other = Beside<kSide>(LoadRow(steps_.prices[kDirection % 2], from));
      for (int v = 0; v < kVectors; ++v)
        steps[v] = (own[v] & All(steps_.farther)) + (other[v] & All(steps_.nearer));
    }
    for (int v = 0; v < kVectors; ++v)
      steps[v] = IfBit(moves[v], kDirection, steps[v], All(kUnswept<Cost>));
    return steps;
  }

  template <int kSide, int kDirection>
  GRIDWEND_ROW_STEP void Relax(int y, int from, const Row& moves, const Row& sources,
                               Row& row) const {
    const Row steps = StepsTo<kSide, kDirection>(y, from, moves);
    const Row beside = Beside<kSide>(sources);
    for (int v = 0; v < kVectors; ++v) row[v] = Min(row[v], beside[v] + steps[v]);
  }

  // Lowers the ranks of the positions whose cost a step in one direction accounts for.
  template <int kSide, int kDirection>
  GRIDWEND_ROW_STEP void Offer(int y, int from, const Row& moves, const Row& costs, Cost rank,
                               Row& ranks) const {
    const Row steps = StepsTo<kSide, kDirection>(y, from, moves);
    const Row beside = Beside<kSide>(LoadRow(costs_, from));
    for (int v = 0; v < kVectors; ++v) {
      ranks[v] =
          IfLess(costs[v], beside[v] + steps[v], ranks[v], Min(ranks[v], All<Cost>(rank << 8 * v)));
    }
  }

  // Carries costs the whole way along a row, from the west (-1) or from the east (1): through each
  // lane, then from lane to lane by doubling, then through each lane again.
  template <int kSide>
  GRIDWEND_ROW_STEP Row Carried(int y, Row row, const Row& moves) const {
    const Row steps = StepsTo<kSide, (kSide < 0 ? kWestward : kEastward)>(y, y, moves);
    constexpr int kFirst = kSide < 0 ? 0 : kVectors - 1;
    constexpr int kLast = kVectors - 1 - kFirst;
    Vector span = steps[kFirst];
    for (int v = kFirst - kSide; v != kLast - kSide; v -= kSide) {
      row[v] = Min(row[v], row[v + kSide] + steps[v]);
      span = span + steps[v];
    }
    row[kLast] = Min(row[kLast], Rotate<-kSide>(row[kLast]) + span);
    span = span + Rotate<-kSide>(span);
    row[kLast] = Min(row[kLast], Rotate<-2 * kSide>(row[kLast]) + span);
    span = span + Rotate<-2 * kSide>(span);
    row[kLast] = Min(row[kLast], Rotate<-4 * kSide>(row[kLast]) + span);
    row[kFirst] = Min(row[kFirst], Rotate<-kSide>(row[kLast]) + steps[kFirst]);
    for (int v = kFirst - kSide; v != kLast; v -= kSide)
      row[v] = Min(row[v], row[v + kSide] + steps[v]);
    return row;
  }

  HWY_NOINLINE void Spread(int y) {
    const Row row = LoadRow(costs_, y);
    const Row moves = MovesOf(y);
    const Row from_west = Carried<-1>(y, row, moves);
    const Row from_east = Carried<1>(y, row, moves);
    for (int v = 0; v < kVectors; ++v)
      Store(Min(from_west[v], from_east[v]), costs_ + y * kLeafSide + v * kLanes);
  }

  static GRIDWEND_ROW_STEP bool Differ(const Row& a, const Row& b) {
    Vector changes = All<Cost>(0);
    for (int v = 0; v < kVectors; ++v) changes = WithChanges(changes, a[v], b[v]);
    return !IsZero(changes);
  }

  // Lowers row `y` from the one in `kDirection`. Says whether any cost fell.
  template <int kDirection>
  HWY_INLINE bool Lower(int y, int from) {
    constexpr int kTurnWest = kDirection == kSouthward ? 1 : -1;
    const Row moves = MovesOf(y);
    const Row sources = LoadRow(costs_, from);
    const Row old = LoadRow(costs_, y);
    Row row = old;
    Relax<0, kDirection>(y, from, moves, sources, row);
    Relax<-1, kDirection + kTurnWest>(y, from, moves, sources, row);
    Relax<1, kDirection - kTurnWest>(y, from, moves, sources, row);
    if (!Differ(row, old)) return false;
    Row along = row;
    Relax<-1, kWestward>(y, y, moves, row, along);
    Relax<1, kEastward>(y, y, moves, row, along);
    for (int v = 0; v < kVectors; ++v) Store(row[v], costs_ + y * kLeafSide + v * kLanes);
    if (Differ(along, row)) Spread(y);
    return true;
  }

  const LeafSteps<Cost> steps_;
  Cost* const costs_;
};

template <typename Cost>
void SweepLeaf(const LeafSteps<Cost>& steps, uint32_t seeded, int watched, Cost enough,
               Cost* costs) {
  if (steps.prices[0] == nullptr) {
    LeafSweep<Cost, true>(steps, costs).Run(seeded, watched, enough);
  } else {
    LeafSweep<Cost, false>(steps, costs).Run(seeded, watched, enough);
  }
}

template <typename Cost>
void RankSteps(const LeafSteps<Cost>& steps, const Cost* costs, bool prefers_diagonals, Cost* out) {
  // Ranking writes no cost.
  Cost* field = const_cast<Cost*>(costs);
  if (steps.prices[0] == nullptr) {
    LeafSweep<Cost, true>(steps, field).Rank(prefers_diagonals, out);
  } else {
    LeafSweep<Cost, false>(steps, field).Rank(prefers_diagonals, out);
  }
}

}  // namespace gridwend::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
