#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "absl/status/statusor.h"
#include "client/import/base/files.h"
#include "client/import/rules/palette.h"
#include "client/import/scene/scene.h"
#include "client/import/world/links.h"

namespace gridwend::importer {

// A tile of one layer to which the mapping gives a terrain, or fences.
struct MappedTile {
  uint32_t tile = 0;
  // Or its closed Sides, once it is flipped.
  char symbol = 0;
  // Whether the entry picked this tile out, rather than taking its whole layer.
  bool picked = false;
};

// Only layers with such tiles are listed.
using MappedLayers = std::map<const Layer*, std::vector<MappedTile>>;

struct Mapped {
  // From the first entry that a tile matches. Failing that, a name in a CSV file takes the terrain
  // of that name.
  MappedLayers terrains;
  // From all the entries that it matches.
  MappedLayers fences;
  // By an object's tile: from the first entry that it matches for each property.
  std::map<uint32_t, std::vector<Lead>> leads;

  bool empty() const { return terrains.empty() && fences.empty() && leads.empty(); }
};

// A layer that is missing, or an id that is in several sets, is an error.
absl::StatusOr<Mapped> ApplyMapping(const Scene& scene, const Palette& palette, Session& session);

}  // namespace gridwend::importer
