#pragma once

#include "client/import/base/files.h"
#include "client/import/rules/mapping.h"

namespace gridwend::importer {

// Notes each entry of `mapping` that is not optional and matched nothing on any floor, and why if
// it never could in that format. Floors of several formats have kDetect.
void NoteUnusedEntries(const TerrainMapping& mapping, MapFormat format, Session& session);

}  // namespace gridwend::importer
