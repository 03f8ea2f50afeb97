// Min-plus products with a table. Cheapest ways need not cross, so the best row falls as the column
// rises. Bisection finds it for each block's first column, and that bounds it for the others.

HWY_BEFORE_NAMESPACE();
namespace gridwend::core::HWY_NAMESPACE {

// One of `rows` with the least sum.
template <typename Cost>
HWY_INLINE int BestRow(const Cost* bases, const Cost* in, RowRange rows) {
  const auto [low, high] = rows;
  if (low == high) return low;
  const Lanes<Cost> never = All(std::numeric_limits<Cost>::max());
  Lanes<Cost> best = Load(in + low) + Load(bases + low);
  if (high - low < kLanes) {
    best = IfLess(All<Cost>(high - low), LaneNumbers<Cost>(), never, best);
    return low + std::countr_zero(EqualBits(best, Least(best)));
  }
  Lanes<Cost> where = All<Cost>(low);
  for (int next = low + kLanes; next <= high; next += kLanes) {
    const int row = std::min(next, high + 1 - kLanes);
    const Lanes<Cost> sum = Load(in + row) + Load(bases + row);
    where = IfLess(sum, best, All<Cost>(row), where);
    best = Min(best, sum);
  }
  return First(Least(IfEqual(best, Least(best), where + LaneNumbers<Cost>(), never)));
}

// One that is best for the first column of a block.
template <typename Cost>
HWY_INLINE int BestRow(const TableView<Cost>& table, int block, const Cost* in, RowRange rows) {
  return BestRow(table.bases + ptrdiff_t{block} * table.rows, in, rows);
}

template <typename Cost>
HWY_INLINE void ProductBlock(const TableView<Cost>& table, int block, const Cost* in, RowRange rows,
                             Cost* out) {
  const Cost* bases = table.bases + ptrdiff_t{block} * table.rows;
  const uint16_t* ids = table.ids + ptrdiff_t{block} * table.rows;
  const Pattern<Cost>* patterns = table.patterns + table.blocks[block].first_pattern;
  Lanes<Cost> left = All(std::numeric_limits<Cost>::max());
  Lanes<Cost> right = left;
  for (int row = rows.low; row <= rows.high; ++row) {
    const Lanes<Cost> base = All<Cost>(in[row] + bases[row]);
    left = Min(left, base + LoadWidened<Cost>(patterns[ids[row]].data()));
    right = Min(right, base + LoadWidened<Cost>(patterns[ids[row]].data() + kLanes));
  }
  out += table.blocks[block].first_column;
  Store(left, out);
  Store(right, out + kLanes);
}

// Where ways cross, any row may be the best. It goes by groups of kLanes rows, starting with the
// likeliest, and the floors rule out most others. `least_in` has each group's least cost.
template <typename Cost>
HWY_INLINE void ProductUnbanded(const TableView<Cost>& table, int block, const Cost* in,
                                const Cost* least_in, RowRange groups, Cost* out) {
  const ptrdiff_t entries = ptrdiff_t{table.block_count} * table.rows;
  const Cost* bases = table.bases + ptrdiff_t{block} * table.rows;
  const uint16_t* ids = table.ids + ptrdiff_t{block} * table.rows;
  const Cost* least_bases = table.bases + entries + ptrdiff_t{block} * FloorsOf(table.rows) + 1;
  const uint16_t* floors = table.ids + entries + ptrdiff_t{block} * FloorsOf(table.rows) + 1;
  const Pattern<Cost>* patterns = table.patterns + table.blocks[block].first_pattern;
  Lanes<Cost> left = All(2 * kUnreached<Cost>);
  Lanes<Cost> right = left;
  // No row above that floor can lower any column, if its first one costs this much.
  const auto limit_of = [&](uint16_t floor) HWY_ATTR {
    return All<Cost>(0) - Least(Min(LoadWidened<Cost>(patterns[floor].data()) - left,
                                    LoadWidened<Cost>(patterns[floor].data() + kLanes) - right));
  };
  const auto take = [&](int group, Lanes<Cost> limit) HWY_ATTR {
    const int first = group * kLanes;
    const Lanes<Cost> sums = Load(in + first) + Load(bases + first);
    unsigned bits = LessBits(sums, limit) & LanesBelow(table.rows - first);
    if (bits != 0) bits &= LessBits(sums, limit_of(floors[group]));
    for (unsigned rest = bits; rest != 0; rest &= rest - 1) {
      const int row = first + std::countr_zero(rest);
      const Lanes<Cost> base = All<Cost>(in[row] + bases[row]);
      left = Min(left, base + LoadWidened<Cost>(patterns[ids[row]].data()));
      right = Min(right, base + LoadWidened<Cost>(patterns[ids[row]].data() + kLanes));
    }
    return bits != 0;
  };
  const int likeliest = BestRow(least_bases, least_in, groups);
  take(likeliest, left);
  Lanes<Cost> limit = limit_of(floors[-1]);
  for (int first = groups.low; first <= groups.high; first += kLanes) {
    const Lanes<Cost> sums = Load(least_in + first) + Load(least_bases + first);
    for (unsigned bits = LessBits(sums, limit) & LanesBelow(groups.high + 1 - first); bits != 0;
         bits &= bits - 1) {
      const int group = first + std::countr_zero(bits);
      if (group != likeliest && take(group, limit)) limit = limit_of(floors[-1]);
    }
  }
  Store(left, out + table.blocks[block].first_column);
  Store(right, out + table.blocks[block].first_column + kLanes);
}

template <typename Cost>
HWY_NOINLINE void ProductUnbanded(const TableView<Cost>& view, const Cost* in, RowRange rows,
                                  Cost* out) {
  const TableView<Cost> table = view;
  const RowRange groups = {rows.low / kLanes, rows.high / kLanes};
  const Lanes<Cost> unreached = All(kUnreached<Cost>);
  Cost least_in[kMostPosts / kLanes + kLanes];
  for (int group = groups.low; group <= groups.high; ++group) {
    const Lanes<Cost> left = All<Cost>(table.rows - group * kLanes);
    least_in[group] =
        First(Least(IfLess(LaneNumbers<Cost>(), left, Load(in + group * kLanes), unreached)));
  }
  Store(unreached, least_in + groups.high + 1);
  for (int block = 0; block < table.block_count; ++block)
    ProductUnbanded(table, block, in, least_in, groups, out);
}

template <typename Cost>
void Product(const TableView<Cost>& view, const Cost* in, RowRange rows, Cost* work, Cost* out) {
  constexpr int kFewRows = 3;
  const TableView<Cost> table = view;
  const int blocks = table.block_count;
  if (rows.high - rows.low < kFewRows) {
    for (int block = 0; block < blocks; ++block) ProductBlock(table, block, in, rows, out);
    return;
  }
  if (!table.is_monge) return ProductUnbanded(table, in, rows, out);
  const auto between = [best = work](int block, int later) {
    return RowRange{static_cast<int>(best[later]), static_cast<int>(best[block])};
  };
  work[0] = BestRow(table, 0, in, rows);
  work[blocks] = rows.low;
  for (int span = std::bit_floor<unsigned>(blocks - 1); span > 0; span /= 2) {
    for (int block = span; block < blocks; block += 2 * span) {
      work[block] =
          BestRow(table, block, in, between(block - span, std::min(block + span, blocks)));
      __builtin_prefetch(table.ids + ptrdiff_t{block} * table.rows + work[block]);
    }
  }
  for (int block = 0; block < blocks; ++block) {
    __builtin_prefetch(table.patterns + table.blocks[block].first_pattern +
                       table.ids[ptrdiff_t{block} * table.rows + work[block]]);
  }
  for (int block = 0; block < blocks; ++block)
    ProductBlock(table, block, in, between(block, block + 1), out);
}

// The difference from `near` is monotone, so where it is equal at both ends, the middle is a copy.
template <typename Cost>
void ProductNearBetween(const TableView<Cost>& table, const Cost* in, const Cost* near, int block,
                        int end, RowRange rows, Cost* out) {
  const auto shift_at = [&](int at, int row) {
    return in[row] + table.bases[ptrdiff_t{at} * table.rows + row] -
           near[table.blocks[at].first_column];
  };
  if (end < table.block_count && shift_at(block, rows.high) == shift_at(end, rows.low)) {
    const Lanes<Cost> shift = All<Cost>(shift_at(block, rows.high));
    const uint32_t last = table.blocks[end].first_column;
    for (uint32_t i = table.blocks[block].first_column; i < last; i += kLanes)
      Store(Load(near + i) + shift, out + i);
  } else if (end == block + 1) {
    ProductBlock(table, block, in, rows, out);
  } else {
    const int middle = end == table.block_count ? end - 1 : (block + end) / 2;
    const int row = BestRow(table, middle, in, rows);
    ProductNearBetween(table, in, near, block, middle, {row, rows.high}, out);
    ProductNearBetween(table, in, near, middle, end, {rows.low, row}, out);
  }
}

template <typename Cost>
void ProductNear(const TableView<Cost>& table, const Cost* in, const Cost* near, Cost* out) {
  const int best = BestRow(table, 0, in, {0, table.rows - 1});
  ProductNearBetween(table, in, near, 0, table.block_count, {0, best}, out);
}

}  // namespace gridwend::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
