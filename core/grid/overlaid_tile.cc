#include "core/grid/overlaid_tile.h"

#include <bit>
#include <bitset>

#include "absl/container/flat_hash_map.h"
#include "core/grid/clearance.h"

namespace gridwend::core {
namespace {

// The positions of a tile's surroundings that walls close.
class ClosedPositions {
 public:
  explicit ClosedPositions(Coord origin) : around_(PositionTile::Surroundings(origin)) {}

  bool empty() const { return first_row_ > last_row_; }

  void Add(const Lattice& lattice, const Area& positions) {
    const Box rows = positions.box.Grown(positions.margin, positions.margin);
    for (int y = std::max(rows.y, around_.y); y < std::min(rows.bottom(), around_.bottom()); ++y) {
      const Box row = lattice.RowWithin(positions, 0, y).Intersect(around_);
      if (row.empty()) continue;
      rows_[y - around_.y] |= ~Row() >> (kSide - row.width) << (row.x - around_.x);
      first_row_ = std::min(first_row_, y - around_.y);
      last_row_ = std::max(last_row_, y - around_.y);
    }
    Spend(10 * std::min(rows.height, kSide));
  }

  // Calls `visit(position, is_closed, beside)` for each position of the tile that is one of them or
  // lies next to one. `beside` has a bit for each direction in which it does.
  template <typename Visit>
  void ForEachNear(const Visit& visit) const {
    for (int y = std::max(first_row_ - 1, 1); y <= std::min(last_row_ + 1, kSide - 2); ++y) {
      if ((rows_[y - 1] | rows_[y] | rows_[y + 1]).none()) continue;
      const auto shifted = [&](Coord step) {
        return (rows_[y + step.y] >> (1 + step.x) & Row(UINT64_MAX)).to_ullong();
      };
      const uint64_t closed = shifted({});
      std::array<uint64_t, kDirections> beside{};
      uint64_t near = closed;
      for (int direction = 0; direction < kDirections; ++direction)
        near |= beside[direction] = shifted(kSteps[direction]);
      Spend(20 + 20 * std::popcount(near));
      for (; near != 0; near &= near - 1) {
        const int x = std::countr_zero(near);
        unsigned directions = 0;
        for (int direction = 0; direction < kDirections; ++direction)
          directions |= (beside[direction] >> x & 1) << direction;
        visit(around_.origin() + Coord{x + 1, y}, (closed >> x & 1) != 0, directions);
      }
    }
  }

 private:
  static constexpr int kSide = PositionTile::kSide + 2;
  using Row = std::bitset<kSide>;

  Box around_;
  int first_row_ = kSide;
  int last_row_ = -1;
  std::array<Row, kSide> rows_{};
};

// The diagonal steps from an open position that need a way round, and have lost it. `closed` has a
// bit for each direction in which a position has been closed.
unsigned LostDiagonals(const PositionView& plain, Coord at, unsigned moves, unsigned closed) {
  const Diagonals rule = plain.lattice().diagonals();
  const auto sides = static_cast<uint8_t>(closed & 0x55);
  const unsigned passing = moves & (std::rotl(sides, 1) | std::rotr(sides, 1));
  if (rule != Diagonals::kOneSide) return rule == Diagonals::kStrict ? passing : 0;
  unsigned lost = 0;
  for (unsigned left = passing; left != 0; left &= left - 1) {
    const int direction = std::countr_zero(left);
    const auto goes_round = [&](int turn) {
      const int first = (direction + turn) & 7;
      return ((moves & ~closed) >> first & 1) != 0 &&
             plain.IsLegalStep(at + kSteps[first], kSteps[(direction - turn) & 7]);
    };
    if (!goes_round(1) && !goes_round(-1)) lost |= 1U << direction;
  }
  return lost;
}

void Reweigh(const Box& area, const std::vector<double>& weights, PositionTile& tile) {
  if (tile.weight_indices.empty()) {
    tile.weights = {tile.only_weight};
    tile.weight_indices.resize(tile.moves.size());
  }
  absl::flat_hash_map<double, uint16_t> indices;
  for (const double weight : tile.weights) indices.emplace(weight, indices.size());
  double last_weight = kInfinity;
  uint16_t last_index = 0;
  const double* weight = weights.data();
  for (int y = area.y; y < area.bottom(); ++y) {
    uint16_t* row = &tile.weight_indices[PositionTile::IndexOf({area.x, y})];
    for (int x = 0; x < area.width; ++x, ++weight) {
      if (*weight != last_weight && *weight != kInfinity) {
        const auto [entry, is_new] = indices.try_emplace(*weight, tile.weights.size());
        if (is_new) tile.weights.push_back(*weight);
        last_weight = *weight;
        last_index = entry->second;
      }
      row[x] = last_index;
    }
  }
}

}  // namespace

std::shared_ptr<const PositionTile> LayOverTile(const PositionView& plain, const Overlay& overlay,
                                                Coord origin) {
  const Mobility& mobility = plain.mobility();
  const Box own = {origin.x, origin.y, PositionTile::kSide, PositionTile::kSide};
  ClosedPositions closed(origin);
  std::optional<Box> dearer;
  if (overlay.fence_factor && plain.world().fence_count() > 0) dearer = own;
  overlay.ForEachOver(PositionTile::CellsUnder(origin, mobility), [&](const Obstacle& obstacle) {
    if (obstacle.is_wall()) {
      closed.Add(mobility.lattice, mobility.lattice.PositionsOver(obstacle.area, mobility.size));
    } else if (const Box part = mobility.PositionsOver(obstacle.area).Intersect(own);
               !part.empty() && obstacle.factor > 1) {
      dearer = part.Enclose(dearer.value_or(part));
    }
  });
  if (closed.empty() && !dearer) return nullptr;

  Spend(1000);
  const std::shared_ptr<PositionTile> tile = MakeMapPart<PositionTile>(plain.TileAt(origin));
  if (dearer) Reweigh(*dearer, ComputeWeights(plain.world(), mobility, overlay, *dearer), *tile);
  closed.ForEachNear([&](Coord at, bool is_closed, unsigned beside) {
    if (is_closed) return tile->Close(at);
    const unsigned moves = tile->moves[PositionTile::IndexOf(at)];
    tile->Forbid(at, beside | LostDiagonals(plain, at, moves, beside));
  });
  return tile;
}

}  // namespace gridwend::core
