#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/import/scene/scene.h"

namespace gridwend::importer {

// The cells and objects of a scene that are walls.
struct Walls {
  // For people: how they were found.
  std::string rule;
  std::vector<const Layer*> layers;
  // For each of the scene's tiles, whether it is a wall in those layers. Empty if all are.
  std::vector<bool> tiles;

  bool HasTile(uint32_t tile) const { return tiles.empty() || tiles[tile]; }
};

// By the first of the usual conventions that finds any; or else the first that finds empty layers.
std::optional<Walls> FindWallsByConvention(const Scene& scene);

// The layers that the user named. An unknown name is an error that lists the layers.
absl::StatusOr<Walls> FindWallsInLayers(const Scene& scene, const std::vector<std::string>& names);

// Those that answer to `name`; of these only the exact matches, if there are any.
std::vector<const Layer*> LayersNamed(const Scene& scene, const std::string& name);

// A line for each layer, each after a line break, and how to name one on the command line.
std::string ListLayers(const Scene& scene);

// The same for some layers, within one line.
std::string SuggestLayers(const std::vector<const Layer*>& layers);

// The different tiles of a layer, in the order in which they come.
std::vector<uint32_t> TilesIn(const Layer& layer);

}  // namespace gridwend::importer
