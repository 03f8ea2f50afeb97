#pragma once

#include <functional>
#include <string>
#include <vector>

#include "client/cli/render/picture.h"

namespace gridwend::cli {

struct LegendItem {
  // Its swatch, from left to right. With none it is plain text.
  std::vector<Color> colors;
  std::string label;
  // Draws in a box, in place of a swatch. The last argument is the side of the lettering's dots.
  std::function<void(Picture&, const Rect&, int)> symbol;
  int symbol_width_in_dots = 16;
};

// Rows of labelled swatches. A row that is too wide wraps.
class PictureLegend {
 public:
  explicit PictureLegend(int width);

  void AddRow(const std::vector<LegendItem>& items);
  int height() const { return height_; }
  void Draw(Picture& picture, Point corner) const;

 private:
  struct Placed {
    Point corner;
    LegendItem item;
  };

  int SwatchWidth(const LegendItem& item) const;

  int width_;
  int dot_;
  int height_ = 0;
  std::vector<Placed> placed_;
};

}  // namespace gridwend::cli
