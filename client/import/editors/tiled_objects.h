#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "client/import/editors/tilesets.h"

namespace gridwend::importer {

// How a Tiled map's cells lie on the screen.
struct Projection {
  bool isometric = false;
  // From cells to screen pixels. Layer offsets and rotations act on the screen.
  Basis to_screen;
  // From the pixels that objects are measured in to cells.
  Basis from_pixels;
  // The map's corner, in cells. The tips of hexagons stick out before their row or column.
  Vec corner;
  // The box round a cell's art, in pixels.
  Vec tile_size;
  Tiling tiling;
};

// Turns a Tiled map's objects into shapes measured in cells.
class ObjectReader {
 public:
  ObjectReader(std::filesystem::path map_path, const Projection& projection, const GidTable& gids,
               TiledLibrary& library, Scene& scene, Budget& budget)
      : map_path_(std::move(map_path)),
        projection_(projection),
        gids_(gids),
        library_(library),
        scene_(scene),
        budget_(budget) {}

  // Its layer's offset is not applied.
  Object Read(const Node& node, Fields& fields);

 private:
  enum class Form : uint8_t { kRectangle, kEllipse, kCapsule, kPoint, kPolygon, kPolyline, kText };

  // The fields that an object can take from a template.
  struct Description {
    Form form = Form::kRectangle;
    Vec size;
    double rotation = 0;
    std::vector<Vec> points;
    Tile tile;
    std::optional<TileArt> art;
  };

  void Override(const Node& node, const GidTable& gids, Description& object, Fields& fields);
  absl::StatusOr<const Description*> LoadTemplate(const std::filesystem::path& path);
  Shape Outline(const Description& object) const;
  Vec PlaceIn(const Description& object, const Shape& outline) const;
  Shape TileOutline(const Description& object) const;

  const std::filesystem::path map_path_;
  const Projection& projection_;
  const GidTable& gids_;
  TiledLibrary& library_;
  Scene& scene_;
  Budget& budget_;
  std::map<std::filesystem::path, Description> templates_;
};

}  // namespace gridwend::importer
