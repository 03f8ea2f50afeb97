#pragma once

#include <string>

#include "client/cli/render/picture.h"

// A dot font of capitals and digits, so that a picture needs no font files. `dot` is the side of a
// dot in pixels.
namespace gridwend::cli {

inline constexpr int kTextHeightInDots = 7;
// The characters that give triangles.
inline constexpr char kUpSign = '\x1e';
inline constexpr char kDownSign = '\x1f';

int TextWidth(const std::string& text, int dot);
void DrawText(Picture& picture, Point corner, const std::string& text, int dot, Color color);

}  // namespace gridwend::cli
