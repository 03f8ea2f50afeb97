#pragma once

#include <deque>
#include <map>
#include <memory>
#include <span>
#include <tuple>
#include <vector>

#include "absl/status/status.h"
#include "core/crowd/board.h"
#include "core/crowd/unit.h"
#include "gridwend/crowd.h"

namespace gridwend::core::crowd {

// The units of one call, where they stand, and their guides. It borrows its arguments.
class Crowd {
 public:
  Crowd(const Scene& scene, const CrowdQuery& query, Scratch& scratch);

  // Checks the query, and sets each unit on its start. InvalidArgument names the unit and field.
  absl::Status Muster();

  std::span<Unit> units() { return units_; }
  Board& board() { return board_; }
  const Box& bounds() const { return scene_.snapshot.frame().bounds(); }
  int now() const { return atlas_.now; }
  void SetTick(int now);

  // Whether a unit whose start is blocked could start where all now stand.
  bool HasFreedAGhost() const;

  // Gives a unit a guide that goes round all holders, unless they leave it no way.
  void MakeWary(Unit& unit);

 private:
  absl::Status Enrol(const CrowdUnit& given, Unit& unit) const;
  absl::Status AssignKinds();
  absl::StatusOr<Mover> WithoutOwnUnits(std::span<const PlacedMover* const> agents) const;
  void AssignGuides();
  void AssignGuide(Unit& unit);
  // Says whether the unit has a way there.
  bool TryAim(Unit& unit, const Aim& aim);
  Kind& WaryKindOf(const Kind& kind);

  const Scene& scene_;
  const CrowdQuery& query_;
  Atlas atlas_;
  std::deque<Kind> kinds_;
  std::map<const Kind*, Kind*> wary_kinds_;
  // The mover with the occupied areas that count, and the cells of the holders.
  Mover mover_;
  std::shared_ptr<const ObstacleSet> held_;
  std::deque<Guide> guides_;
  // Those that another unit may yet share, by aim.
  std::map<std::tuple<const Kind*, uint32_t, double>, Guide*> recent_guides_;
  std::vector<Unit> units_;
  Board board_;
};

}  // namespace gridwend::core::crowd
