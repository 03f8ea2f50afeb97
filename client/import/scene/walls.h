#pragma once

#include <cstdint>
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
  // What each of the scene's tiles claims. Empty if all are walls in those layers.
  std::vector<Claim> tiles;
  bool has_collision_layer = false;

  // For the claim of a layer.
  bool Heeds(const Claim& claim) const {
    return claim.strength >= Claim::kBlocks ||
           (claim.strength == Claim::kWallArt && !has_collision_layer);
  }
  // Whether the tile is a wall in its own right.
  bool Marks(uint32_t tile) const {
    return !tiles.empty() && (tiles[tile].strength == Claim::kWallArt || Heeds(tiles[tile]));
  }
  // For one of `layers`.
  bool Has(const Layer& layer, uint32_t tile) const {
    return tiles.empty() || (tiles[tile] < layer.claim ? Heeds(layer.claim) : Marks(tile));
  }
};

// From every layer, tile and object that claims to be one. It has no layers if nothing does.
Walls FindWallsByConvention(const Scene& scene);

// The layers that the user named. An unknown name is an error that lists the layers.
absl::StatusOr<Walls> FindWallsInLayers(const Scene& scene, const std::vector<std::string>& names);

// Those whose path is `name`; or else those that answer to it; or else to its wildcards.
std::vector<const Layer*> LayersNamed(const Scene& scene, const std::string& name);

// A line for each layer, each after a line break, and how to name one on the command line.
std::string ListLayers(const Scene& scene);

// The same for some layers, within one line.
std::string SuggestLayers(const std::vector<const Layer*>& layers);

// The different tiles of a layer, in the order in which they come.
std::vector<uint32_t> TilesIn(const Layer& layer);

}  // namespace gridwend::importer
