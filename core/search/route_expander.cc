#include "core/search/route_expander.h"

#include "core/grid/corners.h"

namespace gridwend::core {
namespace {

void Prefetch(const Sector* sector) {
  constexpr size_t kCacheLine = 64;
  for (size_t at = 0; at < sizeof(Cluster); at += kCacheLine)
    __builtin_prefetch(reinterpret_cast<const char*>(sector) + at);
}

}  // namespace

void RouteExpander::Expand(Climb& start, Climb& goal, int level, int first_gate, int last_gate,
                           Coord end) {
  const Place place = PlaceOf(start.level(level));
  StartToGate(start, level + 1, {place.cut.SeamSide(start.level(level).half), first_gate},
              SeamPoint(place, first_gate));
  SeamToSeam(place, first_gate, last_gate);
  GateToGoal(goal, level + 1, {place.cut.SeamSide(goal.level(level).half), last_gate}, end);
}

Coord RouteExpander::SeamPoint(const Place& place, int seam_gate) const {
  const int offset = place.sector.SeamOffset(seam_gate);
  const int line = place.cut.at * cluster_size_;
  return place.cut.axis == 0 ? Coord{line, place.range.y * cluster_size_ + offset}
                             : Coord{place.range.x * cluster_size_ + offset, line};
}

bool RouteExpander::TakeShortcut(Coord to) {
  if (corners_.back() == to) return true;
  if (!view_.uniform()) return false;
  const std::optional<Shortcut> shortcut = FindShortcut(view_, corners_.back(), to, kInfinity);
  if (!shortcut) return false;
  if (shortcut->bend != to) corners_.push_back(shortcut->bend);
  corners_.push_back(to);
  corners_.push_back(to);
  return true;
}

void RouteExpander::StartToGate(Climb& start, int level, Gate gate, Coord to) {
  if (TakeShortcut(to)) return;
  for (; level < start.depth(); ++level) {
    const Place place = PlaceOf(start.level(level));
    const int exit = start.FindExit(level, gate);
    if (exit >= 0) {
      StartToGate(start, level + 1, {place.cut.SeamSide(start.level(level).half), exit},
                  SeamPoint(place, exit));
      if (!TakeShortcut(to)) SeamToGate(place, exit, gate, to);
      return;
    }
    gate = place.sector.InHalf(gate);
  }
  start.cluster().AppendWay(start.origin(), corners_.back() - start.origin(), Heading::kAway,
                            start.cluster().ColumnOf(gate), corners_);
}

void RouteExpander::GateToGoal(Climb& goal, int level, Gate gate, Coord to) {
  if (TakeShortcut(to)) return;
  for (; level < goal.depth(); ++level) {
    const Place place = PlaceOf(goal.level(level));
    const int entry = goal.FindExit(level, gate);
    if (entry >= 0) {
      const int first = place.sector.GateChoice(entry, Heading::kToward, gate);
      const int half = place.sector.HalfOf(gate);
      CrossHalf(place, half, place.sector.InHalf(gate), {place.cut.SeamSide(half), first},
                SeamPoint(place, first));
      SeamToSeam(place, first, entry);
      GateToGoal(goal, level + 1, {place.cut.SeamSide(goal.level(level).half), entry}, to);
      return;
    }
    gate = place.sector.InHalf(gate);
  }
  goal.cluster().AppendWay(goal.origin(), to - goal.origin(), Heading::kToward,
                           goal.cluster().ColumnOf(gate), corners_);
}

void RouteExpander::CrossHalf(const Place& place, int half, Gate from, Gate gate, Coord to) {
  const Sector* sector = place.sector.halves[half].get();
  Prefetch(sector);
  if (TakeShortcut(to)) return;
  Box range = place.cut.Half(place.range, half);
  while (!IsLeaf(range)) {
    const Place inner = {*sector, range, Cut(range)};
    for (const auto& part : sector->halves) Prefetch(part.get());
    const int seam_gate = sector->CrossingChoice(from, gate);
    half = sector->HalfOf(from);
    from = sector->InHalf(from);
    if (seam_gate != kNoChoice) {
      CrossHalf(inner, half, from, {inner.cut.SeamSide(half), seam_gate},
                SeamPoint(inner, seam_gate));
      SeamToGate(inner, seam_gate, gate, to);
      return;
    }
    gate = sector->InHalf(gate);
    range = inner.cut.Half(range, half);
    sector = sector->halves[half].get();
  }
  const Coord origin = range.origin() * cluster_size_;
  static_cast<const Cluster*>(sector)->AppendWay(origin, corners_.back() - origin, Heading::kAway,
                                                 sector->ColumnOf(gate), corners_);
}

void RouteExpander::SeamToSeam(const Place& place, int from, int seam_gate) {
  if (from == seam_gate) return;
  const int choice = place.sector.SeamChoice(from, seam_gate);
  if (choice == Sector::kThroughFirstHalf || choice == Sector::kThroughSecondHalf) {
    const int half = choice == Sector::kThroughFirstHalf ? 0 : 1;
    const int side = place.cut.SeamSide(half);
    CrossHalf(place, half, {side, from}, {side, seam_gate}, SeamPoint(place, seam_gate));
  } else {
    SeamToSeam(place, from, choice);
    SeamToSeam(place, choice, seam_gate);
  }
}

void RouteExpander::SeamToGate(const Place& place, int from, Gate gate, Coord to) {
  const int last = place.sector.GateChoice(from, Heading::kAway, gate);
  const int half = place.sector.HalfOf(gate);
  SeamToSeam(place, from, last);
  CrossHalf(place, half, {place.cut.SeamSide(half), last}, place.sector.InHalf(gate), to);
}

}  // namespace gridwend::core
