#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gridwend/crowd.h"
#include "tests/core/support/model.h"

namespace gridwend::core {

// Asks for a crowd's plans a window at a time, as a game would, and holds each tick to the
// contract. It shares no logic with the engine. A breach throws.
class CrowdGame {
 public:
  using Planner = std::function<CrowdPlan(const CrowdQuery&)>;

  // Any occupied areas count as blocked ones.
  CrowdGame(const Grid& grid, const Rules& rules, CrowdQuery first, Planner planner);

  // The map that the planner has from now on.
  void SetMap(const Grid& grid, const Rules& rules);

  // Plays up to `ticks` more. Says whether the crowd came to rest before that.
  bool Play(int ticks, int window);

  const Model& ModelOf(size_t unit) const { return models_.at(query.units[unit].agent); }
  std::vector<Point> CellsOf(size_t unit, Point position) const;
  int now() const { return now_; }
  // The tick since which a unit has been at its goal.
  std::optional<int> ArrivalOf(size_t unit) const;

  // That of the next call.
  CrowdQuery query;
  std::vector<std::vector<Point>> tracks;
  std::vector<UnitStatus> statuses;

 private:
  bool IsThere(size_t unit, Point position) const;
  // Returns the units that are not start_blocked.
  std::vector<size_t> JudgeStarts(const CrowdPlan& plan) const;
  void JudgeStatus(size_t unit) const;
  void JudgeTick(const CrowdPlan& plan, const std::vector<size_t>& present, int tick);
  // Says whether the move is a link.
  bool JudgeMove(const UnitPlan& plan, size_t unit, int tick);
  void Expect(bool holds, size_t unit, const char* fault) const;

  Planner planner_;
  // By the name that units give.
  std::map<std::string, Model> models_;
  std::map<std::string, int> sizes_;
  std::vector<int64_t> free_at_;
  int now_ = 0;
};

}  // namespace gridwend::core
