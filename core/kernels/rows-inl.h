// Loops over rows of costs.

HWY_BEFORE_NAMESPACE();
namespace gridwend::core::HWY_NAMESPACE {

// The running sums of the lanes, on top of `carry`, which it raises by their total.
template <typename Cost>
HWY_INLINE Lanes<Cost> SumOn(Lanes<Cost>& carry, Lanes<Cost> lanes) {
  lanes = lanes + Shift<1>(lanes, All<Cost>(0));
  lanes = lanes + Shift<2>(lanes, All<Cost>(0));
  lanes = lanes + Shift<4>(lanes, All<Cost>(0));
  const Lanes<Cost> sums = lanes + carry;
  carry = carry + LastInAll(lanes);
  return sums;
}

template <typename Cost>
void RunningSums(const Cost* in, int count, Cost* out) {
  Lanes<Cost> carry = All<Cost>(0);
  for (int i = 0; i < count; i += kLanes) Store(SumOn(carry, Load(in + i)), out + i);
}

template <typename Cost>
void ShiftCosts(const Cost* in, Cost by, int count, Cost* out) {
  for (int i = 0; i < count; i += kLanes) Store(Load(in + i) + All(by), out + i);
}

template <typename Cost>
void Subtract(const Cost* a, const Cost* b, int count, Cost* out) {
  for (int i = 0; i < count; i += kLanes) Store(Load(a + i) - Load(b + i), out + i);
}

template <typename Cost>
void Mask(const Cost* bits, int count, Cost* out) {
  for (int i = 0; i < count; i += kLanes) Store(Load(bits + i) & Load(out + i), out + i);
}

template <typename Cost>
void Lesser(const Cost* a, Cost shift, const Cost* b, int count, Cost* out) {
  for (int i = 0; i < count; i += kLanes)
    Store(Min(Load(a + i) + All(shift), Load(b + i)), out + i);
}

template <typename Cost>
bool AreParallel(const Cost* a, const Cost* b, int count) {
  const Lanes<Cost> shift = All<Cost>(a[0] - b[0]);
  for (int i = 0; i < count; i += kLanes) {
    const int same = std::countr_one(EqualBits(Load(a + i) - Load(b + i), shift));
    if (same < kLanes) return i + same >= count;
  }
  return true;
}

template <typename Cost>
Cost LeastSum(const Cost* a, const Cost* b, int count, Cost most) {
  Lanes<Cost> least = All(most);
  for (int i = 0; i < count; i += kLanes) least = Min(least, Load(a + i) + Load(b + i));
  return First(Least(least));
}

template <typename Cost>
int FindSum(const Cost* a, const Cost* b, int first, int count, Cost sum) {
  for (int i = first; i < count; i += kLanes) {
    const unsigned found = EqualBits(Load(a + i) + Load(b + i), All(sum));
    if (found != 0) return i + std::countr_zero(found);
  }
  return count;
}

template <typename Cost>
RowRange FindLowered(const Cost* now, const Cost* before, int count) {
  RowRange rows = {count, -1};
  for (int i = 0; i < count; i += kLanes) {
    const unsigned bits = LessBits(Load(now + i), Load(before + i)) & LanesBelow(count - i);
    rows.low = std::min(rows.low, bits != 0 ? i + std::countr_zero(bits) : count);
    rows.high = bits != 0 ? i + static_cast<int>(std::bit_width(bits)) - 1 : rows.high;
  }
  return rows;
}

// Kinks are few, so it looks for them a word of columns at a time, which spares branches.
template <typename Cost>
int FindKinks(const Cost* now, Cost* last, int count, uint16_t* columns, Cost* values) {
  constexpr int kWord = 64;
  int found = 0;
  Lanes<Cost> before = All<Cost>(0);
  for (int start = 0; start < count; start += kWord) {
    const int width = std::min(kWord, count - start);
    Cost steps[kWord];
    uint64_t flat = 0;
    for (int i = 0; i < width; i += kLanes) {
      const Lanes<Cost> costs = Load(now + start + i);
      const Lanes<Cost> change = costs - Load(last + start + i);
      const Lanes<Cost> step = change - Shift<1>(change, before);
      Store(costs, last + start + i);
      Store(step, steps + i);
      flat |= uint64_t{EqualBits(step, All<Cost>(0))} << i;
      before = Rotate<1>(change);
    }
    for (uint64_t bits = ~flat & ~uint64_t{0} >> (kWord - width); bits != 0; bits &= bits - 1) {
      columns[found] = start + std::countr_zero(bits);
      values[found++] = steps[std::countr_zero(bits)];
    }
  }
  return found;
}

template <typename Cost>
void UnpackKinks(const uint8_t* row_steps, const uint16_t* columns, const HalfCost<Cost>* values,
                 size_t count, Kink<Cost>* out) {
  const typename Lanes<Cost>::Tag tag;
  Lanes<Cost> row = All<Cost>(0);
  for (size_t i = 0; i < count; i += kLanes) {
    const Lanes<Cost> rows = SumOn(row, LoadWidened<Cost>(row_steps + i));
    const Lanes<Cost> own_columns = LoadWidened<Cost>(columns + i);
    const Lanes<Cost> own_values = LoadWidened<Cost>(values + i);
    for (int p = 0; p < Lanes<Cost>::kParts; ++p) {
      hn::StoreInterleaved2(hn::Or(hn::ShiftLeft<16>(rows.parts[p]), own_columns.parts[p]),
                            own_values.parts[p], tag,
                            reinterpret_cast<Cost*>(out + i + p * Lanes<Cost>::kWidth));
    }
  }
}

// What a run writes beyond its end is put right at once, and lies where later runs come.
template <typename Cost>
void Scatter(const SeamRuns& runs, const Cost* rows, int posts, Cost* seam) {
  const Lanes<Cost> unreached = All(kUnreached<Cost>);
  for (int i = 0; i < posts; i += kLanes) Store(unreached, seam + i);
  for (const SeamRun run : std::span(runs.runs, runs.count)) {
    const Cost* from = rows + run.row;
    if (runs.descending) {
      Cost* to = seam + run.post - (kLanes - 1);
      for (int i = 0; i < run.count; i += kLanes)
        Store(Reverse(Min(Load(from + i), unreached)), to - i);
      Store(unreached, to - run.count);
    } else {
      Cost* to = seam + run.post;
      for (int i = 0; i < run.count; i += kLanes) Store(Min(Load(from + i), unreached), to + i);
      Store(unreached, to + run.count);
    }
  }
}

template <typename Cost>
void Gather(const SeamRuns& runs, const Cost* seam, Cost* rows) {
  const bool descending = runs.descending;
  for (const SeamRun run : std::span(runs.runs, runs.count)) {
    const Cost* from = seam + run.post;
    for (int i = 0; i < run.count; i += kLanes) {
      Store(descending ? Reverse(Load(from - i - (kLanes - 1))) : Load(from + i),
            rows + run.row + i);
    }
  }
}

}  // namespace gridwend::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
