#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "client/cli/render/tiling.h"
#include "gridwend/types.h"

namespace gridwend::cli {

struct Color {
  uint8_t red = 0;
  uint8_t green = 0;
  uint8_t blue = 0;

  static constexpr Color Hex(uint32_t rgb) {
    return {static_cast<uint8_t>(rgb >> 16), static_cast<uint8_t>(rgb >> 8),
            static_cast<uint8_t>(rgb)};
  }
  // `share` runs from 0, for this colour, to 1, for `other`.
  Color Toward(Color other, double share) const;

  friend bool operator==(Color, Color) = default;
};

// An RGB image to draw on. Whatever falls outside the clip rectangle is dropped. The centre of the
// top-left pixel is the spot 0.5, 0.5.
class Picture {
 public:
  Picture(int width, int height, Color background);

  int width() const { return width_; }
  int height() const { return height_; }
  const Rect& clip() const { return clip_; }
  // `area` must lie in the picture.
  void Clip(const Rect& area) { clip_ = area; }

  void Fill(const Rect& area, Color color, double opacity = 1);
  // A smooth line with round ends and joints. One point gives a disc.
  void Stroke(std::span<const Spot> points, double thickness, Color color, double opacity = 1);

  absl::Status WritePng(const std::string& path) const;
  // Whether WritePng made that file. Any other PNG may be a map, or someone's art.
  static bool WasWrittenHere(const std::string& path);

 private:
  // Raises `coverage_` along one segment.
  void Cover(Spot from, Spot to, double radius);

  int width_;
  int height_;
  Rect clip_;
  std::vector<Color> pixels_;
  // For the stroke being drawn, so that its joints are not painted twice.
  std::vector<uint8_t> coverage_;
  std::vector<size_t> covered_;
};

}  // namespace gridwend::cli
