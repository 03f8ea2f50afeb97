#pragma once

#include <algorithm>
#include <vector>

#include "gridwend/queries.h"

// How each answer is cut into responses: it is a number of items, and a slice has some of them.
namespace gridwend::server {

struct AnswerSize {
  size_t items = 0;
  // The most that an item takes, in memory or on the wire.
  size_t item_bytes = 1;
};

// An answer with no list goes whole.
AnswerSize SizeOf(const auto& /*answer*/) { return {}; }
auto Slice(const auto& answer, size_t /*first*/, size_t /*count*/) { return answer; }

// Those of the `count` from `first` on that are in `items`, whose first has the number `offset`.
template <typename T>
std::vector<T> Part(const std::vector<T>& items, size_t first, size_t count, size_t offset = 0) {
  const auto at = [&](size_t item) {
    return items.begin() + (std::clamp(item, offset, offset + items.size()) - offset);
  };
  return {at(first), at(first + count)};
}

inline AnswerSize SizeOf(const CostField& field) { return {field.cells.size(), sizeof(FieldCell)}; }
inline CostField Slice(const CostField& field, size_t first, size_t count) {
  return {field.version, field.blocked, Part(field.cells, first, count)};
}

inline AnswerSize SizeOf(const CostMatrix& matrix) {
  if (matrix.costs.empty() || matrix.costs[0].empty()) return {};
  const size_t columns = matrix.costs[0].size();
  return {matrix.costs.size() * columns, sizeof(double) + sizeof(std::vector<double>) / columns};
}
inline CostMatrix Slice(const CostMatrix& matrix, size_t first, size_t count) {
  std::vector<double> costs(count);
  for (size_t i = 0; i < count; ++i) {
    const size_t columns = matrix.costs[0].size();
    costs[i] = matrix.costs[(first + i) / columns][(first + i) % columns];
  }
  return {matrix.version, {std::move(costs)}};
}

// It has either values, or transitions and then edges.
inline AnswerSize SizeOf(const Inspection& layer) {
  if (!layer.values.empty()) return {layer.values.size(), sizeof(uint32_t) + 1};
  return {layer.transitions.size() + layer.edges.size(), sizeof(GraphEdge)};
}
inline Inspection Slice(const Inspection& layer, size_t first, size_t count) {
  return {layer.version, layer.window, Part(layer.values, first, count),
          Part(layer.transitions, first, count),
          Part(layer.edges, first, count, layer.transitions.size())};
}

}  // namespace gridwend::server
