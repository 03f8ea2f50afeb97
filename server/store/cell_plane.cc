#include "server/store/cell_plane.h"

#include <zstd.h>

#include <algorithm>
#include <functional>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"

namespace gridwend::server {
namespace {

// A span is its first cell's index and its length, each 4 bytes with the lowest first, then
// symbols.
constexpr size_t kSpanHeaderBytes = 8;

void AppendSpanWord(std::string& bytes, size_t word) {
  for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(word >> shift);
}

size_t SpanWordAt(std::string_view bytes, size_t offset) {
  size_t word = 0;
  for (int i = 3; i >= 0; --i) word = word << 8 | static_cast<unsigned char>(bytes[offset + i]);
  return word;
}

absl::Status CheckLayerSize(int64_t width, int64_t height) {
  if (std::min(width, height) >= 1 && std::max(width, height) <= core::kMaxMapSide) {
    return absl::OkStatus();
  }
  return absl::DataLossError(absl::StrCat("a layer is ", width, "x", height));
}

absl::Status VisitSpans(const std::string& packed, size_t cells,
                        const std::function<void(size_t, std::string_view)>& visit) {
  const auto unreadable = [] { return absl::DataLossError("the cells of a layer do not unpack"); };
  // The library's error values are larger still.
  const auto size = ZSTD_getFrameContentSize(packed.data(), packed.size());
  if (size > cells * (kSpanHeaderBytes + 1)) return unreadable();
  std::string spans(size, '\0');
  if (ZSTD_decompress(spans.data(), size, packed.data(), packed.size()) != size)
    return unreadable();
  for (std::string_view rest = spans; !rest.empty();) {
    if (rest.size() < kSpanHeaderBytes) return unreadable();
    const size_t first = SpanWordAt(rest, 0);
    const size_t length = SpanWordAt(rest, 4);
    rest.remove_prefix(kSpanHeaderBytes);
    if (length > rest.size() || first + length > cells) return unreadable();
    visit(first, rest.substr(0, length));
    rest.remove_prefix(length);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<CellPlane> CellPlane::Create(int64_t width, int64_t height) {
  GRIDWEND_RETURN_IF_ERROR(CheckLayerSize(width, height));
  return CellPlane(width, height, std::string(width * height, '\0'));
}

CellPlane::CellPlane(const core::TerrainGrid& cells)
    : CellPlane(cells.width(), cells.height(), cells.Read(cells.bounds())) {}

absl::Status CellPlane::Paint(std::span<const core::SymbolEdit> edits) {
  for (const auto& [area, symbol, floor] : edits) {
    if (area.empty() || area.x < 0 || area.y < 0 || area.x > width_ - area.width ||
        area.y > height_ - area.height) {
      return absl::DataLossError(
          absl::StrCat("the edit at ", area.x, ",", area.y, " is off its map"));
    }
    for (int y = area.y; y < area.bottom(); ++y) {
      std::fill_n(&symbols_[y * width_ + area.x], area.width, symbol);
    }
  }
  return absl::OkStatus();
}

absl::Status CellPlane::PaintPacked(const std::string& packed) {
  return VisitSpans(packed, symbols_.size(), [this](size_t first, std::string_view symbols) {
    symbols.copy(&symbols_[first], symbols.size());
  });
}

absl::StatusOr<std::string> CellPlane::Pack() const {
  std::string spans;
  for (size_t first = symbols_.find_first_not_of('\0'); first != std::string::npos;) {
    const size_t end = std::min(symbols_.find('\0', first), symbols_.size());
    AppendSpanWord(spans, first);
    AppendSpanWord(spans, end - first);
    spans.append(symbols_, first, end - first);
    first = symbols_.find_first_not_of('\0', end);
  }
  std::string packed(ZSTD_compressBound(spans.size()), '\0');
  const size_t size =
      ZSTD_compress(packed.data(), packed.size(), spans.data(), spans.size(), ZSTD_CLEVEL_DEFAULT);
  if (ZSTD_isError(size) != 0) {
    return absl::InternalError(absl::StrCat("cannot pack the cells: ", ZSTD_getErrorName(size)));
  }
  return packed.substr(0, size);
}

absl::StatusOr<core::TerrainGrid> CellPlane::ToGrid() const {
  if (symbols_.find('\0') != std::string::npos) {
    return absl::DataLossError("a layer with no parent lacks some cells");
  }
  return core::TerrainGrid::Create(width_, height_, symbols_);
}

absl::StatusOr<std::vector<core::SymbolEdit>> UnpackEdits(const std::string& packed, int64_t width,
                                                          int64_t height) {
  GRIDWEND_RETURN_IF_ERROR(CheckLayerSize(width, height));
  std::vector<core::SymbolEdit> edits;
  const auto add_runs = [&](size_t first, std::string_view symbols) {
    for (size_t i = 0; i < symbols.size(); ++i) {
      const auto x = static_cast<int>((first + i) % width);
      if (i > 0 && x > 0 && symbols[i] == symbols[i - 1]) {
        ++edits.back().area.width;
      } else {
        edits.push_back({{x, static_cast<int>((first + i) / width), 1, 1}, symbols[i]});
      }
    }
  };
  GRIDWEND_RETURN_IF_ERROR(VisitSpans(packed, width * height, add_runs));
  return edits;
}

}  // namespace gridwend::server
