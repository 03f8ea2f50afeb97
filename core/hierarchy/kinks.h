#pragma once

#include <cstdint>
#include <span>

#include "core/base/interrupt.h"
#include "core/hierarchy/workshop.h"

// A piece's matrix M, of the costs between its gates, changes so evenly that it is kept as its
// kinks: the second differences that are not 0. There are about five for each gate.
namespace gridwend::core {

// In order.
template <typename Cost>
using Kinks = std::pmr::vector<Kink<Cost>>;

// Those of a piece's matrix, in little over half the memory.
template <typename Cost>
struct PackedKinks {
  // A value that is too large for `values`.
  struct Large {
    Cost index;
    Cost value;
  };

  // Its arrays are taken from `arena`.
  static PackedKinks Of(const Kinks<Cost>& kinks, Arena& arena);
  Kinks<Cost> Unpack(std::pmr::memory_resource* memory = std::pmr::get_default_resource()) const {
    return UnpackFirst(values.size(), memory);
  }
  // Those of the first `rows` rows.
  Kinks<Cost> UnpackRows(int rows, std::pmr::memory_resource* memory) const;
  Kinks<Cost> UnpackFirst(size_t count, std::pmr::memory_resource* memory) const;
  bool Equals(const PackedKinks& other) const;

  std::span<const Large> large;
  std::span<const HalfCost<Cost>> values;
  std::span<const uint16_t> columns;
  // From the row of the kink before. A gate's row has a kink on the diagonal unless the gate
  // repeats a corner, so these are small.
  std::span<const uint8_t> row_steps;
};

// Those of the transposed matrix, which has `size` rows. Within a row they keep their order.
template <typename Cost>
Kinks<Cost> Transposed(const Kinks<Cost>& kinks, int size);

// Those of the matrix a + sign * b.
template <typename Cost>
Kinks<Cost> Combined(const Kinks<Cost>& a, const Kinks<Cost>& b, int sign);

// Gives rows of a matrix in any order, at a cost of the kinks between them. It borrows `kinks`.
template <typename Cost>
class RowReader {
 public:
  RowReader(Workshop<Cost>& shop, const Kinks<Cost>& kinks, int size)
      : kernels_(shop.kernels),
        begin_(kinks.data()),
        end_(begin_ + kinks.size()),
        size_(size),
        steps_(shop.TakeZeros(size)) {}

  void Read(int row, Cost* out) { Read(row, size_, out); }
  // Only its first `columns` columns.
  void Read(int row, int columns, Cost* out) {
    Spend(20 + size_);
    const Kink<Cost>* next = next_;
    for (; next != end_ && next->row <= row; ++next) steps_[next->column] += next->value;
    for (; next != begin_ && next[-1].row > row; --next) steps_[next[-1].column] -= next[-1].value;
    next_ = next;
    kernels_.running_sums(steps_, columns, out);
  }

 private:
  const Kernels<Cost>& kernels_;
  const Kink<Cost>* const begin_;
  const Kink<Cost>* const end_;
  const Kink<Cost>* next_ = begin_;
  const int size_;
  // Between each column of the last row and the one before it.
  Cost* const steps_;
};

// Takes the rows of a matrix in rising order. Rows that are left out are 0.
template <typename Cost>
class RowWriter {
 public:
  RowWriter(Workshop<Cost>& shop, int size);

  void Write(int row, const Cost* costs);
  Kinks<Cost> Finish();

 private:
  void Append(int row, const Cost* costs);

  const Kernels<Cost>& kernels_;
  const int size_;
  int next_row_ = 0;
  Cost* const last_;
  const Cost* const zeros_;
  uint16_t* const columns_;
  Cost* const values_;
  Kinks<Cost> kinks_;
};

}  // namespace gridwend::core
