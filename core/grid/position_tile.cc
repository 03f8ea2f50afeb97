#include "core/grid/position_tile.h"

#include <bit>
#include <cstring>

#include "core/grid/clearance.h"

namespace gridwend::core {
namespace {

constexpr int kTileSide = PositionTile::kSide;
constexpr int kSurroundedSide = kTileSide + 2;

using ShiftedRow = Lattice::ShiftedRow;

// One bit of each byte of a row of the surroundings.
ShiftedRow ReadRow(const auto& bytes, int y, int bit) {
  static_assert(std::endian::native == std::endian::little);
  const auto* row = &bytes[ptrdiff_t{y} * kSurroundedSide];
  uint64_t bits = 0;
  for (int x = 0; x < kTileSide; x += 8) {
    uint64_t eight = 0;
    std::memcpy(&eight, row + 1 + x, sizeof(eight));
    bits |= (eight >> bit & 0x0101010101010101U) * 0x0102040810204080U >> 56 << x;
  }
  const auto bit_at = [&](int x) { return uint64_t{static_cast<uint8_t>(row[x])} >> bit & 1; };
  return {bits << 1 | bit_at(0), bits, bits >> 1 | bit_at(kTileSide + 1) << (kTileSide - 1)};
}

// Swaps the fields of `a` that lie `kSpan` bits above `kMask` with those of `b` that lie in it.
template <int kSpan>
void SwapFields(uint64_t& a, uint64_t& b) {
  constexpr uint64_t kMask = UINT64_MAX / ((uint64_t{1} << kSpan) + 1);
  const uint64_t swapped = (a >> kSpan ^ b) & kMask;
  a ^= swapped << kSpan;
  b ^= swapped;
}

template <int kSpan = kTileSide / 2>
void Transpose(PositionTile::Bits& bits) {
  for (int first = 0; first < kTileSide; first += 2 * kSpan) {
    for (int row = first; row < first + kSpan; ++row)
      SwapFields<kSpan>(bits[row], bits[row + kSpan]);
  }
  if constexpr (kSpan > 1) Transpose<kSpan / 2>(bits);
}

using BitsByDirection = std::array<PositionTile::Bits, kDirections>;

// Turns each row's eight words, a bit a position, into a byte a position: first the bits change
// places within their bytes' columns, and then the bytes.
template <int kSpan = 1>
void TransposeToBytes(BitsByDirection& words) {
  constexpr int kApart = kSpan < 8 ? kSpan : kSpan / 8;
  for (int word = 0; word < kDirections; ++word) {
    if ((word & kApart) != 0) continue;
    for (int y = 0; y < kTileSide; ++y) SwapFields<kSpan>(words[word][y], words[word + kApart][y]);
  }
  if constexpr (kSpan < 32) TransposeToBytes<2 * kSpan>(words);
}

void FillSteps(const Footing& footing, const Lattice& lattice, PositionTile& tile) {
  std::array<Lattice::Row, kSurroundedSide> rows{};
  for (int y = 0; y < kSurroundedSide; ++y) {
    rows[y].open = ReadRow(footing.grades, y, std::countr_zero(kClosedGrade));
    for (uint64_t& bits : rows[y].open) bits = ~bits;
    for (int side = 0; side < kDirections && !footing.fenced.empty(); ++side) {
      if (lattice.IsSide(kSteps[side])) rows[y].fenced[side] = ReadRow(footing.fenced, y, side);
    }
  }
  BitsByDirection legal;
  for (int direction = 0; direction < kDirections; ++direction)
    lattice.FindLegalSteps(&rows[1], direction, legal[direction]);
  for (int y = 0; y < kTileSide; ++y) {
    tile.open[y] = rows[y + 1].open[1];
    tile.lines[0][y] = legal[0][y];
    tile.lines[1][y] = std::rotr(legal[1][y], y);
    tile.lines[2][y] = legal[2][y];
    tile.lines[3][y] = std::rotl(legal[3][y], y);
  }
  for (int direction = 1; direction < 4; ++direction) Transpose(tile.lines[direction]);
  TransposeToBytes(legal);
  for (int y = 0; y < kTileSide; ++y) {
    for (int word = 0; word < kDirections; ++word)
      std::memcpy(&tile.moves[y * kTileSide + 8 * word], &legal[word][y], sizeof(uint64_t));
  }
}

void FillWeights(const Footing& footing, PositionTile& tile) {
  const auto row_of = [&](ptrdiff_t y) { return &footing.grades[(y + 1) * kSurroundedSide + 1]; };
  constexpr uint8_t kIfOpen = kClosedGrade - 1;
  uint8_t least = kClosedGrade;
  uint8_t most = 0;
  for (int y = 0; y < kTileSide; ++y) {
    for (const uint8_t grade : std::span<const uint8_t, kTileSide>(row_of(y), kTileSide)) {
      least = std::min(least, grade);
      most = std::max<uint8_t>(most, grade & kIfOpen);
    }
  }
  if (least >= most) {
    tile.only_weight = footing.weights[most];
    return;
  }
  tile.weights.assign(footing.weights.begin(), footing.weights.begin() + most + 1);
  tile.weight_indices.resize(tile.moves.size());
  uint16_t* out = tile.weight_indices.data();
  for (int y = 0; y < kTileSide; ++y) {
    out = std::transform(row_of(y), row_of(y) + kTileSide, out,
                         [](uint8_t grade) { return grade & kIfOpen; });
  }
}

}  // namespace

std::shared_ptr<const PositionTile> PositionTile::Build(const World& world,
                                                        const Mobility& mobility, Coord origin,
                                                        bool minds_fences) {
  const Footing footing = ComputeFooting(world, mobility, minds_fences, Surroundings(origin));
  std::shared_ptr<PositionTile> tile = MakeMapPart<PositionTile>();
  FillSteps(footing, mobility.lattice, *tile);
  tile->only_weight = mobility.cheapest;
  if (footing.weights.size() > 1) FillWeights(footing, *tile);
  return tile;
}

void PositionTile::Forbid(Coord p, unsigned directions) {
  const int x = p.x & (kSide - 1);
  const int y = p.y & (kSide - 1);
  moves[IndexOf(p)] &= ~directions;
  lines[0][y] &= ~(uint64_t{directions & 1} << x);
  for (int direction = 1; direction < 4; ++direction) {
    lines[direction][(x - kSteps[direction].x * y) & (kSide - 1)] &=
        ~(uint64_t{directions >> direction & 1} << y);
  }
}

void PositionTile::Close(Coord p) {
  Forbid(p, UINT8_MAX);
  open[p.y & (kSide - 1)] &= ~(uint64_t{1} << (p.x & (kSide - 1)));
}

}  // namespace gridwend::core
