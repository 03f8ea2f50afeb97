#include "core/hierarchy/table.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

namespace gridwend::core {
namespace {

// Numbers the distinct patterns of a table.
template <typename Cost>
class PatternSet {
 public:
  PatternSet(Arena& arena, size_t most)
      : patterns_(arena.Take<Pattern<Cost>>(most)),
        slot_count_(std::bit_ceil(2 * std::min<size_t>(most, kEmpty))),
        slots_(arena.Take<uint16_t>(slot_count_)) {
    std::fill_n(slots_, slot_count_, kEmpty);
  }

  // Makes sure that `count` more can be numbered, and returns what their ids count from.
  uint32_t MakeRoom(int count) {
    if (count_ - first_ + count >= kEmpty) {
      first_ = count_;
      std::fill_n(slots_, slot_count_, kEmpty);
    }
    return first_;
  }

  uint16_t IdOf(const Pattern<Cost>& pattern) {
    uint64_t hash = 0;
    for (const uint64_t word : std::bit_cast<std::array<uint64_t, sizeof(pattern) / 8>>(pattern))
      hash = std::rotl(hash, 23) + word * 0x9e3779b97f4a7c15;
    for (hash = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15 >> 40;; ++hash) {
      uint16_t& slot = slots_[hash & (slot_count_ - 1)];
      if (slot == kEmpty) {
        patterns_[count_] = pattern;
        return slot = count_++ - first_;
      }
      if (std::memcmp(&patterns_[first_ + slot], &pattern, sizeof(pattern)) == 0) return slot;
    }
  }

  const Pattern<Cost>& operator[](uint16_t id) const { return patterns_[first_ + id]; }
  std::span<Pattern<Cost>> all() const { return {patterns_, count_}; }

 private:
  static constexpr uint16_t kEmpty = UINT16_MAX;

  Pattern<Cost>* const patterns_;
  const size_t slot_count_;
  uint16_t* const slots_;
  uint32_t first_ = 0;
  uint32_t count_ = 0;
};

// Whether the best row for a column falls as the column rises, whatever costs the rows start with.
template <typename Cost>
bool IsMonge(std::span<const Kink<Cost>> kinks, int first) {
  return std::ranges::none_of(kinks, [&](const Kink<Cost>& kink) {
    return kink.value < 0 && kink.row > 0 && kink.column > first;
  });
}

// A block ends early where its patterns might not fit.
template <typename Cost>
std::span<TableBlock> CutIntoBlocks(Workshop<Cost>& shop, std::span<const Kink<Cost>> kinks,
                                    int size, int first, bool is_monge) {
  auto* blocks = shop.arena.template Take<TableBlock>(size - first + 1);
  // The highest step that any row takes to each column from the one before, and the lowest.
  Cost* rises = shop.TakeZeros(size);
  Cost* falls = shop.TakeZeros(size);
  auto kink = kinks.begin();
  for (; kink != kinks.end() && kink->row == 0; ++kink)
    rises[kink->column] = falls[kink->column] = kink->value;
  if (is_monge) {
    for (; kink != kinks.end(); ++kink) rises[kink->column] += kink->value;
  } else {
    Cost* steps = shop.TakeCosts(size);
    CopyCosts(falls, size, steps);
    for (; kink != kinks.end(); ++kink) {
      const Cost step = steps[kink->column] += kink->value;
      rises[kink->column] = std::max(rises[kink->column], step);
      falls[kink->column] = std::min(falls[kink->column], step);
    }
  }
  size_t count = 0;
  int64_t risen = 0;
  int64_t fallen = 0;
  for (int column = first, start = -kPatternColumns; column < size; ++column) {
    risen += rises[column];
    fallen += falls[column];
    if (column - start < kPatternColumns &&
        std::max(risen, -fallen) <= std::numeric_limits<HalfCost<Cost>>::max()) {
      continue;
    }
    start = column;
    risen = fallen = 0;
    blocks[count++] = {static_cast<uint32_t>(column - first), 0};
  }
  blocks[count++] = {static_cast<uint32_t>(size - first), 0};
  return {blocks, count};
}

// Adds `value` to the lanes from `first` up to `end`. Sums wrap, and come right at the row's end.
template <typename Cost>
void AddToPattern(Cost value, int first, int end, Pattern<Cost>& pattern) {
  using Lane = std::make_unsigned_t<HalfCost<Cost>>;
  static constexpr auto kMasks = [] {
    std::array<Lane, size_t{2} * kPatternColumns> masks{};
    std::fill_n(masks.begin() + kPatternColumns, kPatternColumns, ~Lane{0});
    return masks;
  }();
  const Lane* from_first = kMasks.data() + kPatternColumns - first;
  const Lane* from_end = kMasks.data() + kPatternColumns - end;
  auto lanes = std::bit_cast<std::array<Lane, kPatternColumns>>(pattern);
  for (int i = 0; i < kPatternColumns; ++i)
    lanes[i] += static_cast<Lane>(value) & from_first[i] & ~from_end[i];
  pattern = std::bit_cast<Pattern<Cost>>(lanes);
}

// Those of one block, whose rows have the patterns `ids`: its own, and one for each kLanes rows.
template <typename Cost>
void AppendFloors(std::span<const uint16_t> ids, PatternSet<Cost>& patterns,
                  std::vector<uint16_t>& floors) {
  const auto lower = [](Pattern<Cost>& floor, const Pattern<Cost>& other) {
    for (int i = 0; i < kPatternColumns; ++i) floor[i] = std::min(floor[i], other[i]);
  };
  const size_t own = floors.size();
  floors.push_back(0);
  Pattern<Cost> of_all = patterns[ids[0]];
  for (size_t first = 0; first < ids.size(); first += kLanes) {
    Pattern<Cost> floor = patterns[ids[first]];
    bool is_one = true;
    for (size_t row = first + 1; row < std::min(first + kLanes, ids.size()); ++row) {
      if (ids[row] == ids[row - 1]) continue;
      is_one = false;
      lower(floor, patterns[ids[row]]);
    }
    floors.push_back(is_one ? ids[first] : patterns.IdOf(floor));
    lower(of_all, floor);
  }
  floors[own] = patterns.IdOf(of_all);
}

template <typename Cost>
void WriteLeastBases(std::span<const Cost> bases, Cost* floors) {
  for (size_t first = 0; first < bases.size(); first += kLanes) {
    floors[1 + first / kLanes] =
        std::ranges::min(bases.subspan(first, std::min<size_t>(kLanes, bases.size() - first)));
  }
  floors[0] = *std::min_element(floors + 1, floors + FloorsOf(static_cast<int>(bases.size())));
}

}  // namespace

template <typename Cost>
Table<Cost> Table<Cost>::Of(Workshop<Cost>& shop, const Kinks<Cost>& kinks, int size, int rows,
                            int first, bool is_planar) {
  Arena& arena = shop.arena;
  const Arena::Scope scope(arena);
  const std::span used(kinks.begin(), std::ranges::lower_bound(kinks, rows, {}, &Kink<Cost>::row));
  const bool is_monge = is_planar || IsMonge<Cost>(used, first);
  const std::span<TableBlock> blocks = CutIntoBlocks<Cost>(shop, used, size, first, is_monge);
  const int block_count = static_cast<int>(blocks.size()) - 1;

  // Sort the kinks into two buckets a block: those that change its bases, then its patterns.
  auto* buckets = arena.Take<uint32_t>(size);
  std::fill_n(buckets, first, 0);
  for (int block = 0; block < block_count; ++block) {
    uint32_t* start = buckets + first + blocks[block].first_column;
    std::fill(start, buckets + first + blocks[block + 1].first_column, 2 * block + 1);
    *start = 2 * block;
  }
  auto* ends = arena.Take<uint32_t>(2 * block_count + 1);
  std::fill_n(ends, 2 * block_count + 1, 0);
  for (const Kink<Cost>& kink : used) ++ends[buckets[kink.column] + 1];
  std::partial_sum(ends, ends + 2 * block_count, ends);
  auto* sorted = arena.Take<Kink<Cost>>(used.size());
  for (const Kink<Cost>& kink : used) sorted[ends[buckets[kink.column]]++] = kink;

  const size_t entries = static_cast<size_t>(block_count) * rows;
  const size_t floors = is_monge ? 0 : static_cast<size_t>(block_count) * FloorsOf(rows);
  Spend(std::ssize(used) * 10 + static_cast<int64_t>(entries));
  const std::span bases(shop.TakeCosts(entries + floors), entries + floors);
  const std::span ids(arena.Take<uint16_t>(entries + floors), entries + floors);
  PatternSet<Cost> patterns(arena, std::min(used.size() + block_count, entries) + floors);
  // Between each row and the one before it, in the column reached so far.
  Cost* steps = shop.TakeZeros(rows);
  std::vector<uint16_t> floor_ids;
  floor_ids.reserve(floors);
  const Kink<Cost>* kink = sorted;
  for (ptrdiff_t block = 0; block < block_count; ++block) {
    for (; kink != sorted + ends[2 * block]; ++kink) steps[kink->row] += kink->value;
    shop.kernels.running_sums(steps, rows, &bases[block * rows]);
    blocks[block].first_pattern = patterns.MakeRoom(rows + FloorsOf(rows));
    const int start = first + blocks[block].first_column;
    const int width = blocks[block + 1].first_column - blocks[block].first_column;
    const Kink<Cost>* end = sorted + ends[2 * block + 1];
    uint16_t* own_ids = &ids[block * rows];
    Pattern<Cost> pattern{};
    for (int row = 0; row < rows;) {
      for (; kink != end && kink->row == row; ++kink) {
        AddToPattern(kink->value, kink->column - start, width, pattern);
        steps[row] += kink->value;
      }
      const int until = kink != end ? kink->row : rows;
      const uint16_t id = patterns.IdOf(pattern);
      for (; row < until; row += kSlack) std::fill_n(own_ids + row, kSlack, id);
      row = until;
    }
    if (!is_monge) AppendFloors<Cost>({own_ids, static_cast<size_t>(rows)}, patterns, floor_ids);
  }
  std::ranges::copy(floor_ids, ids.begin() + entries);
  for (ptrdiff_t block = 0; block < block_count && !is_monge; ++block)
    WriteLeastBases<Cost>(bases.subspan(block * rows, rows),
                          &bases[entries + block * FloorsOf(rows)]);
  auto [storage, own_patterns, own_bases, own_blocks, own_ids] =
      Storage::Of(patterns.all(), bases, blocks, ids);
  return {{own_patterns.data(), own_bases.data(), own_ids.data(), own_blocks.data(), rows,
           static_cast<uint16_t>(block_count), is_monge},
          std::move(storage)};
}

template struct Table<int32_t>;
template struct Table<int64_t>;

}  // namespace gridwend::core
