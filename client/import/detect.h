#pragma once

#include <filesystem>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "gridwend/import.h"

namespace gridwend::importer {

// Refuses, by name, the archives, pictures and workbooks that people mistake for map files.
absl::Status RefuseForeignFile(absl::string_view bytes);

// The format of a decoded text. JSON is kTiled here, although it may turn out to be LDtk's.
MapFormat DetectTextFormat(absl::string_view text, const std::filesystem::path& path,
                           const ImportOptions& options);

}  // namespace gridwend::importer
