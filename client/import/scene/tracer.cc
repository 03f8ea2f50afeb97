#include "client/import/scene/tracer.h"

#include <numbers>
#include <optional>

namespace gridwend::importer {

void Tracer::ForEachCellNear(const Segment& segment, const std::function<void(Point)>& visit) {
  constexpr int64_t kStepsPerCell = 8;
  if (!status_.ok()) return;
  int64_t cells = 0;
  FillNear(segment, within_, [&](const Rect& row) {
    for (int x = row.x; x < row.x + row.width; ++x) visit({x, row.y});
    cells += row.width + 1;
  });
  status_ = budget_.TakeSteps(kStepsPerCell * cells);
}

void Tracer::ForEachCut(const Segment& segment, const std::function<void(const Cut&)>& visit) {
  const std::vector<Tiling::Side>& sides = tiling_.sides();
  const size_t half = sides.size() / 2;
  ForEachCellNear(segment, [&](Point cell) {
    const Vec centre = tiling_.Centre(cell);
    for (size_t i = 0; i < half; ++i) {
      const std::optional<double> share = Crossing({centre, centre + sides[i].step}, segment);
      if (!share) continue;
      visit(*share < 0.5 ? Cut{cell, &sides[i]}
                         : Cut{tiling_.Beyond(cell, sides[i]), &sides[i + half]});
    }
  });
}

void Tracer::ForEachCellEntered(const Shape& shape, const std::function<void(Point)>& visit) {
  const bool solid = HasArea(shape);
  // No border runs this way.
  const Vec aside = solid ? Vec{} : Vec{std::numbers::pi, 1} * 1e-6;
  for (const Segment& edge : EdgesOf(shape)) {
    const Segment inner = Segment{edge.from + aside, edge.to + aside}.Lengthened(-1e-3);
    ForEachCellNear(inner, [&](Point cell) {
      if (tiling_.Enters(inner, cell, solid ? 1e-6 : 0)) visit(cell);
    });
  }
}

Tracer::SplitLine Tracer::Split(const Shape& line) {
  SplitLine split;
  std::optional<Vec> on_border;
  for (const Segment& edge : EdgesOf(line)) {
    if (edge.from == edge.to) continue;
    bool strays = false;
    ForEachCellNear(edge, [&](Point cell) {
      strays = strays || tiling_.Enters(edge, cell, kLineTolerance + 1e-9);
    });
    if (strays) {
      if (split.rest.empty() || split.rest.back().points.back() != edge.from) {
        split.rest.push_back({.points = {edge.from}, .closed = false});
      }
      split.rest.back().points.push_back(edge.to);
      continue;
    }
    on_border = (edge.from + edge.to) * 0.5;
    ForEachCut(edge.Lengthened(kLineTolerance),
               [&](const Cut& cut) { split.fences.push_back(cut); });
  }
  if (!on_border) return {.rest = {line}};
  if (split.fences.empty() && split.rest.empty()) {
    // It is too short to reach the middle of its side.
    const Point cell = tiling_.CellAt(*on_border);
    split.fences.push_back({cell, &tiling_.NearestSide(cell, *on_border)});
  }
  return split;
}

}  // namespace gridwend::importer
