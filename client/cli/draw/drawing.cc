#include "client/cli/draw/drawing.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <optional>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace gridwend::cli {
namespace {

constexpr int kMostDrawnRows = 100;

struct MarkStyle {
  // In order of preference. No map's symbol lies beyond ASCII.
  const char* glyphs;
  const char* meaning;
  const char* colour;
};

// By Mark.
constexpr std::array<MarkStyle, static_cast<size_t>(Mark::kNone)> kMarkStyles = {
    {{"A a <", "start", "1;30;42"},
     {"B Z >", "goal", "1;37;41"},
     {"E e ¤", "threat", "1;37;41"},
     {"* o %", "path", "1;30;43"},
     {"1 ◆", "end of a turn", "1;30;47"},
     {"+ : '", "footprint", "33"},
     {"X x !", "blocked", "1;35"},
     {"U u &", "occupied", "35"},
     {"! ? ¡", "stop", "1;31"},
     {"P p ¶", "pass", "1;34"},
     {"→", "link", "1;36"},
     {"▲", "link up", "1;36"},
     {"▼", "link down", "1;36"},
     {"○", "end of a link", "1;36"},
     {"●", "arrival", "1;36"},
     {"│", "fence", "1;31"}}};

const MarkStyle& StyleOf(Mark mark) { return kMarkStyles[static_cast<size_t>(mark)]; }

int DivideRoundingUp(int count, int divisor) { return (count + divisor - 1) / divisor; }

char CommonestSymbol(const Grid& grid, const Rect& area) {
  std::array<int, 256> counts{};
  ForEachCell(area, grid.bounds(area.floor),
              [&](Point cell) { ++counts[static_cast<unsigned char>(grid.at(cell))]; });
  const auto symbol = std::max_element(counts.begin(), counts.end()) - counts.begin();
  return symbol >= ' ' && symbol <= '~' ? static_cast<char>(symbol) : '?';
}

std::map<Mark, std::string> ChooseGlyphs(const Rules& rules) {
  std::string taken;
  for (const Terrain& terrain : rules.terrains) taken += terrain.symbols;
  // Turns are numbered with all the digits, or with none.
  if (std::ranges::any_of(taken, absl::ascii_isdigit)) taken += '1';
  std::map<Mark, std::string> glyphs;
  for (size_t i = 0; i < kMarkStyles.size(); ++i) {
    const std::vector<std::string> choices = absl::StrSplit(kMarkStyles[i].glyphs, ' ');
    const auto unused = std::ranges::find_if(
        choices, [&](const std::string& glyph) { return !absl::StrContains(taken, glyph); });
    glyphs[static_cast<Mark>(i)] = unused == choices.end() ? choices[0] : *unused;
    taken += glyphs[static_cast<Mark>(i)];
  }
  return glyphs;
}

std::vector<Fence> FencesIn(const Grid& grid, const Rect& window) {
  std::vector<Fence> fences;
  for (const Fence& fence : grid.fences) {
    if (Holds(window, fence.a) && Holds(window, fence.b)) fences.push_back(fence);
  }
  return fences;
}

// Nothing if the window is too large for it.
std::optional<Point> PitchFor(const Tiling& tiling, const Rect& window, bool has_fences,
                              int columns) {
  const int down = has_fences || tiling.shoves_columns() ? 2 : 1;
  const int across = tiling.is_hexagonal() && !tiling.shoves_columns() ? 2 * down : down;
  if (window.width * across > columns || window.height > kMostDrawnRows) return std::nullopt;
  return Point{across, down};
}

}  // namespace

const char* ArrowBetween(const Tiling& tiling, Point from, Point to) {
  constexpr std::array kArrows = {"→", "↘", "↓", "↙", "←", "↖", "↑", "↗"};
  const Spot way = tiling.Centre(to) - tiling.Centre(from);
  return kArrows[std::lround(std::atan2(way.y, way.x) * 4 / std::numbers::pi) & 7];
}

bool Drawing::Fits(const Grid& grid, const Rect& window, int columns) {
  return PitchFor(Tiling(grid.kind), window, !FencesIn(grid, window).empty(), columns).has_value();
}

Drawing::Drawing(const MapContents& map, const Rect& window, int columns)
    : tiling_(map.grid.kind),
      window_(window),
      names_floor_(map.grid.floors() > 1),
      glyphs_(ChooseGlyphs(map.rules)) {
  const std::vector<Fence> fences = FencesIn(map.grid, window);
  hides_fences_ = !fences.empty() && !PitchFor(tiling_, window, /*has_fences=*/true, columns);
  if (const auto pitch = PitchFor(tiling_, window, !fences.empty() && !hides_fences_, columns)) {
    pitch_ = *pitch;
  } else {
    scale_ = std::max({2, DivideRoundingUp(window.width, columns),
                       DivideRoundingUp(window.height, kMostDrawnRows)});
  }
  rows_.assign(DivideRoundingUp(window.height, scale_) * pitch_.y,
               std::vector<Ink>(DivideRoundingUp(window.width, scale_) * pitch_.x));
  for (int y = window.y; y < window.y + window.height; y += scale_) {
    for (int x = window.x; x < window.x + window.width; x += scale_) {
      const char symbol = CommonestSymbol(map.grid, {x, y, scale_, scale_, window.floor});
      Put(Point{x, y, window.floor}, {std::string(1, symbol)});
    }
  }
  if (!hides_fences_) PutFences(fences);
}

Point Drawing::PlaceOf(Point cell) const {
  Point place = {(cell.x - window_.x) / scale_ * pitch_.x,
                 (cell.y - window_.y) / scale_ * pitch_.y};
  if (tiling_.shoves_columns()) {
    place.y += tiling_.ShoveOf(cell) * pitch_.y / 2;
  } else {
    place.x += tiling_.ShoveOf(cell) * pitch_.x / 2;
  }
  return place;
}

void Drawing::Put(Point cell, const Ink& ink) {
  if (!Holds(window_, cell)) return;
  const Point place = PlaceOf(cell);
  rows_[place.y][place.x] = ink;
}

void Drawing::Put(const Rect& area, Mark mark) {
  const Ink ink = InkFor(mark);
  ForEachCell(area, window_, [&](Point cell) { Put(cell, ink); });
}

void Drawing::PutTurnEnd(Point position, int turn) {
  Ink ink = InkFor(Mark::kTurnEnd);
  if (ink.glyph == "1") ink.glyph = std::to_string(turn % 10);
  Put(position, ink);
}

void Drawing::Put(const Link& link, bool taken) {
  if (link.two_way) {
    Put(link.to, ArrowFor(link.to, link.from, taken));
  } else if (Holds(window_, link.to)) {
    // Where one link ends and another starts, the way on matters more.
    const Point place = PlaceOf(link.to);
    const Mark under = rows_[place.y][place.x].mark;
    if (taken || under < Mark::kLink || under > Mark::kLinkDown) {
      Put(link.to, InkFor(taken ? Mark::kArrival : Mark::kLinkEnd, taken));
    }
  }
  Put(link.from, ArrowFor(link.from, link.to, taken));
}

Drawing::Ink Drawing::ArrowFor(Point from, Point to, bool taken) const {
  if (from.floor != to.floor) {
    return InkFor(to.floor > from.floor ? Mark::kLinkUp : Mark::kLinkDown, taken);
  }
  return {ArrowBetween(tiling_, from, to), Mark::kLink, taken};
}

void Drawing::PutFences(const std::vector<Fence>& fences) {
  // By a bit for each fence that leaves a corner of four squares: up, right, down and left.
  constexpr std::array kJoints = {"",  "╵", "╶", "└", "╷", "│", "┌", "├",
                                  "╴", "┘", "─", "┴", "┐", "┤", "┬", "┼"};
  std::map<std::pair<int, int>, unsigned> joints;
  for (const Fence& fence : fences) {
    const Point a = PlaceOf(fence.a);
    const Point b = PlaceOf(fence.b);
    const int x = (a.x + b.x) / 2;
    const int y = (a.y + b.y + 1) / 2;
    const char* slanted = (a.x < b.x) == (a.y < b.y) ? "╱" : "╲";
    const char* level = tiling_.is_hexagonal() ? "▁" : "─";
    rows_[y][x] = {a.y == b.y ? "│" : a.x == b.x ? level : slanted, Mark::kFence};
    if (tiling_.is_hexagonal()) continue;
    const bool upright = a.y == b.y;
    joints[upright ? std::pair(x, y + 1) : std::pair(x - 1, y)] |= upright ? 1 : 2;
    joints[upright ? std::pair(x, y - 1) : std::pair(x + 1, y)] |= upright ? 4 : 8;
  }
  for (const auto& [place, bits] : joints) {
    const auto [x, y] = place;
    if (x >= 0 && y >= 0 && x + 1 < std::ssize(rows_[0]) && y + 1 < std::ssize(rows_)) {
      rows_[y][x] = {kJoints[bits], Mark::kFence};
    }
  }
}

std::vector<std::string> Drawing::Rows(bool in_colour) const {
  std::vector<std::string> lines;
  for (size_t y = 0; y < rows_.size(); ++y) {
    const std::vector<Ink>& row = rows_[y];
    // Between two rows of squares, only a fence that runs along them needs a line.
    const auto is_level = [](const Ink& ink) { return ink.glyph == "─"; };
    if (!tiling_.is_hexagonal() && y % pitch_.y != 0 && std::ranges::none_of(row, is_level))
      continue;
    std::string& line = lines.emplace_back();
    size_t gap = 0;
    for (const Ink& ink : row) {
      if (ink.glyph.empty()) {
        ++gap;
        continue;
      }
      line.append(std::exchange(gap, 0), ' ');
      if (in_colour && ink.mark != Mark::kNone) {
        absl::StrAppend(&line, "\x1b[", StyleOf(ink.taken ? Mark::kPath : ink.mark).colour, "m",
                        ink.glyph, "\x1b[0m");
      } else {
        line += ink.glyph;
      }
    }
  }
  if (lines.back().empty()) lines.pop_back();
  return lines;
}

std::string Drawing::Legend() const {
  std::set<Mark> marks;
  for (const std::vector<Ink>& row : rows_) {
    for (const Ink& ink : row) marks.insert(ink.mark);
  }
  marks.erase(Mark::kNone);
  std::string legend;
  for (const Mark mark : marks) {
    absl::StrAppend(&legend, glyphs_.at(mark), " ", StyleOf(mark).meaning, "  ");
  }
  absl::StrAppend(&legend, "(", window_.width, "x", window_.height, " cells from ", window_.x, ",",
                  window_.y);
  if (names_floor_) absl::StrAppend(&legend, " on floor ", window_.floor);
  if (is_shrunk()) absl::StrAppend(&legend, "; ", scale_, "x", scale_, " to a character");
  return legend + (hides_fences_ ? "; no room for the fences)" : ")");
}

}  // namespace gridwend::cli
