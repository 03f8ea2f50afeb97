#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/cli/flags.h"
#include "gridwend/import.h"

namespace gridwend::cli {

// The flags that say how a map file is read and built.
class MapFile {
 public:
  void Declare(Flags& flags);
  // For a command that has room for only one file among its arguments.
  void DeclareFloorFiles(Flags& flags);
  // Whether any of them was given.
  bool has_flags() const {
    return has_options_ || !floor_files_.empty() || import_.touching || import_.ignore_offsets ||
           import_.lines_as_walls;
  }

  // A file for each floor.
  absl::StatusOr<ImportedMap> Read(const std::vector<std::string>& files);
  std::optional<int> cluster_size() const { return cluster_size_; }
  Quality quality() const { return quality_; }

 private:
  bool has_options_ = false;
  std::optional<std::string> rules_file_;
  std::vector<std::string> floor_files_;
  std::vector<std::string> links_files_;
  std::string project_file_;
  std::optional<int> max_cells_;
  std::optional<int> cluster_size_;
  Quality quality_ = Quality::kHigh;
  ImportOptions import_;
};

// Appends the links and the fences of each file.
absl::Status ReadLinksFiles(const std::vector<std::string>& files, std::vector<Link>& links,
                            std::vector<Fence>& fences);

}  // namespace gridwend::cli
