#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "absl/status/statusor.h"
#include "client/import/base/files.h"
#include "client/import/rules/palette.h"
#include "client/import/scene/scene.h"

namespace gridwend::importer {

// A tile of one layer to which the mapping gives a terrain.
struct MappedTile {
  uint32_t tile = 0;
  char symbol = 0;
  // Whether the entry picked this tile out, rather than taking its whole layer.
  bool picked = false;
};

// Only layers with such tiles are listed.
using MappedLayers = std::map<const Layer*, std::vector<MappedTile>>;

// Gives each tile of each layer the terrain of the first entry that it matches; failing that, a
// name in a CSV file takes the terrain of that name. Entries that match nothing are noted. A layer
// that is missing, or an id that is in several sets, is an error.
absl::StatusOr<MappedLayers> ApplyMapping(const Scene& scene, const Palette& palette,
                                          Session& session);

}  // namespace gridwend::importer
