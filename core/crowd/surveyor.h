#pragma once

#include <optional>
#include <vector>

#include "core/crowd/kind.h"
#include "core/crowd/packed_field.h"
#include "core/query/goal_areas.h"
#include "core/query/goal_reach.h"
#include "core/query/scratch.h"

namespace gridwend::core::crowd {

// A move's cost may differ by this part from what it adds to a surveyed cost.
inline constexpr double kTickError = 4 * Ticks::kSpread;

// Where the units of one kind are going.
struct Aim {
  // Whether a position is a target, if it is open.
  bool Holds(Coord position) const;
  bool is_exact() const { return within < 1; }

  friend bool operator==(const Aim&, const Aim&) = default;

  Kind* kind = nullptr;
  Coord goal;
  double within = 0;
};

// Works out the exact costs toward an aim, a leaf at a time. It has one search, which serves
// further leaves cheaply until it is turned to another aim.
class Surveyor {
 public:
  // It borrows `scratch`.
  explicit Surveyor(Scratch& scratch) : scratch_(scratch) {}

  // Says whether it had another aim.
  bool TurnTo(const Aim& aim);

  // Whether an open position has a way to a target. It takes no search.
  bool Reaches(Coord position);
  // The next leaves to be read are likely to lie within `margin` positions of this one.
  PackedField Read(Coord leaf, int margin);

 private:
  enum class Method { kNone, kDescent, kNarrowSearch, kWideSearch, kGrid };

  Kind& kind() const { return *aim_.kind; }
  std::vector<Coord> TargetsIn(const Box& area) const;
  // Each gives nothing if its sums lack the range.
  std::optional<PackedField> Descend(Coord leaf);
  template <typename Cost>
  std::optional<PackedField> Search(Coord leaf, int margin);
  PackedField SearchGrid(Coord leaf);

  Scratch& scratch_;
  Aim aim_;
  // Unless the aim is exact.
  std::optional<GoalAreas> areas_;
  // The targets at which a way can first reach one.
  std::vector<Coord> rims_;
  std::optional<Targets> sources_;
  std::optional<GoalReach> reach_;
  // The search that is under way, and the positions that it heads for.
  Method begun_ = Method::kNone;
  Box bearing_;
};

}  // namespace gridwend::core::crowd
