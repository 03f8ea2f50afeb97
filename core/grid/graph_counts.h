#pragma once

#include "gridwend/types.h"

namespace gridwend::core {

inline GraphCounts operator+(const GraphCounts& a, const GraphCounts& b) {
  return {a.nodes + b.nodes, a.edges + b.edges, a.unpruned_nodes + b.unpruned_nodes,
          a.unpruned_edges + b.unpruned_edges};
}

inline GraphCounts operator-(const GraphCounts& a, const GraphCounts& b) {
  return a + GraphCounts{-b.nodes, -b.edges, -b.unpruned_nodes, -b.unpruned_edges};
}

}  // namespace gridwend::core
