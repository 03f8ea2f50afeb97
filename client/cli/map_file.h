#pragma once

#include <optional>
#include <string>

#include "client/cli/flags.h"
#include "gridwend/import.h"

namespace gridwend::cli {

// The flags that say how a map file is read and built.
class MapFile {
 public:
  void Declare(Flags& flags);
  // Whether any of them was given.
  bool has_flags() const { return has_options_ || import_.touching || import_.ignore_offsets; }

  absl::StatusOr<ImportedMap> Read(const std::string& file);
  std::optional<int> cluster_size() const { return cluster_size_; }
  Quality quality() const { return quality_; }

 private:
  bool has_options_ = false;
  std::optional<std::string> rules_file_;
  std::string project_file_;
  std::optional<int> max_cells_;
  std::optional<int> cluster_size_;
  Quality quality_ = Quality::kHigh;
  ImportOptions import_;
};

}  // namespace gridwend::cli
