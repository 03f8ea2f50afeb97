#pragma once

#include <cstdint>
#include <span>

#include "core/base/paged_array.h"
#include "core/crowd/unit.h"

namespace gridwend::core::crowd {

// One unit, or none, for each cell. Its memory follows the cells that have had one.
class Board {
 public:
  // It borrows `units`.
  Board(const Box& bounds, std::span<Unit> units) : units_(units.data()) {
    cells_.Begin(bounds.width, bounds.height);
  }

  // Cells lie on the plane.
  [[gnu::always_inline]] Unit* At(Coord cell) const {
    const uint32_t* number = cells_.Find(IndexOf(cell));
    return number != nullptr && *number != 0 ? units_ + (*number - 1) : nullptr;
  }

  // The first unit on one of `cells`, which are offsets from `position`, for which `holds(unit)`.
  Unit* Find(Coord position, std::span<const Coord> cells, const auto& holds) const {
    SpendOn(cells);
    for (const Coord cell : cells) {
      if (Unit* unit = At(position + cell); unit != nullptr && holds(*unit)) return unit;
    }
    return nullptr;
  }
  // Whether `holds(other)` for any other unit that a move of `unit` walks into.
  bool AnyInWay(const Unit& unit, const Move& move, const auto& holds) const {
    const auto counts = [&](Unit& other) { return &other != &unit && holds(other); };
    return Find(move.to, unit.kind->entered(move.direction), counts) != nullptr;
  }
  bool AnyInWay(const Unit& unit, const Move& move) const {
    return AnyInWay(unit, move, [](const Unit& /*other*/) { return true; });
  }
  bool IsClear(Coord position, const Kind& kind) const {
    return Find(position, kind.cells(), [](const Unit& /*unit*/) { return true; }) == nullptr;
  }

  // Brings the rows round a cell into the cache, as far as its page has them. GCC drops a
  // call that only prefetches, unless it is inlined.
  [[gnu::always_inline]] void Prefetch(Coord cell) const {
    constexpr int kSide = PagedArray<uint32_t>::kPageSide;
    const uint32_t* number = cells_.Find(IndexOf(cell));
    if (number == nullptr) return;
    __builtin_prefetch(number);
    if (cell.y % kSide > 0) __builtin_prefetch(number - kSide);
    if (cell.y % kSide < kSide - 1) __builtin_prefetch(number + kSide);
  }

  // Each writes the cells under the unit's footprint at `position`.
  void Put(const Unit& unit, Coord position) { Fill(unit, position, unit.index + 1); }
  void Lift(const Unit& unit, Coord position) { Fill(unit, position, 0); }

 private:
  // Callers count the time of a few cells themselves.
  static void SpendOn(std::span<const Coord> cells) {
    if (cells.size() > 16) Spend(3 * std::ssize(cells));
  }
  size_t IndexOf(Coord cell) const { return cells_.IndexOf(cell.x, cell.y); }
  void Fill(const Unit& unit, Coord position, uint32_t number) {
    SpendOn(unit.kind->cells());
    for (const Coord cell : unit.kind->cells()) cells_[IndexOf(position + cell)] = number;
  }

  Unit* units_;
  // A unit's index plus 1, or 0.
  PagedArray<uint32_t> cells_;
};

}  // namespace gridwend::core::crowd
