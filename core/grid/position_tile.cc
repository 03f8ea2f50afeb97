#include "core/grid/position_tile.h"

#include <bit>
#include <cstring>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/grid/clearance.h"

namespace gridwend::core {
namespace {

constexpr int kTileSide = PositionTile::kSide;
constexpr int kSurroundedSide = kTileSide + 2;

using ShiftedRow = Lattice::ShiftedRow;

// Where `is_set` holds for the indices of one row of the surroundings.
ShiftedRow ReadRow(int y, const auto& is_set) {
  const int first = y * kSurroundedSide;
  uint64_t bits = 0;
  for (int x = 0; x < kTileSide; ++x) bits |= uint64_t{is_set(first + x + 1)} << x;
  return {bits << 1 | uint64_t{is_set(first)}, bits,
          bits >> 1 | uint64_t{is_set(first + kTileSide + 1)} << (kTileSide - 1)};
}

void Transpose(PositionTile::Bits& bits) {
  uint64_t mask = 0xffffffffU;
  for (int span = kTileSide / 2; span != 0; span /= 2, mask ^= mask << span) {
    for (int row = 0; row < kTileSide; row = (row + span + 1) & ~span) {
      const uint64_t swapped = (bits[row] >> span ^ bits[row + span]) & mask;
      bits[row] ^= swapped << span;
      bits[row + span] ^= swapped;
    }
  }
}

// Eight bits, each as the low bit of a byte.
constexpr auto kBitsAsBytes = [] {
  std::array<uint64_t, 256> table{};
  for (size_t bits = 0; bits < table.size(); ++bits) {
    std::array<uint8_t, 8> bytes{};
    for (size_t bit = 0; bit < bytes.size(); ++bit) bytes[bit] = bits >> bit & 1;
    table[bits] = std::bit_cast<uint64_t>(bytes);
  }
  return table;
}();

void FillSteps(const Footing& footing, const Lattice& lattice, PositionTile& tile) {
  std::array<Lattice::Row, kSurroundedSide> rows{};
  for (int y = 0; y < kSurroundedSide; ++y) {
    rows[y].open = ReadRow(y, [&](int index) { return footing.weights[index] < kInfinity; });
    for (int side = 0; side < kDirections && !footing.fenced.empty(); ++side) {
      if (!lattice.IsSide(kSteps[side])) continue;
      rows[y].fenced[side] =
          ReadRow(y, [&](int index) { return (footing.fenced[index] >> side & 1) != 0; });
    }
  }
  for (int y = 0; y < kTileSide; ++y) {
    std::array<uint64_t, kDirections> legal{};
    std::array<uint64_t, kTileSide / 8> moves{};
    for (int direction = 0; direction < kDirections; ++direction) {
      legal[direction] = lattice.LegalSteps(&rows[y + 1], direction);
      for (size_t byte = 0; byte < moves.size(); ++byte) {
        moves[byte] |= kBitsAsBytes[legal[direction] >> (8 * byte) & 0xff] << direction;
      }
    }
    std::memcpy(&tile.moves[y * kTileSide], moves.data(), kTileSide);
    tile.open[y] = rows[y + 1].open[1];
    tile.lines[0][y] = legal[0];
    tile.lines[1][y] = std::rotr(legal[1], y);
    tile.lines[2][y] = legal[2];
    tile.lines[3][y] = std::rotl(legal[3], y);
  }
  for (int direction = 1; direction < 4; ++direction) Transpose(tile.lines[direction]);
}

void FillWeights(const std::vector<double>& weights, PositionTile& tile) {
  absl::flat_hash_map<double, uint16_t> indices;
  tile.weight_indices.resize(tile.moves.size());
  double last_weight = kInfinity;
  uint16_t last_index = 0;
  for (int y = 0; y < kTileSide; ++y) {
    for (int x = 0; x < kTileSide; ++x) {
      const double weight = weights[(y + 1) * kSurroundedSide + x + 1];
      if (weight != last_weight && weight != kInfinity) {
        const auto [entry, is_new] = indices.try_emplace(weight, tile.weights.size());
        if (is_new) tile.weights.push_back(weight);
        last_weight = weight;
        last_index = entry->second;
      }
      tile.weight_indices[y * kTileSide + x] = last_index;
    }
  }
  if (tile.weights.size() > 1) return;
  if (!tile.weights.empty()) tile.only_weight = tile.weights[0];
  tile.weights = MapVector<double>();
  tile.weight_indices = MapVector<uint16_t>();
}

}  // namespace

std::shared_ptr<const PositionTile> PositionTile::Build(const World& world,
                                                        const Mobility& mobility,
                                                        const Overlay& overlay, Coord origin) {
  const Footing footing = ComputeFooting(world, mobility, overlay, Surroundings(origin));
  std::shared_ptr<PositionTile> tile = MakeMapPart<PositionTile>();
  FillSteps(footing, mobility.lattice, *tile);
  tile->only_weight = mobility.cheapest;
  if (!mobility.uniform() || overlay.changes_costs()) FillWeights(footing.weights, *tile);
  return tile;
}

}  // namespace gridwend::core
