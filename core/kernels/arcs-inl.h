// Choosing the arcs that a seam needs.

HWY_BEFORE_NAMESPACE();
namespace gridwend::core::HWY_NAMESPACE {

template <typename Cost>
HWY_INLINE void AddKinks(const HalfRow<Cost>& row, int posts) {
  Cost* const costs = row.costs;
  Lanes<Cost> shift = All(row.shift);
  int i = 0;
  for (const Kink<Cost> kink : row.kinks) {
    for (; i + kLanes <= kink.column; i += kLanes) Store(Load(costs + i) + shift, costs + i);
    const Lanes<Cost> value = All(kink.value);
    Store(Load(costs + i) -
              IfLess(LaneNumbers<Cost>(), All<Cost>(kink.column - i), value, All<Cost>(0)),
          costs + i);
    shift = shift + value;
  }
  for (; i < posts; i += kLanes) Store(Load(costs + i) + shift, costs + i);
}

template <typename Cost>
HWY_INLINE Lanes<Cost> LoadReached(const Cost* from) {
  return IfLess(Load(from), All(kFar<Cost>), Load(from), All(kUnreached<Cost>));
}

template <typename Cost>
void MergeHalves(const HalfRow<Cost>& first, const HalfRow<Cost>& second, int post,
                 const SeamMatrix<Cost>& matrix) {
  AddKinks(first, matrix.posts);
  AddKinks(second, matrix.posts);
  const std::array<const Cost*, 2> costs = {first.costs, second.costs};
  const int blocks = BlocksOf(matrix.posts);
  Cost* row = matrix.Row(post);
  uint8_t* halves = matrix.Halves(post, 0);
  for (int block = 0; block < blocks; ++block) {
    const Lanes<Cost> a = LoadReached(costs[0] + block * kLanes);
    const Lanes<Cost> b = LoadReached(costs[1] + block * kLanes);
    Store(Min(a, b), row + block * kLanes);
    halves[2 * block] = ~LessBits(b, a);
    halves[2 * block + 1] = ~LessBits(a, b);
  }
  Store(All(kUnreached<Cost>), row - kLanes);
  Store(All(kUnreached<Cost>), row + blocks * kLanes);
  row[post] = kUnreached<Cost>;
}

// A post between the two, or near one, that gives a way as cheap as their arc. Negative if none.
template <typename Cost>
HWY_INLINE int FindWitness(const Cost* row, const Cost* column, int source, int target, int posts) {
  constexpr int kNear = 16;
  const int end = std::min(std::max(source, target) + kNear, posts);
  for (int i = std::max(std::min(source, target) - kNear, 0) & -kLanes; i < end; i += kLanes) {
    const unsigned found = LessBits(Load(row + i) + Load(column + i), All<Cost>(row[target] + 1));
    if (found != 0) return i + std::countr_zero(found);
  }
  return -1;
}

// The lanes of a block whose arcs are cheaper than the way by `witness`.
template <typename Cost>
HWY_INLINE unsigned CheaperThanBy(const SeamMatrix<Cost>& matrix, const Cost* row, int first,
                                  int witness) {
  return LessBits(Load(row + first), All(row[witness]) + Load(matrix.Row(witness) + first));
}

template <typename Cost>
void FindArcs(const SeamMatrix<Cost>& shared_matrix, const SeamMatrix<Cost>& transposed,
              std::array<const Cost*, 2> steps, int source_block, KeptArcs* kept) {
  const SeamMatrix<Cost> matrix = shared_matrix;
  const int posts = matrix.posts;
  for (int source = source_block * kLanes; source < std::min((source_block + 1) * kLanes, posts);
       ++source) {
    const int before = std::max(source - 1, 0);
    const int after = std::min(source + 1, posts - 1);
    const unsigned bit = 1U << source % kLanes;
    const Cost* row = matrix.Row(source);
    const uint8_t* own_halves = matrix.Halves(source, source_block);
    const unsigned in_both = own_halves[0] & own_halves[1];
    const Lanes<Cost> to_before = All(row[before]);
    const Lanes<Cost> to_after = All(row[after]);
    int recent = source;
    for (int block = 0, first = 0; first < posts; ++block, first += kLanes) {
      // Most arcs have a witness beside one of their ends.
      const Lanes<Cost> by_source = Min(to_before + Load(matrix.Row(before) + first),
                                        to_after + Load(matrix.Row(after) + first));
      const Lanes<Cost> by_target = Min(Load(row + first - 1) + Load(steps[0] + first),
                                        Load(row + first + 1) + Load(steps[1] + first));
      unsigned needed =
          LessBits(Load(row + first), Min(Min(by_source, by_target), All(kUnreached<Cost>)));
      // Whichever half a block's costs come from, they allow for the arcs that both have in it.
      if (block == source_block) needed &= ~in_both;
      if (needed == 0) continue;
      KeptArcs& arcs = kept[block];
      needed &= CheaperThanBy(matrix, row, first, recent) &
                CheaperThanBy(matrix, row, first, arcs.witness);
      // A search is not worth while if the neighbour's failed.
      while (needed != 0 && (arcs.sources & in_both & bit >> 1) == 0) {
        const int target = first + std::countr_zero(needed);
        const int witness = FindWitness(row, transposed.Row(target), source, target, posts);
        if (witness < 0) break;
        recent = arcs.witness = witness;
        needed &= CheaperThanBy(matrix, row, first, witness);
      }
      if (needed == 0) continue;
      const uint8_t* halves = matrix.Halves(source, block);
      arcs.sources |= bit;
      arcs.beats |= ((needed & ~halves[0]) != 0 ? 1 : 0) | ((needed & ~halves[1]) != 0 ? 2 : 0);
    }
  }
}

}  // namespace gridwend::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
