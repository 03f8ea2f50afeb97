#include "client/cli/render/map_view.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "client/cli/render/captions.h"
#include "client/cli/render/ground.h"
#include "client/cli/render/symbols.h"
#include "client/cli/render/theme.h"
#include "client/cli/render/tracks.h"
#include "client/cli/route.h"

namespace gridwend::cli {
namespace {

constexpr size_t kMostAlwaysLabelled = 8;

// Paints inside the picture's clip, which is the box round the window.
class MapPainter {
 public:
  MapPainter(const MapView& view, Picture& picture)
      : view_(view),
        picture_(picture),
        tiling_(view.map.grid.kind),
        floor_(view.window.floor),
        scale_(view.scale),
        origin_(Spot{1.0 * picture.clip().x, 1.0 * picture.clip().y} -
                tiling_.BoundsOf(view.window)[0] * scale_),
        size_(view.agent ? view.agent->size : 1),
        line_(std::clamp(0.3 * scale_, picture.width() / 330.0, picture.width() / 150.0)) {}

  void Paint() {
    PaintGround(view_, origin_, picture_);
    if (view_.graph) PaintGraph(*view_.graph);
    PaintFences();
    PaintLinksNotTaken();
    if (view_.crowd) PaintCrowd(view_, origin_, picture_);
    for (size_t i = 0; i < view_.paths.size(); ++i) PaintRoute(view_.paths[i], AccentColor(i));
    for (size_t i = 0; i < view_.paths.size(); ++i) PaintEnds(view_.paths[i], AccentColor(i));
    for (size_t i = 0; i < view_.paths.size(); ++i) PaintTurns(view_.paths[i], AccentColor(i));
    if (view_.range) PaintMarker(view_.range_start, kPaperColor, /*hollow=*/true);
    if (view_.sight) PaintMarker(view_.sight_start, kPaperColor, /*hollow=*/true);
    PaintTags();
  }

 private:
  Spot Pixel(Spot spot) const { return origin_ + spot * scale_; }
  // The middle of the agent's footprint.
  Spot Centre(Point position) const { return Pixel(tiling_.FootprintCentre(position, size_)); }

  void PaintFences() {
    std::vector<std::array<Spot, 2>> sides;
    for (const Fence& fence : view_.map.grid.fences) {
      if (!Holds(view_.window, fence.a) && !Holds(view_.window, fence.b)) continue;
      const auto [from, to] = tiling_.SideOf(fence);
      sides.push_back({Pixel(from), Pixel(to)});
    }
    DrawFences(picture_, sides, std::max(scale_ / 7.0, 0.8));
  }

  void PaintLinksNotTaken() {
    std::set<std::string> taken;
    for (const DrawnPath& path : view_.paths) {
      for (const LinkUse& use : path.answer.links) taken.insert(use.name);
    }
    for (const Link& link : view_.map.grid.links) {
      if (taken.contains(link.name)) continue;
      const bool barred = view_.agent && !MayTake(*view_.agent, link);
      PaintLink(link, std::clamp(scale_ / 9.0, 1.0, 4.0), barred ? kBarredLinkColor : kLinkColor);
    }
  }

  // One between floors gets a tag, which PaintTags puts over all else.
  void PaintLink(const Link& link, double thickness, Color color) {
    if (!Holds(view_.window, link.from) && !Holds(view_.window, link.to)) return;
    if (link.from.floor != link.to.floor) {
      const FloorTag tag = TagOf(link, floor_);
      auto& [old, old_color] =
          tags_.try_emplace({tag.cell.y, tag.cell.x, tag.other_floor}, tag, color).first->second;
      // Of links that share a tag, a path's shows first, and then one that the agent can take.
      if (color == old_color) old.leaves |= tag.leaves;
      if (color != old_color && color != kBarredLinkColor)
        std::tie(old, old_color) = std::pair(tag, color);
      return;
    }
    const Spot from = Centre(link.from);
    const Spot to = Centre(link.to);
    const double bow = 0.12 * std::max((to - from).length() - 1.5 * scale_, 0.0);
    DrawArrow(picture_, {from, to, link.two_way, bow}, thickness, color);
  }

  // Each has a dot on its position, and the labels of one position stand in a row above that.
  void PaintTags() {
    const Rect& box = picture_.clip();
    const int dot = std::clamp(static_cast<int>(line_ / 3.5), 1, 4);
    // Labels for very many would hide the map.
    const bool labelled = tags_.size() <= kMostAlwaysLabelled ||
                          std::ssize(tags_) * 2000 * dot * dot < int64_t{box.width} * box.height;
    std::optional<Point> last_cell;
    double left = 0;
    for (const auto& [key, entry] : tags_) {
      const auto& [tag, color] = entry;
      const Spot at = Centre(tag.cell);
      const Spot size = TagSize(tag, dot);
      picture_.Stroke(std::array{at}, 1.5 * line_ + 2, kHaloColor);
      picture_.Stroke(std::array{at}, 1.5 * line_, color);
      if (!labelled) continue;
      if (std::exchange(last_cell, tag.cell) != tag.cell) {
        left = std::max(std::min(at.x - size.x / 2, box.x + box.width - size.x - dot), box.x + 2.0);
      }
      const double rise = size.y / 2 + line_ + dot;
      const double y = at.y - rise - size.y / 2 < box.y ? at.y + rise : at.y - rise;
      DrawTag(picture_, {left + size.x / 2, y}, tag, dot, color);
      left += size.x + 2 * dot;
    }
  }

  // Neighbouring clusters share a row or a column, so the border runs through its positions.
  // These run `along`, a `stride` apart. The one through `corner` is the rim, and is left out.
  void PaintBorders(Spot corner, Spot along, Spot stride) {
    const Rect& box = picture_.clip();
    const Spot middle = {box.x + box.width / 2.0, box.y + box.height / 2.0};
    const double reach = (box.width + box.height) / 2.0;
    const double gap = Dot(stride, along.Turned());
    const double nearest = Dot(middle - corner, along.Turned()) / gap;
    const double spread = reach / std::abs(gap);
    for (int nth = std::max(static_cast<int>(nearest - spread), 1); nth <= nearest + spread;
         ++nth) {
      const Spot start = corner + stride * nth;
      const Spot near = start + along * Dot(middle - start, along);
      picture_.Stroke(std::array{near - along * reach, near + along * reach}, 1, kNodeColor, 0.45);
    }
  }

  void PaintGraph(const Inspection& graph) {
    const int spacing =
        std::max(ClusterSpacing({view_.map.info.cluster_size, view_.map.info.quality}), 1);
    const auto [first, second] = tiling_.Axes();
    PaintBorders(Centre(graph.cluster_corner), first, second * (spacing * scale_));
    PaintBorders(Centre(graph.cluster_corner), second, first * (spacing * scale_));
    // Fainter where there are more edges to a pixel, so that a dense graph still shows the map.
    const double pixels = 1.0 * graph.window.width * graph.window.height * scale_ * scale_;
    const double ink = 1.0 * (std::ssize(graph.edges) + 1) * spacing * scale_;
    const double opacity = std::clamp(0.25 * pixels / ink, 0.04, 0.7);
    for (const GraphEdge& edge : graph.edges) {
      if (edge.from.floor != floor_ || edge.to.floor != floor_) continue;
      picture_.Stroke(std::array{Centre(edge.from), Centre(edge.to)}, std::max(1.0, scale_ / 14.0),
                      kEdgeColor, opacity);
    }
    for (const Point node : graph.transitions) {
      if (node.floor != floor_) continue;
      picture_.Stroke(std::array{Centre(node)}, std::max(2.0, 2.2 * std::sqrt(scale_)), kNodeColor);
    }
  }

  void PaintRoute(const DrawnPath& path, Color color) {
    for (const std::span<const Point> walk : WalksOf(path.answer)) {
      if (walk[0].floor != floor_) continue;
      std::vector<Spot> spots;
      spots.reserve(walk.size());
      for (const Point point : walk) spots.push_back(Centre(point));
      if (size_ > 1) picture_.Stroke(spots, tiling_.FootprintWidth(size_) * scale_, color, 0.16);
      picture_.Stroke(spots, 1.7 * line_, kHaloColor, 0.85);
      picture_.Stroke(spots, line_, color);
    }
    for (const Link& link : LinksOf(path.answer)) PaintLink(link, 0.6 * line_, color);
  }

  // The end of each turn has its number, or a dot where the numbers would crowd.
  void PaintTurns(const DrawnPath& path, Color color) {
    const int dot = std::clamp(scale_ / 16, 2, 4);
    const std::vector<Point> ends = TurnEndsOf(path.answer);
    std::vector<std::pair<Spot, int>> badges;
    for (int turn = static_cast<int>(ends.size()); turn > 0; --turn) {
      if (ends[turn - 1].floor != floor_) continue;
      const Spot at = Centre(ends[turn - 1]);
      picture_.Stroke(std::array{at}, 2 * line_ + 2, kHaloColor);
      picture_.Stroke(std::array{at}, 2 * line_, color);
      const double room = TurnBadgeSize(turn, dot).x + 2 * dot;
      if (badges.empty() || (badges.back().first - at).length() > room)
        badges.emplace_back(at, turn);
    }
    if (view_.paths.size() > kMostAlwaysLabelled) return;
    for (const auto& [at, turn] : badges) DrawTurnBadge(picture_, at, turn, dot, color);
  }

  // A ring for the start, a disc for the end, and a cross for a threat or a goal not reached.
  void PaintEnds(const DrawnPath& path, Color color) {
    const Path& answer = path.answer;
    if (answer.has_route()) PaintMarker(answer.end, color, /*hollow=*/false);
    PaintMarker(answer.has_route() ? answer.start : path.start, color, /*hollow=*/true);
    const bool reached = answer.status == PathStatus::kFound && !view_.goals_are_threats;
    if (reached || !Holds(view_.window, path.goal)) return;
    const Spot goal = Centre(path.goal);
    const double arm = 1.3 * line_;
    const std::array<Spot, 5> cross = {{{goal.x - arm, goal.y - arm},
                                        {goal.x + arm, goal.y + arm},
                                        goal,
                                        {goal.x + arm, goal.y - arm},
                                        {goal.x - arm, goal.y + arm}}};
    picture_.Stroke(cross, 1.6 * line_, kHaloColor);
    picture_.Stroke(cross, 0.9 * line_, color);
  }

  void PaintMarker(Point position, Color color, bool hollow) {
    if (position.floor != floor_) return;
    const std::array centre{Centre(position)};
    picture_.Stroke(centre, 4 * line_, kHaloColor);
    picture_.Stroke(centre, 3.2 * line_, color);
    if (hollow) picture_.Stroke(centre, 1.5 * line_, kHaloColor);
  }

  const MapView& view_;
  Picture& picture_;
  const Tiling tiling_;
  const int floor_;
  const int scale_;
  // Where the tiling's 0,0 lies in the picture.
  const Spot origin_;
  const int size_;
  // The thickness of a path, in pixels.
  const double line_;
  // By row, column and other floor.
  std::map<std::tuple<int, int, int>, std::pair<FloorTag, Color>> tags_;
};

}  // namespace

Picture DrawMapView(const MapView& view) {
  constexpr int kNarrowestLegend = 480;
  const auto [low, high] = Tiling(view.map.grid.kind).BoundsOf(view.window);
  const auto map_width = static_cast<int>(std::ceil((high.x - low.x) * view.scale));
  const auto map_height = static_cast<int>(std::ceil((high.y - low.y) * view.scale));
  const int map_bottom = kPictureMargin + map_height;
  const int width = std::max(map_width, kNarrowestLegend);
  const PictureLegend legend = MakeLegend(view, width);
  Picture picture(width + 2 * kPictureMargin, map_bottom + legend.height() + kPictureMargin,
                  kPaperColor);
  legend.Draw(picture, {kPictureMargin, map_bottom});
  picture.Clip({kPictureMargin + (width - map_width) / 2, kPictureMargin, map_width, map_height});
  MapPainter(view, picture).Paint();
  return picture;
}

}  // namespace gridwend::cli
