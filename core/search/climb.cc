#include "core/search/climb.h"

#include <algorithm>
#include <numeric>

namespace gridwend::core {
namespace {

void PrefetchBytes(const void* start, size_t bytes) {
  constexpr size_t kCacheLine = 64;
  for (size_t at = 0; at < bytes; at += kCacheLine)
    __builtin_prefetch(static_cast<const char*>(start) + at);
}

}  // namespace

template <typename Cost>
void Climb<Cost>::Begin(const SectorTree& tree, const Sector<Cost>& root, Coord leaf,
                        std::span<const Coord> seeds, Heading heading, int first_piece) {
  kernels_ = &ActiveKernels<Cost>();
  heading_ = heading;
  first_seed_ = seeds[0];
  arena_.Clear();
  const Sector<Cost>* sector = &root;
  Box range = tree.layout().blocks();
  for (depth_ = 0;; ++depth_) {
    const Cut cut = tree.layout().CutOf(range);
    const int half = cut.HalfOf(leaf);
    levels_[depth_] = {{nullptr, range.origin() * tree.layout().size()}, sector, half};
    costs_[depth_] = {};
    if (IsLeaf(range)) break;
    __builtin_prefetch(sector->parents[half].data());
    __builtin_prefetch(sector->pieces.data());
    sector = sector->halves[half].get();
    range = cut.Half(range, half);
  }
  risen_ = depth_;
  for (const auto& piece : sector->pieces) __builtin_prefetch(&piece->crossings);
  field_.Begin(*sector->ground, levels_[depth_].placed.origin, tree.ticks(), heading);
  for (const Coord seed : seeds) field_.Seed(seed, 0);
  field_.Sweep(*kernels_);
  FindPieces(first_piece);
  if (seeds.size() > 1 && next_piece_ > 0) {
    while (next_piece_ < std::ssize(sector->pieces) && !HasSeed(*sector->pieces[next_piece_]))
      ++next_piece_;
  }
  if (seeds.size() == 1 || next_piece_ == std::ssize(sector->pieces)) next_piece_ = 0;
}

template <typename Cost>
bool Climb<Cost>::HasSeed(const Piece<Cost>& piece) const {
  const std::span<const Gate> gates = piece.crossings.gates;
  return std::ranges::any_of(
      piece.crossings.traits.has_hops ? gates : gates.first(1),
      [&](Gate gate) { return field_.Reaches(levels_[depth_].placed.origin + gate.position()); });
}

template <typename Cost>
void Climb<Cost>::AddTolls(const Piece<Cost>& piece, Cost* gates) const {
  for (int gate = 0; gate < piece.size; ++gate) {
    const Port* port = piece.PortAt(gate);
    if (gates[gate] >= kUnswept<Cost> || (port != nullptr && port->ticks[heading_] == 0)) {
      gates[gate] = kUnreached<Cost>;
    } else if (port != nullptr) {
      gates[gate] += port->ticks[heading_];
    }
  }
}

template <typename Cost>
void Climb<Cost>::FindPieces(int first_piece) {
  Level& leaf = levels_[depth_];
  const auto& pieces = leaf.sector->pieces;
  int index = first_piece;
  while (index < std::ssize(pieces) && !HasSeed(*pieces[index])) ++index;
  next_piece_ = std::min<int>(index + 1, pieces.size());
  if (index == std::ssize(pieces)) return;
  leaf.placed.piece = pieces[index].get();
  Cost* gates = costs_[depth_].gates = arena_.Take<Cost>(leaf.placed.piece->size);
  for (const Gate gate : leaf.placed.piece->crossings.gates)
    *gates++ = field_.At(leaf.placed.origin + gate.position());
  if (leaf.placed.piece->crossings.traits.is_linked())
    AddTolls(*leaf.placed.piece, costs_[depth_].gates);
  for (int above = depth_ - 1; above >= 0 && levels_[above + 1].placed.piece->size > 0; --above) {
    Level& level = levels_[above];
    const auto parent = level.sector->parents[level.half][index];
    index = parent.piece;
    level.placed.piece = level.sector->pieces[index].get();
    level.kid = &level.placed.piece->kids[parent.kid];
    PrefetchBytes(level.placed.piece, sizeof(Piece<Cost>) / 2);
    PrefetchBytes(level.placed.piece->kids.data(), 2 * sizeof(Kid<Cost>));
  }
}

template <typename Cost>
const Cost* Climb<Cost>::GatesAt(int index) {
  while (risen_ > index) Rise(risen_ - 1);
  return costs_[index].gates;
}

template <typename Cost>
const Cost* Climb<Cost>::ArrivalsAt(int index) {
  Cost*& arrivals = costs_[index].arrivals;
  if (arrivals != nullptr) return arrivals;
  const Cost* below = GatesAt(index + 1);
  const int posts = levels_[index].placed.piece->seam.posts();
  arrivals = arena_.Take<Cost>(posts);
  kernels_->scatter(levels_[index].kid->runs, below, posts, arrivals);
  return arrivals;
}

template <typename Cost>
const Closing<Cost>& Climb<Cost>::Close(int index, Aim<Cost>* aim) {
  Closing<Cost>& closing = costs_[index].closing;
  if (closing.costs != nullptr) return closing;
  const Cost* below = GatesAt(index + 1);
  const Level& level = levels_[index];
  const int posts = level.placed.piece->seam.posts();
  closing = {arena_.Take<Cost>(posts), level.half, arena_.Take<Cost>(posts)};
  if (posts == 0) return closing;
  kernels_->scatter(level.kid->runs, below, posts, closing.costs);
  if (aim != nullptr) aim->best = kernels_->least_sum(closing.costs, aim->rest, posts, aim->best);
  const Arena::Scope scope(arena_);
  costs_[index].any_fell = kernels_->close(level.placed.piece->arcs[heading_].view,
                                           {closing.costs, closing.half, closing.lowered_by,
                                            arena_.Take<Cost>(ClosingWork(BlocksOf(posts))), aim});
  return closing;
}

template <typename Cost>
void Climb<Cost>::Rise(int index) {
  const Level& level = levels_[index];
  const Piece<Cost>& piece = *level.placed.piece;
  const Cost* seam = Close(index).costs;
  const Cost* own = costs_[index + 1].gates;
  Cost* gates = costs_[index].gates = arena_.Take<Cost>(piece.size);
  risen_ = index;
  if (index > 0 && levels_[index - 1].placed.piece != nullptr) Prefetch(levels_[index - 1]);
  const Arena::Scope scope(arena_);
  Cost* at_kid = arena_.Take<Cost>(piece.seam.posts());
  Cost* by_kid = arena_.Take<Cost>(piece.size);
  for (const Kid<Cost>& kid : piece.kids) {
    if (kid.outer_gates == 0) continue;
    Cost* out = by_kid + kid.offset;
    const bool is_own = &kid == level.kid;
    // The seeds' own kid has its costs already, but for the ways that leave it and come back.
    RowRange rows = {0, !is_own || costs_[index].any_fell ? kid.seam_gates - 1 : -1};
    if (rows.high >= 0) kernels_->gather(kid.runs, seam, at_kid);
    if (rows.high >= 0 && is_own) rows = kernels_->find_lowered(at_kid, own, kid.seam_gates);
    if (rows.high < 0) {
      CopyCosts(own + kid.first_outer, kid.outer_gates, out);
      continue;
    }
    if (!kid.tables[heading_].is_monge) Spend(kid.seam_gates * kid.outer_gates / 16);
    kernels_->product(kid.tables[heading_], at_kid, rows, /*work=*/gates, out);
    if (is_own) kernels_->lesser(out, 0, own + kid.first_outer, kid.outer_gates, out);
  }
  piece.Reorder(by_kid, gates);
}

template <typename Cost>
void Climb<Cost>::Join(int index, Climb& other) {
  if (Climb* earlier = costs_[index].joined) other.Join(index, *earlier);
  const Cost* own = GatesAt(index);
  kernels_->lesser(other.GatesAt(index), 0, own, levels_[index].placed.piece->size,
                   costs_[index].gates);
  costs_[index].joined = &other;
}

// What the level reads first. A climb is bound by misses of the cache.
template <typename Cost>
void Climb<Cost>::Prefetch(const Level& level) const {
  constexpr size_t kMostBytes = 256;
  const ArcsView<Cost>& arcs = level.placed.piece->arcs[heading_].view;
  __builtin_prefetch(level.kid->runs.runs);
  PrefetchBytes(arcs.starts, sizeof(uint32_t) * kTileGroups * arcs.blocks);
  PrefetchBytes(arcs.tiles, std::min(sizeof(ArcTile) * arcs.tile_count, kMostBytes));
  PrefetchBytes(arcs.vectors, std::min(sizeof(Cost) * kLanes * arcs.tile_count, kMostBytes));
  for (const Kid<Cost>& kid : level.placed.piece->kids) {
    const TableView<Cost>& table = kid.tables[heading_];
    if (&kid == level.kid || table.block_count == 0) continue;
    __builtin_prefetch(table.blocks);
    PrefetchBytes(table.bases,
                  std::min(sizeof(Cost) * table.rows * table.block_count, 2 * kMostBytes));
  }
}

template <typename Cost>
Cost Climb<Cost>::LeastExit(int index) {
  index = std::max(index, risen_);
  const Cost* gates = costs_[index].gates;
  return std::reduce(gates, gates + levels_[index].placed.piece->size, kUnreached<Cost>,
                     [](Cost a, Cost b) { return std::min(a, b); });
}

template <typename Cost>
void Climb<Cost>::UnpackArrival(int index, int post, Unpacker<Cost>& unpacker) {
  UnpackGate(index + 1, levels_[index].placed.GateAt(post, levels_[index].half), unpacker);
}

template <typename Cost>
void Climb<Cost>::UnpackGate(int index, PlacedGate end, Unpacker<Cost>& unpacker) {
  for (; index < depth_; ++index) {
    const Level& level = levels_[index];
    const Costs& costs = costs_[index];
    const Cost cost = costs.gates[end.gate];
    if (costs.joined != nullptr && costs.joined->costs_[index].gates[end.gate] == cost)
      return costs.joined->UnpackGate(index, end, unpacker);
    const auto [kid, column] = level.placed.piece->Locate(end.gate);
    end.gate = kid->first_outer + column;
    if (kid == level.kid && costs_[index + 1].gates[end.gate] == cost) continue;
    const Arena::Scope scope(arena_);
    const int posts = level.placed.piece->seam.posts();
    Cost* by_row = arena_.Take<Cost>(posts);
    Cost* rest = arena_.Take<Cost>(posts);
    ReadColumn(kid->tables[heading_], column, by_row);
    kernels_->scatter(kid->runs, by_row, posts, rest);
    const int post =
        unpacker.FindPost(level.placed, costs.closing.costs, rest, cost, first_seed_, end.at);
    unpacker.Unpack(level.placed.KidAt(*kid), level.placed.GateAt(post, kid->half), end,
                    rest[post]);
    end = level.placed.GateAt(unpacker.UnpackArcs(level.placed, costs.closing, post), level.half);
  }
  unpacker.Trace(field_, end, first_seed_);
}

template class Climb<int32_t>;
template class Climb<int64_t>;

}  // namespace gridwend::core
