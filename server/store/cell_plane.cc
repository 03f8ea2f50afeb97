#include "server/store/cell_plane.h"

#include <algorithm>
#include <functional>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"
#include "server/store/frames.h"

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

absl::Status VisitSpans(std::string_view packed, size_t cells,
                        const std::function<void(size_t, std::string_view)>& visit) {
  const auto unreadable = [] { return absl::DataLossError("the cells of a layer do not unpack"); };
  GRIDWEND_ASSIGN_OR_RETURN(const std::string spans,
                            UnpackFrame(packed, cells * (kSpanHeaderBytes + 1)));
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

absl::StatusOr<CellOrder> CellOrder::Create(int64_t width, int64_t height,
                                            const MapTraits& traits) {
  if (std::min(width, height) < 1 || std::max(width, height) > core::kMaxMapSide)
    return absl::DataLossError(absl::StrCat("a layer is ", width, "x", height));
  CellOrder order;
  order.floors_ = traits.upper_floors;
  order.floors_.insert(order.floors_.begin(),
                       {static_cast<int>(width), static_cast<int>(height), traits.origin});
  std::vector<Rect> sizes;
  for (const FloorInfo& floor : order.floors_) {
    sizes.push_back({0, 0, floor.width, floor.height});
    order.starts_.push_back(order.cells() + static_cast<size_t>(floor.width) * floor.height);
  }
  const absl::Status fits = core::Frame::Create(traits.grid, sizes).status();
  if (!fits.ok()) return absl::DataLossError(fits.message());
  return order;
}

Point CellOrder::At(size_t index) const {
  const auto floor =
      static_cast<int>(std::ranges::upper_bound(starts_, index) - starts_.begin() - 1);
  const auto on_floor = static_cast<int>(index - starts_[floor]);
  return {on_floor % floors_[floor].width, on_floor / floors_[floor].width, floor};
}

void CellPlane::Fill(const core::World& world) {
  for (int floor = 0; floor < world.floors(); ++floor) {
    const core::TerrainGrid& cells = world.cells(floor);
    for (int y = 0; y < cells.height(); ++y)
      cells.CopyRow({0, y}, cells.width(), &symbols_[order_.IndexOf({0, y, floor})]);
  }
}

absl::Status CellPlane::Paint(std::span<const core::SymbolEdit> edits) {
  const std::vector<FloorInfo>& floors = order_.floors();
  for (const auto& [area, symbol, floor] : edits) {
    if (floor < 0 || floor >= std::ssize(floors) || area.empty() || area.x < 0 || area.y < 0 ||
        area.x > floors[floor].width - area.width || area.y > floors[floor].height - area.height) {
      return absl::DataLossError(
          absl::StrCat("the edit at ", ToString(Point{area.x, area.y, floor}), " is off its map"));
    }
    for (int y = area.y; y < area.bottom(); ++y)
      std::fill_n(&symbols_[order_.IndexOf({area.x, y, floor})], area.width, symbol);
  }
  return absl::OkStatus();
}

absl::Status CellPlane::PaintPacked(std::string_view packed) {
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
  return PackFrame(spans);
}

absl::StatusOr<core::World> CellPlane::ToWorld(GridKind kind) const {
  if (symbols_.find('\0') != std::string::npos) {
    return absl::DataLossError("a layer with no parent lacks some cells");
  }
  std::vector<core::World::Storey> floors;
  std::string_view rest = symbols_;
  for (const auto& [width, height, origin] : order_.floors()) {
    const size_t count = static_cast<size_t>(width) * height;
    GRIDWEND_ASSIGN_OR_RETURN(core::TerrainGrid cells,
                              core::TerrainGrid::Create(width, height, rest.substr(0, count)));
    floors.push_back({std::move(cells), origin});
    rest.remove_prefix(count);
  }
  return core::World::Create(kind, std::move(floors));
}

absl::StatusOr<std::vector<core::SymbolEdit>> UnpackEdits(std::string_view packed,
                                                          const CellOrder& order) {
  std::vector<core::SymbolEdit> edits;
  const auto add_runs = [&](size_t first, std::string_view symbols) {
    for (size_t i = 0; i < symbols.size(); ++i) {
      const auto [x, y, floor] = order.At(first + i);
      if (i > 0 && x > 0 && symbols[i] == symbols[i - 1]) {
        ++edits.back().area.width;
      } else {
        edits.push_back({{x, y, 1, 1}, symbols[i], floor});
      }
    }
  };
  GRIDWEND_RETURN_IF_ERROR(VisitSpans(packed, order.cells(), add_runs));
  return edits;
}

}  // namespace gridwend::server
