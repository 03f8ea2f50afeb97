#include "client/import/images/image_map.h"

#include <algorithm>
#include <cstdlib>

#include "absl/container/flat_hash_map.h"
#include "client/import/rules/palette.h"
#include "core/base/status_macros.h"

namespace gridwend::importer {
namespace {

bool IsOpaque(Pixel pixel) { return pixel.alpha >= 128; }

bool IsDark(Pixel pixel) { return pixel.ThousandfoldLuma() < 128'000; }

uint32_t ColorOf(Pixel pixel) { return pixel.red << 16 | pixel.green << 8 | pixel.blue; }

absl::Status PaintWallPixels(const Image& image, const Palette& palette, Session& session,
                             ImportedMap& map) {
  WallPixels walls = session.options().wall_pixels;
  const bool transparent = !std::all_of(image.pixels.begin(), image.pixels.end(), IsOpaque);
  if (walls == WallPixels::kDetect) {
    walls = transparent ? WallPixels::kOpaque : WallPixels::kDark;
    if (transparent) session.Note("the image has transparency; --pixels dark goes by darkness");
  }
  GRIDWEND_ASSIGN_OR_RETURN(const char ground, palette.Ground());
  GRIDWEND_ASSIGN_OR_RETURN(const char wall, palette.Wall());
  const bool dark = walls == WallPixels::kDark;
  for (const Pixel pixel : image.pixels) {
    const bool blocked = IsOpaque(pixel) && (walls == WallPixels::kOpaque || IsDark(pixel) == dark);
    map.grid.cells += blocked ? wall : ground;
  }
  map.wall_rule = dark ? "dark pixels" : "light pixels";
  if (walls == WallPixels::kOpaque) map.wall_rule = "opaque pixels";
  return absl::OkStatus();
}

class ColorTable {
 public:
  ColorTable(const Palette& palette, Session& session) : palette_(palette), session_(session) {}

  absl::StatusOr<char> SymbolOf(Pixel pixel) {
    if (!IsOpaque(pixel)) return palette_.Ground();
    const uint32_t color = ColorOf(pixel);
    if (const auto known = symbols_.find(color); known != symbols_.end()) return known->second;
    GRIDWEND_RETURN_IF_ERROR(session_.budget().TakeElements(1));
    GRIDWEND_ASSIGN_OR_RETURN(const char symbol, Nearest(color));
    return symbols_[color] = symbol;
  }

  void NoteUnmapped() {
    if (unmapped_.empty()) return;
    session_.Note("colours that the rules do not map became ", Quoted(palette_.mapping().ground),
                  ": ", QuoteList(unmapped_));
  }

 private:
  static int Distance(uint32_t a, uint32_t b) {
    int distance = 0;
    for (; a != b; a >>= 8, b >>= 8) {
      distance =
          std::max(distance, std::abs(static_cast<int>(a & 0xFF) - static_cast<int>(b & 0xFF)));
    }
    return distance;
  }

  absl::StatusOr<char> Nearest(uint32_t color) {
    const TerrainMatch* best = nullptr;
    int least = 256;
    for (const TerrainMatch& match : palette_.mapping().cells) {
      GRIDWEND_RETURN_IF_ERROR(session_.budget().TakeSteps(4 * (1 + std::ssize(match.colors))));
      for (const uint32_t candidate : match.colors) {
        const int distance = Distance(color, candidate);
        if (distance > match.tolerance || distance >= least) continue;
        least = distance;
        best = &match;
      }
    }
    if (best != nullptr) {
      session_.matched().insert(best);
      return palette_.SymbolOf(best->terrain);
    }
    const std::string name = absl::StrCat("#", absl::Hex(color, absl::kZeroPad6));
    if (palette_.mapping().ground.empty()) {
      return Invalid("the rules map no terrain to its colour, ", name,
                     R"(; add it, allow a "tolerance", or name a "ground" for all other colours)");
    }
    unmapped_.push_back(name);
    return palette_.Ground();
  }

  const Palette& palette_;
  Session& session_;
  absl::flat_hash_map<uint32_t, char> symbols_;
  std::vector<std::string> unmapped_;
};

absl::Status PaintColors(const Image& image, const Palette& palette, Session& session, Grid& grid) {
  ColorTable table(palette, session);
  for (size_t i = 0; i < image.pixels.size(); ++i) {
    if (i > 0 && image.pixels[i] == image.pixels[i - 1]) {
      grid.cells += grid.cells.back();
      continue;
    }
    const absl::StatusOr<char> symbol = table.SymbolOf(image.pixels[i]);
    if (!symbol.ok()) {
      return At(absl::StrCat("pixel ", i % image.width, ",", i / image.width), symbol.status());
    }
    grid.cells += *symbol;
  }
  table.NoteUnmapped();
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<ImportedMap> PaintImage(const Image& image, Session& session) {
  const Palette palette(session.options());
  ImportedMap map{.grid = {image.width, image.height}, .rules = palette.rules()};
  map.grid.cells.reserve(image.pixels.size());
  GRIDWEND_RETURN_IF_ERROR(palette.MapsColors() &&
                                   session.options().wall_pixels == WallPixels::kDetect
                               ? PaintColors(image, palette, session, map.grid)
                               : PaintWallPixels(image, palette, session, map));
  return map;
}

}  // namespace gridwend::importer
