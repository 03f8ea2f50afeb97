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

// Which of several equal moves a unit takes: the one with the least of this.
inline uint32_t LotOf(uint32_t seed, const Move& move) { return Draw(seed, KeyOf(move.to)) >> 20; }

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
      : atlas_(atlas), aim_(aim), seed_(seed), pitch_(aim.kind->grounds().layout().size()) {}

  const Aim& aim() const { return aim_; }

  // Of a position on the plane. Infinity if it is closed, or has no way.
  double CostAt(Coord position) {
    if (static_cast<unsigned>(position.x - origin_.x) > pitch_ ||
        static_cast<unsigned>(position.y - origin_.y) > pitch_) [[unlikely]]
      Open(position);
    return (*open_)[LeafIndex(position.x - origin_.x, position.y - origin_.y)];
  }

  // The first move of a cheapest way from a position that has one, and is no target.
  Move BestMove(Coord from, uint32_t seed);

  // The cost from a unit's start, which is open. It searches only if there is a way.
  double Begin(Coord start);

 private:
  struct Page {
    int leaf;
    // The last tick at which it was, or will be, in use.
    int64_t used_at;
    PackedField costs;
  };

  void Open(Coord position);
  void ReadAhead(Coord from);

  // The page that was last used, and its top-left position.
  const PackedField* open_ = nullptr;
  Coord origin_ = {-kLeafSide, -kLeafSide};
  Atlas& atlas_;
  Aim aim_;
  uint32_t seed_;
  unsigned pitch_;
  int open_leaf_ = -1;
  // How many steps ReadAhead has gone.
  int ahead_ = 0;
  // By leaf.
  std::vector<Page> pages_;
};

}  // namespace gridwend::core::crowd
