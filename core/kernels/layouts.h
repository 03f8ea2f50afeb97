#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <type_traits>

// The arrays that the kernels work on. A `Cost` is a whole number of ticks: int32_t or int64_t.
// hierarchy/piece.h explains gates, seams and posts.
namespace gridwend::core {

// Kernels take this many costs at a time, on any CPU.
inline constexpr int kLanes = 8;
// They may read and write this many items beyond either end of an array.
inline constexpr int kSlack = 16;

constexpr int BlocksOf(int count) { return (count + kLanes - 1) / kLanes; }

// Every real cost is below this, and three of these add up without overflow.
template <typename Cost>
inline constexpr Cost kUnreached = Cost{1} << (8 * sizeof(Cost) - 3);

// A piece's matrix has this where there is no way, or only a dearer one. So a sum below it is true.
template <typename Cost>
inline constexpr Cost kFar = kUnreached<Cost> / 2;

template <typename Cost>
using HalfCost = std::conditional_t<sizeof(Cost) == sizeof(int32_t), int16_t, int32_t>;

// A second difference of a matrix M, which is 0 outside:
// M[row][column] - M[row - 1][column] - M[row][column - 1] + M[row - 1][column - 1]
template <typename Cost>
struct Kink {
  // Leaves new arrays unwritten.
  Kink() {}
  Kink(int at_row, int at_column, Cost by) : column(at_column), row(at_row), value(by) {}

  uint32_t order() const { return uint32_t{row} << 16 | column; }
  friend bool operator==(const Kink&, const Kink&) = default;

  // A kernel writes order() over these two.
  static_assert(std::endian::native == std::endian::little);
  uint16_t column;
  uint16_t row;
  Cost value;
};

inline constexpr int kPatternColumns = 2 * kLanes;

template <typename Cost>
using Pattern = std::array<HalfCost<Cost>, kPatternColumns>;

struct TableBlock {
  uint32_t first_column;
  // What the block's pattern ids count from.
  uint32_t first_pattern;
};

// Costs between a piece's seam gates (rows) and its outer gates (columns), in blocks of up to
// kPatternColumns columns. A row of a block is a base cost plus a pattern, which others may share.
template <typename Cost>
struct TableView {
  const Pattern<Cost>* patterns = nullptr;
  // Both are [block][row].
  const Cost* bases = nullptr;
  const uint16_t* ids = nullptr;
  // One more marks the end.
  const TableBlock* blocks = nullptr;
  int rows = 0;
  uint16_t block_count = 0;
  // If it is not, both go on with a floor for each block, and for each kLanes rows of it: a
  // base and a pattern that none of theirs is below.
  bool is_monge = true;
};

constexpr int FloorsOf(int rows) { return 1 + BlocksOf(rows); }

// A kid's seam gates from `row` on are the gates of its parent's seam from `post` on, or back.
struct SeamRun {
  uint16_t row;
  uint16_t post;
  uint16_t count;
};

struct SeamRuns {
  const SeamRun* runs = nullptr;
  uint16_t count = 0;
  bool descending = false;
};

// A seam has no more, since an ArcTile has no room.
inline constexpr int kMostPosts = kLanes << 12;

// The arcs between two blocks of kLanes posts: a vector of costs for each bit of `sources`.
struct ArcTile {
  uint32_t source_block : 12;
  uint32_t target_block : 12;
  uint32_t sources : kLanes;
  uint32_t first_vector;
};

// A source block's tiles come in groups, by the halves whose own costs they may beat: the first,
// both, the second, neither.
inline constexpr int kTileGroups = 4;

// Enough arcs among a seam's posts to give all the costs between them.
template <typename Cost>
struct ArcsView {
  // Of kLanes costs each: a lower bound for each tile, then the tiles' own.
  const Cost* vectors = nullptr;
  const ArcTile* tiles = nullptr;
  // The first tile of each group of each source block, and the end.
  const uint32_t* starts = nullptr;
  int blocks = 0;
  int tile_count = 0;
};

// The cheapest single arc between each two posts of a seam. Rows have kUnreached on both sides, and
// for the post itself.
template <typename Cost>
struct SeamMatrix {
  Cost* Row(int post) const { return costs + int64_t{post} * stride; }
  // For each half, the lanes of a block in which it gives that cost.
  uint8_t* Halves(int post, int block) const {
    return halves + (int64_t{post} * BlocksOf(posts) + block) * 2;
  }

  Cost* costs = nullptr;
  uint8_t* halves = nullptr;
  int posts = 0;
  int stride = 0;
};

// The most positions along a leaf's side.
inline constexpr int kLeafSide = 32;
inline constexpr int kLeafPositions = kLeafSide * kLeafSide;

// Where a position lies in a leaf's arrays. Neighbours along a row are a whole vector apart, so
// that a sweep seldom moves a cost to another lane.
constexpr int LeafIndex(int x, int y) { return y * kLeafSide + (x & 3) * kLanes + (x >> 2); }

// As kUnreached, for the costs within one leaf.
template <typename Cost>
inline constexpr Cost kUnswept = kUnreached<Cost> / 16;

// The steps of a leaf, for a search from or to some of its positions.
template <typename Cost>
struct LeafSteps {
  // By LeafIndex, a bit for each direction in which a step is legal and stays in the leaf.
  const uint8_t* moves = nullptr;
  int rows = 0;
  // By LeafIndex, what each position adds to a straight and to a diagonal step. They are null if
  // every such step costs `even`.
  std::array<const Cost*, 2> prices{};
  std::array<Cost, 2> even{};
  // All ones if a step pays for its end that is nearer to the sources, or farther from them.
  Cost nearer = 0;
  Cost farther = 0;
};

// Of the steps that a position could take, it takes the one of least rank.
inline constexpr uint8_t kSourceRank = 0;
constexpr uint8_t RankOfStep(int direction, bool is_preferred) {
  return (is_preferred ? 1 : 9) + direction;
}
inline constexpr uint8_t kNoStepRank = 17;

// A leaf with a margin of one position all round, row by row.
inline constexpr int kPaddedSide = kLeafSide + 2;
// The bytes that a sweep for many gates keeps for each position.
inline constexpr int kGateSweepBytes = 64;

// The positions of one piece of a leaf. `Step` is a Cost, or uint16_t, whose sums saturate.
template <typename Step>
struct PieceSteps {
  std::array<int, kLeafSide + 1> row_starts;
  // In the padded leaf.
  std::array<uint16_t, kLeafPositions> indices;
  // By direction. An illegal step costs kUnreached, or the most that a Step holds.
  std::array<std::array<Step, 8>, kLeafPositions> costs;
  alignas(kGateSweepBytes)
      std::array<Step, size_t{kPaddedSide} * kPaddedSide * kGateSweepBytes / sizeof(Step)> field;
};

}  // namespace gridwend::core
