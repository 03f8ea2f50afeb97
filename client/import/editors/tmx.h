#pragma once

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "client/import/base/budget.h"
#include "client/import/base/node.h"

namespace gridwend::importer {

// Parses a Tiled map, tileset or template, in XML or JSON. XML comes back in the shape of Tiled's
// JSON, so that one reader serves both. The root's "type" says which of the three it is.
absl::StatusOr<Node> ParseTiledDocument(absl::string_view text, Budget& budget);

}  // namespace gridwend::importer
