#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "client/import/base/files.h"
#include "client/import/images/image.h"
#include "client/import/scene/scene.h"

namespace gridwend::importer {

// Reads an occupancy map's YAML and its image as one layer. Free cells are empty. The others are
// the values named "occupied" (100), "graded" (1 to 99) and "unknown".
absl::StatusOr<Scene> ReadRos(const std::string& yaml, const std::filesystem::path& path,
                              Session& session);

// The same for an image that a YAML beside it names, or that has the greys which ROS saves. Nothing
// for any other image.
absl::StatusOr<std::optional<Scene>> ReadIfRosImage(const Image& image,
                                                    const std::filesystem::path& path,
                                                    Session& session);

}  // namespace gridwend::importer
