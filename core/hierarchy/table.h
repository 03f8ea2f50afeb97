#pragma once

#include <algorithm>
#include "core/base/storage.h"
#include "core/hierarchy/kinks.h"

namespace gridwend::core {

// The part of a piece's matrix that a climb reads.
template <typename Cost>
struct Table {
  // Of the first `rows` rows, and the columns from `first` up to `size`. Unless the piece
  // `is_planar`, it tests whether they are Monge.
  static Table Of(Workshop<Cost>& shop, const Kinks<Cost>& kinks, int size, int rows, int first,
                  bool is_planar);

  TableView<Cost> view;
  Storage storage;
};

template <typename Cost>
void ReadColumn(const TableView<Cost>& table, int column, Cost* out) {
  int block = column / kPatternColumns;
  // Links can make for many narrow blocks.
  if (!table.is_monge) {
    block = std::ranges::upper_bound(table.blocks + block, table.blocks + table.block_count,
                                     static_cast<uint32_t>(column), {}, &TableBlock::first_column) -
            table.blocks - 1;
  }
  while (table.blocks[block + 1].first_column <= static_cast<uint32_t>(column)) ++block;
  const Cost* bases = table.bases + ptrdiff_t{block} * table.rows;
  const uint16_t* ids = table.ids + ptrdiff_t{block} * table.rows;
  const Pattern<Cost>* patterns = table.patterns + table.blocks[block].first_pattern;
  const int lane = column - table.blocks[block].first_column;
  for (int row = 0, rows = table.rows; row < rows; ++row)
    out[row] = bases[row] + patterns[ids[row]][lane];
}

}  // namespace gridwend::core
