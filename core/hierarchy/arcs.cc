#include <algorithm>
#include <bit>

#include "core/base/interrupt.h"
#include "core/hierarchy/piece_builder.h"

namespace gridwend::core {
namespace {

// Those of the costs between its seam gates.
template <typename Cost>
Kinks<Cost> SeamKinksOf(Workshop<Cost>& shop, const Piece<Cost>& piece) {
  Kinks<Cost> kinks = piece.crossings.kinks.UnpackRows(piece.seam_gates, shop.scraps);
  size_t count = 0;
  for (const Kink<Cost> kink : kinks) {
    kinks[count] = kink;
    count += static_cast<size_t>(kink.column < piece.seam_gates);
  }
  kinks.resize(count);
  return kinks;
}

// Gives the rows of the costs between a kid's seam gates, laid along the seam, by rising post.
template <typename Cost>
class SeamRowReader {
 public:
  SeamRowReader(Workshop<Cost>& shop, const Kid<Cost>& kid, int posts, Heading heading)
      : costs_(shop.TakeCosts(posts)), is_backward_(kid.runs.descending), kinks_(shop.scraps) {
    const Arena::Scope scope(shop.arena);
    const int gates = kid.seam_gates;
    Kinks<Cost> kinks = SeamKinksOf(shop, *kid.piece);
    if (heading == Heading::kToward) kinks = Transposed(kinks, gates);
    Cost* first_row = shop.TakeCosts(gates);
    RowReader<Cost>(shop, kinks, gates).Read(is_backward_ ? gates - 1 : 0, first_row);
    shop.kernels.scatter(kid.runs, first_row, posts, costs_);

    auto* post_of = shop.arena.template Take<uint16_t>(gates);
    for (const SeamRun run : std::span(kid.runs.runs, kid.runs.count)) {
      for (int i = 0; i < run.count; ++i) post_of[run.row + i] = run.post + (is_backward_ ? -i : i);
    }
    kinks.erase(kinks.begin(), std::ranges::upper_bound(kinks, 0, {}, &Kink<Cost>::row));
    if (is_backward_) std::ranges::reverse(kinks);
    for (Kink<Cost>& kink : kinks) {
      kink.row = post_of[kink.row - static_cast<int>(is_backward_)];
      kink.column = post_of[kink.column] + static_cast<int>(is_backward_);
    }
    kinks_ = std::move(kinks);
  }

  HalfRow<Cost> Next(int post) {
    const size_t first = next_;
    Cost total = 0;
    for (; next_ < kinks_.size() && kinks_[next_].row == post; ++next_)
      total += kinks_[next_].value;
    return {costs_, is_backward_ ? -total : 0, std::span(kinks_).subspan(first, next_ - first)};
  }

 private:
  Cost* costs_;
  bool is_backward_;
  // By posts. Going backward, a kink is taken off the columns before it.
  Kinks<Cost> kinks_;
  size_t next_ = 0;
};

template <typename Cost>
SeamMatrix<Cost> ReadSeamMatrix(Workshop<Cost>& shop, const Piece<Cost>& piece, Heading heading) {
  const int posts = piece.seam.posts();
  SeamMatrix<Cost> matrix = {.posts = posts, .stride = (BlocksOf(posts) + 1) * kLanes};
  matrix.costs = shop.TakeCosts(static_cast<size_t>(posts) * matrix.stride + kLanes) + kLanes;
  matrix.halves = shop.arena.template Take<uint8_t>(size_t{2} * posts * BlocksOf(posts));

  const Arena::Scope scope(shop.arena);
  std::pmr::vector<SeamRowReader<Cost>> readers(shop.scraps);
  readers.reserve(piece.kids.size());
  for (const Kid<Cost>& kid : piece.kids) readers.emplace_back(shop, kid, posts, heading);
  for (int post = 0; post < posts; ++post) {
    Spend(50 + posts);
    shop.kernels.merge_halves(readers[piece.seam.GateAt(post, 0).kid].Next(post),
                              readers[piece.seam.GateAt(post, 1).kid].Next(post), post, matrix);
  }
  return matrix;
}

template <typename Cost>
bool AreEqual(const SeamMatrix<Cost>& a, const SeamMatrix<Cost>& b) {
  for (int post = 0; post < a.posts; ++post) {
    if (!std::equal(a.Row(post), a.Row(post) + a.posts, b.Row(post))) return false;
  }
  return std::equal(a.Halves(0, 0), a.Halves(a.posts, 0), b.Halves(0, 0));
}

// Collects a seam's tiles.
template <typename Cost>
class ArcsWriter {
 public:
  ArcsWriter(const SeamMatrix<Cost>& matrix, std::pmr::memory_resource* memory)
      : matrix_(matrix),
        tiles_(memory),
        starts_(memory),
        targets_(memory),
        bounds_(memory),
        own_(memory) {
    const size_t blocks = BlocksOf(matrix.posts);
    starts_.reserve(blocks * kTileGroups + 1);
    targets_.reserve(blocks);
    tiles_.reserve(4 * blocks);
    for (Vectors* vectors : {&bounds_, &own_}) {
      vectors->costs.reserve(16 * blocks);
      vectors->halves.reserve(16 * blocks);
    }
  }

  // Source blocks come in order.
  void Add(int source_block, std::span<const KeptArcs> kept) {
    targets_.clear();
    for (size_t block = 0; block < kept.size(); ++block) {
      if (kept[block].sources != 0) targets_.push_back(block);
    }
    for (const int beats : {0b01, 0b11, 0b10, 0b00}) {
      starts_.push_back(tiles_.size());
      for (const uint32_t block : targets_) {
        if (kept[block].beats == beats) AddTile(source_block, block, kept[block].sources);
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
    explicit Vectors(std::pmr::memory_resource* memory) : costs(memory), halves(memory) {}

    std::pmr::vector<Vector> costs;
    std::pmr::vector<uint8_t> halves;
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
  std::pmr::vector<ArcTile> tiles_;
  std::pmr::vector<uint32_t> starts_;
  std::pmr::vector<uint32_t> targets_;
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
  ArcsWriter<Cost> writer(matrix, shop.scraps);
  std::pmr::vector<KeptArcs> kept(BlocksOf(posts), shop.scraps);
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
bool HaveSameSeamCosts(Workshop<Cost>& shop, const Piece<Cost>& a, const Piece<Cost>& b) {
  return SeamKinksOf(shop, a) == SeamKinksOf(shop, b);
}

template <typename Cost>
void SetArcs(Workshop<Cost>& shop, Piece<Cost>& piece) {
  const Arena::Scope scope(shop.arena);
  const SeamMatrix<Cost> away = ReadSeamMatrix(shop, piece, Heading::kAway);
  const SeamMatrix<Cost> toward =
      shop.IsSymmetric(piece) ? away : ReadSeamMatrix(shop, piece, Heading::kToward);
  const bool is_symmetric = shop.IsSymmetric(piece) || AreEqual(away, toward);
  const Arcs<Cost>& arcs = piece.arcs[Heading::kAway] = MakeArcs(shop, away, toward);
  piece.arcs[Heading::kToward] =
      is_symmetric ? Arcs<Cost>{arcs.view, arcs.in_second_half} : MakeArcs(shop, toward, away);
  shop.out_of_range |= !IsInRange(shop, piece, away, arcs.view);
}

template bool HaveSameSeamCosts(Workshop<int32_t>&, const Piece<int32_t>&, const Piece<int32_t>&);
template bool HaveSameSeamCosts(Workshop<int64_t>&, const Piece<int64_t>&, const Piece<int64_t>&);
template void SetArcs(Workshop<int32_t>&, Piece<int32_t>&);
template void SetArcs(Workshop<int64_t>&, Piece<int64_t>&);

}  // namespace gridwend::core
