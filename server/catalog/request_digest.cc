#include "server/catalog/request_digest.h"

#include <algorithm>
#include <bit>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace gridwend::server {
namespace {

// FNV-1a, which unlike the library's hashes is the same in every process.
class Digest {
 public:
  explicit Digest(std::string_view verb) { Text(verb); }

  Digest& Number(uint64_t number) {
    for (int shift = 0; shift < 64; shift += 8) Byte(static_cast<uint8_t>(number >> shift));
    return *this;
  }
  Digest& Text(std::string_view text) {
    for (const char byte : text) Byte(static_cast<uint8_t>(byte));
    return Number(text.size());
  }
  Digest& Of(const Rules& rules) {
    for (const Terrain& terrain : rules.terrains) Text(terrain.name).Text(terrain.symbols);
    for (const Agent& agent : rules.agents) {
      Text(agent.name).Number(agent.size);
      for (const auto& [name, cost] : agent.costs) Text(name).Number(std::bit_cast<uint64_t>(cost));
    }
    return Number(static_cast<uint64_t>(rules.diagonals))
        .Number(std::bit_cast<uint64_t>(rules.diagonal_cost))
        .Number(static_cast<uint64_t>(rules.charge));
  }
  Digest& Of(Point point) { return Number(point.x).Number(point.y).Number(point.floor); }
  Digest& Of(const std::string& name) { return Text(name); }
  Digest& Of(const Fence& fence) { return Of(fence.a).Of(fence.b); }
  Digest& Of(const Link& link) {
    Text(link.name).Of(link.from).Of(link.to).Number(std::bit_cast<uint64_t>(link.cost));
    return Number(link.two_way ? 1 : 0).List("agents", link.agents);
  }
  Digest& Of(const core::TerrainGrid& cells) {
    for (int y = 0; y < cells.height(); ++y) Text(cells.Read({0, y, cells.width(), 1}));
    return *this;
  }
  template <typename T>
  Digest& List(std::string_view name, const std::vector<T>& items) {
    if (!items.empty()) Text(name).Number(items.size());
    for (const T& item : items) Of(item);
    return *this;
  }
  Digest& Of(const Lifetime& lifetime) {
    return Number(TtlOf(lifetime).count()).Number(lifetime.ephemeral ? 1 : 0);
  }

  uint32_t value() const { return value_; }

 private:
  void Byte(uint8_t byte) { value_ = (value_ ^ byte) * 16777619U; }

  uint32_t value_ = 2166136261U;
};

}  // namespace

uint32_t DigestOf(const UploadRequest& request) {
  Digest digest("upload");
  const core::World& world = request.world;
  digest.Of(world.cells(0));
  if (request.gives_origin) digest.Number(world.origin(0).x).Number(world.origin(0).y);
  if (world.kind() != GridKind::kSquare) digest.Text(ToString(world.kind()));
  for (int floor = 1; floor < world.floors(); ++floor)
    digest.Text("floor").Of(world.cells(floor)).Of(world.origin(floor));
  // The fences of one cell come in an order of the engine's own.
  std::vector<Fence> fences = world.ListFences();
  std::ranges::sort(fences, {},
                    [](const Fence& f) { return std::tie(f.a.floor, f.a.y, f.a.x, f.b.y, f.b.x); });
  digest.List("links", world.ListLinks()).List("fences", fences);
  digest.Number(request.options.cluster_size).Number(static_cast<int>(request.options.quality));
  return digest.Of(request.rules).Of(request.lifetime).value();
}

uint32_t DigestOf(const CloneRequest& request) {
  return Digest("clone").Text(request.source).Of(request.lifetime).value();
}

uint32_t DigestOf(const EditRequest& request) {
  Digest digest("edit");
  const auto& [cells, links, fences, unlink, unfence] = request.edit;
  for (const auto& [area, terrain, symbol] : cells) {
    digest.Number(area.x).Number(area.y).Number(area.width).Number(area.height).Text(terrain);
    if (!symbol.empty()) digest.Text(symbol);
    if (area.floor != 0) digest.Text("floor").Number(area.floor);
  }
  digest.List("links", links).List("fences", fences);
  return digest.List("unlink", unlink).List("unfence", unfence).value();
}

uint32_t DigestOf(const SetRulesRequest& request) {
  return Digest("rules").Of(request.rules).value();
}

uint32_t DigestOf(const DeleteRequest& /*request*/) { return Digest("delete").value(); }

}  // namespace gridwend::server
