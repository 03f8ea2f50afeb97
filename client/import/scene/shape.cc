#include "client/import/scene/shape.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <optional>
#include <utility>

namespace gridwend::importer {
namespace {

// In cells. A centre that lies on an edge stays on it after rounding.
constexpr double kSlack = 1e-7;
constexpr double kEndless = std::numeric_limits<double>::infinity();

struct Span {
  double low = kEndless;
  double high = -kEndless;

  void Add(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  bool empty() const { return !(low <= high); }
};

// Whole numbers from `first` to `last` that lie in [start, start + size), as a start and a count.
std::pair<int, int> Clip(double first, double last, int start, int size) {
  first = std::max<double>(first, start);
  last = std::min<double>(last, start + size - 1);
  if (!(first <= last)) return {start, 0};
  return {static_cast<int>(first), static_cast<int>(last - first) + 1};
}

// The part of a segment between two heights, as a range of x.
Span SegmentBetween(Vec a, Vec b, double top, double bottom) {
  if (a.y > b.y) std::swap(a, b);
  Span span;
  if (b.y < top || a.y > bottom) return span;
  const auto x_at = [&](double y) { return a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y); };
  span.Add(a.y < top ? x_at(top) : a.x);
  span.Add(b.y > bottom ? x_at(bottom) : b.x);
  return span;
}

Span EllipseBetween(const Ellipse& ellipse, double top, double bottom) {
  const auto& [u, v] = ellipse.radii;
  const double half_width = std::hypot(u.x, v.x);
  const double half_height = std::hypot(u.y, v.y);
  const double skew = u.x * u.y + v.x * v.y;
  top = std::max(top - ellipse.centre.y, -half_height);
  bottom = std::min(bottom - ellipse.centre.y, half_height);
  Span span;
  if (!(top <= bottom) || half_width == 0 || half_height == 0) return span;
  for (const double side : {-1.0, 1.0}) {
    // The height, within the band, nearest to the ellipse's leftmost or rightmost point.
    const double y = std::clamp(side * skew / half_width, top, bottom) / half_height;
    const double reach = std::abs(ellipse.radii.Determinant()) * std::sqrt(1 - y * y);
    span.Add(ellipse.centre.x + (skew * y + side * reach) / half_height);
  }
  return span;
}

// Of the box round a shape, across and down.
std::pair<Span, Span> SpansOf(const Shape& shape) {
  Span across;
  Span down;
  const auto add = [&](Vec point) {
    across.Add(point.x);
    down.Add(point.y);
  };
  for (const Vec point : shape.points) add(point);
  for (const auto& [centre, radii] : shape.ellipses) {
    const Vec reach{std::hypot(radii.u.x, radii.v.x), std::hypot(radii.u.y, radii.v.y)};
    add(centre - reach);
    add(centre + reach);
  }
  return {across, down};
}

class Rasterizer {
 public:
  Rasterizer(const Shape& shape, const Rect& within, const RowFiller& fill)
      : shape_(shape), within_(within), fill_(fill), solid_(HasArea(shape)) {}

  // Returns how many there are.
  int64_t FillCentres() const {
    int64_t count = 0;
    for (int row = within_.y; row < within_.y + within_.height; ++row) {
      for (const Span span : SpansAlong(row))
        count += Cells(row, FirstCentre(span), LastCentre(span));
    }
    return count;
  }

  // Fills the cell in which the shape cuts a row between two centres, and returns whether there was
  // one. In the shape's first and last rows that may be just a corner, and goes to `tips`.
  bool FillCuts(std::vector<Tip>& tips) const {
    bool any = false;
    std::vector<Span> above = SpansAlong(within_.y - 1);
    std::vector<Span> here = SpansAlong(within_.y);
    for (int row = within_.y; row < within_.y + within_.height; ++row) {
      std::vector<Span> below = SpansAlong(row + 1);
      for (const Span span : here) {
        const double middle = std::floor((span.low + span.high) / 2);
        const auto [x, width] = Clip(middle, middle, within_.x, within_.width);
        if (width == 0 || FirstCentre(span) <= LastCentre(span)) continue;
        if (above.empty() || below.empty()) {
          tips.push_back({{x, row}, {0, 1}});
        } else {
          fill_({x, row, 1, 1});
          any = true;
        }
      }
      above = std::exchange(here, std::move(below));
    }
    return any;
  }

  // A solid's edge on a cell's border touches neither side. A line there has to block something,
  // so it takes the cell to its right or below.
  void FillTouched(int row) const {
    for (const Ellipse& ellipse : shape_.ellipses) {
      Overlapped(row, EllipseBetween(ellipse, row + kSlack, row + 1 - kSlack), kSlack);
    }
    if (shape_.points.empty()) return;
    const double inset = solid_ ? kSlack : -kSlack;
    const std::vector<Vec>& points = shape_.points;
    const size_t last = points.size() - 1;
    for (size_t i = shape_.closed || last == 0 ? 0 : 1; i <= last; ++i) {
      Vec from = points[i == 0 ? last : i - 1];
      Vec to = points[i];
      // A line that ends on a border does not reach into the cell beyond.
      const Vec shortening =
          (to - from) * (1e-3 / std::max(1.0, std::hypot(to.x - from.x, to.y - from.y)));
      if (!shape_.closed && i == 1) from = from + shortening;
      if (!shape_.closed && i == last) to = to - shortening;
      Overlapped(row, SegmentBetween(from, to, row + inset, row + 1 - kSlack), 100 * inset);
    }
  }

 private:
  // The separate parts of the shape on the line through a row's centres.
  std::vector<Span> SpansAlong(int row) const {
    const double y = row + 0.5;
    std::vector<Span> parts;
    parts.reserve(shape_.ellipses.size());
    for (const Ellipse& ellipse : shape_.ellipses) {
      parts.push_back(EllipseBetween(ellipse, y - kSlack, y + kSlack));
    }
    std::vector<double> crossings;
    for (size_t i = 0; solid_ && i < shape_.points.size(); ++i) {
      const Vec from = shape_.points[i];
      const Vec to = shape_.points[(i + 1) % shape_.points.size()];
      const Span edge = SegmentBetween(from, to, y - kSlack, y + kSlack);
      if (edge.empty()) continue;
      parts.push_back(edge);
      if ((from.y < y) != (to.y < y)) crossings.push_back(edge.low);
    }
    std::sort(crossings.begin(), crossings.end());
    for (size_t i = 1; i < crossings.size(); i += 2)
      parts.push_back({crossings[i - 1], crossings[i]});
    std::erase_if(parts, [](Span part) { return part.empty(); });
    std::sort(parts.begin(), parts.end(), [](Span a, Span b) { return a.low < b.low; });
    std::vector<Span> spans;
    for (const Span part : parts) {
      if (spans.empty() || part.low > spans.back().high + kSlack) spans.push_back(part);
      spans.back().Add(part.high);
    }
    return spans;
  }

  static double FirstCentre(Span span) { return std::ceil(span.low - 0.5 - kSlack); }
  static double LastCentre(Span span) { return std::floor(span.high - 0.5 + kSlack); }

  int Cells(int row, double first, double last) const {
    const auto [x, width] = Clip(first, last, within_.x, within_.width);
    if (width > 0) fill_({x, row, width, 1});
    return width;
  }
  void Overlapped(int row, Span span, double inset) const {
    Cells(row, std::floor(span.low + std::abs(inset)), std::floor(span.high - inset));
  }

  const Shape& shape_;
  const Rect& within_;
  const RowFiller& fill_;
  const bool solid_;
};

}  // namespace

Segment Segment::Lengthened(double length) const {
  if (from == to) return *this;
  const Vec more = (to - from) * std::max(length / std::max(Length(to - from), kSlack), -0.5);
  return {from - more, to + more};
}

std::optional<double> Crossing(const Segment& step, const Segment& other) {
  const Basis both{step.to - step.from, other.from - other.to};
  if (both.Determinant() == 0) return std::nullopt;
  const Vec shares = both.Inverse() * (other.from - step.from);
  const auto inside = [](double share) { return std::abs(share - 0.5) <= 0.5 + 1e-9; };
  return inside(shares.x) && inside(shares.y) ? std::optional(shares.x) : std::nullopt;
}

Basis Basis::Clockwise(double degrees) {
  const double radians = degrees * std::numbers::pi / 180;
  return {{std::cos(radians), std::sin(radians)}, {-std::sin(radians), std::cos(radians)}};
}

Basis Basis::Inverse() const {
  const double scale = 1 / Determinant();
  return {Vec{v.y, -u.y} * scale, Vec{-v.x, u.x} * scale};
}

Shape Shape::Rectangle(Vec size) { return {.points = {{0, 0}, {size.x, 0}, size, {0, size.y}}}; }

Shape Shape::Oval(Vec size) {
  if (size.x == 0 || size.y == 0) return Rectangle(size);
  return {.ellipses = {{size * 0.5, {{size.x / 2, 0}, {0, size.y / 2}}}}};
}

Shape Shape::Capsule(Vec size) {
  const double radius = std::min(size.x, size.y) / 2;
  if (radius <= 0) return Rectangle(size);
  if (size.x == size.y) return Oval(size);
  const Vec cap = size.x > size.y ? Vec{radius, 0} : Vec{0, radius};
  Shape shape = Rectangle(size - cap * 2);
  shape.Transform({}, cap);
  const Vec centre{radius, radius};
  const Basis radii{{radius, 0}, {0, radius}};
  shape.ellipses = {{centre, radii}, {size - centre, radii}};
  return shape;
}

void Shape::Transform(const Basis& basis, Vec shift) {
  for (Vec& point : points) point = basis * point + shift;
  for (Ellipse& ellipse : ellipses) {
    ellipse = {basis * ellipse.centre + shift, basis * ellipse.radii};
  }
}

bool IsPoint(const Shape& shape) {
  const std::vector<Vec>& points = shape.points;
  return shape.ellipses.empty() &&
         std::adjacent_find(points.begin(), points.end(), std::not_equal_to()) == points.end();
}

bool HasArea(const Shape& shape) {
  if (!shape.ellipses.empty()) return true;
  if (!shape.closed) return false;
  std::optional<Vec> direction;
  for (const Vec point : shape.points) {
    const Vec step = point - shape.points[0];
    if (direction && std::abs(Basis{*direction, step}.Determinant()) > kSlack) return true;
    if (!direction && Length(step) > kSlack) direction = step;
  }
  return false;
}

std::vector<Segment> EdgesOf(const Shape& shape) {
  std::vector<Segment> edges;
  const std::vector<Vec>& points = shape.points;
  for (size_t i = 1; i < points.size(); ++i) edges.push_back({points[i - 1], points[i]});
  if (points.size() == 1 || (shape.closed && !points.empty()))
    edges.push_back({points.back(), points[0]});
  constexpr int kDegreesPerEdge = 10;
  for (const Ellipse& ellipse : shape.ellipses) {
    const auto rim = [&](int degrees) {
      return ellipse.centre + ellipse.radii * Basis::Clockwise(degrees).u;
    };
    for (int at = 0; at < 360; at += kDegreesPerEdge)
      edges.push_back({rim(at), rim(at + kDegreesPerEdge)});
  }
  return edges;
}

Vec MiddleOf(const Shape& shape) {
  const auto [across, down] = SpansOf(shape);
  return across.empty() ? Vec{} : Vec{across.low + across.high, down.low + down.high} * 0.5;
}

Rect CellBounds(const Shape& shape, const Rect& within) {
  const auto [across, down] = SpansOf(shape);
  const double inset = HasArea(shape) ? kSlack : -kSlack;
  const auto cells = [&](Span span, int start, int size) {
    return Clip(std::floor(span.low + kSlack), std::floor(span.high - inset), start, size);
  };
  const auto [x, width] = cells(across, within.x, within.width);
  const auto [y, height] = cells(down, within.y, within.height);
  return {x, y, width, height};
}

int64_t RasterSteps(const Shape& shape, const Rect& within) {
  constexpr int64_t kStepsPerEdge = 16;
  const Rect bounds = CellBounds(shape, within);
  const int64_t edges = std::ssize(shape.points) + std::ssize(shape.ellipses);
  return (2 * bounds.height + bounds.width + 1) * edges * kStepsPerEdge;
}

void FillNear(const Segment& segment, const Rect& within, const RowFiller& fill) {
  const auto [from, to] = segment;
  const auto [top, height] = Clip(std::floor(std::min(from.y, to.y) - 2),
                                  std::floor(std::max(from.y, to.y) + 1), within.y, within.height);
  for (int row = top; row < top + height; ++row) {
    const Span span = SegmentBetween(from, to, row - 1, row + 2);
    const auto [x, width] =
        Clip(std::floor(span.low - 2), std::floor(span.high + 1), within.x, within.width);
    fill({x, row, width, 1});
  }
}

void FillCentres(const Shape& shape, const Rect& within, const RowFiller& fill) {
  Rasterizer(shape, CellBounds(shape, within), fill).FillCentres();
}

std::vector<Tip> Rasterize(const Shape& shape, const Rect& within, bool touching,
                           const RowFiller& fill) {
  const Rect bounds = CellBounds(shape, within);
  const Rasterizer rows(shape, bounds, fill);
  const int64_t centres = rows.FillCentres();
  if (touching || centres == 0) {
    for (int row = bounds.y; row < bounds.y + bounds.height; ++row) rows.FillTouched(row);
    return {};
  }
  // Columns are the rows of the shape's mirror image.
  Shape mirrored = shape;
  mirrored.Transform({{0, 1}, {1, 0}}, {});
  const Rect mirrored_bounds{bounds.y, bounds.x, bounds.height, bounds.width};
  const std::function fill_mirrored = [&](const Rect& cell) { fill({cell.y, cell.x, 1, 1}); };
  std::vector<Tip> tips;
  bool thin = Rasterizer(mirrored, mirrored_bounds, fill_mirrored).FillCuts(tips);
  for (Tip& tip : tips) tip = {{tip.cell.y, tip.cell.x}, {1, 0}};
  thin = rows.FillCuts(tips) || thin;
  if (!thin && std::ssize(tips) < centres) return tips;
  for (const Tip& tip : tips) fill(Rect::Of(tip.cell));
  return {};
}

}  // namespace gridwend::importer
