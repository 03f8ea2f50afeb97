#include "core/search/leaf_search.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/base/interrupt.h"

namespace gridwend::core {
namespace {

constexpr int64_t kNoCost = kUnswept<int64_t>;

int KeyOfLanding(Coord position) { return position.y << 16 | position.x; }

}  // namespace

void LeafSearch::Begin(const PositionView& view, const SectorTree& tree, Heading heading,
                       const Targets& sources, const Targets& ends, Guide guide) {
  view_ = &view;
  tree_ = &tree;
  ends_ = &ends;
  heading_ = heading;
  guide_ = std::move(guide);
  first_source_ = sources.nearest();
  fineness_ = 1 + static_cast<int64_t>(1 / Ticks::kSpread) /
                      tree.ticks().PriceOf(view.mobility().cheapest)[0];
  least_steps_ = tree.ticks().cheapest();
  if (view.mobility().least_rate < view.mobility().cheapest) {
    const double share = view.mobility().least_rate / view.mobility().cheapest;
    for (int64_t& ticks : least_steps_)
      ticks = static_cast<int64_t>(static_cast<double>(ticks) * share * (1 - Ticks::kSpread));
  }
  visits_.clear();
  if (!landings_.empty()) landings_.clear();
  outlines_.clear();
  heap_.clear();
  end_costs_.assign(ends.points().size(), kNoCost);
  ends_box_ = ends.groups()[0].box;
  for (const Targets::Group& group : ends.groups()) {
    VisitOf(group.block).ends = group.points;
    ends_box_ = ends_box_.Enclose(group.box);
  }
  for (const Targets::Group& group : sources.groups()) {
    Visit& visit = VisitOf(group.block);
    visit.sources = group.points;
    visit.has_fresh_sources = true;
    const int64_t rest = BoundByDistance(group.box) * fineness_;
    Queue({rest, rest, tree.layout().IndexOf(group.block)});
  }
}

int64_t LeafSearch::TicksFor(double cost) const {
  const double ticks =
      tree_->ticks().MostTicksFor(cost * (1 + Ticks::kSpread)) * static_cast<double>(fineness_);
  return static_cast<int64_t>(std::min<double>(ticks + 1, kNoCost));
}

// The agent's own weights keep their price, so that the guide is exact where nothing is in the way.
// Others round up, so that it is never too high.
StepTicks LeafSearch::PriceOf(double weight) const {
  const Ticks& ticks = tree_->ticks();
  const auto& own = view_->mobility().cost_of_symbol;
  if (weight == view_->mobility().cheapest || std::ranges::find(own, weight) != own.end()) {
    const StepTicks price = ticks.PriceOf(weight);
    return {price[0] * fineness_, price[1] * fineness_};
  }
  const double straight =
      ticks.MostTicksFor(weight) * static_cast<double>(fineness_) / ticks.paid_ends();
  return {static_cast<int64_t>(std::ceil(straight)),
          static_cast<int64_t>(std::ceil(straight * view_->lattice().diagonal_length()))};
}

LeafSearch::Visit& LeafSearch::VisitOf(Coord leaf) {
  const auto [entry, is_new] =
      visits_.try_emplace(tree_->layout().IndexOf(leaf), Visit{outlines_.size()});
  Spend(is_new ? 1000 : 20);
  if (is_new) outlines_.resize(outlines_.size() + kSides * (tree_->layout().size() + 1), kNoCost);
  return entry->second;
}

void LeafSearch::Queue(Entry entry) {
  heap_.push_back(entry);
  std::ranges::push_heap(heap_, std::greater());
}

bool LeafSearch::Run(double bound, int64_t most_leaves) {
  const int64_t most_ticks = TicksFor(bound);
  int64_t dearest_end = std::ranges::max(end_costs_);
  while (!heap_.empty() && std::get<0>(heap_[0]) < std::min(dearest_end, most_ticks + 1)) {
    if (most_leaves == 0) return false;
    const Coord leaf = tree_->layout().BlockAt(std::get<2>(heap_[0]));
    std::ranges::pop_heap(heap_, std::greater());
    heap_.pop_back();
    Visit& visit = VisitOf(leaf);
    if (!visit.has_fresh_sources && visit.fresh == decltype(visit.fresh){}) continue;
    Sweep(leaf, visit, /*only_fresh=*/true);
    visit.fresh = {};
    visit.has_fresh_sources = false;
    for (const Coord& end : visit.ends) {
      int64_t& cost = end_costs_[&end - ends_->points().data()];
      cost = std::min(cost, field_.At(end));
    }
    if (!visit.ends.empty()) {
      Spend(std::ssize(end_costs_));
      dearest_end = std::ranges::max(end_costs_);
    }
    HandOn(leaf);
    --most_leaves;
  }
  // A dearer cost may not be the least yet.
  std::ranges::replace_if(
      end_costs_, [&](int64_t cost) { return cost > most_ticks; }, kNoCost);
  return true;
}

void LeafSearch::Sweep(Coord leaf, const Visit& visit, bool only_fresh) {
  const Box area = tree_->layout().AreaOf(leaf);
  hops_ = LeafHops(*view_, tree_->ticks(), tree_->layout().HomeAreaOf(leaf));
  for (auto* list : {&hops_.inner, &hops_.outer}) {
    for (PricedHop& hop : *list) {
      for (int64_t& ticks : hop.ticks.items) ticks *= fineness_;
    }
  }
  field_.Begin(
      *view_, area, tree_->ticks(), heading_, [this](double weight) { return PriceOf(weight); },
      hops_.inner);
  if (visit.has_fresh_sources || !only_fresh) {
    for (const Coord source : visit.sources) field_.Seed(source, 0);
    for (const Coord at : visit.landings) field_.Seed(at, landings_[KeyOfLanding(at)].cost);
  }
  for (int side = 0; side < kSides; ++side) {
    const Box line = SideOf(area, side);
    for (int offset = 0; offset < line.area(); ++offset) {
      const int64_t cost = CostAt(visit, side, offset);
      if (only_fresh ? (visit.fresh[side] >> offset & 1) != 0 : cost < kNoCost)
        field_.Seed(line.origin() + Along(side) * offset, cost);
    }
  }
  Spend(10'000 + 5 * std::ssize(visit.sources));
  field_.Sweep(ActiveKernels<int64_t>());
}

void LeafSearch::HandOn(Coord leaf) {
  const BlockLayout& layout = tree_->layout();
  const Box area = layout.AreaOf(leaf);
  Outline bounds;
  if (guide_) {
    guide_(leaf, bounds);
  } else {
    BoundByDistance(area, bounds);
  }
  HandOnByHops(bounds);
  const Visit& own = VisitOf(leaf);
  for (int side = 0; side < kSides; ++side) {
    if (!layout.HasNeighbour(leaf, side)) continue;
    const Box line = SideOf(area, side);
    Visit& neighbour = VisitOf(leaf + kAcross[side]);
    Entry entry = {INT64_MAX, 0, layout.IndexOf(leaf + kAcross[side])};
    for (int offset = 0; offset < line.area(); ++offset) {
      const int64_t cost = field_.At(line.origin() + Along(side) * offset);
      if (cost >= CostAt(own, side, offset)) continue;
      CostAt(own, side, offset) = CostAt(neighbour, side ^ 1, offset) = cost;
      neighbour.fresh[side ^ 1] |= uint32_t{1} << offset;
      const int64_t rest = std::min(bounds.sides[side][offset], kNoCost / fineness_) * fineness_;
      entry = std::min(entry, {cost + rest, rest, std::get<2>(entry)});
    }
    if (std::get<0>(entry) != INT64_MAX) Queue(entry);
  }
}

void LeafSearch::HandOnByHops(const Outline& bounds) {
  for (const PricedHop& hop : hops_.outer) {
    const int64_t ticks = hop.ticks[heading_];
    const int64_t cost = field_.At(hop.here) + ticks;
    if (ticks == 0 || cost >= kNoCost) continue;
    Spend(200);
    Landing& landing = landings_[KeyOfLanding(hop.there)];
    if (cost >= landing.cost) continue;
    const Coord leaf = tree_->layout().HomeOf(hop.there);
    Visit& visit = VisitOf(leaf);
    if (landing.cost == kNoCost) visit.landings.push_back(hop.there);
    landing = {cost, hop.here, cost - ticks};
    visit.has_fresh_sources = true;
    int64_t rest = BoundByDistance(Box::Of(hop.there)) * fineness_;
    if (guide_) {
      const auto port =
          std::ranges::lower_bound(bounds.ports, std::pair(KeyOfEnds(hop), int64_t{0}));
      rest = std::max(rest, std::min(port->second, kNoCost / fineness_) * fineness_ - ticks);
    }
    Queue({cost + rest, rest, tree_->layout().IndexOf(leaf)});
  }
}

int64_t LeafSearch::BoundByDistance(const Box& area) const {
  return OpenTicks(ends_box_.GapTo(area), least_steps_);
}

void LeafSearch::BoundByDistance(const Box& area, Outline& bounds) const {
  for (int side = 0; side < kSides; ++side) {
    const Box line = SideOf(area, side);
    for (int offset = 0; offset < line.area(); ++offset) {
      bounds.sides[side][offset] = BoundByDistance(Box::Of(line.origin() + Along(side) * offset));
    }
  }
}

double LeafSearch::CostOf(size_t end) const {
  if (end_costs_[end] >= kNoCost) return kInfinity;
  return tree_->ticks().CostOf(end_costs_[end]) / static_cast<double>(fineness_);
}

// Each leaf is swept again, and the way goes on in whichever of those at its end leads farther.
Legs LeafSearch::ReadLegs(size_t end) {
  const BlockLayout& layout = tree_->layout();
  Legs legs = {{ends_->points()[end]}};
  int last = -1;
  for (int64_t cost = end_costs_[end]; cost > 0;) {
    const Coord at = legs.back().back();
    if (const auto landing = landings_.find(KeyOfLanding(at));
        landing != landings_.end() && landing->second.cost == cost) {
      legs.push_back({landing->second.before});
      cost = landing->second.cost_before;
      last = -1;
      continue;
    }
    const Coord home = layout.HomeOf(at);
    for (const Coord leaf : {home, home - Coord{1, 0}, home - Coord{0, 1}, home - Coord{1, 1}}) {
      if (!layout.blocks().Contains(leaf) || !layout.AreaOf(leaf).Contains(at)) continue;
      const auto visit = visits_.find(layout.IndexOf(leaf));
      if (visit == visits_.end() || visit->first == last) continue;
      Sweep(leaf, visit->second, /*only_fresh=*/false);
      if (field_.At(at) != cost || field_.Trace(at, view_->lattice(), first_source_, legs) == at)
        continue;
      cost = field_.At(legs.back().back());
      last = visit->first;
      break;
    }
  }
  return legs;
}

}  // namespace gridwend::core
