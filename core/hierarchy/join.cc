#include <algorithm>
#include <unordered_map>

#include "core/base/disjoint_sets.h"
#include "core/hierarchy/piece_builder.h"

namespace gridwend::core {
namespace {

// A piece's gates on its parent's seam, in two parts.
template <typename Cost>
std::span<const Port> SeamPortsOf(const Piece<Cost>& piece) {
  return piece.crossings.ports.first(piece.seam_ports);
}

template <typename Cost>
std::span<const Gate> SeamOutlineOf(const Piece<Cost>& piece) {
  return piece.crossings.gates.subspan(piece.first_seam_port > 0 ? 0 : piece.seam_ports,
                                       piece.seam_gates - piece.seam_ports);
}

// Puts the kids' outer gates in any order that it takes.
template <typename Cost>
GateList OrderLinkedGates(const SectorPlace& place, std::span<const Gate> by_kid,
                          Piece<Cost>& piece) {
  std::vector<LooseGate> loose;
  loose.reserve(by_kid.size());
  for (const Kid<Cost>& kid : piece.kids) {
    for (int column = 0; column < kid.outer_gates; ++column) {
      const int index = kid.offset + column;
      loose.push_back({by_kid[index], kid.piece->PortAt(kid.first_outer + column), index});
    }
  }
  GateList list = OrderGates(place, loose);
  std::vector<GateRun> runs;
  for (size_t own = 0; own < loose.size(); ++own) {
    if (own == 0 || loose[own].index != loose[own - 1].index + 1)
      runs.push_back({static_cast<uint16_t>(loose[own].index), static_cast<uint16_t>(own), 0});
    ++runs.back().count;
  }
  std::tie(piece.runs_storage, piece.runs) = Storage::Of(std::span(runs));
  return list;
}

// Fills in a piece's kids, which have their halves and pieces, and returns its gates.
template <typename Cost>
GateList ListGates(const SectorPlace& place, Piece<Cost>& piece) {
  std::vector<Gate> gates;
  gates.reserve(size_t{2} * piece.kids[0].piece->size);
  for (Kid<Cost>& kid : piece.kids) {
    const Piece<Cost>& own = *kid.piece;
    for (const Heading heading : {Heading::kAway, Heading::kToward})
      kid.tables[heading] = own.crossings.tables[heading].view;
    piece.crossings.traits |= own.crossings.traits;
    piece.crossings.traits.has_hops |= own.seam_ports > 0;
    kid.seam_gates = own.seam_gates;
    kid.first_outer = own.first_outer;
    kid.outer_gates = own.size - own.first_outer;
    kid.offset = gates.size();
    gates.insert(gates.end(), own.crossings.gates.begin() + own.first_outer,
                 own.crossings.gates.end());
    const Coord origin = piece.seam.OriginOf(kid.half);
    for (Gate& gate : std::span(gates).subspan(kid.half == 0 ? gates.size() : kid.offset)) {
      gate = gate.MovedBy(origin);
    }
  }
  if (piece.crossings.traits.is_linked()) return OrderLinkedGates(place, gates, piece);
  // They are in order but for one drop, so those before the drop come after the last.
  const int last = gates.empty() ? 0 : gates.back().OrderFrom(place.seam_side);
  const auto first = std::ranges::partition_point(
      gates, [&](Gate gate) { return gate.OrderFrom(place.seam_side) > last; });
  piece.rotation = static_cast<int>(first - gates.begin());
  std::ranges::rotate(gates, first);
  return {std::move(gates)};
}

template <typename Cost>
void LayOutSeam(Workshop<Cost>& shop, const SectorPlace& place, Piece<Cost>& piece) {
  const Arena::Scope scope(shop.arena);
  const int rising_half = Descends(Cut::SeamSide(place.axis, 0)) ? 1 : 0;
  std::pmr::vector<uint16_t> along(shop.scraps);
  along.reserve(place.seam_length);
  std::vector<uint64_t> hops;
  for (const Kid<Cost>& kid : piece.kids) {
    if (kid.half != rising_half) continue;
    for (const Port& port : SeamPortsOf(*kid.piece)) hops.push_back(KeyOfPort(port, place.axis));
    for (const Gate gate : SeamOutlineOf(*kid.piece)) along.push_back(gate.offset());
  }
  if (along.empty() && hops.empty()) return;
  if (!std::ranges::is_sorted(along)) std::ranges::sort(along);
  std::ranges::sort(hops);
  along.insert(along.begin(), hops.size(), 0);
  shop.out_of_range |= std::ssize(along) > kMostPosts;
  auto* post_at = shop.arena.template Take<uint16_t>(place.seam_length);
  for (size_t post = hops.size(); post < along.size(); ++post) post_at[along[post]] = post;

  std::pmr::vector<KidGate> gates(2 * along.size(), shop.scraps);
  std::pmr::vector<SeamRun> runs(shop.scraps);
  for (size_t index = 0; index < piece.kids.size(); ++index) {
    Kid<Cost>& kid = piece.kids[index];
    kid.runs.descending = kid.half != rising_half;
    for (uint16_t row = 0, last = 0; row < kid.seam_gates; ++row) {
      const Port* port = hops.empty() ? nullptr : kid.piece->PortAt(row);
      const uint16_t post =
          port != nullptr
              ? std::ranges::lower_bound(hops, KeyOfPort(*port, place.axis)) - hops.begin()
              : post_at[kid.piece->crossings.gates[row].offset()];
      gates[2 * post + kid.half] = {static_cast<uint16_t>(index), row};
      if (row == 0 || std::abs(post - last) != 1) {
        runs.push_back({row, post, 0});
        ++kid.runs.count;
      }
      ++runs.back().count;
      last = post;
    }
  }
  std::span<const SeamRun> stored;
  std::tie(piece.seam.storage, piece.seam.hops, stored, piece.seam.along, piece.seam.gates) =
      Storage::Of(std::span(hops), std::span(runs), std::span(along), std::span(gates));
  for (Kid<Cost>& kid : piece.kids) {
    kid.runs.runs = stored.data();
    stored = stored.subspan(kid.runs.count);
  }
}

bool AreSameSeams(const Seam& a, const Seam& b) {
  return a.posts() > 0 && HaveSameBytes(a.along, b.along) && HaveSameBytes(a.gates, b.gates) &&
         HaveSameBytes(a.hops, b.hops);
}

// It stops counting once there are more than `most`.
template <typename Cost>
int CountChangedLeaves(const Sector<Cost>& old, const Sector<Cost>& sector, int most) {
  if (&old == &sector) return 0;
  if (!sector.halves[0]) return 1;
  const int first = CountChangedLeaves(*old.halves[0], *sector.halves[0], most);
  return first > most ? first
                      : first + CountChangedLeaves(*old.halves[1], *sector.halves[1], most - first);
}

// Making a planar piece's matrix anew is the quicker, unless few leaves have changed for its size.
template <typename Cost>
bool IsWorthPatching(const Sector<Cost>& old, const Sector<Cost>& sector,
                     const Piece<Cost>& piece) {
  constexpr int kGatesForEachLeaf = 128;
  const int most = piece.size / kGatesForEachLeaf;
  return !piece.crossings.traits.is_planar() || CountChangedLeaves(old, sector, most) <= most;
}

// Gives `piece` its arcs and crossings from those of an older one with the same seam.
template <typename Cost>
void PatchPiece(Workshop<Cost>& shop, const SectorPlace& place, const Sector<Cost>& old,
                const Sector<Cost>& sector, const Piece<Cost>& before, Piece<Cost>& piece) {
  bool any_changed = false;
  bool seam_changed = false;
  for (size_t i = 0; i < piece.kids.size(); ++i) {
    const Piece<Cost>& was = *before.kids[i].piece;
    const Piece<Cost>& kid = *piece.kids[i].piece;
    if (LookTheSame(was, kid)) continue;
    any_changed = true;
    seam_changed = seam_changed || !HaveSameSeamCosts(shop, was, kid);
  }
  if (seam_changed) {
    SetArcs(shop, piece);
  } else {
    piece.arcs = before.arcs;
  }
  if (!any_changed) {
    piece.crossings = before.crossings;
  } else if (!shop.out_of_range) {
    SetCrossings(shop,
                 IsWorthPatching(old, sector, piece) ? PatchMatrix(shop, place, before, piece)
                                                     : MakeMatrix(shop, piece),
                 &old, piece);
  }
}

template <typename Cost>
std::shared_ptr<const Piece<Cost>> JoinKids(Workshop<Cost>& shop, const SectorPlace& place,
                                            MapVector<Kid<Cost>> kids, const Sector<Cost>* old,
                                            const Sector<Cost>& sector) {
  std::span<const std::shared_ptr<const Piece<Cost>>> older;
  if (old != nullptr) older = old->pieces;
  const auto are_same = [](const Kid<Cost>& a, const Kid<Cost>& b) {
    return a.half == b.half && a.piece == b.piece;
  };
  for (const auto& before : older) {
    if (std::ranges::equal(before->kids, kids, are_same)) return before;
  }
  const std::shared_ptr<Piece<Cost>> piece = MakeMapPart<Piece<Cost>>();
  piece->kids = std::move(kids);
  piece->seam = {place.axis, place.line};
  const GateList gates = ListGates(place, *piece);
  SetGates<Cost>(gates, place.seam_side, *piece);
  LayOutSeam(shop, place, *piece);
  if (shop.out_of_range) return piece;
  for (const auto& before : older) {
    if (!AreSameSeams(before->seam, piece->seam) ||
        shop.IsSymmetric(*before) != shop.IsSymmetric(*piece))
      continue;
    PatchPiece(shop, place, *old, sector, *before, *piece);
    return piece;
  }
  if (piece->seam.posts() > 0) SetArcs(shop, *piece);
  if (!shop.out_of_range) SetCrossings(shop, MakeMatrix(shop, *piece), old, *piece);
  return piece;
}

// If both halves look as they did, copies the old pieces to point at the new kids.
template <typename Cost>
bool Repoint(const Sector<Cost>& old, Sector<Cost>& sector) {
  const auto look_the_same = [](const auto& a, const auto& b) {
    return a == b || LookTheSame(*a, *b);
  };
  for (int half = 0; half < 2; ++half) {
    if (!std::ranges::equal(old.halves[half]->pieces, sector.halves[half]->pieces, look_the_same))
      return false;
  }
  sector.pieces = old.pieces;
  sector.parents = old.parents;
  for (int half = 0; half < 2; ++half) {
    for (size_t i = 0; i < old.parents[half].size(); ++i) {
      const auto& kid = sector.halves[half]->pieces[i];
      if (kid == old.halves[half]->pieces[i] || kid->size == 0) continue;
      const auto parent = old.parents[half][i];
      std::shared_ptr<Piece<Cost>> copy = MakeMapPart<Piece<Cost>>(*sector.pieces[parent.piece]);
      copy->kids[parent.kid].piece = kid;
      sector.pieces[parent.piece] = std::move(copy);
    }
  }
  return true;
}

// A piece of a half.
struct HalfPiece {
  int half;
  // Clockwise.
  int order;
  int index;

  auto operator<=>(const HalfPiece&) const = default;
};

}  // namespace

template <typename Cost>
void JoinHalves(Workshop<Cost>& shop, const SectorPlace& place, const Sector<Cost>* old,
                Sector<Cost>& sector) {
  if (old != nullptr && Repoint(*old, sector)) return;
  std::vector<HalfPiece> members;
  for (int half = 0; half < 2; ++half) {
    const auto& pieces = sector.halves[half]->pieces;
    sector.parents[half].resize(pieces.size());
    for (int index = 0; index < std::ssize(pieces); ++index) {
      const std::span<const Gate> gates = pieces[index]->crossings.gates;
      if (!gates.empty())
        members.push_back({half, gates.back().OrderFrom(Cut::SeamSide(place.axis, half)), index});
    }
  }
  std::ranges::sort(members);
  const auto piece_of = [&](const HalfPiece& member) -> const auto& {
    return sector.halves[member.half]->pieces[member.index];
  };

  // Those that share a post belong together.
  const Arena::Scope scope(shop.arena);
  auto* member_at = shop.arena.template Take<uint32_t>(place.seam_length);
  std::unordered_map<uint64_t, uint32_t> member_by_hop;
  DisjointSets sets(members.size());
  for (uint32_t i = 0; i < members.size(); ++i) {
    const Piece<Cost>& piece = *piece_of(members[i]);
    uint32_t last = i;
    const auto share = [&, half = members[i].half](uint32_t& other) {
      if (half == 0) other = i;
      if (std::exchange(last, other) != other) sets.Unite(i, other);
    };
    for (const Gate gate : SeamOutlineOf(piece)) share(member_at[gate.offset()]);
    for (const Port& port : SeamPortsOf(piece)) share(member_by_hop[KeyOfPort(port, place.axis)]);
  }
  std::vector<std::pair<uint32_t, uint32_t>> by_set(members.size());
  for (uint32_t i = 0; i < members.size(); ++i) by_set[i] = {sets.Find(i), i};
  std::ranges::sort(by_set);
  for (size_t first = 0, end = 0; first < by_set.size() && !shop.out_of_range; first = end) {
    while (end < by_set.size() && by_set[end].first == by_set[first].first) ++end;
    MapVector<Kid<Cost>> kids(end - first);
    for (size_t i = 0; i < kids.size(); ++i) {
      const HalfPiece& member = members[by_set[first + i].second];
      sector.parents[member.half][member.index] = {static_cast<uint16_t>(sector.pieces.size()),
                                                   static_cast<uint16_t>(i)};
      kids[i].half = member.half;
      kids[i].piece = piece_of(member);
    }
    sector.pieces.push_back(JoinKids(shop, place, std::move(kids), old, sector));
  }
}

template void JoinHalves(Workshop<int32_t>&, const SectorPlace&, const Sector<int32_t>*,
                         Sector<int32_t>&);
template void JoinHalves(Workshop<int64_t>&, const SectorPlace&, const Sector<int64_t>*,
                         Sector<int64_t>&);

}  // namespace gridwend::core
