#include "core/crowd/plan_crowd.h"

#include <deque>

#include "core/base/status_macros.h"
#include "core/base/text.h"
#include "core/crowd/crowd.h"
#include "core/crowd/march.h"
#include "core/crowd/unit_state.h"

namespace gridwend::core {
namespace crowd {
namespace {

// The key of each unit's position, tick after tick.
using Tracks = std::deque<uint32_t>;

UnitStatus StatusOf(const Unit& unit) {
  if (unit.role == Role::kGhost) return UnitStatus::kStartBlocked;
  if (unit.is_stranded) return UnitStatus::kNoPath;
  return unit.cost == 0 || (unit.is_settled && unit.shares_goal) ? UnitStatus::kArrived
                                                                 : UnitStatus::kMoving;
}

// Fills in all of `plan` but the cells, which wait until the guides have given back their memory.
absl::Status Play(const Scene& scene, const CrowdQuery& query, Scratch& scratch, CrowdPlan& plan,
                  Tracks& tracks) {
  Crowd crowd(scene, query, scratch);
  GRIDWEND_RETURN_IF_ERROR(crowd.Muster());
  March march(crowd);
  plan.units.resize(query.units.size());
  while (true) {
    for (const Unit& unit : crowd.units()) tracks.push_back(KeyOf(unit.at));
    if (plan.ticks == query.ticks || march.is_at_rest()) break;
    march.Tick();
    for (const Unit* unit : march.linkers()) {
      Spend(100);
      plan.units[unit->index].links.push_back({plan.ticks, std::string(unit->move.link->name()),
                                               scene.snapshot.frame().Show(unit->at)});
    }
    ++plan.ticks;
  }
  for (const Unit& unit : crowd.units()) {
    Spend(300);
    plan.units[unit.index].status = StatusOf(unit);
    plan.units[unit.index].state = UnitState::Write(query.units[unit.index], unit, plan.ticks);
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace crowd

absl::StatusOr<CrowdPlan> PlanCrowd(const Scene& scene, const CrowdQuery& query,
                                    QueryContext& context) {
  if (query.ticks < 1) return Invalid("ticks is ", query.ticks, "; it must be at least 1");
  if (query.units.size() > kMaxCrowdUnits)
    return Invalid("the crowd has ", query.units.size(), " units; the limit is ", kMaxCrowdUnits);
  CrowdPlan plan;
  crowd::Tracks tracks;
  GRIDWEND_RETURN_IF_ERROR(crowd::Play(scene, query, context.scratch(), plan, tracks));
  for (size_t index = 0; index < plan.units.size(); ++index) {
    std::vector<Point>& cells = plan.units[index].cells;
    cells.reserve(size_t{1} + plan.ticks);
    Spend(200);
    for (size_t entry = index; entry < tracks.size(); entry += plan.units.size()) {
      SpendOnTurn(cells.size(), 10);
      cells.push_back(scene.snapshot.frame().Show(PositionOfKey(tracks[entry])));
    }
  }
  return plan;
}

}  // namespace gridwend::core
