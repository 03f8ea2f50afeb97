#include "client/cli/render/picture.h"

#include <png.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string_view>

#include "client/cli/output_files.h"
#include "core/base/text.h"

namespace gridwend::cli {
namespace {

// The signature and the IHDR chunk.
constexpr size_t kPngHeaderBytes = 33;
// A whole chunk, with its length and CRC. libpng's simple writer takes no text.
constexpr std::string_view kMakersMark("\0\0\0\x11tEXtSoftware\0gridwend\xc3\x7d\x49\x6e", 29);

double DistanceToSegment(Spot spot, Spot from, Spot to) {
  const Spot along{to.x - from.x, to.y - from.y};
  const Spot offset{spot.x - from.x, spot.y - from.y};
  const double length_squared = along.x * along.x + along.y * along.y;
  const double share =
      length_squared == 0
          ? 0
          : std::clamp((offset.x * along.x + offset.y * along.y) / length_squared, 0.0, 1.0);
  const Spot gap{offset.x - share * along.x, offset.y - share * along.y};
  return std::sqrt(gap.x * gap.x + gap.y * gap.y);
}

}  // namespace

Color Color::Toward(Color other, double share) const {
  const auto mix = [share](uint8_t a, uint8_t b) {
    return static_cast<uint8_t>(std::lround(a + (b - a) * share));
  };
  return {mix(red, other.red), mix(green, other.green), mix(blue, other.blue)};
}

Picture::Picture(int width, int height, Color background)
    : width_(width),
      height_(height),
      clip_{0, 0, width, height},
      pixels_(static_cast<size_t>(width) * height, background),
      coverage_(pixels_.size()) {}

void Picture::Fill(const Rect& area, Color color, double opacity) {
  const int right = std::min(area.x + area.width, clip_.x + clip_.width);
  const int bottom = std::min(area.y + area.height, clip_.y + clip_.height);
  for (int y = std::max(area.y, clip_.y); y < bottom; ++y) {
    for (int x = std::max(area.x, clip_.x); x < right; ++x) {
      Color& pixel = pixels_[static_cast<size_t>(y) * width_ + x];
      pixel = opacity >= 1 ? color : pixel.Toward(color, opacity);
    }
  }
}

void Picture::Cover(Spot from, Spot to, double radius) {
  if (from.y > to.y) std::swap(from, to);
  const double reach = radius + 1;
  const int bottom = std::min(static_cast<int>(to.y + reach), clip_.y + clip_.height - 1);
  for (int y = std::max(static_cast<int>(from.y - reach), clip_.y); y <= bottom; ++y) {
    // Only the part of the segment within reach of this row matters.
    const auto x_at = [&](double height, double level_share) {
      const double rise = to.y - from.y;
      const double share = rise == 0 ? level_share : std::clamp((height - from.y) / rise, 0.0, 1.0);
      return from.x + (to.x - from.x) * share;
    };
    const auto [low, high] = std::minmax({x_at(y - reach, 0), x_at(y + 1 + reach, 1)});
    const int right = std::min(static_cast<int>(high + reach), clip_.x + clip_.width - 1);
    for (int x = std::max(static_cast<int>(low - reach), clip_.x); x <= right; ++x) {
      const double inside = radius + 0.5 - DistanceToSegment({x + 0.5, y + 0.5}, from, to);
      const auto amount = static_cast<uint8_t>(255 * std::clamp(inside, 0.0, 1.0));
      const size_t index = static_cast<size_t>(y) * width_ + x;
      if (amount <= coverage_[index]) continue;
      if (coverage_[index] == 0) covered_.push_back(index);
      coverage_[index] = amount;
    }
  }
}

void Picture::Stroke(std::span<const Spot> points, double thickness, Color color, double opacity) {
  if (points.size() == 1) Cover(points[0], points[0], thickness / 2);
  for (size_t i = 1; i < points.size(); ++i) Cover(points[i - 1], points[i], thickness / 2);
  for (const size_t index : covered_) {
    pixels_[index] = pixels_[index].Toward(color, opacity * coverage_[index] / 255);
    coverage_[index] = 0;
  }
  covered_.clear();
}

absl::Status Picture::WritePng(const std::string& path) const {
  static_assert(sizeof(Color) == 3);
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(width_),
                  .height = static_cast<png_uint_32>(height_),
                  .format = PNG_FORMAT_RGB};
  std::string png(PNG_IMAGE_PNG_SIZE_MAX(image), 0);
  png_alloc_size_t size = png.size();
  if (png_image_write_to_memory(&image, png.data(), &size, 0, pixels_.data(), 0, nullptr) == 0) {
    return Invalid("cannot write ", path, ": ", image.message);
  }
  png.resize(size);
  return WriteWholeFile(path, png.insert(kPngHeaderBytes, kMakersMark));
}

bool Picture::WasWrittenHere(const std::string& path) {
  std::string start(kPngHeaderBytes + kMakersMark.size(), 0);
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start.ends_with(kMakersMark);
}

}  // namespace gridwend::cli
