#include "client/import/scene/shape_painter.h"

#include <array>
#include <optional>

#include "absl/container/flat_hash_set.h"
#include "core/base/status_macros.h"

namespace gridwend::importer {

ShapePainter::ShapePainter(Canvas& canvas, Diagonals diagonals, Session& session)
    : canvas_(canvas),
      tiling_(canvas.tiling()),
      seals_pinches_(diagonals == Diagonals::kAlways && !tiling_.hexagonal()),
      session_(session),
      around_{canvas.area().x - 1, canvas.area().y - 1, canvas.area().width + 2,
              canvas.area().height + 2},
      tracer_(tiling_, around_, session.budget()) {}

absl::Status ShapePainter::Paint(const Layer& layer, const std::vector<char>& symbols) {
  const ImportOptions& options = session_.options();
  int64_t points = 0;
  int64_t outside = 0;
  for (const Object& object : layer.objects) {
    const char symbol = symbols[object.tile];
    Shape shape = symbol == 0 ? Shape{} : object.shape;
    if (shape.points.empty() && shape.ellipses.empty()) continue;
    shape.Transform({{1 / canvas_.unit(), 0}, {0, 1 / canvas_.unit()}}, {});
    if (!options.touching && IsPoint(shape)) {
      ++points;
      continue;
    }
    const bool is_wall = symbol == canvas_.wall();
    const bool may_be_fence = is_wall && MakesFencesOfLines(options) && !HasArea(shape);
    const auto [fences, rest] =
        may_be_fence ? tracer_.Split(shape) : Tracer::SplitLine{{}, {shape}};
    int64_t taken = AddFences(fences);
    for (const Shape& part : rest) {
      GRIDWEND_ASSIGN_OR_RETURN(const int64_t cells, PaintShape(part, symbol));
      taken += cells;
    }
    GRIDWEND_RETURN_IF_ERROR(tracer_.status());
    if (taken == 0) ++outside;
    if (is_wall && seals_pinches_) wall_shapes_.push_back(std::move(shape));
  }
  FillJoints();
  FillCuts();
  if (outside > 0) {
    session_.Note("layer ", Quoted(layer.path), " has ", Count(outside, "shape"), " off the map");
  }
  if (points > 0) {
    session_.Note("layer ", Quoted(layer.path), " has ", Count(points, "point"),
                  "; a point is a marker, and takes its cell only with --touching");
  }
  return absl::OkStatus();
}

int64_t ShapePainter::AddFences(const std::vector<Tracer::Cut>& cuts) {
  int64_t on_map = 0;
  for (const auto& [cell, side] : cuts) {
    const Point beyond = tiling_.Beyond(cell, *side);
    if (canvas_.AddFence(cell, beyond)) session_.Note(kLinesAreFences);
    if (canvas_.At(cell) != 0 || canvas_.At(beyond) != 0) ++on_map;
  }
  return on_map;
}

absl::StatusOr<int64_t> ShapePainter::PaintShape(const Shape& shape, char symbol) {
  Budget& budget = session_.budget();
  GRIDWEND_RETURN_IF_ERROR(budget.TakeSteps(RasterSteps(shape, around_)));
  int64_t painted = 0;
  if (tiling_.hexagonal()) {
    const int64_t cuts = std::ssize(cuts_);
    painted = PaintHexagons(shape, symbol);
    GRIDWEND_RETURN_IF_ERROR(budget.TakeElements(std::ssize(cuts_) - cuts));
  } else {
    const auto fill = [&](const Rect& row) { painted += canvas_.Fill(row, symbol); };
    for (const Tip& tip : Rasterize(shape, around_, session_.options().touching, fill)) {
      tips_.emplace_back(tip, symbol);
    }
  }
  GRIDWEND_RETURN_IF_ERROR(budget.TakeSteps(painted));
  return painted;
}

int64_t ShapePainter::PaintHexagons(const Shape& shape, char symbol) {
  int64_t painted = 0;
  int64_t centres = 0;
  // Every other row, or column, has the centres of one grid of squares.
  const bool columns = ShovesColumns(tiling_.kind());
  const auto mirror = [&](const Rect& r) {
    return columns ? Rect{r.y, r.x, r.height, r.width} : r;
  };
  for (const int parity : {0, 1}) {
    Shape moved = shape;
    moved.Transform({}, Vec{parity + 0.5, parity + 0.5} - tiling_.Centre({parity, parity}));
    if (columns) moved.Transform({{0, 1}, {1, 0}}, {});
    FillCentres(moved, mirror(around_), [&](const Rect& row) {
      if ((row.y & 1) != parity) return;
      centres += row.width;
      painted += canvas_.Fill(mirror(row), symbol);
    });
  }
  if (centres == 0 || session_.options().touching) {
    tracer_.ForEachCellEntered(
        shape, [&](Point cell) { painted += canvas_.Fill(Rect::Of(cell), symbol); });
    return painted;
  }
  for (const Segment& edge : EdgesOf(shape)) {
    tracer_.ForEachCut(edge, [&](const Tracer::Cut& cut) {
      if (canvas_.At(cut.cell) == symbol) return;
      if (canvas_.At(tiling_.Beyond(cut.cell, *cut.side)) == symbol) return;
      const Vec sum = tiling_.Centre(cut.cell) * 2 + cut.side->step;
      cuts_.try_emplace({sum.x, sum.y, symbol}, cut);
    });
  }
  return painted;
}

void ShapePainter::FillCuts() {
  const std::vector<Tiling::Side>& sides = tiling_.sides();
  for (const auto& [key, cut] : cuts_) {
    const char symbol = std::get<char>(key);
    const auto is_open = [&](Point cell) {
      return canvas_.At(cell) != 0 && canvas_.At(cell) != symbol;
    };
    const auto is_step = [&](Point from, Point to) {
      const Vec sum = tiling_.Centre(from) + tiling_.Centre(to);
      return !cuts_.contains({sum.x, sum.y, symbol});
    };
    const Point beyond = tiling_.Beyond(cut.cell, *cut.side);
    bool is_hole = is_open(cut.cell) && is_open(beyond);
    for (const int turn : {1, 5}) {
      const Point round = tiling_.Beyond(cut.cell, sides[(cut.side - sides.data() + turn) % 6]);
      is_hole = is_hole && !(is_open(round) && is_step(cut.cell, round) && is_step(round, beyond));
    }
    if (is_hole) canvas_.Fill(Rect::Of(cut.cell), symbol);
  }
  cuts_.clear();
}

void ShapePainter::FillJoints() {
  absl::flat_hash_set<std::tuple<int, int, char>> tip_cells;
  for (const auto& [tip, symbol] : tips_) tip_cells.insert({tip.cell.x, tip.cell.y, symbol});
  std::vector<std::pair<Point, char>> joints;
  for (const auto& [tip, symbol] : tips_) {
    std::array<bool, 2> has_side{};
    for (int i = 0; i < 6; ++i) {
      const int x = tip.cell.x + tip.step.x * (i / 3 * 2 - 1) + tip.step.y * (i % 3 - 1);
      const int y = tip.cell.y + tip.step.y * (i / 3 * 2 - 1) + tip.step.x * (i % 3 - 1);
      has_side[i / 3] |= tip_cells.contains({x, y, symbol}) || canvas_.At({x, y}) == symbol;
    }
    if (has_side[0] && has_side[1]) joints.emplace_back(tip.cell, symbol);
  }
  for (const auto& [cell, symbol] : joints) canvas_.Fill(Rect::Of(cell), symbol);
  tips_.clear();
}

absl::Status ShapePainter::SealPinches() {
  for (const Shape& shape : wall_shapes_) {
    std::vector<Segment> edges = EdgesOf(shape);
    const double reach = HasArea(shape) ? 0 : kLineTolerance;
    for (Segment& edge : edges) edge = edge.Lengthened(reach);
    for (const Segment& edge : edges) {
      absl::Status status;
      tracer_.ForEachCellNear(edge, [&](Point corner) {
        const auto [x, y, floor] = corner;
        const bool falls = canvas_.IsWall({x - 1, y - 1});
        if (!status.ok() || canvas_.IsWall(corner) != falls ||
            canvas_.IsWall({x - 1, y}) == falls || canvas_.IsWall({x, y - 1}) == falls) {
          return;
        }
        status = session_.budget().TakeSteps(8 * std::ssize(edges));
        SealPinch(edges, corner);
      });
      GRIDWEND_RETURN_IF_ERROR(status);
    }
  }
  return tracer_.status();
}

// Two walls and two other cells meet crosswise at the top left of `corner`. Shapes that only touch
// there are like tiles, and leave the step open: an edge must cross it on both its flanks.
void ShapePainter::SealPinch(const std::vector<Segment>& edges, Point corner) {
  const int lean = canvas_.IsWall(corner) ? 1 : 0;
  const Point upper{corner.x - 1 + lean, corner.y - 1};
  const Point lower{corner.x - lean, corner.y};
  if (canvas_.At(upper) == 0 || canvas_.At(lower) == 0) return;
  std::optional<double> share;
  for (const Vec flank : {Vec{-1e-4, 0}, Vec{1e-4, 0}}) {
    const Segment step{tiling_.Centre(upper) + flank, tiling_.Centre(lower) + flank};
    share.reset();
    for (size_t i = 0; i < edges.size() && !share; ++i) share = Crossing(step, edges[i]);
    if (!share) return;
  }
  canvas_.Fill(Rect::Of(*share < 0.499 ? upper : lower), canvas_.wall());
}

}  // namespace gridwend::importer
