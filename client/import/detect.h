#pragma once

#include <filesystem>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "client/import/base/node.h"
#include "gridwend/import.h"

namespace gridwend::importer {

// Refuses, by name, the archives, pictures, workbooks and other editors' files that cannot be read.
absl::Status RefuseForeignFile(absl::string_view bytes);

// For a text that is no grid of symbols: names it, if it is a map from Wesnoth.
absl::Status RefuseWesnothMap(absl::string_view text);

// Otherwise says what the document is.
absl::Status CheckIsTiledMap(const Node& root);

// Whether it is a table of cells, perhaps under a title.
bool IsTable(absl::string_view text, const std::filesystem::path& path);

// The format of a decoded text. JSON is kTiled here, although it may turn out to be LDtk's.
MapFormat DetectTextFormat(absl::string_view text, const std::filesystem::path& path,
                           const ImportOptions& options);

}  // namespace gridwend::importer
