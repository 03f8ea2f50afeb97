#include "core/hierarchy/sector_tree.h"

#include <atomic>
#include <mutex>

#include "core/base/status_macros.h"
#include "core/grid/graph_counts.h"
#include "core/hierarchy/piece_builder.h"
#include "core/hierarchy/scraps.h"

namespace gridwend::core {
namespace {

template <typename Cost>
std::array<const Storage*, 8> StoragesOf(const Piece<Cost>& piece) {
  return {&piece.seam.storage,
          &piece.runs_storage,
          &piece.pivots.storage,
          &piece.crossings.storage,
          &piece.arcs[Heading::kAway].storage,
          &piece.arcs[Heading::kToward].storage,
          &piece.crossings.tables[Heading::kAway].storage,
          &piece.crossings.tables[Heading::kToward].storage};
}

// Both leave out the parts that may be shared.
template <typename Cost>
int64_t OwnBytes(const Piece<Cost>& piece) {
  return sizeof(piece) + BytesOf(piece.kids);
}

template <typename Cost>
int64_t OwnBytes(const Sector<Cost>& sector) {
  return sizeof(sector) + BytesOf(sector.pieces) + BytesOf(sector.parents[0]) +
         BytesOf(sector.parents[1]) + (sector.ground ? sector.ground->bytes() : 0);
}

// Of a sector that has just been built.
template <typename Cost>
int64_t NewBytes(const Sector<Cost>& sector) {
  int64_t bytes = OwnBytes(sector);
  for (const auto& piece : sector.pieces) {
    if (piece.use_count() > 1) continue;
    bytes += OwnBytes(*piece);
    for (const Storage* storage : StoragesOf(*piece))
      bytes += storage->is_shared() ? 0 : storage->bytes();
  }
  return bytes;
}

template <typename Cost>
void CountSectorBytes(const Sector<Cost>* sector, ByteCounter& counter) {
  if (sector == nullptr || !counter.AddOnce(sector, OwnBytes(*sector))) return;
  for (const auto& piece : sector->pieces) {
    if (!counter.AddOnce(piece.get(), OwnBytes(*piece))) continue;
    for (const Storage* storage : StoragesOf(*piece))
      counter.AddOnce(storage->id(), storage->bytes());
  }
  for (const auto& half : sector->halves) CountSectorBytes(half.get(), counter);
}

// Makes the sectors of one tree. Threads may share it. Once the costs or the memory have run out of
// range, every sector that it makes is null.
template <typename Cost>
class SectorMaker {
 public:
  using Shared = std::shared_ptr<const Sector<Cost>>;

  SectorMaker(const SectorTree& tree, const PositionView& view, DistinctSectors& distinct,
              MemoryBudget& budget)
      : ticks_(tree.ticks()),
        layout_(tree.layout()),
        view_(view),
        distinct_(std::get<Interner<Sector<Cost>>>(distinct)),
        budget_(budget) {}

  // Redoes the leaves that are `changed`, or all if there is no root.
  absl::Status Rebuild(std::span<const Box> changed, const Workers& workers, Shared& root) {
    const std::vector<int> leaves =
        layout_.BlocksOver(root ? changed : std::span(&view_.bounds(), 1));
    const auto make_leaf = [&](Coord block, const Shared& old) { return MakeLeaf(block, old); };
    const auto join = [&](const Box& range, const auto& halves, const Shared& old) {
      return Join(range, halves, old);
    };
    GRIDWEND_ASSIGN_OR_RETURN(root, RebuildTree(layout_, root, leaves, workers, make_leaf, join));
    return budget_.Reserve(0);
  }

 private:
  struct Bench {
    Arena arena;
    std::unique_ptr<Scraps> scraps = std::make_unique_for_overwrite<Scraps>();
  };

  Shared MakeLeaf(Coord block, const Shared& old) {
    if (has_failed_) return nullptr;
    const Box area = layout_.AreaOf(block);
    LeafGround ground(view_, ticks_, layout_, block);
    if (old && *old->ground == ground) return old;
    const SectorPlace place(layout_, Box::Of(block));
    std::string key = place.Key() + MakeKey(ticks_.is_symmetric(), ticks_.paid_ends());
    ground.AppendTo(key);
    return Make(std::move(key), [&](Workshop<Cost>& shop, Sector<Cost>& leaf) {
      leaf.ground = MakeMapPart<LeafGround>(std::move(ground));
      leaf.cheap = CheapGround::Of(*leaf.ground, ticks_);
      BuildLeaf(shop, place, view_, area, old.get(), leaf);
    });
  }

  Shared Join(const Box& range, const std::array<Shared, 2>& halves, const Shared& old) {
    if (has_failed_) return nullptr;
    if (old && old->halves == halves) return old;
    const SectorPlace place(layout_, range);
    return Make(place.Key() + MakeKey(halves[0].get(), halves[1].get()),
                [&](Workshop<Cost>& shop, Sector<Cost>& sector) {
                  sector.halves = halves;
                  sector.counts = halves[0]->counts + halves[1]->counts;
                  sector.cheap = halves[0]->cheap + halves[1]->cheap;
                  JoinHalves(shop, place, old.get(), sector);
                });
  }

  Shared Make(std::string key, const auto& fill) {
    Shared made = distinct_.Get(std::move(key), [&]() -> Shared {
      Bench bench = BorrowBench();
      Workshop<Cost> shop = {ticks_, bench.arena, bench.scraps.get()};
      const std::shared_ptr<Sector<Cost>> sector = MakeMapPart<Sector<Cost>>();
      fill(shop, *sector);
      const bool fits = !shop.out_of_range && budget_.Spend(NewBytes(*sector));
      if (fits) HoldMore(0);
      const std::scoped_lock lock(mutex_);
      idle_benches_.push_back(std::move(bench));
      return fits ? sector : nullptr;
    });
    if (!made) has_failed_ = true;
    return made;
  }

  Bench BorrowBench() {
    const std::scoped_lock lock(mutex_);
    // Enough for a leaf.
    if (idle_benches_.empty()) return {{256 << 10, [this](size_t bytes) { HoldMore(bytes); }}};
    Bench bench = std::move(idle_benches_.back());
    idle_benches_.pop_back();
    return bench;
  }

  void HoldMore(size_t bytes) {
    const std::scoped_lock lock(mutex_);
    UnwindIfError(budget_.Hold(arena_bytes_ += static_cast<int64_t>(bytes)));
  }

  const Ticks& ticks_;
  const BlockLayout& layout_;
  const PositionView& view_;
  Interner<Sector<Cost>>& distinct_;
  MemoryBudget& budget_;
  std::atomic<bool> has_failed_ = false;
  std::mutex mutex_;
  std::vector<Bench> idle_benches_;
  int64_t arena_bytes_ = 0;
};

// One end of a link between two leaves.
struct PortEnd {
  Coord leaf;
  Coord far_leaf;
  int weight;
};

// Of a port that is not in a band.
constexpr int kPortWeight = 4;

// `ends` are all those in `range`.
bool HasTooManyPorts(const BlockLayout& layout, const Box& range, std::span<PortEnd> ends) {
  if (std::ssize(ends) <= SectorTree::kMostPorts) return false;
  Spend(5 * std::ssize(ends));
  int weight = 0;
  for (const PortEnd& end : ends) weight += range.Contains(end.far_leaf) ? 0 : end.weight;
  if (weight > kPortWeight * SectorTree::kMostPorts) return true;
  if (IsLeaf(range)) return false;
  const Cut cut = layout.CutOf(range);
  const auto second =
      std::ranges::partition(ends, [&](const PortEnd& end) { return cut.HalfOf(end.leaf) == 0; });
  return HasTooManyPorts(layout, cut.Half(range, 0), {ends.begin(), second.begin()}) ||
         HasTooManyPorts(layout, cut.Half(range, 1), second);
}

// Whether another link lies beside it all the way, as along the edge of a world that wraps round.
// Their rows of a matrix then differ little.
bool IsInABand(const PositionView& view, const PlacedLink& link) {
  const auto before = [](Coord a, Coord b) { return ReadsBefore(a, b); };
  Spend(200);
  return std::ranges::any_of(kSteps, [&](Coord step) {
    return view.bounds().Contains(link.from + step) &&
           std::ranges::binary_search(view.world().links().EndsAt(link.from + step), link.to + step,
                                      before, &Links::End::there);
  });
}

bool HasTooManyPorts(const PositionView& view, const BlockLayout& layout) {
  const auto has_too_many = [&](bool spares_bands) {
    std::vector<PortEnd> ends;
    view.world().links().ForEach([&](const PlacedLink& link) {
      const Coord from = layout.HomeOf(link.from);
      const Coord to = layout.HomeOf(link.to);
      if (from == to || !link.Admits(view.mobility().pass)) return;
      const int weight = spares_bands && IsInABand(view, link) ? 1 : kPortWeight;
      ends.insert(ends.end(), {{from, to, weight}, {to, from, weight}});
    });
    return HasTooManyPorts(layout, layout.blocks(), ends);
  };
  // The first is the quicker, and mostly decides.
  return has_too_many(false) && has_too_many(true);
}

}  // namespace

std::string SectorPlace::Key() const {
  return MakeKey(seam_side, gated_sides, pitch, axis, line, seam_length);
}

SectorPlace::SectorPlace(const BlockLayout& layout, const Box& range) : pitch(layout.size()) {
  for (Box above = layout.blocks(); above != range;) {
    const Cut cut = layout.CutOf(above);
    const int half = cut.HalfOf(range.origin());
    seam_side = cut.SeamSide(half);
    sibling = layout.HomeAreaOf(cut.Half(above, 1 - half));
    above = cut.Half(above, half);
  }
  for (int side = 0; side < kSides; ++side) {
    if (layout.HasNeighbour(SideOf(range, side).origin(), side)) gated_sides |= 1U << side;
  }
  const Cut cut = layout.CutOf(range);
  axis = cut.axis;
  line = (cut.at - (axis == 0 ? range.x : range.y)) * pitch;
  seam_length = (axis == 0 ? range.height : range.width) * pitch + 1;
}

absl::Status SectorTree::Rebuild(const PositionView& view, std::span<const Box> changed,
                                 const Workers& workers, DistinctSectors& distinct,
                                 MemoryBudget& budget) {
  if (const Links& links = view.world().links(); links.identity() != known_links_) {
    known_links_ = links.identity();
    has_too_many_ports_ = HasTooManyPorts(view, layout_);
    if (ticks_.FitLinks(links, view.mobility()) || has_too_many_ports_) {
      narrow_ = nullptr;
      wide_ = nullptr;
    }
  }
  if (has_too_many_ports_) return absl::OkStatus();
  // A hop is there only while both of its ends are open.
  std::vector<Box> touched;
  if (view.has_links() && has_sectors()) {
    touched.assign(changed.begin(), changed.end());
    for (const Box& area : changed) {
      view.world().links().ForEachRowOfEnds(area, [&](std::span<const Links::End> ends) {
        for (const Links::End& end : ends) touched.push_back(Box::Of(end.there));
      });
    }
    changed = touched;
  }
  // Dearer steps would leave each column of a table in a block of its own.
  if (!wide_ && ticks_.dearest_step() <= std::numeric_limits<HalfCost<int32_t>>::max()) {
    GRIDWEND_RETURN_IF_ERROR(
        SectorMaker<int32_t>(*this, view, distinct, budget).Rebuild(changed, workers, narrow_));
    if (narrow_) return absl::OkStatus();
  }
  return SectorMaker<int64_t>(*this, view, distinct, budget).Rebuild(changed, workers, wide_);
}

GraphCounts SectorTree::counts() const {
  return VisitRoot([](const auto* root) { return root != nullptr ? root->counts : GraphCounts{}; });
}

void SectorTree::CountBytes(ByteCounter& counter) const {
  VisitRoot([&](const auto* root) { CountSectorBytes(root, counter); });
}

}  // namespace gridwend::core
