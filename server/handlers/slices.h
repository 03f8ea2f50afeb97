#pragma once

#include <vector>

#include "gridwend/queries.h"
#include "proto/wire/cutter.h"

// How each answer is cut into responses. HeldBytes is the memory of its lists, and NextSlice is the
// part of it that goes into the next.
namespace gridwend::server {

// An answer with no list goes whole.
size_t HeldBytes(const auto& /*answer*/) { return 0; }
auto NextSlice(const auto& answer, wire::Cutter& /*cutter*/) { return answer; }

inline size_t HeldBytes(const Path& path) {
  return wire::BytesOf(path.points) + wire::BytesOf(path.links) + wire::BytesOf(path.reasons);
}
inline Path NextSlice(const Path& path, wire::Cutter& cutter) {
  return {path.version,
          path.status,
          path.cost,
          cutter.Take(path.points),
          path.start,
          path.end,
          path.goal_index,
          cutter.Take(path.reasons),
          cutter.Take(path.links)};
}

inline size_t HeldBytes(const CostField& field) {
  return field.cells.size() * sizeof(FieldCell) + wire::BytesOf(field.links);
}
inline CostField NextSlice(const CostField& field, wire::Cutter& cutter) {
  return {field.version, field.blocked, cutter.Take(field.cells), cutter.Take(field.links)};
}

inline size_t HeldBytes(const DenseFlow& flow) {
  return flow.steps.size() + flow.costs.size() * sizeof(float) + wire::BytesOf(flow.links);
}
inline DenseFlow NextSlice(const DenseFlow& flow, wire::Cutter& cutter) {
  return {flow.version,
          flow.blocked,
          flow.window,
          cutter.TakeBlock(flow.steps),
          cutter.TakeBlock(flow.costs),
          cutter.Take(flow.links)};
}

inline size_t ColumnsOf(const CostMatrix& matrix) {
  return matrix.costs.empty() ? 0 : matrix.costs[0].size();
}
inline size_t HeldBytes(const CostMatrix& matrix) {
  return matrix.costs.size() * (sizeof(std::vector<double>) + ColumnsOf(matrix) * sizeof(double));
}
inline CostMatrix NextSlice(const CostMatrix& matrix, wire::Cutter& cutter) {
  const size_t columns = ColumnsOf(matrix);
  const auto [first, count] = cutter.TakeRun(matrix.costs.size() * columns, sizeof(double));
  std::vector<double> costs(count);
  for (size_t i = 0; i < count; ++i)
    costs[i] = matrix.costs[(first + i) / columns][(first + i) % columns];
  return {matrix.version, {std::move(costs)}};
}

inline size_t HeldBytes(const Inspection& layer) {
  return layer.values.size() * sizeof(uint32_t) + layer.transitions.size() * sizeof(Point) +
         layer.edges.size() * sizeof(GraphEdge);
}
inline Inspection NextSlice(const Inspection& layer, wire::Cutter& cutter) {
  return {layer.version,
          layer.window,
          cutter.Take(layer.values),
          cutter.Take(layer.transitions),
          cutter.Take(layer.edges),
          layer.cluster_corner};
}

}  // namespace gridwend::server
