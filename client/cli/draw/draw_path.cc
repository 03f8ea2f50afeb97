#include "client/cli/draw/draw_path.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <span>

#include "client/cli/output.h"
#include "client/cli/route.h"
#include "core/grid/rules.h"

namespace gridwend::cli {
namespace {

constexpr int kColumnsOffTerminal = 160;
constexpr int kDrawnMargin = 4;

int TerminalColumns() {
  winsize size{};
  const bool known = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return known ? size.ws_col : kColumnsOffTerminal;
}

// The positions along the straight lines between the points, whatever the path's shape.
std::vector<Point> TraceLines(const Tiling& tiling, const Path& path) {
  std::vector<Point> traced;
  for (const std::span<const Point> walk : WalksOf(path)) {
    traced.push_back(walk[0]);
    for (size_t i = 1; i < walk.size(); ++i) {
      const Spot from = tiling.Centre(walk[i - 1]);
      const Spot way = tiling.Centre(walk[i]) - from;
      const int steps = tiling.CountSteps(walk[i - 1], walk[i]);
      for (int step = 1; step <= steps; ++step) {
        traced.push_back(tiling.CellAt(from + way * (1.0 * step / steps), walk[0].floor));
      }
    }
  }
  if (path.has_route()) traced.push_back(path.end);
  return traced;
}

class PathArtist {
 public:
  PathArtist(const MapContents& map, const PathQuery& query, const Path& path)
      : map_(map),
        query_(query),
        path_(path),
        tiling_(map.grid.kind),
        agent_(core::AgentOf(map.rules, query.mover).value_or(Agent{})),
        route_(TraceLines(tiling_, path)) {}

  // Those that the path visits, and then the first goal's if that was not reached.
  std::vector<int> Floors() const {
    std::vector<int> floors;
    const auto add = [&](int floor) {
      // A goal may lie off the map, and the map may have been replaced since the path was found.
      if (floor >= 0 && floor < map_.grid.floors() && std::ranges::count(floors, floor) == 0) {
        floors.push_back(floor);
      }
    };
    add(query_.start.floor);
    for (const Point at : route_) add(at.floor);
    if (path_.status != PathStatus::kFound) add(query_.goals.at(0).floor);
    return floors;
  }

  Drawing Draw(int floor, bool whole_if_it_fits) const {
    const int columns = TerminalColumns();
    const Rect whole = map_.grid.bounds(floor);
    const bool fits = whole_if_it_fits && Drawing::Fits(map_.grid, whole, columns);
    Drawing drawing(map_, fits ? whole : Surroundings(whole), columns);
    for (const Link& link : map_.grid.links) {
      if (!drawing.is_shrunk() && MayTake(agent_, link)) drawing.Put(link, /*taken=*/false);
    }
    for (const Rect& area : query_.stops) drawing.Put(area, Mark::kStop);
    for (const Rect& area : query_.passes) drawing.Put(area, Mark::kPass);
    for (const Rect& area : query_.mover.occupied) drawing.Put(area, Mark::kOccupied);
    for (const Rect& area : query_.mover.blocked) drawing.Put(area, Mark::kBlocked);
    for (const Point at : route_) {
      if (at.floor != floor) continue;
      for (const Point cell : tiling_.Footprint(at, agent_.size)) {
        drawing.Put(Rect::Of(cell), Mark::kFootprint);
      }
    }
    for (const Point at : route_) drawing.Put(Rect::Of(at), Mark::kPath);
    for (const Link& link : LinksOf(path_)) drawing.Put(link, /*taken=*/true);
    int turn = 0;
    for (const Point end : TurnEndsOf(path_)) drawing.PutTurnEnd(end, ++turn);
    const Mark goal_mark = query_.away ? Mark::kThreat : Mark::kGoal;
    for (const Rect& goal : query_.goals) drawing.Put(goal, goal_mark);
    drawing.Put(Rect::Of(path_.has_route() ? path_.start : query_.start), Mark::kStart);
    return drawing;
  }

 private:
  // All of the floor if the query has nothing on it.
  Rect Surroundings(const Rect& whole) const {
    Point low = {whole.width, whole.height};
    Point high = {-1, -1};
    const auto include = [&](Point point) {
      if (!Holds(whole, point)) return;
      low = {std::min(low.x, point.x), std::min(low.y, point.y)};
      high = {std::max(high.x, point.x), std::max(high.y, point.y)};
    };
    include(query_.start);
    for (const Point point : route_) include(point);
    for (const Rect& goal : query_.goals) {
      // Its first cell on the map, if it hangs over the edge.
      const Point first = {std::max(goal.x, 0), std::max(goal.y, 0), goal.floor};
      if (Holds(goal, first)) include(first);
    }
    if (high.x < 0) return whole;
    const int before = kDrawnMargin + (tiling_.is_hexagonal() ? agent_.size - 1 : 0);
    const int after = kDrawnMargin + agent_.size;
    low = {std::max(low.x - before, 0), std::max(low.y - before, 0)};
    return {low.x, low.y, std::min(high.x + after, whole.width) - low.x,
            std::min(high.y + after, whole.height) - low.y, whole.floor};
  }

  const MapContents& map_;
  const PathQuery& query_;
  const Path& path_;
  const Tiling tiling_;
  const Agent agent_;
  const std::vector<Point> route_;
};

}  // namespace

std::vector<Drawing> DrawPath(const MapContents& map, const PathQuery& query, const Path& path,
                              std::optional<int> only_floor) {
  const PathArtist artist(map, query, path);
  std::vector<int> floors = only_floor ? std::vector{*only_floor} : artist.Floors();
  if (floors.empty()) floors.push_back(0);
  std::vector<Drawing> drawings;
  drawings.reserve(floors.size());
  for (const int floor : floors) drawings.push_back(artist.Draw(floor, floors.size() == 1));
  return drawings;
}

void PrintDrawing(const Drawing& drawing) {
  const bool in_colour = isatty(STDOUT_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr;
  for (const std::string& row : drawing.Rows(in_colour)) std::puts(row.c_str());
  PrintLine(drawing.Legend());
}

}  // namespace gridwend::cli
