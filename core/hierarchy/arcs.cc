#include <algorithm>
#include <bit>

#include "core/base/interrupt.h"
#include "core/hierarchy/piece_builder.h"

namespace gridwend::core {
namespace {

template <typename Cost>
SeamMatrix<Cost> ReadSeamMatrix(Workshop<Cost>& shop, const Piece<Cost>& piece, Heading heading) {
  const int posts = piece.seam.posts();
  SeamMatrix<Cost> matrix = {.posts = posts, .stride = (BlocksOf(posts) + 1) * kLanes};
  matrix.costs = shop.TakeCosts(static_cast<size_t>(posts) * matrix.stride + kLanes) + kLanes;
  matrix.halves = shop.arena.template Take<uint8_t>(size_t{2} * posts * BlocksOf(posts));

  const Arena::Scope scope(shop.arena);
  std::vector<Kinks<Cost>> kinks;
  std::vector<RowReader<Cost>> readers;
  kinks.reserve(piece.kids.size());
  readers.reserve(piece.kids.size());
  for (const Kid<Cost>& kid : piece.kids) {
    Kinks<Cost>& own = kinks.emplace_back(kid.piece->crossings.kinks.UnpackRows(kid.seam_gates));
    std::erase_if(own, [&](const Kink<Cost>& kink) { return kink.column >= kid.seam_gates; });
    if (heading == Heading::kToward) own = Transposed(own, kid.seam_gates);
    readers.emplace_back(shop, own, kid.seam_gates);
  }
  Cost* row = shop.TakeCosts(posts);
  const std::array<Cost*, 2> by_half = {shop.TakeCosts(posts), shop.TakeCosts(posts)};
  for (int post = 0; post < posts; ++post) {
    for (int half = 0; half < 2; ++half) {
      const auto [kid, gate] = piece.seam.GateAt(post, half);
      readers[kid].Read(gate, row);
      if (piece.crossings.traits.is_directed)
        std::replace(row, row + piece.kids[kid].seam_gates, kFar<Cost>, kUnreached<Cost>);
      shop.kernels.scatter(piece.kids[kid].runs, row, posts, by_half[half]);
    }
    shop.kernels.merge_halves(by_half[0], by_half[1], post, matrix);
  }
  return matrix;
}

// Collects a seam's tiles.
template <typename Cost>
class ArcsWriter {
 public:
  explicit ArcsWriter(const SeamMatrix<Cost>& matrix) : matrix_(matrix) {}

  // Source blocks come in order.
  void Add(int source_block, std::span<const KeptArcs> kept) {
    for (const int beats : {0b01, 0b11, 0b10, 0b00}) {
      starts_.push_back(tiles_.size());
      for (size_t block = 0; block < kept.size(); ++block) {
        if (kept[block].sources != 0 && kept[block].beats == beats)
          AddTile(source_block, block, kept[block].sources);
      }
    }
  }

  Arcs<Cost> Finish() {
    const uint32_t count = tiles_.size();
    starts_.push_back(count);
    for (uint32_t index = 0; index < count; ++index) {
      ArcTile& tile = tiles_[index];
      tile.first_vector = std::has_single_bit(tile.sources) ? index : tile.first_vector + count;
    }
    bounds_.costs.insert(bounds_.costs.end(), own_.costs.begin(), own_.costs.end());
    bounds_.halves.insert(bounds_.halves.end(), own_.halves.begin(), own_.halves.end());
    auto [storage, costs, tiles, starts, halves] = Storage::Of(
        std::span{bounds_.costs}, std::span{tiles_}, std::span{starts_}, std::span{bounds_.halves});
    return {{reinterpret_cast<const Cost*>(costs.data()), tiles.data(), starts.data(),
             BlocksOf(matrix_.posts), static_cast<int>(count)},
            halves.data(),
            std::move(storage)};
  }

 private:
  using Vector = std::array<Cost, kLanes>;
  struct Vectors {
    std::vector<Vector> costs;
    std::vector<uint8_t> halves;
  };

  // The bound of a tile with one source is also its vector.
  void AddTile(uint32_t source_block, uint32_t block, uint32_t sources) {
    tiles_.push_back({source_block, block, sources, static_cast<uint32_t>(own_.costs.size())});
    Vector bound;
    bound.fill(kUnreached<Cost>);
    uint8_t in_second_half = 0;
    for (uint32_t bits = sources; bits != 0; bits &= bits - 1) {
      const int source = source_block * kLanes + std::countr_zero(bits);
      Vector costs;
      std::copy_n(matrix_.Row(source) + block * kLanes, kLanes, costs.begin());
      for (int lane = 0; lane < kLanes; ++lane) bound[lane] = std::min(bound[lane], costs[lane]);
      in_second_half = matrix_.Halves(source, block)[1];
      if (std::has_single_bit(sources)) break;
      own_.costs.push_back(costs);
      own_.halves.push_back(in_second_half);
    }
    bounds_.costs.push_back(bound);
    bounds_.halves.push_back(in_second_half);
  }

  const SeamMatrix<Cost>& matrix_;
  std::vector<ArcTile> tiles_;
  std::vector<uint32_t> starts_;
  Vectors bounds_;
  Vectors own_;
};

template <typename Cost>
Arcs<Cost> MakeArcs(Workshop<Cost>& shop, const SeamMatrix<Cost>& matrix,
                    const SeamMatrix<Cost>& transposed) {
  const int posts = matrix.posts;
  Cost* from_before = shop.TakeCosts(posts);
  Cost* from_after = shop.TakeCosts(posts);
  FillCosts(posts, kUnreached<Cost>, from_before);
  FillCosts(posts, kUnreached<Cost>, from_after);
  for (int post = 1; post < posts; ++post) {
    from_before[post] = matrix.Row(post - 1)[post];
    from_after[post - 1] = matrix.Row(post)[post - 1];
  }
  ArcsWriter<Cost> writer(matrix);
  std::vector<KeptArcs> kept(BlocksOf(posts));
  for (int block = 0; block < BlocksOf(posts); ++block) {
    for (KeptArcs& arcs : kept) arcs = {arcs.witness};
    shop.kernels.find_arcs(matrix, transposed, {from_before, from_after}, block, kept.data());
    writer.Add(block, kept);
    Spend(int64_t{20} * posts);
  }
  return writer.Finish();
}

// A long maze can pass the range on its last seam, though no piece's matrix does.
template <typename Cost>
bool IsInRange(Workshop<Cost>& shop, const Piece<Cost>& piece, const SeamMatrix<Cost>& matrix,
               const ArcsView<Cost>& arcs) {
  Cost* costs = shop.TakeCosts(matrix.posts);
  CopyCosts(matrix.Row(0), matrix.posts, costs);
  costs[0] = 0;
  shop.kernels.close(arcs, {costs, kBothHalves, shop.TakeCosts(matrix.posts),
                            shop.TakeCosts(ClosingWork(arcs.blocks))});
  return std::none_of(costs, costs + matrix.posts,
                      [&](Cost cost) { return shop.Passes(2 * shop.kRange, cost, piece); });
}

}  // namespace

template <typename Cost>
void SetArcs(Workshop<Cost>& shop, Piece<Cost>& piece) {
  const Arena::Scope scope(shop.arena);
  const SeamMatrix<Cost> away = ReadSeamMatrix(shop, piece, Heading::kAway);
  const bool is_symmetric = shop.IsSymmetric(piece);
  const SeamMatrix<Cost> toward =
      is_symmetric ? away : ReadSeamMatrix(shop, piece, Heading::kToward);
  const Arcs<Cost>& arcs = piece.arcs[Heading::kAway] = MakeArcs(shop, away, toward);
  piece.arcs[Heading::kToward] =
      is_symmetric ? Arcs<Cost>{arcs.view, arcs.in_second_half} : MakeArcs(shop, toward, away);
  shop.out_of_range |= !IsInRange(shop, piece, away, arcs.view);
}

template void SetArcs(Workshop<int32_t>&, Piece<int32_t>&);
template void SetArcs(Workshop<int64_t>&, Piece<int64_t>&);

}  // namespace gridwend::core
