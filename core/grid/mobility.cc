#include "core/grid/mobility.h"

namespace gridwend::core {
namespace {

double LeftShare(Charge charge) {
  if (charge == Charge::kMean) return 0.5;
  return charge == Charge::kLeave ? 1 : 0;
}

}  // namespace

Mobility::Mobility(const World& world, const Rules& rules, const Agent& agent)
    : size(agent.size), lattice(world.kind(), rules), left_share(LeftShare(rules.charge)) {
  cost_of_symbol.fill(kInfinity);
  for (const Terrain& terrain : rules.terrains) {
    const auto found = agent.costs.find(terrain.name);
    if (found == agent.costs.end()) continue;
    cheapest = std::min(cheapest, found->second);
    dearest = std::max(dearest, found->second);
    for (const unsigned char symbol : terrain.symbols) cost_of_symbol[symbol] = found->second;
  }
  least_rate = std::min(cheapest, world.links().least_rate());
  if (std::ranges::binary_search(world.links().listed_agents(), agent.name)) pass = agent.name;
}

std::vector<double> Mobility::ListCosts() const {
  std::vector<double> costs;
  std::ranges::remove_copy(cost_of_symbol, std::back_inserter(costs), kInfinity);
  std::ranges::sort(costs);
  costs.erase(std::ranges::unique(costs).begin(), costs.end());
  return costs;
}

}  // namespace gridwend::core
