#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/search/climb.h"
#include "core/search/targets.h"

namespace gridwend::core {

// By side, a bit for each offset along it.
using SideBits = std::array<uint32_t, kSides>;
inline constexpr SideBits kAllSideBits = {UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX};

// Costs in Ticks for the gates of a leaf.
struct Outline {
  // Of the near end of one of the leaf's outer hops, by way of the hop's post.
  int64_t CostBy(const PricedHop& hop) const;

  // By side and offset.
  std::array<std::array<int64_t, kLeafSide>, kSides> sides;
  // By the key of a hop's ends.
  std::vector<std::pair<uint64_t, int64_t>> ports;
};

// The costs between some sources and the gates of any leaf, by any route. It climbs from the
// sources, and comes down again to each leaf that is asked for, remembering the pieces on its way.
// It keeps its memory between searches.
template <typename Cost>
class Descent {
 public:
  // Costs lead away from the nearest source, or toward it. Each leaf with sources takes a climb. It
  // borrows `tree`, whose root is `root`.
  void Begin(const SectorTree& tree, const Sector<Cost>& root, const Targets& sources,
             Heading heading);

  // Sets those of the leaf's ports, and of at least the `wanted` gates. One of kFar or more stands
  // for no route, or is too low.
  void ReadOutline(Coord leaf, const SideBits& wanted, Outline& outline);

 private:
  struct PieceCosts {
    // By half, each post's least cost inside a kid that holds sources. Null if none does.
    std::array<Cost*, 2> arrivals;
    // Each is null until it has been worked out.
    const Cost* gates;
    const Cost* posts;
  };

  // A sector in its place.
  struct Place {
    const Sector<Cost>* sector;
    Place* parent;
    int half;
    std::array<Place*, 2> halves;
    PieceCosts* pieces;
  };

  Place* MakePlace(const Sector<Cost>& sector, Place* parent, int half);
  Place& HalfOf(Place& place, int half);
  void AddArrivals();
  const Cost* GatesOf(Place& place, int index);
  const Cost* PostsOf(Place& place, int index);

  const Kernels<Cost>* kernels_ = nullptr;
  const BlockLayout* layout_ = nullptr;
  Heading heading_ = Heading::kAway;
  Place* root_ = nullptr;
  Climb<Cost> climb_;
  Arena arena_;
};

}  // namespace gridwend::core
