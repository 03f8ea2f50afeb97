#include "core/query/met_changes.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <set>
#include <tuple>

#include "core/base/interrupt.h"
#include "core/query/changed_map.h"
#include "core/query/narrow_gaps.h"

namespace gridwend::core {
namespace {

class ChangeMeter {
 public:
  ChangeMeter(const PositionView& view, const World& changed, const Rules& rules,
              std::vector<Reason> changes)
      : view_(view),
        frame_(view.frame()),
        changed_(changed),
        rules_(rules),
        footprint_(view.lattice().FootprintAt({}, view.mobility().size)),
        has_all_fences_(std::erase(changes, kAllFences) > 0),
        has_all_links_(std::erase(changes, kAllLinks) > 0),
        left_(std::move(changes)) {}

  void Stand(Coord position) {
    if (view_.IsOpen(position)) return;
    Spend(5000);
    const Box around = view_.lattice().CellsUnder(Box::Of(position), view_.mobility().size);
    const std::string symbols = changed_.ReadSymbols(around);
    for (const Coord offset : footprint_) {
      const Coord cell = position + offset;
      const char symbol = symbols[(cell.y - around.y) * around.width + cell.x - around.x];
      Take([&](const Reason& change) { return PlaceAt(cell, symbol, change); });
      for (unsigned bits = view_.world().FencesAt(cell); bits != 0; bits &= bits - 1) {
        const Coord side = kSteps[std::countr_zero(bits)];
        if (std::ranges::binary_search(footprint_, offset + side, ReadsBefore))
          MeetFence(cell, cell + side);
      }
    }
  }

  void Step(Coord from, Coord step) {
    if (view_.world().fence_count() == 0 || view_.IsLegalStep(from, step)) return;
    const auto slide = [&](Coord position, Coord side) {
      Spend(30 * std::ssize(footprint_));
      for (const Coord offset : footprint_) {
        if (view_.IsFenced(position + offset, position + offset + side))
          MeetFence(position + offset, position + offset + side);
      }
    };
    if (view_.lattice().IsSide(step)) return slide(from, step);
    for (const Coord first : {Coord{step.x, 0}, Coord{0, step.y}}) {
      slide(from, first);
      slide(from + first, step - first);
    }
  }

  void Jump(Coord from, Coord to) {
    const auto ends = view_.world().links().EndsAt(from);
    Spend(10 * std::ssize(ends));
    const auto joins = [&](const Links::End& end) { return end.there == to; };
    const auto serves = [&](const Links::End& end) {
      return joins(end) && (end.link->two_way || end.link->from == from) &&
             end.link->Admits(view_.mobility().pass);
    };
    const auto shut = std::ranges::find_if(ends, joins);
    if (has_all_links_ && shut != ends.end() && std::ranges::none_of(ends, serves)) {
      met_.push_back({.kind = ReasonKind::kLink,
                      .at = frame_.Show(from),
                      .cells = {frame_.Show(to)},
                      .link = std::string(shut->link->name())});
      return;
    }
    Take([&](const Reason& change) {
      const bool is_taken = change.kind == ReasonKind::kLink && change.at == frame_.Show(from) &&
                            change.cells[0] == frame_.Show(to);
      return is_taken ? std::optional(change.at) : std::nullopt;
    });
  }

  bool has_too_many() const { return met_.size() > kMostCellsToWiden; }
  std::vector<Reason> TakeMet() { return std::move(met_); }

 private:
  // Meets the changes to which `place_of` gives a place.
  void Take(const auto& place_of) {
    Spend(10 * std::ssize(left_));
    std::erase_if(left_, [&](const Reason& change) {
      const std::optional<Point> at = place_of(change);
      if (at) met_.emplace_back(change).at = *at;
      return at.has_value();
    });
  }

  // Where a footprint over that cell needs `change`, if it does.
  std::optional<Point> PlaceAt(Coord cell, char symbol, const Reason& change) const {
    const Point point = frame_.Show(cell);
    if (change.kind == ReasonKind::kNarrow) {
      Spend(std::ssize(change.cells));
      if (std::ranges::count(change.cells, point) > 0) return change.at;
    }
    const bool is_met = change.kind == ReasonKind::kBlocked
                            ? view_.overlay().WallAt(change.blocked_index)->area.Contains(cell)
                            : change.kind == ReasonKind::kTerrain &&
                                  std::ranges::find(rules_.terrains, change.terrain, &Terrain::name)
                                          ->symbols.find(symbol) != std::string::npos;
    return is_met ? std::optional(point) : std::nullopt;
  }

  void MeetFence(Coord a, Coord b) {
    if (frame_.ReadsBefore(b, a)) std::swap(a, b);
    const Reason fence = {
        .kind = ReasonKind::kFence, .at = frame_.Show(a), .cells = {frame_.Show(b)}};
    if (has_all_fences_ && fences_.emplace(a.x, a.y, b.x, b.y).second) met_.push_back(fence);
    Take([&](const Reason& change) {
      return change == fence ? std::optional(fence.at) : std::nullopt;
    });
  }

  const PositionView& view_;
  const Frame& frame_;
  const World& changed_;
  const Rules& rules_;
  const std::vector<Coord> footprint_;
  const bool has_all_fences_;
  const bool has_all_links_;
  std::vector<Reason> left_;
  std::vector<Reason> met_;
  std::set<std::tuple<int, int, int, int>> fences_;
};

}  // namespace

std::vector<Reason> ChangesMetBy(const Legs& legs, const PositionView& view, const World& changed,
                                 const Rules& rules, std::vector<Reason> changes) {
  ChangeMeter meter(view, changed, rules, std::move(changes));
  for (const Leg& leg : legs) {
    if (&leg != legs.data()) meter.Jump((&leg - 1)->back(), leg[0]);
    const std::vector<Coord> cells = CornersToCells(leg);
    for (size_t i = 0; i < cells.size(); ++i) {
      Spend(20);
      if (i > 0) meter.Step(cells[i - 1], cells[i] - cells[i - 1]);
      meter.Stand(cells[i]);
      if (meter.has_too_many()) return {};
    }
  }
  return meter.TakeMet();
}

}  // namespace gridwend::core
