#include "client/cli/render/legend.h"

#include <algorithm>

#include "client/cli/render/lettering.h"
#include "client/cli/render/theme.h"

namespace gridwend::cli {
namespace {

// In dots.
constexpr int kLegendRowHeight = 13;
constexpr int kGapAfterSwatch = 4;
constexpr int kGapAfterLabel = 10;

}  // namespace

PictureLegend::PictureLegend(int width) : width_(width), dot_(std::clamp(width / 700, 2, 8)) {}

int PictureLegend::SwatchWidth(const LegendItem& item) const {
  if (item.symbol) return dot_ * item.symbol_width_in_dots;
  const int count = static_cast<int>(item.colors.size());
  return dot_ * (count == 1 ? kTextHeightInDots : count);
}

void PictureLegend::AddRow(const std::vector<LegendItem>& items) {
  int x = width_;
  for (const LegendItem& item : items) {
    const int swatch = SwatchWidth(item) == 0 ? 0 : SwatchWidth(item) + kGapAfterSwatch * dot_;
    const int width = swatch + TextWidth(item.label, dot_);
    if (x + width > width_) {
      x = 0;
      height_ += kLegendRowHeight * dot_;
    }
    placed_.push_back({{x, height_ - kTextHeightInDots * dot_}, item});
    x += width + kGapAfterLabel * dot_;
  }
}

void PictureLegend::Draw(Picture& picture, Point corner) const {
  const int height = kTextHeightInDots * dot_;
  for (const auto& [place, item] : placed_) {
    Point pen{corner.x + place.x, corner.y + place.y};
    if (item.symbol) {
      item.symbol(picture, {pen.x, pen.y, SwatchWidth(item), height}, dot_);
      pen.x += SwatchWidth(item) + kGapAfterSwatch * dot_;
    } else if (!item.colors.empty()) {
      picture.Fill({pen.x - 1, pen.y - 1, SwatchWidth(item) + 2, height + 2}, kLabelColor, 0.5);
      const int width = SwatchWidth(item) / static_cast<int>(item.colors.size());
      for (const Color color : item.colors) {
        picture.Fill({pen.x, pen.y, width, height}, color);
        pen.x += width;
      }
      pen.x += kGapAfterSwatch * dot_;
    }
    DrawText(picture, pen, item.label, dot_, kLabelColor);
  }
}

}  // namespace gridwend::cli
