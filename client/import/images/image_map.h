#pragma once

#include "absl/status/statusor.h"
#include "client/import/base/files.h"
#include "client/import/images/image.h"

namespace gridwend::importer {

// One cell a pixel: by the mapping's colours if it has any, or else as ground and walls. Fills in
// the grid, the rules and the wall rule.
absl::StatusOr<ImportedMap> PaintImage(const Image& image, Session& session);

}  // namespace gridwend::importer
