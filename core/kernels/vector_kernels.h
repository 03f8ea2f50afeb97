#pragma once

#include <cstddef>

#include "core/kernels/kernels.h"

// Each instruction set compiles this for its own width, in a file of its own. It calls no library
// code: the linker could pick a wide copy of a shared inline function for the whole program.
// NOLINTBEGIN(*-avoid-c-arrays)
namespace gridwend::core {

// The three are vectors of float, int32_t and uint16_t, with the same number of lanes.
template <typename Floats, typename Ints, typename Shorts>
class VectorKernels {
 public:
  static constexpr Kernels Named(const char* name) {
    return {name, kLanes, Fold, FoldChoosing, LeastSum, Close, Sweep};
  }

 private:
  static constexpr int kLanes = sizeof(Floats) / sizeof(float);
  // How many vectors of a row stay in registers while the rows go by.
  static constexpr int kBlock = 4;

  template <typename Vector, typename T>
  static Vector Load(const T* from) {
    Vector vector;
    __builtin_memcpy(&vector, from, sizeof(vector));
    return vector;
  }
  template <typename Vector, typename T>
  static void Store(T* to, Vector vector) {
    __builtin_memcpy(to, &vector, sizeof(vector));
  }
  static Floats Min(Floats a, Floats b) { return a < b ? a : b; }

  template <int kVectors, bool kChoosing>
  static void FoldBlock(const AddedRow* rows, int count, int column, float* costs,
                        uint16_t* choices) {
    Floats least[kVectors];
    Ints chosen[kVectors];
#pragma GCC unroll 4
    for (int v = 0; v < kVectors; ++v) {
      least[v] = Load<Floats>(costs + column + ptrdiff_t{v} * kLanes);
      chosen[v] = Ints{} + kNoChoice;
    }
    for (int r = 0; r < count; ++r) {
#pragma GCC unroll 4
      for (int v = 0; v < kVectors; ++v) {
        const Floats sum =
            Load<Floats>(rows[r].row + column + ptrdiff_t{v} * kLanes) + rows[r].added;
        if constexpr (kChoosing) chosen[v] = sum < least[v] ? Ints{} + rows[r].id : chosen[v];
        least[v] = Min(least[v], sum);
      }
    }
#pragma GCC unroll 4
    for (int v = 0; v < kVectors; ++v) {
      const int at = column + v * kLanes;
      Store(costs + at, least[v]);
      if constexpr (kChoosing) Store(choices + at, __builtin_convertvector(chosen[v], Shorts));
    }
  }

  template <bool kChoosing>
  static void FoldColumns(const AddedRow* rows, int count, int columns, float* costs,
                          uint16_t* choices) {
    int column = 0;
    for (; columns - column > (kBlock - 1) * kLanes; column += kBlock * kLanes) {
      FoldBlock<kBlock, kChoosing>(rows, count, column, costs, choices);
    }
    if (columns - column > 2 * kLanes) {
      FoldBlock<3, kChoosing>(rows, count, column, costs, choices);
    } else if (columns - column > kLanes) {
      FoldBlock<2, kChoosing>(rows, count, column, costs, choices);
    } else if (columns > column) {
      FoldBlock<1, kChoosing>(rows, count, column, costs, choices);
    }
  }

  static void Fold(const AddedRow* rows, int count, int columns, float* costs) {
    FoldColumns<false>(rows, count, columns, costs, nullptr);
  }

  static void FoldChoosing(const AddedRow* rows, int count, int columns, float* costs,
                           uint16_t* choices) {
    FoldColumns<true>(rows, count, columns, costs, choices);
  }

  static float LeastSum(const float* a, const float* b, int count) {
    static constexpr int32_t kLaneNumbers[kMaxLanes] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                        8, 9, 10, 11, 12, 13, 14, 15};
    Floats least = Floats{} + __builtin_inff();
    for (int i = 0; i < count; i += kLanes) {
      const Floats sum = Load<Floats>(a + i) + Load<Floats>(b + i);
      least = Load<Ints>(kLaneNumbers) < count - i ? Min(least, sum) : least;
    }
    float lanes[kLanes];
    Store(lanes, least);
#pragma GCC unroll 4
    for (int width = kLanes / 2; width > 0; width /= 2) {
#pragma GCC unroll 8
      for (int i = 0; i < width; ++i) {
        lanes[i] = lanes[i] < lanes[i + width] ? lanes[i] : lanes[i + width];
      }
    }
    return lanes[0];
  }

  static void Close(float* costs, int32_t* choices, int count, int stride) {
    for (int via = 0; via < count; ++via) {
      const float* onward = costs + ptrdiff_t{via} * stride;
      for (int from = 0; from < count; ++from) {
        float* row = costs + ptrdiff_t{from} * stride;
        int32_t* chosen = choices + ptrdiff_t{from} * stride;
        const float first_leg = row[via];
        if (first_leg == __builtin_inff()) continue;
        for (int to = 0; to < count; to += kLanes) {
          const Floats sum = Load<Floats>(onward + to) + first_leg;
          const auto old = Load<Floats>(row + to);
          Store(chosen + to, sum < old ? Ints{} + via : Load<Ints>(chosen + to));
          Store(row + to, Min(old, sum));
        }
      }
    }
  }

  // Relaxes each cell from the four neighbours that the pass has already been to. Diagonal steps
  // come first and so win ties, which leaves few turns. Says whether any cost fell.
  template <bool kDown>
  static bool SweepOnce(const SweepCell* cells, int count, int stride, float* costs,
                        int32_t* directions) {
    constexpr int kFlip = kDown ? 0 : 4;
    constexpr int kOrder[4] = {5 ^ kFlip, 7 ^ kFlip, 6 ^ kFlip, 4 ^ kFlip};
    const ptrdiff_t back = kDown ? -kLanes : kLanes;
    const ptrdiff_t offsets[4] = {back * (stride + 1), back * (stride - 1), back * stride, back};
    Ints fell = {};
    for (int i = 0; i < count; ++i) {
      const SweepCell& cell = cells[kDown ? i : count - 1 - i];
      const ptrdiff_t at = ptrdiff_t{cell.index} * kLanes;
      const auto before = Load<Floats>(costs + at);
      Floats least = before;
      auto direction = Load<Ints>(directions + at);
#pragma GCC unroll 4
      for (int n = 0; n < 4; ++n) {
        const Floats sum = Load<Floats>(costs + at + offsets[n]) + cell.steps[kOrder[n]];
        direction = sum < least ? Ints{} + kOrder[n] : direction;
        least = Min(least, sum);
      }
      fell |= least < before;
      Store(costs + at, least);
      Store(directions + at, direction);
    }
    int32_t any = 0;
    for (int lane = 0; lane < kLanes; ++lane) any |= fell[lane];
    return any != 0;
  }

  static void Sweep(const SweepCell* cells, int count, int stride, float* costs,
                    int32_t* directions) {
    SweepOnce<true>(cells, count, stride, costs, directions);
    while (SweepOnce<false>(cells, count, stride, costs, directions) &&
           SweepOnce<true>(cells, count, stride, costs, directions)) {
    }
  }
};

}  // namespace gridwend::core
// NOLINTEND(*-avoid-c-arrays)
