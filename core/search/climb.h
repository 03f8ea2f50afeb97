#pragma once

#include <array>
#include <span>

#include "core/base/arena.h"
#include "core/grid/block_tree.h"
#include "core/hierarchy/sector_tree.h"
#include "core/search/leaf_field.h"
#include "core/search/unpacker.h"

namespace gridwend::core {

// The costs between some seeds in one leaf and the gates of each piece that holds them. Levels
// count from the root, and each is worked out from the one below when it is first asked for.
template <typename Cost>
class Climb {
 public:
  struct Level {
    // Its piece is null above the last one with gates.
    PlacedPiece<Cost> placed;
    const Sector<Cost>* sector;
    // The half and the kid that hold the seeds.
    int half;
    const Kid<Cost>* kid;
  };

  // `seeds` are open positions of `leaf`. They may lie in several of its pieces: it climbs from the
  // first such from `first_piece` on. It borrows `tree`, whose root is `root`.
  void Begin(const SectorTree& tree, const Sector<Cost>& root, Coord leaf,
             std::span<const Coord> seeds, Heading heading, int first_piece = 0);

  // The next `first_piece`, or 0 if no other piece has a seed.
  int next_piece() const { return next_piece_; }

  // The level of the leaf.
  int depth() const { return depth_; }
  const Level& level(int index) const { return levels_[index]; }
  const LeafField<Cost>& field() const { return field_; }

  // For each post of a level's piece, the cost inside the kid that holds the seeds.
  const Cost* ArrivalsAt(int index);

  // The same inside the whole piece. With an `aim`, the costs of ways that cannot better its best
  // may be left too high, from this level up; it lowers that best.
  const Closing<Cost>& Close(int index, Aim<Cost>* aim = nullptr);

  // Takes in the seeds of a climb with the same piece at a level, above which neither has risen.
  // Only the levels above that one serve afterwards. It borrows `other`.
  void Join(int index, Climb& other);

  // No way out of a level's piece costs less.
  Cost LeastExit(int index);

  // The way back to a seed from a post, at its cost in ArrivalsAt.
  void UnpackArrival(int index, int post, Unpacker<Cost>& unpacker);

 private:
  // Each is null until it has been worked out.
  struct Costs {
    Cost* arrivals;
    Closing<Cost> closing;
    bool any_fell;
    Cost* gates;
    // The climb whose costs `gates` has taken in, if any.
    Climb* joined;
  };

  bool HasSeed(const Piece<Cost>& piece) const;
  // Turns the field's costs at a leaf's gates into those of the gates themselves.
  void AddTolls(const Piece<Cost>& piece, Cost* gates) const;
  void FindPieces(int first_piece);
  const Cost* GatesAt(int index);
  void Rise(int index);
  // The way back to a seed from a gate of a level's piece.
  void UnpackGate(int index, PlacedGate end, Unpacker<Cost>& unpacker);
  void Prefetch(const Level& level) const;

  const Kernels<Cost>* kernels_ = nullptr;
  Heading heading_ = Heading::kAway;
  Coord first_seed_;
  int depth_ = 0;
  // The highest level that has its gates' costs.
  int risen_ = 0;
  int next_piece_ = 0;
  std::array<Level, kMaxTreeLevels + 1> levels_;
  std::array<Costs, kMaxTreeLevels + 1> costs_;
  Arena arena_;
  LeafField<Cost> field_;
};

}  // namespace gridwend::core
