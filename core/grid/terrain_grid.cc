#include "core/grid/terrain_grid.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "core/base/interrupt.h"
#include "core/base/text.h"

namespace gridwend::core {

TerrainGrid::TerrainGrid(int width, int height)
    : width_(width),
      height_(height),
      pages_across_((width + kPageSide - 1) / kPageSide),
      pages_(static_cast<size_t>(pages_across_) * ((height + kPageSide - 1) / kPageSide),
             MakeMapPart<Page>()) {}

Box TerrainGrid::PageArea(int page) const {
  return bounds().Intersect(
      {page % pages_across_ * kPageSide, page / pages_across_ * kPageSide, kPageSide, kPageSide});
}

absl::StatusOr<TerrainGrid> TerrainGrid::Create(int width, int height, std::string_view symbols) {
  if (width < 1 || height < 1 || width > kMaxMapSide || height > kMaxMapSide) {
    return Invalid("the map is ", width, "x", height, "; each side must be from 1 to ",
                   kMaxMapSide);
  }
  if (symbols.size() != static_cast<size_t>(width) * height) {
    return Invalid("a ", width, "x", height, " map needs ", width * height, " cells, but ",
                   symbols.size(), " were given");
  }
  TerrainGrid grid(width, height);
  std::vector<int> indices(grid.pages_.size());
  std::iota(indices.begin(), indices.end(), 0);
  std::vector<std::shared_ptr<const Page>> pages;
  std::map<std::string_view, std::shared_ptr<const Page>> distinct;
  for (const int index : indices) {
    const Box area = grid.PageArea(index);
    const std::shared_ptr<Page> page = MakeMapPart<Page>();
    for (int row = 0; row < area.height; ++row) {
      symbols.copy(&(*page)[row * kPageSide], area.width, (area.y + row) * width + area.x);
    }
    pages.push_back(distinct.try_emplace({page->data(), page->size()}, page).first->second);
  }
  grid.pages_.Assign(indices, pages);
  return grid;
}

std::string TerrainGrid::Read(const Box& area) const {
  std::string symbols(area.area(), '\0');
  for (int row = 0; row < area.height; ++row)
    CopyRow({area.x, area.y + row}, area.width, &symbols[static_cast<size_t>(row) * area.width]);
  return symbols;
}

void TerrainGrid::CopyRow(Coord first, int count, char* out) const {
  for (const int end = first.x + count; first.x < end; first.x += count) {
    count = std::min(end - first.x, kPageSide - first.x % kPageSide);
    out = std::copy_n(&(*pages_[PageOf(first)])[IndexOnPage(first)], count, out);
  }
}

absl::Status TerrainGrid::CheckSymbols(const Rules& rules, int floor) const {
  std::array<bool, 256> known{};
  std::string listed;
  for (const Terrain& terrain : rules.terrains) listed += terrain.symbols;
  for (const unsigned char symbol : listed) known[symbol] = true;
  for (int y = 0; y < height_; ++y) {
    const std::string row = Read({0, y, width_, 1});
    const auto unknown =
        std::find_if(row.begin(), row.end(), [&](unsigned char symbol) { return !known[symbol]; });
    if (unknown == row.end()) continue;
    const auto code = static_cast<unsigned char>(*unknown);
    const Point cell = {static_cast<int>(unknown - row.begin()), y, floor};
    return Invalid("cell ", ToString(cell), " holds the unknown symbol ",
                   code < 0x80 ? Quoted({&*unknown, 1}) : absl::StrCat("0x", absl::Hex(code)),
                   "; the rules' terrains have ", Quoted(listed));
  }
  return absl::OkStatus();
}

void TerrainGrid::Draft::TurnTo(int index) {
  Spend(100);
  std::shared_ptr<Page>& page = painted_[index];
  if (!page) page = MakeMapPart<Page>(*base_.pages_[index]);
  index_ = index;
  page_ = page.get();
}

TerrainGrid TerrainGrid::Draft::Finish() const {
  std::vector<int> indices;
  std::vector<std::shared_ptr<const Page>> pages;
  for (const auto& [index, page] : painted_) {
    if (*page == *base_.pages_[index]) continue;
    indices.push_back(index);
    pages.push_back(page);
  }
  TerrainGrid edited = base_;
  edited.pages_.Assign(indices, pages);
  return edited;
}

TerrainGrid TerrainGrid::WithEdits(std::span<const SymbolEdit> edits) const {
  Draft draft(*this);
  for (const SymbolEdit& edit : edits) {
    const Box& area = edit.area;
    for (int row = area.y / kPageSide; row * kPageSide < area.bottom(); ++row) {
      for (int column = area.x / kPageSide; column * kPageSide < area.right(); ++column) {
        const Box part = PageArea(row * pages_across_ + column).Intersect(area);
        Spend(100);
        char* first = &draft[part.origin()];
        for (ptrdiff_t y = 0; y < part.height; ++y)
          std::fill_n(first + y * kPageSide, part.width, edit.symbol);
      }
    }
  }
  return draft.Finish();
}

std::vector<SymbolEdit> TerrainGrid::EditsTo(const TerrainGrid& other) const {
  std::vector<SymbolEdit> edits;
  for (size_t index = 0; index < pages_.size(); ++index) {
    if (pages_[index] == other.pages_[index]) continue;
    Spend(sizeof(Page));
    const Box area = PageArea(static_cast<int>(index));
    for (int row = 0; row < area.height; ++row) {
      const char* before = &(*pages_[index])[row * kPageSide];
      const char* after = &(*other.pages_[index])[row * kPageSide];
      if (std::equal(before, before + area.width, after)) continue;
      for (int x = 0; x < area.width; ++x) {
        if (before[x] == after[x]) continue;
        if (x > 0 && before[x - 1] != after[x - 1] && after[x - 1] == after[x]) {
          ++edits.back().area.width;
        } else {
          edits.push_back({{area.x + x, area.y + row, 1, 1}, after[x]});
        }
      }
    }
  }
  return edits;
}

int64_t TerrainGrid::bytes() const {
  absl::flat_hash_set<const Page*> distinct;
  for (size_t index = 0; index < pages_.size(); ++index) distinct.insert(pages_[index].get());
  return pages_.bytes() + static_cast<int64_t>(distinct.size() * sizeof(Page));
}

}  // namespace gridwend::core
