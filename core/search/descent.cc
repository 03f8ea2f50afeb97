#include "core/search/descent.h"

#include <algorithm>

#include "core/base/interrupt.h"

namespace gridwend::core {

namespace {

uint64_t KeyOfEnds(const PricedHop& hop) {
  return uint64_t{KeyOf(hop.here)} << 32 | KeyOf(hop.there);
}

}  // namespace

int64_t Outline::CostBy(const PricedHop& hop) const {
  return std::ranges::lower_bound(ports, std::pair(KeyOfEnds(hop), int64_t{0}))->second;
}

template <typename Cost>
void Descent<Cost>::Begin(const SectorTree& tree, const Sector<Cost>& root, const Targets& sources,
                          Heading heading) {
  kernels_ = &ActiveKernels<Cost>();
  layout_ = &tree.layout();
  heading_ = heading;
  arena_.Clear();
  root_ = MakePlace(root, nullptr, 0);
  for (const Targets::Group& group : sources.groups()) {
    int piece = 0;
    do {
      Spend(20'000 + 10 * std::ssize(group.points));
      climb_.Begin(tree, root, group.block, group.points, heading, piece);
      AddArrivals();
      piece = climb_.next_piece();
    } while (piece != 0);
  }
}

template <typename Cost>
void Descent<Cost>::AddArrivals() {
  Place* place = root_;
  for (int index = 0; index < climb_.depth(); place = &HalfOf(*place, climb_.level(index++).half)) {
    const Piece<Cost>* piece = climb_.level(index).placed.piece;
    if (piece == nullptr) continue;
    const auto& pieces = place->sector->pieces;
    const auto own =
        std::ranges::find_if(pieces, [&](const auto& one) { return one.get() == piece; });
    Cost*& arrivals = place->pieces[own - pieces.begin()].arrivals[climb_.level(index).half];
    const int posts = piece->seam.posts();
    if (arrivals == nullptr)
      FillCosts(posts, kUnreached<Cost>, arrivals = arena_.Take<Cost>(posts));
    kernels_->lesser(climb_.ArrivalsAt(index), 0, arrivals, posts, arrivals);
  }
}

template <typename Cost>
typename Descent<Cost>::Place* Descent<Cost>::MakePlace(const Sector<Cost>& sector, Place* parent,
                                                        int half) {
  Place& place = *arena_.Take<Place>(1);
  place = {&sector, parent, half, {}, arena_.Take<PieceCosts>(sector.pieces.size())};
  std::fill_n(place.pieces, sector.pieces.size(), PieceCosts{});
  return &place;
}

template <typename Cost>
typename Descent<Cost>::Place& Descent<Cost>::HalfOf(Place& place, int half) {
  Place*& below = place.halves[half];
  if (below == nullptr) below = MakePlace(*place.sector->halves[half], &place, half);
  return *below;
}

template <typename Cost>
void Descent<Cost>::ReadOutline(Coord leaf, const SideBits& wanted, Outline& outline) {
  Place* place = root_;
  for (Box range = layout_->blocks(); !IsLeaf(range);) {
    const Cut cut = layout_->CutOf(range);
    place = &HalfOf(*place, cut.HalfOf(leaf));
    range = cut.Half(range, cut.HalfOf(leaf));
  }
  const auto is_wanted = [&](Gate gate) { return (wanted[gate.side] >> gate.offset() & 1) != 0; };
  for (int index = 0; index < std::ssize(place->sector->pieces); ++index) {
    const Piece<Cost>& piece = *place->sector->pieces[index];
    const std::span<const Gate> gates = piece.crossings.gates;
    const bool has_ports = piece.crossings.traits.has_ports;
    if (!has_ports && std::ranges::none_of(gates, is_wanted)) continue;
    const Cost* costs = GatesOf(*place, index);
    for (int gate = 0, size = piece.size; gate < size; ++gate) {
      if (const Port* port = has_ports ? piece.PortAt(gate) : nullptr) [[unlikely]] {
        const int64_t toll = port->ticks[Opposite(heading_)];
        outline.ports.emplace_back(KeyOfEnds(*port),
                                   toll != 0 ? costs[gate] + toll : kUnreached<Cost>);
        continue;
      }
      // One of the two coordinates is the offset, and a shift picks it without a branch.
      const Gate own = gates[gate];
      const uint32_t both = static_cast<uint32_t>(own.x) << 16 | own.y;
      outline.sides[own.side][both >> (own.side & kNorth) * 8 & (kLeafSide - 1)] = costs[gate];
    }
  }
  std::ranges::sort(outline.ports);
}

// A piece's gates are posts of its parent, or gates of that.
template <typename Cost>
const Cost* Descent<Cost>::GatesOf(Place& place, int index) {
  const Cost*& known = place.pieces[index].gates;
  if (known != nullptr) return known;
  const auto above = place.parent->sector->parents[place.half][index];
  const Piece<Cost>& parent = *place.parent->sector->pieces[above.piece];
  const Kid<Cost>& kid = parent.kids[above.kid];
  Cost* gates = arena_.Take<Cost>(kid.piece->size);
  if (kid.seam_gates > 0) kernels_->gather(kid.runs, PostsOf(*place.parent, above.piece), gates);
  if (kid.first_outer > kid.seam_gates) gates[kid.seam_gates] = gates[kid.piece->last_on_seam()];
  if (kid.outer_gates > 0)
    parent.ReadOuterGates(GatesOf(*place.parent, above.piece), kid, gates + kid.first_outer);
  return known = gates;
}

// A route to a post either starts in the piece, or comes in by one of its gates.
template <typename Cost>
const Cost* Descent<Cost>::PostsOf(Place& place, int index) {
  const Cost*& known = place.pieces[index].posts;
  if (known != nullptr) return known;
  const Piece<Cost>& piece = *place.sector->pieces[index];
  const int posts = piece.seam.posts();
  Spend(int64_t{30} * (posts + piece.size));
  const Cost* gates = piece.size > 0 ? GatesOf(place, index) : nullptr;
  Cost* costs = arena_.Take<Cost>(posts);
  const Arena::Scope scope(arena_);
  const std::array by_half = {costs, arena_.Take<Cost>(posts)};
  for (int half = 0; half < 2; ++half) {
    if (const Cost* arrivals = place.pieces[index].arrivals[half]) {
      CopyCosts(arrivals, posts, by_half[half]);
    } else {
      FillCosts(posts, kUnreached<Cost>, by_half[half]);
    }
  }
  Cost* by_column = arena_.Take<Cost>(piece.size);
  Cost* by_row = arena_.Take<Cost>(posts);
  Cost* by_post = arena_.Take<Cost>(posts);
  for (const Kid<Cost>& kid : piece.kids) {
    if (kid.outer_gates == 0 || kid.seam_gates == 0) continue;
    piece.ReadOuterGates(gates, kid, by_column);
    const TableView<Cost>& table = kid.tables[Opposite(heading_)];
    if (!table.is_monge) Spend(kid.seam_gates * kid.outer_gates / 4);
    kernels_->product_back(table, by_column, by_row);
    kernels_->scatter(kid.runs, by_row, posts, by_post);
    kernels_->lesser(by_post, 0, by_half[kid.half], posts, by_half[kid.half]);
  }
  // Closing is much quicker if all the costs come from one half.
  const auto is_ever_lower = [&](int half) {
    return kernels_->find_lowered(by_half[half], by_half[1 - half], posts).high >= 0;
  };
  const int half = !is_ever_lower(1) ? 0 : !is_ever_lower(0) ? 1 : kBothHalves;
  kernels_->lesser(by_half[0], 0, by_half[1], posts, costs);
  kernels_->close(piece.arcs[heading_].view,
                  {costs, half, by_post, arena_.Take<Cost>(ClosingWork(BlocksOf(posts)))});
  return known = costs;
}

template class Descent<int32_t>;
template class Descent<int64_t>;

}  // namespace gridwend::core
