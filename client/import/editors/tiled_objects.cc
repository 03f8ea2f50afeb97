#include "client/import/editors/tiled_objects.h"

#include <algorithm>
#include <array>

#include "core/base/status_macros.h"

namespace gridwend::importer {

Object ObjectReader::Read(const Node& node, Fields& fields) {
  Description object;
  if (const std::string& link = fields.Text(node, "template"); !link.empty()) {
    const std::filesystem::path path = ResolveLink(map_path_, link);
    const absl::StatusOr<const Description*> base = LoadTemplate(path);
    fields.Update(node, At(absl::StrCat("template ", Printable(path.string())), base.status()));
    if (base.ok()) object = **base;
    fields.Update(node, budget_.TakeElements(std::ssize(object.points)));
  }
  Override(node, gids_, object, fields);
  object.tile.traits[0] = library_.ReadTraits(node, node["properties"], fields);

  const Vec position{ReadPixels(node, "x", fields), ReadPixels(node, "y", fields)};
  const Basis& to_screen = projection_.to_screen;
  const Basis turn = to_screen.Inverse() * Basis::Clockwise(object.rotation) * to_screen;
  const Vec shift = projection_.from_pixels * position + projection_.corner;
  Shape shape = Outline(object);
  const Vec place = turn * PlaceIn(object, shape) + shift;
  shape.Transform(turn, shift);
  return {std::move(shape), scene_.AddTile(object.tile), place, fields.Text(node, "id")};
}

void ObjectReader::Override(const Node& node, const GidTable& gids, Description& object,
                            Fields& fields) {
  const auto take = [&](absl::string_view name, double& value) {
    if (!node[name].null()) value = ReadPixels(node, name, fields);
  };
  take("width", object.size.x);
  take("height", object.size.y);
  take("rotation", object.rotation);
  if (const int64_t gid = fields.Integer(node, "gid", INT32_MIN, UINT32_MAX, 0); gid != 0) {
    const Traits* from_template = object.tile.traits[1];
    std::tie(object.tile, object.art) = gids.Find(static_cast<uint32_t>(gid));
    object.tile.traits[1] = from_template;
  }

  constexpr std::array<std::pair<absl::string_view, Form>, 6> kMarkers = {
      {{"ellipse", Form::kEllipse},
       {"capsule", Form::kCapsule},
       {"point", Form::kPoint},
       {"polygon", Form::kPolygon},
       {"polyline", Form::kPolyline},
       {"text", Form::kText}}};
  for (const auto& [name, form] : kMarkers) {
    if (node[name].null() || node[name].text == "false") continue;
    object.form = form;
    if (form != Form::kPolygon && form != Form::kPolyline) continue;
    object.points.clear();
    for (const Node& point : fields.List(node, name)) {
      object.points.push_back({ReadPixels(point, "x", fields), ReadPixels(point, "y", fields)});
    }
  }
}

absl::StatusOr<const ObjectReader::Description*> ObjectReader::LoadTemplate(
    const std::filesystem::path& path) {
  if (const auto known = templates_.find(path); known != templates_.end()) return &known->second;
  GRIDWEND_ASSIGN_OR_RETURN(const Node document, library_.ReadDocument(path));
  const Node& node = document["object"];
  if (node.null()) return Invalid("this is not a Tiled template: it has no object");
  Fields fields;
  GidTable gids;
  if (!document["tileset"].null()) library_.AddTileset(document["tileset"], path, gids, fields);
  Description object;
  Override(node, gids, object, fields);
  object.tile.gid = 0;  // A template's numbering means nothing in the map.
  object.tile.traits[1] = library_.ReadTraits(node, node["properties"], fields);
  GRIDWEND_RETURN_IF_ERROR(fields.status());
  return &(templates_[path] = std::move(object));
}

// In cells, about the object's position, and not yet turned.
Shape ObjectReader::Outline(const Description& object) const {
  if (object.art) return TileOutline(object);
  Shape shape;
  switch (object.form) {
    case Form::kRectangle:
      shape = Shape::Rectangle(object.size);
      break;
    case Form::kEllipse:
      shape = Shape::Oval(object.size);
      break;
    case Form::kCapsule:
      shape = Shape::Capsule(object.size);
      break;
    case Form::kPoint:
      shape = Shape::Rectangle({});
      break;
    case Form::kPolygon:
    case Form::kPolyline:
      shape = {.points = object.points, .closed = object.form == Form::kPolygon};
      break;
    case Form::kText:
      break;
  }
  shape.Transform(projection_.from_pixels, {});
  return shape;
}

// Its middle, or the foot of tall art. Of two cells that share the middle, it is in the first.
Vec ObjectReader::PlaceIn(const Description& object, const Shape& outline) const {
  Vec middle = MiddleOf(outline);
  if (object.art && !projection_.isometric) {
    const double half_cell = projection_.tile_size.y / projection_.to_screen.v.y / 2;
    middle.y = std::max(middle.y, outline.points.back().y - half_cell);
  }
  return HasArea(outline) ? middle - Vec{1e-6, 1e-6} : middle;
}

Shape ObjectReader::TileOutline(const Description& object) const {
  const TileArt& art = *object.art;
  const Basis& to_screen = projection_.to_screen;
  const Vec natural = art.size.x > 0 && art.size.y > 0 ? art.size : Vec{1, 1};
  const Vec size{object.size.x != 0 ? object.size.x : natural.x,
                 object.size.y != 0 ? object.size.y : natural.y};
  const Vec anchor = art.anchor.value_or(Vec{projection_.isometric ? 0.5 : 0, 1});
  const Vec corner{(art.offset.x / natural.x - anchor.x) * size.x,
                   (art.offset.y / natural.y - anchor.y) * size.y};
  const Basis to_cells = to_screen.Inverse();
  if (!projection_.isometric) {
    Shape shape = Shape::Rectangle(size);
    shape.Transform(to_cells, to_cells * corner);
    return shape;
  }
  // Isometric art stands upright, on a square of ground as wide as it is.
  const double side = size.x / (2 * to_screen.u.x);
  Shape shape = Shape::Rectangle({-side, -side});
  shape.Transform({}, to_cells * (corner + Vec{size.x / 2, size.y}));
  return shape;
}

}  // namespace gridwend::importer
