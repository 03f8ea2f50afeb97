#include "core/crowd/surveyor.h"

#include <algorithm>
#include <utility>

#include "core/search/outline_sweep.h"

namespace gridwend::core::crowd {

bool Aim::Holds(Coord position) const {
  if (is_exact()) return position == goal;
  const PositionView& view = kind->view();
  return view.lattice().SquaredDistance(view.frame().AreaOf(goal), position) <=
         SquaredRadius(within);
}

bool Surveyor::TurnTo(const Aim& aim) {
  if (aim == aim_) return false;
  aim_ = aim;
  begun_ = Method::kNone;
  areas_.reset();
  sources_.reset();
  reach_.reset();
  rims_.clear();
  const PositionView& view = kind().view();
  if (!aim.is_exact()) {
    areas_.emplace(view, TargetRule{{view.frame().AreaOf(aim.goal)}, SquaredRadius(aim.within)});
    areas_->ListRims(rims_);
  } else if (view.IsOpen(aim.goal)) {
    rims_.push_back(aim.goal);
  }
  if (rims_.empty()) return true;
  sources_.emplace(kind().grounds().layout(), view.mobility(), aim.goal, rims_);
  reach_.emplace(kind().map(), rims_);
  return true;
}

bool Surveyor::Reaches(Coord position) {
  return aim_.Holds(position) || (reach_ && reach_->From(position));
}

PackedField Surveyor::Read(Coord leaf, int margin) {
  std::optional<PackedField> field;
  if (sources_) {
    if (begun_ <= Method::kDescent && kind().map().keeps_costs()) field = Descend(leaf);
    if (!field && begun_ <= Method::kNarrowSearch) field = Search<int32_t>(leaf, margin);
    if (!field && begun_ <= Method::kWideSearch) field = Search<int64_t>(leaf, margin);
  }
  return field ? *std::move(field) : SearchGrid(leaf);
}

std::vector<Coord> Surveyor::TargetsIn(const Box& area) const {
  std::vector<Coord> targets;
  if (areas_) {
    areas_->AppendWithin(area, targets);
  } else if (area.Contains(aim_.goal)) {
    targets = rims_;
  }
  return targets;
}

std::optional<PackedField> Surveyor::Descend(Coord leaf) {
  const SectorTree& tree = *kind().map().tree();
  LeafGrounds& grounds = kind().grounds();
  const std::vector<Coord> targets = TargetsIn(grounds.layout().AreaOf(leaf));
  const DescendedLeaf descended = tree.VisitRoot([&]<typename Cost>(const Sector<Cost>* root) {
    Descent<Cost>& descent = scratch_.Get<ByHeading<Descent<Cost>>>()[Heading::kToward];
    if (std::exchange(begun_, Method::kDescent) != Method::kDescent)
      descent.Begin(tree, *root, *sources_, Heading::kToward);
    return DescendedLeaf(descent, leaf, targets);
  });
  const LeafGround& ground = grounds.Read(leaf);
  const auto sweep = [&](auto& field) -> std::optional<PackedField> {
    if (descended.Sweep(grounds, ground, field, [&](Coord at) { return Reaches(at); }) ==
        Swept::kOutOfRange)
      return std::nullopt;
    return PackedField(field.costs(), grounds.ticks().CostOf(1));
  };
  std::optional<PackedField> field = sweep(scratch_.Get<LeafField<int32_t>>());
  return field ? std::move(field) : sweep(scratch_.Get<LeafField<int64_t>>());
}

template <typename Cost>
std::optional<PackedField> Surveyor::Search(Coord leaf, int margin) {
  LeafGrounds& grounds = kind().grounds();
  if (!grounds.Suit<Cost>()) return std::nullopt;
  LeafSearch<Cost>& search = scratch_.Get<ByHeading<LeafSearch<Cost>>>()[Heading::kToward];
  const Box area = grounds.layout().AreaOf(leaf);
  const Method method =
      sizeof(Cost) == sizeof(int32_t) ? Method::kNarrowSearch : Method::kWideSearch;
  if (std::exchange(begun_, method) != method || bearing_.Intersect(area) != area) {
    bearing_ = area.Grown(margin, margin);
    search.Begin(grounds, Heading::kToward, *sources_, {bearing_});
  }
  LeafField<Cost>& field = scratch_.Get<LeafField<Cost>>();
  const LeafGround& ground = grounds.Read(leaf);
  field.Begin(ground, area.origin(), grounds.ticks(), Heading::kToward);
  for (const Coord target : TargetsIn(area)) field.Seed(target, 0);
  Cost dearest = 0;
  ForEachEntry(grounds, leaf, [&](Coord at) {
    if (aim_.Holds(at) || (search.CostAt(at) >= kUnswept<Cost> && !Reaches(at))) return;
    const Cost cost = search.Settle(at);
    dearest = std::max(dearest, cost);
    field.Seed(at, cost);
  });
  if (search.may_be_out_of_range() || !ground.HasRoomFrom(dearest, kUnswept<Cost>))
    return std::nullopt;
  Spend(4000);
  field.Sweep(ActiveKernels<Cost>());
  return PackedField(field.costs(), grounds.ticks().CostOf(1));
}

PackedField Surveyor::SearchGrid(Coord leaf) {
  const PositionView& view = kind().view();
  const Box area = kind().grounds().layout().AreaOf(leaf);
  GridSearch& search = scratch_.grid;
  if (std::exchange(begun_, Method::kGrid) != Method::kGrid) {
    search.Begin(view, view.bounds(), Heading::kToward);
    for (const Coord rim : rims_) search.AddSource(rim, 0);
    search.Run([](Coord /*position*/) { return 0.0; }, kInfinity,
               [](Coord /*position*/, const GridSearch::Cell& /*cell*/) { return true; });
  }
  Spend(10'000);
  std::vector<double> costs(area.height * kLeafSide, kInfinity);
  for (int y = 0; y < area.height; ++y) {
    for (int x = 0; x < area.width; ++x) {
      if (const GridSearch::Cell* cell = search.Settled(area.origin() + Coord{x, y}))
        costs[LeafIndex(x, y)] = cell->cost;
    }
  }
  for (const Coord target : TargetsIn(area))
    costs[LeafIndex(target.x - area.x, target.y - area.y)] = 0;
  return PackedField(costs);
}

}  // namespace gridwend::core::crowd
