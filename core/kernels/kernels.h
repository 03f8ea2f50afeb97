#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <vector>

#include "core/kernels/layouts.h"

// The vector loops of the engine. They work on whole numbers, and break ties in one order, so every
// CPU gives the same paths. Every array needs kSlack.
namespace gridwend::core {

// Steers the closing of a seam toward one target.
template <typename Cost>
struct Aim {
  // For each post, the cost of a known way on to the target, and a lower bound on any.
  const Cost* rest;
  const Cost* bounds;
  // Only ways cheaper than this matter. Closing lowers it, and stops once it is `enough`.
  Cost best;
  Cost enough;
};

// For Closing::half: the costs came from both.
inline constexpr int kBothHalves = 2;

template <typename Cost>
struct Closing {
  // For each post. They came from `half`, and no way inside it can lower them.
  Cost* costs;
  int half;
  // Gets the tile that last lowered each post, or -1.
  Cost* lowered_by;
  // Of ClosingWork items.
  Cost* work;
  Aim<Cost>* aim = nullptr;
};

constexpr int ClosingWork(int blocks) { return (blocks + 2 * BlocksOf(blocks)) * kLanes; }

// A half's costs from one post to all, which merge_halves makes in place from those of an earlier
// post. It adds `shift` to all, and each kink to those from its column on. kFar or more is no way.
template <typename Cost>
struct HalfRow {
  Cost* costs;
  Cost shift;
  std::span<const Kink<Cost>> kinks;
};

// What find_arcs keeps for a block of targets.
struct KeptArcs {
  // A post that lately gave a way as cheap as an arc to this block.
  int witness = 0;
  // A bit for each source that needs its arcs, and for each half whose own costs they beat.
  uint8_t sources = 0;
  uint8_t beats = 0;
};

// Rows from `low` to `high`, inclusive.
struct RowRange {
  int low;
  int high;
};

template <typename Cost>
struct Kernels {
  // out[i] = in[0] + ... + in[i]
  void (*running_sums)(const Cost* in, int count, Cost* out);
  // out[i] = in[i] + by
  void (*shift)(const Cost* in, Cost by, int count, Cost* out);
  // out[i] = a[i] - b[i]
  void (*subtract)(const Cost* a, const Cost* b, int count, Cost* out);
  // out[i] &= bits[i]
  void (*mask)(const Cost* bits, int count, Cost* out);
  // out[i] = min(a[i] + shift, b[i])
  void (*lesser)(const Cost* a, Cost shift, const Cost* b, int count, Cost* out);
  // Whether a[i] - b[i] is the same for all i.
  bool (*are_parallel)(const Cost* a, const Cost* b, int count);
  // The least a[i] + b[i], or `most`. The last block must be whole.
  Cost (*least_sum)(const Cost* a, const Cost* b, int count, Cost most);
  // The first i from `first` on for which a[i] + b[i] is `sum`, or at least `count`.
  int (*find_sum)(const Cost* a, const Cost* b, int first, int count, Cost sum);
  // The range of the i for which now[i] < before[i]. It is empty if there is none.
  RowRange (*find_lowered)(const Cost* now, const Cost* before, int count);
  // Lists where now[i] - last[i] differs from the same at i - 1, and by how much. Returns how
  // many there are, and leaves `now` in `last`.
  int (*find_kinks)(const Cost* now, Cost* last, int count, uint16_t* columns, Cost* values);

  // See PackedKinks.
  void (*unpack_kinks)(const uint8_t* row_steps, const uint16_t* columns,
                       const HalfCost<Cost>* values, size_t count, Kink<Cost>* out);

  // Lays a kid's seam costs out along its parent's seam, with kUnreached elsewhere, and back.
  void (*scatter)(const SeamRuns& runs, const Cost* rows, int posts, Cost* seam);
  void (*gather)(const SeamRuns& runs, const Cost* seam, Cost* rows);

  // out[column] = the least in[row] + table[row][column]. `work` takes an item a block.
  void (*product)(const TableView<Cost>& table, const Cost* in, RowRange rows, Cost* work,
                  Cost* out);
  // The same over all rows, given `near`: the product for a nearby gate of the same outline.
  void (*product_near)(const TableView<Cost>& table, const Cost* in, const Cost* near, Cost* out);
  // out[row] = the least table[row][column] + in[column]
  void (*product_back)(const TableView<Cost>& table, const Cost* in, Cost* out);

  // Lowers a seam's costs by the ways that cross and recross it. Says whether any fell.
  bool (*close)(const ArcsView<Cost>& arcs, const Closing<Cost>& closing);
  // The cost over open ground from each post to a target, which lies `across` from the seam, and
  // between two offsets along it.
  void (*bound_posts)(const uint16_t* along, int posts, std::array<int, 2> target, int across,
                      std::array<Cost, 2> steps, Cost* out);
  // Writes one row of a matrix from those of the two halves.
  void (*merge_halves)(const HalfRow<Cost>& first, const HalfRow<Cost>& second, int post,
                       const SeamMatrix<Cost>& matrix);
  // Marks in `kept` the arcs from a block for which it finds no third post that gives a way as
  // cheap. `steps` has each post's cost from the post before it, and from the one after.
  void (*find_arcs)(const SeamMatrix<Cost>& matrix, const SeamMatrix<Cost>& transposed,
                    std::array<const Cost*, 2> steps, int source_block, KeptArcs* kept);

  // out[index] = prices[grades[index]], for a whole leaf.
  void (*price_leaf)(const uint8_t* grades, const Cost* prices, int count, Cost* out);
  // Spreads the costs of the rows with a bit in `seeded` over a leaf, until none falls or that at
  // the index `watched` is `enough`.
  void (*sweep_leaf)(const LeafSteps<Cost>& steps, uint32_t seeded, int watched, Cost enough,
                     Cost* costs);
  // For each position of a swept leaf, the least rank of a step that is on a cheapest way to a
  // source. Each item of `out` gets those of four positions in a row, a byte each from the lowest.
  void (*rank_steps)(const LeafSteps<Cost>& steps, const Cost* costs, bool prefers_diagonals,
                     Cost* out);
  // out[source * stride + target] = the cost between two of `sources`, which are padded indices.
  // The first `targets` of them are the targets. The brief one says whether 16 bits held them all.
  void (*sweep_gates)(PieceSteps<Cost>& steps, std::span<const uint16_t> sources, int targets,
                      int stride, Cost* out);
  bool (*sweep_gates_briefly)(PieceSteps<uint16_t>& steps, std::span<const uint16_t> sources,
                              int targets, int stride, Cost* out);
};

// The widest that this CPU can run, unless UseInstructionSet has picked others.
template <typename Cost>
const Kernels<Cost>& ActiveKernels();

// For tests and benchmarks: the names of those that this CPU can run, widest first.
std::vector<std::string> SupportedInstructionSets();
// No other thread may be in the engine.
void UseInstructionSet(const std::string& name);

// These two need no wide instructions, and are too short to be worth a call.
template <typename Cost>
void FillCosts(int count, Cost value, Cost* out) {
  for (int i = 0; i < count; i += kLanes) std::fill_n(out + i, kLanes, value);
}

template <typename Cost>
void CopyCosts(const Cost* in, int count, Cost* out) {
  for (int i = 0; i < count; i += kLanes) std::memcpy(out + i, in + i, kLanes * sizeof(Cost));
}

}  // namespace gridwend::core
