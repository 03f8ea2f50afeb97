#pragma once

#include <algorithm>
#include <vector>

#include "gridwend/crowd.h"
#include "gridwend/queries.h"
#include "proto/wire/cutter.h"

// How each answer is cut into responses. HeldBytes is the memory of its lists, and NextSlice is the
// part of it that goes into the next.
namespace gridwend::server {

// An answer with no list goes whole.
size_t HeldBytes(const auto& /*answer*/) { return 0; }
auto NextSlice(const auto& answer, wire::Cutter& /*cutter*/) { return answer; }

inline size_t HeldBytes(const Path& path) {
  return wire::BytesOf(path.points) + wire::BytesOf(path.links) + wire::BytesOf(path.reasons) +
         wire::BytesOf(path.turn_ends);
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
          cutter.Take(path.links),
          path.turns,
          cutter.Take(path.turn_ends),
          path.points_left};
}

inline size_t HeldBytes(const CostField& field) {
  return field.cells.size() * sizeof(FieldCell) + wire::BytesOf(field.links) +
         wire::BytesOf(field.passing);
}
inline CostField NextSlice(const CostField& field, wire::Cutter& cutter) {
  return {field.version, field.blocked, cutter.Take(field.cells), cutter.Take(field.links),
          cutter.Take(field.passing)};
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

inline size_t HeldBytes(const FieldOfView& view) { return view.cells.size() * sizeof(Point); }
inline FieldOfView NextSlice(const FieldOfView& view, wire::Cutter& cutter) {
  return {view.version, cutter.Take(view.cells)};
}

inline size_t HeldBytes(const CrowdPlan& plan) {
  size_t bytes = 0;
  for (const UnitPlan& unit : plan.units) {
    bytes += sizeof(unit) + unit.state.size() + unit.cells.size() * sizeof(Point) +
             wire::BytesOf(unit.links);
  }
  return bytes;
}
// Its positions from tick `first` up to `end`, and the links that leave them.
inline UnitPlan SliceOf(const UnitPlan& unit, int first, int end) {
  const auto link_at = [&](int tick) {
    return std::ranges::lower_bound(unit.links, tick, {}, &LinkUse::index);
  };
  return {unit.status,
          unit.state,
          {unit.cells.begin() + first, unit.cells.begin() + end},
          {link_at(first), link_at(end)}};
}
inline CrowdPlan NextSlice(const CrowdPlan& plan, wire::Cutter& cutter) {
  // A piece then stays under 3 MiB even if every move takes a link with the longest name.
  constexpr size_t kBytesOfPosition = 16;
  for (size_t i = 0; cutter.is_first_piece() && i < plan.units.size(); ++i)
    cutter.NoteFloors(plan.units[i].cells);
  const size_t length = size_t{1} + plan.ticks;
  auto [next, count] = cutter.TakeRun(plan.units.size() * length, kBytesOfPosition);
  CrowdPlan slice = {plan.version, plan.ticks};
  while (count > 0) {
    const size_t tick = next % length;
    const size_t share = std::min(count, length - tick);
    slice.units.push_back(SliceOf(plan.units[next / length], tick, tick + share));
    next += share;
    count -= share;
  }
  return slice;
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
