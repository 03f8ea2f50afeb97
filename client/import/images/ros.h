#pragma once

#include <filesystem>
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

// Notes an image that seems to be a ROS map's, since read alone its unknown space is open.
void NoteIfRosImage(const Image& image, const std::filesystem::path& path, Session& session);

}  // namespace gridwend::importer
