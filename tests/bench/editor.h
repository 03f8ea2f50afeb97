#pragma once

#include <random>
#include <stdexcept>
#include <vector>

#include "core/grid/mobility.h"
#include "tests/bench/measure.h"
#include "tests/bench/workload.h"

namespace gridwend::bench {

// Walls random cells that the first agent can cross, and opens every other one again.
class Editor {
 public:
  explicit Editor(const core::Snapshot& snapshot)
      : mobility_(snapshot.world(), snapshot.rules(), snapshot.rules().agents[0]) {
    for (const Terrain& terrain : snapshot.rules().terrains) {
      if (IsWall(terrain.symbols[0])) wall_ = terrain.symbols[0];
    }
    if (wall_ == 0)
      throw std::runtime_error("the first agent crosses every terrain, so no edit can block it");
  }

  core::SymbolEdit NextEdit(const core::Snapshot& snapshot) {
    constexpr int kMostTries = 100000;
    if (++edits_ % 3 == 2) return undo_;
    for (int tries = 0; tries < kMostTries; ++tries) {
      const auto [x, y, floor] = RandomCell(snapshot, random_);
      undo_ = {{x, y}, snapshot.world().cells(floor).At({x, y}), floor};
      if (!IsWall(undo_.symbol)) return {undo_.area, wall_, floor};
    }
    throw std::runtime_error("there are too few open cells for so many edits");
  }

 private:
  bool IsWall(unsigned char symbol) const {
    return mobility_.cost_of_symbol[symbol] == core::kInfinity;
  }

  core::Mobility mobility_;
  char wall_ = 0;
  int edits_ = 0;
  core::SymbolEdit undo_;
  std::mt19937 random_{1};
};

// Each includes freeing what the old version alone held.
inline std::vector<double> TimeEdits(core::Snapshot snapshot, int count) {
  Editor editor(snapshot);
  std::vector<double> times;
  for (int i = 0; i < count; ++i) {
    const core::SymbolEdit edit = editor.NextEdit(snapshot);
    times.push_back(
        Time([&] { snapshot = Require(snapshot.WithChange({{edit}}, {.threads = 1})); }));
  }
  return times;
}

}  // namespace gridwend::bench
