#pragma once

#include <cstdint>

#include "absl/status/status.h"
#include "gridwend/import.h"

namespace gridwend::importer {

// What one import may still use, over all the files that it opens. Readers ask before they
// allocate, and get InvalidArgument with the limit when it is spent.
class Budget {
 public:
  explicit Budget(const ImportLimits& limits) : limits_(limits) {}

  absl::Status TakeBytes(int64_t count);
  absl::Status TakeElements(int64_t count);
  absl::Status TakeLayerCells(int64_t count);
  // One step is about one cell painted.
  absl::Status TakeSteps(int64_t count);

  // Of a floor that has been read. CheckMapSize counts them from then on.
  void TakeCells(int64_t count) { cells_ += count; }
  // Only cells add up from one of the user's files to the next.
  void StartFile() { bytes_ = elements_ = layer_cells_ = steps_ = 0; }

  absl::Status CheckDepth(int64_t depth) const;
  absl::Status CheckMapSize(int64_t width, int64_t height) const;

  int64_t bytes_left() const { return limits_.max_file_bytes - bytes_; }

 private:
  ImportLimits limits_;
  int64_t cells_ = 0;
  int64_t bytes_ = 0;
  int64_t elements_ = 0;
  int64_t layer_cells_ = 0;
  int64_t steps_ = 0;
};

}  // namespace gridwend::importer
