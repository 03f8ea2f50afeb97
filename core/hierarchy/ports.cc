// The order of gates where some are ports.

#include <algorithm>
#include <climits>

#include "core/base/interrupt.h"
#include "core/hierarchy/piece_builder.h"

namespace gridwend::core {
namespace {

// Positions that are near each other mostly get numbers that are.
uint64_t Interleaved(Coord position) {
  const auto spread = [](uint32_t bits) {
    bits = (bits | bits << 8) & 0x00ff00ffU;
    bits = (bits | bits << 4) & 0x0f0f0f0fU;
    bits = (bits | bits << 2) & 0x33333333U;
    return (bits | bits << 1) & 0x55555555U;
  };
  return spread(position.x) | spread(position.y) << 1;
}

}  // namespace

uint64_t KeyOfPort(const Port& port, std::optional<int> closing_axis) {
  const Coord across = port.there - port.here;
  const bool is_turned = closing_axis && (closing_axis == 0 ? across.x : across.y) < 0;
  const Heading onward = is_turned ? Heading::kToward : Heading::kAway;
  const uint64_t kind = port.ticks[onward] == 0 ? 0 : port.ticks[Opposite(onward)] == 0 ? 2 : 1;
  return kind << 60 | Interleaved(is_turned ? port.there : port.here) << 30 |
         Interleaved(is_turned ? port.here : port.there);
}

GateOrder OrderOfPort(Gate gate, const Port& port, int seam_side) {
  if (static_cast<int>(gate.side) != seam_side) return {INT_MAX, KeyOfPort(port, std::nullopt)};
  const uint64_t key = KeyOfPort(port, seam_side / 2);
  return Descends(seam_side) ? GateOrder{2 * INT16_MAX + 1, ~key} : GateOrder{-1, key};
}

GateList OrderGates(const SectorPlace& place, std::span<LooseGate> loose) {
  Spend(50 * std::ssize(loose));
  std::vector<std::pair<GateOrder, LooseGate>> ordered;
  ordered.reserve(loose.size());
  for (LooseGate& item : loose) {
    if (item.port != nullptr)
      item.gate.side = place.seam_side ^ (place.sibling.Contains(item.port->there) ? 0 : 1);
    ordered.emplace_back(OrderOf(item.gate, item.port, place.seam_side), item);
  }
  // Most are in long runs already, which suits a merge.
  std::ranges::stable_sort(ordered, {}, &std::pair<GateOrder, LooseGate>::first);
  GateList list;
  list.gates.reserve(loose.size());
  for (const auto& [order, item] : ordered) {
    loose[list.gates.size()] = item;
    list.gates.push_back(item.gate);
    if (item.port == nullptr) continue;
    list.ports.push_back(*item.port);
    list.seam_ports += static_cast<int>(item.gate.side) == place.seam_side ? 1 : 0;
  }
  return list;
}

}  // namespace gridwend::core
