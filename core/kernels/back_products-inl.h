// Min-plus products from a table's columns to its rows. Cheapest ways need not cross, so a column
// that is best for two rows is best for all between them, and most rows are read from few columns.

HWY_BEFORE_NAMESPACE();
namespace gridwend::core::HWY_NAMESPACE {

template <typename Cost>
class BackProduct {
 public:
  HWY_INLINE BackProduct(const TableView<Cost>& table, const Cost* in, Cost* out)
      : table_(table), in_(in), out_(out) {}

  HWY_INLINE void Run() {
    const int last_block = table_.block_count - 1;
    if (!table_.is_monge) {
      for (int row = 0; row < table_.rows; ++row) Solve(row, 0, last_block);
      return;
    }
    const Best low = Solve(0, 0, last_block);
    if (table_.rows > 1) SolveBetween(low, Solve(table_.rows - 1, 0, low.block));
  }

 private:
  // A row, and a column that is best for it.
  struct Best {
    int row;
    int block;
    int lane;
  };

  // Some best column of the row lies in the blocks from `first` to `last`.
  HWY_INLINE Best Solve(int row, int first, int last) {
    const Lanes<Cost> unreached = All(kUnreached<Cost>);
    const Lanes<Cost> never = All(std::numeric_limits<Cost>::max());
    Lanes<Cost> least = never;
    Lanes<Cost> where = never;
    for (int block = first; block <= last; ++block) {
      const auto [column, first_pattern] = table_.blocks[block];
      const ptrdiff_t entry = ptrdiff_t{block} * table_.rows + row;
      const HalfCost<Cost>* pattern = table_.patterns[first_pattern + table_.ids[entry]].data();
      const Lanes<Cost> base = All(table_.bases[entry]);
      const int width = static_cast<int>(table_.blocks[block + 1].first_column - column);
      for (int i = 0; i < kPatternColumns; i += kLanes) {
        const Lanes<Cost> sum =
            Min(Load(in_ + column + i), unreached) + base + LoadWidened<Cost>(pattern + i);
        const Lanes<Cost> own = IfLess(LaneNumbers<Cost>(), All<Cost>(width - i), sum, never);
        where = IfLess(own, least, All<Cost>(block * kPatternColumns + i), where);
        least = Min(least, own);
      }
    }
    const Lanes<Cost> best = Least(least);
    out_[row] = First(best);
    std::array<Cost, kLanes> places;
    Store(where, places.data());
    const int lane = std::countr_zero(EqualBits(least, best));
    const int place = static_cast<int>(places[lane]) + lane;
    return {row, place / kPatternColumns, place % kPatternColumns};
  }

  // The cost of each row by one column.
  HWY_INLINE auto ColumnOf(const Best& best) const {
    const auto [column, first_pattern] = table_.blocks[best.block];
    const ptrdiff_t first = ptrdiff_t{best.block} * table_.rows;
    return [start = std::min(in_[column + best.lane], kUnreached<Cost>), lane = best.lane,
            bases = table_.bases + first, ids = table_.ids + first,
            patterns = table_.patterns + first_pattern](int row) -> Cost {
      return start + bases[row] + patterns[ids[row]][lane];
    };
  }

  void SolveBetween(Best low, const Best high) {
    while (high.row - low.row > 1) {
      const auto by_low = ColumnOf(low);
      const auto by_high = ColumnOf(high);
      const bool low_serves = by_low(high.row) == out_[high.row];
      if (low_serves || by_high(low.row) == out_[low.row]) {
        const auto by = low_serves ? by_low : by_high;
        Cost* const out = out_;
        for (int row = low.row + 1; row < high.row; ++row) out[row] = by(row);
        return;
      }
      const Best middle = Solve((low.row + high.row) / 2, high.block, low.block);
      SolveBetween(low, middle);
      low = middle;
    }
  }

  const TableView<Cost> table_;
  const Cost* const in_;
  Cost* const out_;
};

template <typename Cost>
void ProductBack(const TableView<Cost>& table, const Cost* in, Cost* out) {
  BackProduct<Cost>(table, in, out).Run();
}

}  // namespace gridwend::core::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
