#include "client/import/scene/walls.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "client/import/base/text.h"
#include "client/import/scene/claim.h"

namespace gridwend::importer {
namespace {

std::string DescribeLayers(const std::vector<const Layer*>& layers) {
  std::vector<std::string> paths;
  paths.reserve(layers.size());
  for (const Layer* layer : layers) paths.push_back(layer->path);
  return absl::StrCat(layers.size() == 1 ? "layer " : "layers ", QuoteList(paths));
}

// The layers, and the tiles' words, that make walls in one way.
struct WallSource {
  std::vector<const Layer*> layers;
  std::vector<std::string> words;

  void Add(const Layer& layer, const Claim& claim) {
    if (layers.empty() || layers.back() != &layer) layers.push_back(&layer);
    if (words.empty() || words.back() != claim.word) words.emplace_back(claim.word.substr(0, 200));
  }
};

std::string DescribeContents(const Layer& layer) {
  constexpr std::array<absl::string_view, 4> kContents = {"tile", "object", "IntGrid cell",
                                                          "generated tile"};
  return Count(layer.CountFilled(), kContents[static_cast<size_t>(layer.kind)]) +
         (layer.visible ? "" : ", hidden");
}

// So that it can be pasted into a shell.
std::string ShellWord(const std::string& word) {
  return absl::StrCat("'", absl::StrReplaceAll(Printable(word.substr(0, 200)), {{"'", R"('\'')"}}),
                      "'");
}

}  // namespace

Walls FindWallsByConvention(const Scene& scene) {
  if (scene.family == Scene::Family::kCsv) {
    return {"every cell that is not empty", {scene.layers.data()}};
  }
  if (scene.family == Scene::Family::kOccupancy) {
    return {"every cell that is not free", {scene.layers.data()}};
  }
  Walls walls;
  walls.has_collision_layer =
      std::any_of(scene.layers.begin(), scene.layers.end(), [](const Layer& layer) {
        const auto is_marker = [](const Object& object) { return IsPoint(object.shape); };
        return layer.claim.strength == Claim::kAllCollisions &&
               layer.CountFilled() > std::ranges::count_if(layer.objects, is_marker);
      });
  // A tileset may come with shapes that the game ignores, so a collision layer overrules them.
  const Claim of_shape{Claim::kWallArt, "collision_shape", "with a"};
  for (const Tile& tile : scene.tiles) {
    const bool shape_counts = tile.has_collision_shape && !walls.has_collision_layer;
    walls.tiles.push_back(std::max(ClaimOf(tile), shape_counts ? of_shape : Claim{}));
  }
  // By whether the claim is a tile's, and how it is made.
  std::map<std::pair<bool, absl::string_view>, WallSource> sources;
  for (const Layer& layer : scene.layers) {
    bool has_walls = walls.Heeds(layer.claim);
    if (has_walls) sources[{false, layer.claim.how}].Add(layer, layer.claim);
    for (const uint32_t tile : has_walls ? std::vector<uint32_t>() : TilesIn(layer)) {
      if (!walls.Has(layer, tile)) continue;
      sources[{true, walls.tiles[tile].how}].Add(layer, walls.tiles[tile]);
      has_walls = true;
    }
    if (has_walls) walls.layers.push_back(&layer);
  }
  for (const auto& [kind, source] : sources) {
    const auto [of_tiles, how] = kind;
    const std::string layers = DescribeLayers(source.layers);
    const std::string why = absl::StrCat(how, " ", QuoteList(source.words));
    absl::StrAppend(&walls.rule, walls.rule.empty() ? "" : "; ",
                    of_tiles ? absl::StrCat("tiles and objects ", why, ", in ", layers)
                             : absl::StrCat(layers, ", ", how == Claim::kNamed ? "by name" : why));
  }
  return walls;
}

std::vector<const Layer*> LayersNamed(const Scene& scene, const std::string& name) {
  // An LDtk layer's path starts with its level, which a wildcard is not meant for.
  const bool in_level = scene.family == Scene::Family::kLdtk && !absl::StrContains(name, '/');
  std::vector<const Layer*> exact;
  std::vector<const Layer*> loose;
  std::vector<const Layer*> wild;
  for (const Layer& layer : scene.layers) {
    if (layer.path == name) exact.push_back(&layer);
    if (layer.Answers(name, false)) loose.push_back(&layer);
    if (in_level ? Layer{.path = layer.name}.Answers(name, true) : layer.Answers(name, true)) {
      wild.push_back(&layer);
    }
  }
  if (!exact.empty()) return exact;
  return loose.empty() ? wild : loose;
}

absl::StatusOr<Walls> FindWallsInLayers(const Scene& scene, const std::vector<std::string>& names) {
  std::set<const Layer*> chosen;
  for (const std::string& name : names) {
    const std::vector<const Layer*> named = LayersNamed(scene, name);
    if (named.empty()) return Invalid("there is no layer ", Quoted(name), ListLayers(scene));
    chosen.insert(named.begin(), named.end());
  }
  std::erase_if(chosen, [](const Layer* layer) { return layer->only_tags; });
  const std::vector<const Layer*> layers(chosen.begin(), chosen.end());
  return Walls{DescribeLayers(layers), layers};
}

std::string ListLayers(const Scene& scene) {
  if (scene.layers.empty()) return "; the map has no layers of tiles or objects";
  constexpr size_t kMostListed = 100;
  std::string list = "; name the layer that holds the walls with one of these:";
  for (size_t i = 0; i < std::min(scene.layers.size(), kMostListed); ++i) {
    const Layer& layer = scene.layers[i];
    if (layer.only_tags) continue;
    absl::StrAppend(&list, "\n  --layer ", ShellWord(layer.path), "  # ", DescribeContents(layer));
  }
  if (scene.layers.size() > kMostListed) {
    absl::StrAppend(&list, "\n  and ", scene.layers.size() - kMostListed, " more");
  }
  return list;
}

std::string SuggestLayers(const std::vector<const Layer*>& layers) {
  constexpr size_t kMostSuggested = 20;
  std::string list;
  for (size_t i = 0; i < std::min(layers.size(), kMostSuggested); ++i) {
    absl::StrAppend(&list, i == 0 ? "" : ", ", "--layer ", ShellWord(layers[i]->path), " (",
                    DescribeContents(*layers[i]), ")");
  }
  if (layers.size() > kMostSuggested) {
    absl::StrAppend(&list, " and ", layers.size() - kMostSuggested, " more");
  }
  return list;
}

std::vector<uint32_t> TilesIn(const Layer& layer) {
  std::vector<uint32_t> tiles;
  absl::flat_hash_set<uint32_t> seen;
  uint32_t last = 0;
  const auto add = [&](uint32_t tile) {
    if (tile != 0 && std::exchange(last, tile) != tile && seen.insert(tile).second) {
      tiles.push_back(tile);
    }
  };
  for (const Block& block : layer.blocks)
    std::for_each(block.cells.begin(), block.cells.end(), add);
  for (const Object& object : layer.objects) add(object.tile);
  return tiles;
}

}  // namespace gridwend::importer
