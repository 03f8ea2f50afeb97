#pragma once

#include <cstdint>
#include <functional>

#include "core/base/interrupt.h"

namespace gridwend::core {

inline constexpr int kMinClusterSize = 4;
inline constexpr int kMaxClusterSize = 128;
inline constexpr int kDefaultClusterSize = 32;

enum class Quality : uint8_t {
  // Several transitions an entrance, and the sector tree: the fastest queries and the best paths.
  kHigh,
  // One transition an entrance, pruned by weak dominance, and no sector tree: the smallest graph.
  kCompact,
};

// What decides a map's paths, beside its cells and rules.
struct BuildOptions {
  int cluster_size = kDefaultClusterSize;
  Quality quality = Quality::kHigh;

  friend bool operator==(const BuildOptions&, const BuildOptions&) = default;
};

// How a build or a rebuild runs. None of it changes the result.
struct BuildControl {
  // The most threads to use; 0 means one a core. Small rebuilds stay on the caller's thread.
  int threads = 0;
  // If the work would need more new memory than this, it fails with ResourceExhausted before it
  // links any cluster. Negative means no limit.
  int64_t max_new_bytes = -1;
  // Called on the caller's thread only.
  Interrupt interrupt;
  // Called now and then on the caller's thread with the fraction done, from 0 to 1.
  std::function<void(double)> progress;
};

}  // namespace gridwend::core
