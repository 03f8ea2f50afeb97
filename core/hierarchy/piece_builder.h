#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/grid/block_tree.h"
#include "core/hierarchy/piece.h"
#include "core/hierarchy/workshop.h"

// The steps that build a sector's pieces. `old` is the sector that it replaces, or null. What they
// can take from it saves time and memory, and never changes the result.
namespace gridwend::core {

// All that a sector's pieces depend on of where it lies.
struct SectorPlace {
  SectorPlace(const BlockLayout& layout, const Box& range);

  // It leaves out the sibling, which matters only to ports, and they know their place.
  std::string Key() const;

  // The side on its parent's seam, and a bit for each side that has gates.
  int seam_side = kNorth;
  unsigned gated_sides = 0;
  // The positions whose home is in its parent's other half.
  Box sibling = {0, 0, 0, 0};
  // Between the outer lines of a leaf.
  int pitch;
  // Of its own seam, unless it is a leaf.
  int axis;
  int line;
  int seam_length;
};

// Gives a leaf its pieces, from its ground. `view` has that at `area`.
template <typename Cost>
void BuildLeaf(Workshop<Cost>& shop, const SectorPlace& place, const PositionView& view,
               const Box& area, const Sector<Cost>* old, Sector<Cost>& leaf);

// Gives a sector its pieces, from its halves.
template <typename Cost>
void JoinHalves(Workshop<Cost>& shop, const SectorPlace& place, const Sector<Cost>* old,
                Sector<Cost>& sector);

// As in Crossings.
struct GateList {
  std::vector<Gate> gates;
  std::vector<Port> ports;
  int seam_ports = 0;
};

// A gate that has yet to find its place, and its index before that.
struct LooseGate {
  Gate gate;
  const Port* port;
  int index;
};

// Gives the ports their sides, and sorts all into a piece's order.
GateList OrderGates(const SectorPlace& place, std::span<LooseGate> loose);

// Counts a piece's gates, and borrows them until SetCrossings.
template <typename Cost>
void SetGates(const GateList& list, int seam_side, Piece<Cost>& piece);

// Stores its gates and its matrix, and makes its tables.
template <typename Cost>
void SetCrossings(Workshop<Cost>& shop, const Kinks<Cost>& kinks, const Sector<Cost>* old,
                  Piece<Cost>& piece);

template <typename Cost>
bool LookTheSame(const Piece<Cost>& a, const Piece<Cost>& b) {
  return a.crossings.storage.id() == b.crossings.storage.id();
}

// Whether two pieces with the same seam gates have the same costs between them.
template <typename Cost>
bool HaveSameSeamCosts(Workshop<Cost>& shop, const Piece<Cost>& a, const Piece<Cost>& b);

// Gives a piece that has posts their arcs.
template <typename Cost>
void SetArcs(Workshop<Cost>& shop, Piece<Cost>& piece);

// The matrix of a piece that has its kids, gates and arcs.
template <typename Cost>
Kinks<Cost> MakeMatrix(Workshop<Cost>& shop, const Piece<Cost>& piece);

// The same, from an older piece with the same seam.
template <typename Cost>
Kinks<Cost> PatchMatrix(Workshop<Cost>& shop, const SectorPlace& place, const Piece<Cost>& before,
                        const Piece<Cost>& after);

}  // namespace gridwend::core
