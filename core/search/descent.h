#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/search/climb.h"

namespace gridwend::core {

inline uint64_t KeyOfEnds(const PricedHop& hop) {
  return KeyOfPort({hop.here, hop.there}, std::nullopt);
}

// Costs in Ticks for the gates of a leaf.
struct Outline {
  // For each side, and each offset along it.
  std::array<std::array<int64_t, kLeafSide>, kSides> sides;
  // For each port, its KeyOfEnds and the cost of its end in this leaf by way of its post. In order.
  std::vector<std::pair<uint64_t, int64_t>> ports;
};

// The costs from one position to the gates of any leaf, by any route. It climbs from the position,
// and comes down again to each leaf that is asked for, remembering the pieces on its way. It keeps
// its memory between searches.
template <typename Cost>
class Descent {
 public:
  // `start` is open. It borrows `tree`, whose root is `root`.
  void Begin(const SectorTree& tree, const Sector<Cost>& root, Coord start);

  // Sets those of the leaf's gates. A cost that passes the range of a Cost is too low.
  void ReadOutline(Coord leaf, Outline& outline);

 private:
  // Each is null until it has been worked out.
  struct PieceCosts {
    const Cost* gates;
    const Cost* posts;
  };

  // A sector in its place.
  struct Place {
    const Sector<Cost>* sector;
    Place* parent;
    int half;
    int level;
    bool holds_start;
    std::array<Place*, 2> halves;
    PieceCosts* pieces;
  };

  Place* MakePlace(const Sector<Cost>& sector, Place* parent, int half);
  const Cost* GatesOf(Place& place, int index);
  const Cost* PostsOf(Place& place, int index);

  const Kernels<Cost>* kernels_ = nullptr;
  const BlockLayout* layout_ = nullptr;
  Place* root_ = nullptr;
  Climb<Cost> climb_;
  Arena arena_;
};

}  // namespace gridwend::core
