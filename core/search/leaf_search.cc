#include "core/search/leaf_search.h"

#include <algorithm>
#include <bit>

#include "core/base/interrupt.h"

namespace gridwend::core {
namespace {

// Ties go by the leaf, and not by where its visit lies in memory.
constexpr auto kComesLater = [](const auto& a, const auto& b) {
  const auto key = [](const auto& entry) {
    const auto& [estimate, rest, visit] = entry;
    return std::tie(estimate, rest, visit->leaf.y, visit->leaf.x);
  };
  return key(a) > key(b);
};

}  // namespace

template <typename Cost>
void LeafSearch<Cost>::Begin(LeafGrounds& grounds, Heading heading, const Targets& sources,
                             Bearing bearing) {
  grounds_ = &grounds;
  heading_ = heading;
  bearing_ = std::move(bearing);
  first_source_ = sources.nearest();
  const Mobility& mobility = grounds.view().mobility();
  least_steps_ = grounds.ticks().cheapest();
  if (mobility.least_rate < mobility.cheapest) {
    const double share = mobility.least_rate / mobility.cheapest;
    for (int64_t& ticks : least_steps_)
      ticks = static_cast<int64_t>(static_cast<double>(ticks) * share * (1 - Ticks::kSpread));
  }
  most_guided_ = kUnswept<int64_t> / grounds.fineness();
  end_.reset();
  may_be_out_of_range_ = false;
  for (const int leaf : visited_leaves_) visit_of_leaf_[leaf] = nullptr;
  if (std::ssize(visit_of_leaf_) < layout().count()) {
    Spend(int64_t{8} * layout().count());
    visit_of_leaf_.resize(layout().count());
  }
  visited_leaves_.clear();
  visits_.clear();
  if (!landings_.empty()) landings_.clear();
  heap_.clear();
  arena_.Clear();
  for (const Targets::Group& group : sources.groups()) {
    Visit& visit = VisitOf(group.block);
    visit.sources = group.points;
    Queue(visit, 0, BoundByDistance(group.box));
  }
}

template <typename Cost>
void LeafSearch<Cost>::AddEnd(Coord position, int64_t toll) {
  Spend(30);
  VisitOf(layout().HomeOf(position)).ends.emplace_back(position, toll);
}

template <typename Cost>
void LeafSearch<Cost>::SetBound(double bound) {
  // A guide's ticks may round the other way.
  const double ticks = grounds_->ticks().MostTicksFor(bound * (1 + 2 * Ticks::kSpread));
  limit_ = static_cast<int64_t>(std::min<double>(ticks + 2, kUnswept<int64_t>));
}

template <typename Cost>
typename LeafSearch<Cost>::Visit& LeafSearch<Cost>::VisitOf(Coord leaf) {
  Visit*& visit = visit_of_leaf_[layout().IndexOf(leaf)];
  if (visit != nullptr) return *visit;
  Spend(200);
  const int gates = kSides * (layout().size() + 1);
  visited_leaves_.push_back(layout().IndexOf(leaf));
  visit = &visits_.emplace_back(Visit{leaf, arena_.Take<Cost>(gates)});
  FillCosts(gates, kUnswept<Cost>, visit->outline);
  return *visit;
}

template <typename Cost>
void LeafSearch<Cost>::Queue(Visit& visit, int64_t cost, int64_t rest) {
  if (cost + rest >= visit.estimate) return;
  heap_.emplace_back(visit.estimate = cost + rest, rest, &visit);
  std::ranges::push_heap(heap_, kComesLater);
}

template <typename Cost>
bool LeafSearch<Cost>::Step() {
  if (least_estimate() >= limit_) {
    may_be_out_of_range_ |= !heap_.empty() && limit_ == kUnswept<int64_t>;
    return false;
  }
  const Visit& visit = *std::get<Visit*>(heap_[0]);
  SweepNext();
  Spend(2 * std::ssize(visit.ends));
  for (const auto& [end, toll] : visit.ends) {
    if (!field_.Reaches(end) || field_.At(end) + toll >= limit_) continue;
    limit_ = field_.At(end) + toll;
    end_ = end;
  }
  return true;
}

template <typename Cost>
Cost LeafSearch<Cost>::Settle(Coord position) {
  while (least_estimate() <= CostAt(position)) SweepNext();
  may_be_out_of_range_ |= !heap_.empty() && CostAt(position) == kUnswept<Cost>;
  return CostAt(position);
}

template <typename Cost>
Cost LeafSearch<Cost>::CostAt(Coord position) const {
  const Coord home = layout().HomeOf(position);
  const Visit* visit = visit_of_leaf_[layout().IndexOf(home)];
  if (visit == nullptr || visit->costs == nullptr) return kUnswept<Cost>;
  const auto [x, y] = position - home * layout().size();
  return visit->costs[LeafIndex(x, y)];
}

template <typename Cost>
const LeafGround* LeafSearch<Cost>::Recall(Coord leaf) {
  const Visit* visit = visit_of_leaf_[layout().IndexOf(leaf)];
  if (visit == nullptr || visit->costs == nullptr) return nullptr;
  Spend(500);
  field_.Begin(*visit->ground, leaf * layout().size(), grounds_->ticks(), heading_, visit->costs);
  return visit->ground;
}

template <typename Cost>
void LeafSearch<Cost>::SweepNext() {
  Visit& visit = *std::get<Visit*>(heap_[0]);
  visit.estimate = INT64_MAX;
  while (!heap_.empty() && std::get<0>(heap_[0]) != std::get<Visit*>(heap_[0])->estimate) {
    std::ranges::pop_heap(heap_, kComesLater);
    heap_.pop_back();
  }
  Sweep(visit);
  HandOn(visit);
}

template <typename Cost>
void LeafSearch<Cost>::Sweep(Visit& visit) {
  const Box area = layout().AreaOf(visit.leaf);
  if (visit.ground == nullptr) visit.ground = &grounds_->Read(visit.leaf);
  field_.Begin(*visit.ground, area.origin(), grounds_->ticks(), heading_, visit.costs);
  Spend(5000 + 5 * std::ssize(visit.sources) + 50 * std::ssize(visit.landings));
  Cost dearest = 0;
  const auto seed = [&](Coord position, Cost cost) {
    field_.Seed(position, cost);
    dearest = std::max(dearest, cost);
  };
  for (const Coord source : std::exchange(visit.sources, {})) seed(source, 0);
  for (const Coord at : visit.landings) seed(at, static_cast<Cost>(landings_[KeyOf(at)].cost));
  visit.landings.clear();
  for (int side = 0; side < kSides; ++side) {
    const Coord first = SideOf(area, side).origin();
    const Cost* costs = SideOfOutline(visit, side);
    for (uint32_t left = std::exchange(visit.fresh[side], 0); left != 0; left &= left - 1)
      seed(first + Along(side) * std::countr_zero(left), costs[std::countr_zero(left)]);
  }
  may_be_out_of_range_ |= !visit.ground->HasRoomFrom(dearest, kUnswept<Cost>);
  field_.Sweep(ActiveKernels<Cost>());
  if (visit.costs == nullptr) visit.costs = arena_.Take<Cost>(area.height * kLeafSide);
  field_.Save(visit.costs);
}

template <typename Cost>
void LeafSearch<Cost>::HandOn(const Visit& visit) {
  const Box area = layout().AreaOf(visit.leaf);
  SideBits lowered{};
  for (int side = 0; side < kSides; ++side) {
    if (layout().HasNeighbour(visit.leaf, side))
      lowered[side] = field_.LowerSide(SideOf(area, side), SideOfOutline(visit, side));
  }
  if (lowered == SideBits{} && visit.ground->hops.outer.empty()) return;
  Outline guided;
  if (bearing_.guide) bearing_.guide(visit.leaf, lowered, guided);
  HandOnByHops(visit, guided);
  for (int side = 0; side < kSides; ++side) {
    if (lowered[side] == 0) continue;
    const Coord first = SideOf(area, side).origin();
    const Cost* costs = SideOfOutline(visit, side);
    Visit& neighbour = VisitOf(visit.leaf + kAcross[side]);
    std::copy_n(costs, layout().size() + 1, SideOfOutline(neighbour, side ^ 1));
    neighbour.fresh[side ^ 1] |= lowered[side];
    // Of the gates with the least estimate, the one that has come farthest counts.
    int64_t least = INT64_MAX;
    int64_t cost = 0;
    const auto weigh = [&](const auto& rest_of) {
      for (uint32_t left = lowered[side]; left != 0; left &= left - 1) {
        const int offset = std::countr_zero(left);
        const int64_t estimate = costs[offset] + rest_of(offset);
        cost = estimate - static_cast<int64_t>(costs[offset] > cost) < least ? costs[offset] : cost;
        least = std::min(least, estimate);
      }
    };
    if (bearing_.guide) {
      weigh([&](int offset) { return BoundByGuide(guided.sides[side][offset]); });
    } else {
      weigh([&, along = Along(side)](int offset) {
        return OpenTicks(bearing_.box.GapTo(first + along * offset), least_steps_);
      });
    }
    Queue(neighbour, cost, least - cost);
  }
}

template <typename Cost>
void LeafSearch<Cost>::HandOnByHops(const Visit& visit, const Outline& guided) {
  for (const PricedHop& hop : visit.ground->hops.outer) {
    const int64_t ticks = hop.ticks[heading_];
    if (ticks == 0 || !field_.Reaches(hop.here)) continue;
    Spend(200);
    const int64_t cost = field_.At(hop.here) + ticks;
    may_be_out_of_range_ |= cost >= kUnswept<Cost>;
    Landing& landing = landings_[KeyOf(hop.there)];
    if (cost >= landing.cost) continue;
    landing = {cost, hop.here};
    Visit& there = VisitOf(layout().HomeOf(hop.there));
    there.landings.push_back(hop.there);
    int64_t rest = BoundByDistance(Box::Of(hop.there));
    if (bearing_.guide) rest = std::max(rest, BoundByGuide(guided.CostBy(hop)) - ticks);
    Queue(there, cost, rest);
  }
}

// The way goes on in whichever of the leaves that hold its end has led there.
template <typename Cost>
Legs LeafSearch<Cost>::ReadLegs() {
  // Beyond the range, which a toll can lead to, a cheaper end may have been missed.
  if (!end_ || (may_be_out_of_range_ && limit_ >= kUnswept<Cost>)) return {};
  Legs legs = {{*end_}};
  Coord last_leaf = {-1, -1};
  for (int64_t cost = CostAt(*end_); cost > 0;) {
    const Coord at = legs.back().back();
    if (const auto landing = landings_.find(KeyOf(at));
        landing != landings_.end() && landing->second.cost <= cost) {
      legs.push_back({landing->second.before});
      cost = CostAt(landing->second.before);
      last_leaf = {-1, -1};
      continue;
    }
    const Coord home = layout().HomeOf(at);
    for (const Coord leaf : {home, home - Coord{1, 0}, home - Coord{0, 1}, home - Coord{1, 1}}) {
      if (leaf == last_leaf || !layout().blocks().Contains(leaf) ||
          !layout().AreaOf(leaf).Contains(at) || Recall(leaf) == nullptr || field_.At(at) > cost)
        continue;
      const Coord seed = field_.Trace(at, grounds_->view().lattice(), first_source_, legs);
      if (field_.At(seed) == cost) continue;
      cost = field_.At(seed);
      last_leaf = leaf;
      break;
    }
  }
  return legs;
}

template class LeafSearch<int32_t>;
template class LeafSearch<int64_t>;

}  // namespace gridwend::core
