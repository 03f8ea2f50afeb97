#pragma once

#include <array>
#include <utility>

#include "gridwend/crowd.h"
#include "proto/wire/queries.h"

// The fields of crowds and their plans.
namespace gridwend::wire {

constexpr auto Spellings(const auto& /*way*/, UnitStatus /*type*/) {
  return std::array{std::pair(UnitStatus::kMoving, v1::UNIT_STATUS_MOVING),
                    std::pair(UnitStatus::kArrived, v1::UNIT_STATUS_ARRIVED),
                    std::pair(UnitStatus::kNoPath, v1::UNIT_STATUS_NO_PATH),
                    std::pair(UnitStatus::kStartBlocked, v1::UNIT_STATUS_START_BLOCKED)};
}

void Carry(auto& way, Is<CrowdUnit> auto& unit, auto& message) {
  GRIDWEND_FIELD(agent, unit.agent);
  GRIDWEND_REQUIRED(start, unit.start);
  GRIDWEND_FIELD(goal, unit.goal);
  GRIDWEND_FIELD(within, unit.within);
  GRIDWEND_FIELD(speed, unit.speed);
  GRIDWEND_FIELD(hold, unit.hold);
  GRIDWEND_FIELD(state, unit.state);
}

void Carry(auto& way, Is<CrowdQuery> auto& query, auto& message) {
  GRIDWEND_FIELD(mover, query.mover);
  GRIDWEND_FIELD(units, query.units);
  GRIDWEND_FIELD(ticks, query.ticks);
}

void Carry(auto& way, Is<UnitPlan> auto& unit, auto& message) {
  GRIDWEND_FIELD(status, unit.status);
  GRIDWEND_FIELD(state, unit.state);
  CarryPoints(way, unit.cells, message);
  GRIDWEND_FIELD(links, unit.links);
}

void CarryUnits(Writer& way, const CrowdPlan& plan, auto& message) {
  GRIDWEND_FIELD(units, plan.units);
}
// A unit that lacks some of its positions goes on in the next.
void CarryUnits(Reader& way, CrowdPlan& plan, const auto& message) {
  for (const v1::UnitPlan& unit : message.units()) {
    const bool goes_on = !plan.units.empty() && std::ssize(plan.units.back().cells) <= plan.ticks;
    Carry(way, goes_on ? plan.units.back() : plan.units.emplace_back(), unit);
  }
}

void Carry(auto& way, Is<CrowdPlan> auto& plan, auto& message) {
  GRIDWEND_FIELD(version, plan.version);
  GRIDWEND_FIELD(ticks, plan.ticks);
  CarryUnits(way, plan, message);
}

}  // namespace gridwend::wire
