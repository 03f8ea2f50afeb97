#pragma once

#include <cstdint>
#include <set>

#include "client/import/base/files.h"
#include "client/import/rules/mapping.h"

namespace gridwend::importer {

// What a map's terrains were chosen by.
enum class MapKind : uint8_t { kSymbols, kLayers, kColors, kWallPixels };

// Notes each entry of `mapping` that is neither in `used` nor optional, and why if it never could
// be.
void NoteUnusedEntries(const TerrainMapping& mapping, const std::set<const TerrainMatch*>& used,
                       MapKind kind, Session& session);

}  // namespace gridwend::importer
