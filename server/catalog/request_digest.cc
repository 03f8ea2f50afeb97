#include "server/catalog/request_digest.h"

#include <bit>
#include <string_view>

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
  const core::TerrainGrid& cells = request.cells;
  for (int y = 0; y < cells.height(); ++y) digest.Text(cells.Read({0, y, cells.width(), 1}));
  if (request.origin) digest.Number(request.origin->x).Number(request.origin->y);
  digest.Number(request.options.cluster_size).Number(static_cast<int>(request.options.quality));
  return digest.Of(request.rules).Of(request.lifetime).value();
}

uint32_t DigestOf(const CloneRequest& request) {
  return Digest("clone").Text(request.source).Of(request.lifetime).value();
}

uint32_t DigestOf(const EditRequest& request) {
  Digest digest("edit");
  for (const auto& [area, terrain, symbol] : request.edits) {
    digest.Number(area.x).Number(area.y).Number(area.width).Number(area.height).Text(terrain);
    if (!symbol.empty()) digest.Text(symbol);
  }
  return digest.value();
}

uint32_t DigestOf(const SetRulesRequest& request) {
  return Digest("rules").Of(request.rules).value();
}

uint32_t DigestOf(const DeleteRequest& /*request*/) { return Digest("delete").value(); }

}  // namespace gridwend::server
