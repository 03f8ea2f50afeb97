#include "core/search/descent.h"

#include <algorithm>

#include "core/base/interrupt.h"

namespace gridwend::core {

template <typename Cost>
void Descent<Cost>::Begin(const SectorTree& tree, const Sector<Cost>& root, Coord start) {
  kernels_ = &ActiveKernels<Cost>();
  layout_ = &tree.layout();
  climb_.Begin(tree, root, tree.layout().HomeOf(start), {&start, 1}, Heading::kAway);
  arena_.Clear();
  root_ = MakePlace(root, nullptr, 0);
}

template <typename Cost>
typename Descent<Cost>::Place* Descent<Cost>::MakePlace(const Sector<Cost>& sector, Place* parent,
                                                        int half) {
  Place& place = *arena_.Take<Place>(1);
  place = {&sector, parent, half, 0, true, {}, arena_.Take<PieceCosts>(sector.pieces.size())};
  std::fill_n(place.pieces, sector.pieces.size(), PieceCosts{});
  if (parent != nullptr) {
    place.level = parent->level + 1;
    place.holds_start = parent->holds_start && climb_.level(parent->level).half == half;
  }
  return &place;
}

template <typename Cost>
void Descent<Cost>::ReadOutline(Coord leaf, Outline& outline) {
  Place* place = root_;
  for (Box range = layout_->blocks(); !IsLeaf(range);) {
    const Cut cut = layout_->CutOf(range);
    const int half = cut.HalfOf(leaf);
    Place*& below = place->halves[half];
    if (below == nullptr) below = MakePlace(*place->sector->halves[half], place, half);
    place = below;
    range = cut.Half(range, half);
  }
  for (int index = 0; index < std::ssize(place->sector->pieces); ++index) {
    const Cost* costs = GatesOf(*place, index);
    const Piece<Cost>& piece = *place->sector->pieces[index];
    for (int gate = 0; gate < piece.size; ++gate) {
      if (const Port* port = piece.PortAt(gate)) {
        outline.ports.emplace_back(KeyOfEnds(*port), costs[gate] + port->ticks[Heading::kToward]);
      } else {
        outline.sides[piece.crossings.gates[gate].side][piece.crossings.gates[gate].offset()] =
            costs[gate];
      }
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
  if (place.holds_start && climb_.level(place.level).placed.piece == &piece) {
    CopyCosts(climb_.ArrivalsAt(place.level), posts, costs);
  } else {
    FillCosts(posts, kUnreached<Cost>, costs);
  }
  const Arena::Scope scope(arena_);
  Cost* by_column = arena_.Take<Cost>(piece.size);
  Cost* by_row = arena_.Take<Cost>(posts);
  Cost* by_post = arena_.Take<Cost>(posts);
  for (const Kid<Cost>& kid : piece.kids) {
    if (kid.outer_gates == 0) continue;
    piece.ReadOuterGates(gates, kid, by_column);
    if (!kid.tables[Heading::kToward].is_monge) Spend(kid.seam_gates * kid.outer_gates / 4);
    kernels_->product_back(kid.tables[Heading::kToward], by_column, by_row);
    kernels_->scatter(kid.runs, by_row, posts, by_post);
    kernels_->lesser(by_post, 0, costs, posts, costs);
  }
  kernels_->close(piece.arcs[Heading::kAway].view,
                  {costs, kBothHalves, by_post, arena_.Take<Cost>(ClosingWork(BlocksOf(posts)))});
  return known = costs;
}

template class Descent<int32_t>;
template class Descent<int64_t>;

}  // namespace gridwend::core
