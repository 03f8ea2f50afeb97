#pragma once

#include <cstdint>
#include <vector>

#include "core/crowd/surveyor.h"

namespace gridwend::core::crowd {

// The same number for the same arguments, and otherwise one that seems random.
inline uint32_t Draw(uint32_t seed, uint32_t more) {
  const uint64_t mixed = (uint64_t{seed} << 32 | more) * 0x9e3779b97f4a7c15;
  return ((mixed ^ mixed >> 32) * 0xd6e8feb86659fd93) >> 32;
}

// Which of several equal moves a unit takes: the one with the least of this. It has 12 bits. Where
// a diagonal step costs no more than a straight one, it is the last choice, lest the unit zigzag.
inline uint32_t LotOf(uint32_t seed, const Move& move, const Kind& kind) {
  const Lattice& lattice = kind.view().lattice();
  const bool swerves =
      lattice.has_free_swerves() && lattice.diagonal_length() == 1 && move.direction % 2 == 1;
  return uint32_t{swerves} << 11 | Draw(seed, KeyOf(move.to)) >> 21;
}

// What the guides of a crowd share.
struct Atlas {
  Surveyor surveyor;
  // The tick, and how many steps from it are worth reading ahead.
  int now = 0;
  int lookahead = 0;
};

// The exact cost toward one aim from any position. It keeps only the leaves that its units are on,
// or will soon come to, and reads any other again.
class Guide {
 public:
  // It borrows `atlas`. `seed` is that of its first unit.
  Guide(Atlas& atlas, const Aim& aim, uint32_t seed)
      : pitch_(aim.kind->grounds().layout().size()), seed_(seed), atlas_(atlas), aim_(aim) {}

  const Aim& aim() const { return aim_; }

  // The cost from a unit's start, which is open. It searches only if there is a way.
  double Begin(Coord start);

  // Of a position on the plane. Infinity if it is closed, or has no way.
  [[gnu::always_inline]] double CostAt(Coord position) {
    if (!IsOnOpenPage(position)) [[unlikely]]
      Open(position);
    return open_[LeafIndex(position.x - origin_.x, position.y - origin_.y)];
  }
  // The same, but also infinity if it would take a search.
  double KnownCostAt(Coord position) {
    return IsOnOpenPage(position) || HasPageFor(position) ? CostAt(position) : kInfinity;
  }
  // Brings the costs round a position into the cache, if that is quick.
  [[gnu::always_inline]] void Prefetch(Coord position) const {
    if (!IsOnOpenPage(position)) return;
    const int row = position.y - origin_.y;
    for (int y = std::max(row - 1, 0); y <= row + 2; ++y) __builtin_prefetch(open_.RowAt(y));
  }

  // The first move of a cheapest way from a position that has one, and is no target.
  Move BestMove(Coord from, uint32_t seed);

 private:
  struct Page {
    Coord leaf;
    // The last tick at which it was, or will be, in use.
    int64_t used_at;
    PackedField costs;
  };
  static constexpr Coord kNowhere = {-kLeafSide, -kLeafSide};

  bool IsOnOpenPage(Coord position) const {
    return std::max<unsigned>(position.x - origin_.x, position.y - origin_.y) <= pitch_;
  }
  Coord LeafOf(Coord position) const { return aim_.kind->grounds().layout().HomeOf(position); }
  // The leaf's page, or the one before which that belongs.
  std::vector<Page>::iterator Seek(Coord leaf);
  bool HasPageFor(Coord position);
  void Open(Coord position);
  // Notes when the open page was last used, and opens none.
  void Close();
  void ReadAhead(Coord from);

  // The page that was last used, and its top-left position.
  PackedField::View open_;
  Coord origin_ = kNowhere;
  unsigned pitch_;
  uint32_t seed_;
  // How many steps ReadAhead has gone.
  int ahead_ = 0;
  Atlas& atlas_;
  Aim aim_;
  // By leaf, in reading order.
  std::vector<Page> pages_;
};

}  // namespace gridwend::core::crowd
