#include "core/compact/graph_search.h"

#include <algorithm>
#include <unordered_map>

#include "core/base/interrupt.h"

namespace gridwend::core {
namespace {

std::vector<float> JoinAll(const Cluster& cluster, Coord origin, std::span<const Coord> positions,
                           Heading heading) {
  std::vector<float> costs(cluster.gates());
  Spend(std::ssize(positions) * cluster.gates());
  cluster.Join(positions, origin, heading, costs.data());
  return costs;
}

}  // namespace

void GraphSearch::Begin(const CompactGraph& graph, int agent, Coord start) {
  graph_ = &graph;
  agent_ = agent;
  start_ = start;
  const size_t ids = static_cast<size_t>(layout().count()) * 2 * (layout().size() + 1);
  if (++search_ == 0) {
    states_ = {};
    search_ = 1;
  }
  states_.Begin(ids);
  heap_.Clear();
}

// A border belongs to the cluster to its right or below it.
uint32_t GraphSearch::IdOf(Coord cluster, int side, int offset) const {
  const Coord owner = side % 2 == 1 ? cluster + kAcross[side] : cluster;
  return (static_cast<uint32_t>(layout().IndexOf(owner)) * 2 + side / 2) * (layout().size() + 1) +
         offset;
}

Coord GraphSearch::PositionOf(const State& state) const {
  const Coord owner = state.side % 2 == 1 ? state.cluster() + kAcross[state.side] : state.cluster();
  return owner * layout().size() + Along(state.side) * state.offset;
}

void GraphSearch::Relax(Coord cluster, int side, int offset, uint32_t parent, double cost,
                        const DistanceBound& estimate) {
  const uint32_t id = IdOf(cluster, side, offset);
  State& state = states_[id];
  if (state.search == search_ && (state.settled || state.cost <= cost)) return;
  const Coord across = cluster + kAcross[side];
  state = {cost,
           search_,
           parent,
           static_cast<uint16_t>(across.x),
           static_cast<uint16_t>(across.y),
           static_cast<uint8_t>(side ^ 1),
           static_cast<uint8_t>(offset),
           false};
  const double rest = estimate(PositionOf(state));
  heap_.Push({cost + rest * graph_->lengths().straight, id});
}

// A gate is left only through the cluster that it leads into: from the one that it was
// reached through, its parent got everywhere as cheaply.
template <typename Settle>
void GraphSearch::Run(const DistanceBound& estimate, const double& bound, const Settle& settle) {
  const Coord home = layout().HomeOf(start_);
  const Cluster& first = ClusterAt(home);
  const std::vector<float> joins =
      JoinAll(first, home * layout().size(), {&start_, 1}, Heading::kAway);
  for (int gate = 0; gate < first.gates(); ++gate) {
    if (joins[gate] == kNoRoute) continue;
    Relax(home, first.SideOfGate(gate), first.offsets[gate], kFromStart, joins[gate], estimate);
  }
  for (size_t turn = 0; !heap_.empty(); ++turn) {
    SpendOnTurn(turn, 300);
    const auto [key, id] = heap_.Pop();
    if (key >= bound) break;
    State& state = states_[id];
    if (state.settled) continue;
    state.settled = true;
    settle(id, state);
    const Coord at = state.cluster();
    for (const auto& edge :
         graph_->annotated().cluster(layout().IndexOf(at)).EdgesFrom(state.side, state.offset)) {
      if ((edge.agents >> agent_ & 1) == 0) continue;
      Relax(at, edge.to_side, edge.to_offset, id, state.cost + edge.cost, estimate);
    }
  }
}

double GraphSearch::Find(const Targets& targets, const DistanceBound& estimate, double bound) {
  struct Arrival {
    std::span<const Coord> targets;
    // From each gate of the cluster, once the search has come there.
    std::vector<float> costs;
  };
  std::unordered_map<int, Arrival> arrivals;
  for (const Targets::Group& group : targets.groups()) {
    Spend(100);
    arrivals[layout().IndexOf(group.block)].targets = group.points;
  }
  double best = bound * graph_->lengths().straight;
  last_ = kFromStart;
  const auto arrive = [&](uint32_t id, const State& state) {
    const auto found = arrivals.find(layout().IndexOf(state.cluster()));
    if (found == arrivals.end()) return;
    const Cluster& cluster = ClusterAt(state.cluster());
    const Coord origin = state.cluster() * layout().size();
    auto& [points, costs] = found->second;
    if (costs.empty()) costs = JoinAll(cluster, origin, points, Heading::kToward);
    const int gate = cluster.FindGate(state.side, state.offset);
    if (state.cost + costs[gate] >= best) return;
    best = state.cost + costs[gate];
    last_ = id;
    end_ = cluster.CheapestFrom(gate, origin, points);
  };
  Run(estimate, best, arrive);
  return last_ == kFromStart ? kInfinity : best / graph_->lengths().straight;
}

void GraphSearch::Expand(std::vector<Coord>& corners) {
  std::vector<const State*> route;
  for (uint32_t id = last_; id != kFromStart; id = states_[id].parent)
    route.push_back(&states_[id]);
  corners.push_back(start_);
  const auto append = [&](Coord at, int side, int offset, Coord position, Heading heading) {
    const Cluster& cluster = ClusterAt(at);
    Spend(300);
    const Coord origin = at * layout().size();
    cluster.AppendWay(origin, position - origin, heading, cluster.FindGate(side, offset), corners);
  };
  for (auto next = route.rbegin(); next != route.rend(); ++next) {
    const State& state = **next;
    append(state.cluster() + kAcross[state.side], state.side ^ 1, state.offset, corners.back(),
           Heading::kAway);
  }
  append(route[0]->cluster(), route[0]->side, route[0]->offset, end_, Heading::kToward);
}

void GraphSearch::ReachAll(const Targets& targets, const DistanceBound& estimate) {
  std::unordered_map<int, std::vector<Coord>> unreached;
  for (const Targets::Group& group : targets.groups()) {
    unreached[layout().IndexOf(group.block)].assign(group.points.begin(), group.points.end());
  }
  // No target costs more than the first route to it, so nothing beyond the dearest of those counts.
  double dearest = 0;
  double bound = kInfinity;
  const auto arrive_in = [&](Coord block, int side, const State& state) {
    const auto found = unreached.find(layout().IndexOf(block));
    if (found == unreached.end()) return;
    const Cluster& cluster = ClusterAt(block);
    const int gate = cluster.FindGate(side, state.offset);
    std::erase_if(found->second, [&](Coord target) {
      const float rest = cluster.CostAt(target - block * layout().size(), Heading::kToward, gate);
      if (rest != kNoRoute) dearest = std::max(dearest, state.cost + rest);
      return rest != kNoRoute;
    });
    if (found->second.empty()) unreached.erase(found);
    if (unreached.empty()) bound = dearest;
  };
  // No route may ever come back into the start's cluster.
  const auto arrive = [&](uint32_t /*id*/, const State& state) {
    arrive_in(state.cluster(), state.side, state);
    if (state.parent == kFromStart)
      arrive_in(state.cluster() + kAcross[state.side], state.side ^ 1, state);
  };
  Run(estimate, bound, arrive);
}

double GraphSearch::CostTo(Coord goal) {
  const Coord home = layout().HomeOf(goal);
  const Cluster& cluster = ClusterAt(home);
  double best = kInfinity;
  for (int gate = 0; gate < cluster.gates(); ++gate) {
    const State* state = states_.Find(IdOf(home, cluster.SideOfGate(gate), cluster.offsets[gate]));
    if (state == nullptr || state->search != search_) continue;
    best = std::min(
        best, state->cost + cluster.CostAt(goal - home * layout().size(), Heading::kToward, gate));
  }
  return best / graph_->lengths().straight;
}

}  // namespace gridwend::core
