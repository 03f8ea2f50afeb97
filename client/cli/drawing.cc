#include "client/cli/drawing.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "client/cli/output.h"
#include "core/grid/rules.h"

namespace gridwend::cli {
namespace {

constexpr int kColumnsOffTerminal = 160;
constexpr int kMostDrawnRows = 100;
constexpr int kDrawnMargin = 4;

struct MarkStyle {
  char mark;
  // In order of preference.
  std::string_view glyphs;
  const char* meaning;
  const char* colour;
};

constexpr std::array<MarkStyle, 5> kMarkStyles = {{{'A', "Aa<", "start", "1;30;42"},
                                                   {'B', "BZ>", "goal", "1;37;41"},
                                                   {'*', "*o%", "path", "1;30;43"},
                                                   {'+', "+:'", "footprint", "33"},
                                                   {'X', "Xx!", "blocked", "1;35"}}};

int TerminalColumns() {
  winsize size{};
  const bool known = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return known ? size.ws_col : kColumnsOffTerminal;
}

int DivideRoundingUp(int count, int divisor) { return (count + divisor - 1) / divisor; }

// The positions along the straight lines between the points, whatever the path's shape.
std::vector<Point> TraceLines(const std::vector<Point>& points) {
  std::vector<Point> traced;
  for (size_t i = 1; i < points.size(); ++i) {
    const Point from = points[i - 1];
    const Point to = points[i];
    const int steps = std::max(std::abs(to.x - from.x), std::abs(to.y - from.y));
    for (int step = 0; step < steps; ++step) {
      const double along = static_cast<double>(step) / steps;
      traced.push_back({static_cast<int>(std::lround(std::lerp(from.x, to.x, along))),
                        static_cast<int>(std::lround(std::lerp(from.y, to.y, along)))});
    }
  }
  return traced;
}

Rect Surroundings(const Grid& grid, const PathQuery& query, const Path& path, int side) {
  Point low = query.start;
  Point high = query.start;
  const auto include = [&](Point point) {
    low = {std::min(low.x, point.x), std::min(low.y, point.y)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y)};
  };
  for (const Point point : path.points) include(point);
  for (const Rect& goal : query.goals) include({goal.x, goal.y});
  low = {std::max(low.x - kDrawnMargin, 0), std::max(low.y - kDrawnMargin, 0)};
  return {low.x, low.y, std::min(high.x + side + kDrawnMargin, grid.width) - low.x,
          std::min(high.y + side + kDrawnMargin, grid.height) - low.y};
}

char CommonestSymbol(const Grid& grid, Point corner, int scale) {
  std::array<int, 256> counts{};
  for (int y = corner.y; y < std::min(corner.y + scale, grid.height); ++y) {
    for (int x = corner.x; x < std::min(corner.x + scale, grid.width); ++x) {
      ++counts[static_cast<unsigned char>(grid.at({x, y}))];
    }
  }
  const auto symbol = std::max_element(counts.begin(), counts.end()) - counts.begin();
  return symbol >= ' ' && symbol <= '~' ? static_cast<char>(symbol) : '?';
}

void Mark(Drawing& drawing, const Rect& area, char mark) {
  const Rect& window = drawing.window;
  const int right = std::min(area.x + area.width, window.x + window.width);
  const int bottom = std::min(area.y + area.height, window.y + window.height);
  for (int y = std::max(area.y, window.y); y < bottom; ++y) {
    for (int x = std::max(area.x, window.x); x < right; ++x) {
      drawing.marks[(y - window.y) / drawing.scale][(x - window.x) / drawing.scale] = mark;
    }
  }
}

Drawing DrawTerrain(const Grid& grid, const Rect& window, int columns) {
  Drawing drawing = {.window = window,
                     .scale = std::max(DivideRoundingUp(window.width, columns),
                                       DivideRoundingUp(window.height, kMostDrawnRows))};
  for (int y = window.y; y < window.y + window.height; y += drawing.scale) {
    std::string& row = drawing.terrain.emplace_back();
    for (int x = window.x; x < window.x + window.width; x += drawing.scale) {
      row += CommonestSymbol(grid, {x, y}, drawing.scale);
    }
    drawing.marks.emplace_back(row.size(), ' ');
  }
  return drawing;
}

std::map<char, char> ChooseGlyphs(const Rules& rules) {
  std::string taken;
  for (const Terrain& terrain : rules.terrains) taken += terrain.symbols;
  std::map<char, char> glyphs;
  for (const MarkStyle& style : kMarkStyles) {
    const size_t unused = style.glyphs.find_first_not_of(taken);
    glyphs[style.mark] = unused == std::string_view::npos ? style.mark : style.glyphs[unused];
  }
  return glyphs;
}

std::string Coloured(char mark, char glyph) {
  const auto style = std::find_if(kMarkStyles.begin(), kMarkStyles.end(),
                                  [mark](const MarkStyle& known) { return known.mark == mark; });
  return absl::StrCat("\x1b[", style->colour, "m", std::string(1, glyph), "\x1b[0m");
}

std::string LegendOfMarks(const Drawing& drawing) {
  std::string legend;
  for (const MarkStyle& style : kMarkStyles) {
    const auto has_mark = [&](const std::string& row) { return row.find(style.mark) != row.npos; };
    if (std::any_of(drawing.marks.begin(), drawing.marks.end(), has_mark)) {
      absl::StrAppend(&legend, std::string(1, drawing.glyphs.at(style.mark)), " ", style.meaning,
                      "  ");
    }
  }
  absl::StrAppend(&legend, "(", drawing.window.width, "x", drawing.window.height, " cells from ",
                  drawing.window.x, ",", drawing.window.y);
  if (drawing.scale > 1) {
    absl::StrAppend(&legend, "; ", drawing.scale, "x", drawing.scale, " to a character");
  }
  return legend + ")";
}

}  // namespace

std::vector<std::string> Drawing::Flatten() const {
  std::vector<std::string> rows = terrain;
  for (size_t y = 0; y < rows.size(); ++y) {
    for (size_t x = 0; x < rows[y].size(); ++x) {
      if (marks[y][x] != ' ') rows[y][x] = glyphs.at(marks[y][x]);
    }
  }
  return rows;
}

Drawing DrawPath(const MapContents& map, const PathQuery& query, const Path& path) {
  const Grid& grid = map.grid;
  const int side = core::AgentOf(map.rules, query.mover).value_or(Agent{}).size;
  const int columns = TerminalColumns();
  const bool fits = grid.width <= columns && grid.height <= kMostDrawnRows;
  Drawing drawing = DrawTerrain(
      grid, fits ? Rect{0, 0, grid.width, grid.height} : Surroundings(grid, query, path, side),
      columns);
  drawing.glyphs = ChooseGlyphs(map.rules);

  std::vector<Point> route = TraceLines(path.points);
  if (path.has_route()) route.push_back(path.end);
  for (const Rect& area : query.mover.blocked) Mark(drawing, area, 'X');
  for (const Point at : route) Mark(drawing, {at.x, at.y, side, side}, '+');
  for (const Point at : route) Mark(drawing, Rect::Of(at), '*');
  for (const Rect& goal : query.goals) Mark(drawing, goal, 'B');
  Mark(drawing, Rect::Of(path.has_route() ? path.start : query.start), 'A');
  return drawing;
}

void PrintDrawing(const Drawing& drawing) {
  const bool in_colour = isatty(STDOUT_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr;
  const std::vector<std::string> rows = drawing.Flatten();
  for (size_t y = 0; y < rows.size(); ++y) {
    std::string line;
    for (size_t x = 0; x < rows[y].size(); ++x) {
      const char shown = rows[y][x];
      line += in_colour && drawing.marks[y][x] != ' ' ? Coloured(drawing.marks[y][x], shown)
                                                      : std::string(1, shown);
    }
    std::puts(line.c_str());
  }
  PrintLine(LegendOfMarks(drawing));
}

}  // namespace gridwend::cli
