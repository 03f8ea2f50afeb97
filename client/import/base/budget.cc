#include "client/import/base/budget.h"

#include "core/base/text.h"

namespace gridwend::importer {
namespace {

constexpr const char* kGrowsWithCells = "; for a map, it grows with --max-cells";

}  // namespace

absl::Status Budget::TakeBytes(int64_t count) {
  bytes_ += count;
  if (bytes_ <= limits_.max_file_bytes) return absl::OkStatus();
  return Invalid("the input is larger than the limit of ", limits_.max_file_bytes, " bytes",
                 kGrowsWithCells);
}

absl::Status Budget::TakeElements(int64_t count) {
  elements_ += count;
  if (elements_ <= limits_.max_elements) return absl::OkStatus();
  return Invalid("the input has more than the limit of ", limits_.max_elements, " elements",
                 kGrowsWithCells);
}

absl::Status Budget::TakeLayerCells(int64_t count) {
  layer_cells_ += count;
  if (layer_cells_ <= limits_.max_layer_cells) return absl::OkStatus();
  return Invalid("the layers unpack to more than the limit of ", limits_.max_layer_cells,
                 " cells in all", kGrowsWithCells);
}

absl::Status Budget::TakeSteps(int64_t count) {
  constexpr int64_t kStepsPerLayerCell = 8;
  steps_ += count;
  if (steps_ / kStepsPerLayerCell <= limits_.max_layer_cells) return absl::OkStatus();
  return Invalid("the shapes and layers cover more than the limit of ",
                 kStepsPerLayerCell * limits_.max_layer_cells, " cells in all");
}

absl::Status Budget::CheckDepth(int64_t depth) const {
  if (depth <= limits_.max_depth) return absl::OkStatus();
  return Invalid("the file nests deeper than the limit of ", limits_.max_depth, " levels");
}

absl::Status Budget::CheckMapSize(int64_t width, int64_t height) const {
  constexpr int64_t kMaxSide = 32767;
  if (width < 1 || height < 1) return Invalid("the map is ", width, "x", height, ": it is empty");
  if (width > kMaxSide || height > kMaxSide) {
    return Invalid("the map is ", width, "x", height, "; the limit is ", kMaxSide, " cells a side");
  }
  const int64_t cells = cells_ + width * height;
  if (cells <= limits_.max_cells) return absl::OkStatus();
  return Invalid("the map is ", width, "x", height, ", which is ", cells, " cells",
                 cells_ > 0 ? " with the floors below" : "", "; the limit is ", limits_.max_cells,
                 ", and --max-cells ", cells, " raises it");
}

}  // namespace gridwend::importer
