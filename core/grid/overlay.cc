#include "core/grid/overlay.h"

#include <cmath>
#include <numeric>

namespace gridwend::core {
namespace {

constexpr int kMostDenominator = 100;
// What a double may be off by. A price that is off by more would round up by a whole tick.
constexpr double kLastDigits = 1e-15;

// The least multiple of `denominator` that makes `factor` whole, or 0.
int WithDenominatorOf(double factor, int denominator) {
  for (int times = denominator; times > 0 && times <= kMostDenominator; times += denominator) {
    const double product = factor * times;
    if (std::abs(product - std::round(product)) <= product * kLastDigits) return times;
  }
  return 0;
}

}  // namespace

ObstacleSet::ObstacleSet(std::vector<Obstacle> all) : all_(std::move(all)) {
  entries_.reserve(all_.size());
  for (const Obstacle& obstacle : all_) {
    SpendOnTurn(entries_.size(), 30);
    const Box bounds = obstacle.area.Bounds();
    const int shift = std::max<int>(
        kSmallestShift, std::bit_width<unsigned>(std::max(bounds.width, bounds.height) - 1));
    shifts_ |= 1U << shift;
    entries_.push_back({SquareOf(shift, bounds.x >> shift, bounds.y >> shift),
                        static_cast<uint32_t>(entries_.size()), bounds});
    if (obstacle.is_wall()) {
      ++walls_;
    } else {
      dearest_ = std::max(dearest_, obstacle.factor);
      denominator_ = WithDenominatorOf(obstacle.factor, denominator_);
    }
  }
  std::ranges::sort(entries_, Spending(std::less()),
                    [](const Entry& entry) { return uint64_t{entry.square} << 32 | entry.index; });
}

Overlay::Overlay(std::shared_ptr<const ObstacleSet> own, std::shared_ptr<const ObstacleSet> shared)
    : own_(std::move(own)), shared_(std::move(shared)) {
  for (const ObstacleSet* set : {own_.get(), shared_.get()}) {
    if (set == nullptr) continue;
    dearest_ = std::max(dearest_, set->dearest());
    denominator_ = std::lcm(denominator_, set->denominator());
  }
}

Overlay Overlay::SeenFrom(Coord start, const Mobility& mobility) const {
  const Lattice& lattice = mobility.lattice;
  Overlay seen = *this;
  ForEachOver(lattice.CellsUnder(Box::Of(start), mobility.size), [&](const Obstacle& obstacle) {
    if (obstacle.is_unit && obstacle.IsUnder(start, mobility)) seen.spared_.push_back(&obstacle);
  });
  std::ranges::sort(seen.spared_, Spending(std::less()));
  return seen;
}

const Obstacle* Overlay::WallAt(size_t index) const {
  const std::span<const Obstacle> own = WallsOf(own_);
  const Obstacle& wall = index < own.size() ? own[index] : shared_->walls()[index - own.size()];
  return IsSpared(wall) ? nullptr : &wall;
}

TileCache* Overlay::SharedTilesOver(const Box& cells) const {
  if (!shared_) return nullptr;
  Spend(5 * std::ssize(spared_));
  const bool differs =
      std::ranges::any_of(
          spared_, [&](const Obstacle* unit) { return unit->area.Bounds().Overlaps(cells); }) ||
      (own_ && own_->AnyOver(cells, [](const Obstacle& /*obstacle*/) { return true; }));
  return differs ? nullptr : &shared_->tiles();
}

}  // namespace gridwend::core
