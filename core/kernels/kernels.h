#pragma once

#include <cstdint>

// The vector loops of the engine. Float addition and minimum give the same bits at any width, so
// every set of kernels gives the same paths.
namespace gridwend::core {

// The floats in the widest vector. A kernel may read and write up to this many elements past the
// end of a row, so every buffer needs that much slack.
inline constexpr int kMaxLanes = 16;

// In a table of choices: no candidate improved on the entry's first value.
inline constexpr uint16_t kNoChoice = 0xffff;

// A row of a table, and a cost to add to each of its entries.
struct AddedRow {
  const float* row;
  float added;
  int32_t id;
};

// An open cell of a window that has a margin of one closed cell all round.
struct SweepCell {
  int32_t index;
  // By direction; infinity where the step is illegal.
  float steps[8];  // NOLINT(*-avoid-c-arrays): the kernels use no library code.
};

struct Kernels {
  const char* name;
  int lanes;

  // The min-plus product: lowers `costs[c]` to the least `added + row[c]`.
  void (*fold)(const AddedRow* rows, int count, int columns, float* costs);

  // The same, and `choices[c]` becomes the id of the first row that gave it, or kNoChoice.
  void (*fold_choosing)(const AddedRow* rows, int count, int columns, float* costs,
                        uint16_t* choices);

  // The least `a[i] + b[i]`.
  float (*least_sum)(const float* a, const float* b, int count);

  // Floyd-Warshall. Each entry that it lowers gets the intermediate as its choice. `stride` is a
  // multiple of kMaxLanes.
  void (*close)(float* costs, int32_t* choices, int count, int stride);

  // Finds cheapest paths over a window for `lanes` sources at once, by sweeping down and up it
  // until nothing changes. `costs` and `directions` hold `lanes` values a cell, and `stride` cells
  // a row. Directions change only when a cost falls, so they never form a cycle.
  void (*sweep)(const SweepCell* cells, int count, int stride, float* costs, int32_t* directions);
};

extern const Kernels kPortableKernels;
#if defined(__x86_64__)
extern const Kernels kAvx2Kernels;
extern const Kernels kAvx512Kernels;
#endif

}  // namespace gridwend::core
