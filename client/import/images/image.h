#pragma once

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "client/import/base/budget.h"

namespace gridwend::importer {

struct Pixel {
  uint8_t red = 0;
  uint8_t green = 0;
  uint8_t blue = 0;
  uint8_t alpha = 255;

  // By Rec. 601.
  int ThousandfoldLuma() const { return 299 * red + 587 * green + 114 * blue; }

  friend bool operator==(Pixel, Pixel) = default;
};

struct Image {
  int width = 0;
  int height = 0;
  // From the top row down, as stored: no gamma or colour profile is applied.
  std::vector<Pixel> pixels;
};

bool IsPng(absl::string_view bytes);
bool IsPgm(absl::string_view bytes);

// Each checks the image's size against the budget before it allocates.
absl::StatusOr<Image> DecodePng(absl::string_view bytes, const Budget& budget);
absl::StatusOr<Image> DecodePgm(absl::string_view bytes, const Budget& budget);
absl::StatusOr<Image> DecodeImage(absl::string_view bytes, const Budget& budget);

}  // namespace gridwend::importer
