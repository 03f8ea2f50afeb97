#include "client/import/scene/walls.h"

#include <algorithm>
#include <array>
#include <functional>
#include <initializer_list>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "client/import/base/text.h"

namespace gridwend::importer {
namespace {

bool IsAnyOf(absl::string_view name, std::initializer_list<absl::string_view> names) {
  return std::any_of(names.begin(), names.end(), [&](absl::string_view candidate) {
    return absl::EqualsIgnoreCase(Trim(name), candidate);
  });
}

std::string DescribeLayers(const std::vector<const Layer*>& layers) {
  std::vector<std::string> paths;
  paths.reserve(layers.size());
  for (const Layer* layer : layers) paths.push_back(layer->path);
  return absl::StrCat(layers.size() == 1 ? "layer " : "layers ", QuoteList(paths));
}

std::optional<Walls> WholeLayers(const Scene& scene, absl::string_view why,
                                 const std::function<bool(const Layer&)>& chosen) {
  Walls walls;
  for (const Layer& layer : scene.layers) {
    if (chosen(layer)) walls.layers.push_back(&layer);
  }
  if (walls.layers.empty()) return std::nullopt;
  walls.rule = absl::StrCat(DescribeLayers(walls.layers), why);
  return walls;
}

// The tiles for which `reason` gives a name, wherever they are used.
std::optional<Walls> MarkedTiles(const Scene& scene, absl::string_view kind,
                                 const std::function<std::string(const Tile&)>& reason) {
  Walls walls{.tiles = std::vector<bool>(scene.tiles.size())};
  std::vector<std::string> reasons;
  for (size_t i = 1; i < scene.tiles.size(); ++i) {
    std::string name = reason(scene.tiles[i]);
    walls.tiles[i] = !name.empty();
    if (!name.empty()) reasons.push_back(std::move(name));
  }
  if (reasons.empty()) return std::nullopt;
  for (const Layer& layer : scene.layers) {
    const std::vector<uint32_t> used = TilesIn(layer);
    if (std::any_of(used.begin(), used.end(), [&](uint32_t tile) { return walls.tiles[tile]; })) {
      walls.layers.push_back(&layer);
    }
  }
  walls.rule = absl::StrCat(kind, QuoteList(reasons), ", in ", DescribeLayers(walls.layers));
  return walls;
}

std::string CollisionProperty(const Tile& tile) {
  for (const char* name : {"collides", "collidable", "ge_collide", "block"}) {
    const std::string* value = tile.Property(name);
    if (value != nullptr && IsTrue(*value)) return name;
  }
  return "";
}

std::optional<Walls> IntGridLayers(const Scene& scene) {
  return WholeLayers(scene, ", by name", [](const Layer& layer) {
    return layer.kind == Layer::Kind::kValues &&
           IsAnyOf(layer.name, {"collision", "collisions", "colliders", "wall", "walls"});
  });
}

std::optional<Walls> IntGridValues(const Scene& scene) {
  return MarkedTiles(scene, "IntGrid values named ", [](const Tile& tile) {
    return std::string(tile.is_value && IsAnyOf(tile.Name(), {"wall", "walls"}) ? tile.Name() : "");
  });
}

// The layers whose own name passes the test, or that of a group that holds them.
std::optional<Walls> NamedLayers(const Scene& scene, bool (*named)(absl::string_view)) {
  return WholeLayers(scene, ", by name", [&](const Layer& layer) {
    if (named(layer.name)) return layer.kind != Layer::Kind::kGeneratedTiles;
    if (scene.family != Scene::Family::kTiled) return false;
    const std::vector<absl::string_view> groups = absl::StrSplit(
        absl::string_view(layer.path).substr(0, layer.path.size() - layer.name.size()), '/');
    return std::any_of(groups.begin(), groups.end(), named);
  });
}

std::optional<Walls> CollisionLayers(const Scene& scene) {
  return NamedLayers(scene, [](absl::string_view name) {
    return IsAnyOf(name, {"collision", "collisions", "colliders"});
  });
}

std::optional<Walls> CollidingTiles(const Scene& scene) {
  return MarkedTiles(scene, "tiles and objects with a true ", CollisionProperty);
}

std::optional<Walls> BlockingLayers(const Scene& scene) {
  return NamedLayers(scene, [](absl::string_view name) {
    return absl::EndsWithIgnoreCase(Trim(name), "_blocking");
  });
}

std::optional<Walls> WallLayers(const Scene& scene) {
  return NamedLayers(scene, [](absl::string_view name) {
    return IsAnyOf(name, {"wall", "walls"});
  });
}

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

std::optional<Walls> FindWallsByConvention(const Scene& scene) {
  switch (scene.family) {
    case Scene::Family::kCsv:
      return Walls{"every cell that is not empty", {scene.layers.data()}};
    case Scene::Family::kOccupancy:
      return Walls{"every cell that is not free", {scene.layers.data()}};
    case Scene::Family::kLdtk:
    case Scene::Family::kTiled:
      break;
  }
  std::optional<Walls> empty;
  for (const auto convention : {IntGridLayers, IntGridValues, CollisionLayers, CollidingTiles,
                                BlockingLayers, WallLayers}) {
    std::optional<Walls> walls = convention(scene);
    if (!walls) continue;
    if (std::any_of(walls->layers.begin(), walls->layers.end(),
                    [](const Layer* layer) { return layer->CountFilled() > 0; })) {
      return walls;
    }
    if (!empty) empty = std::move(walls);
  }
  return empty;
}

std::vector<const Layer*> LayersNamed(const Scene& scene, const std::string& name) {
  std::vector<const Layer*> exact;
  std::vector<const Layer*> loose;
  for (const Layer& layer : scene.layers) {
    if (layer.path == name) exact.push_back(&layer);
    if (layer.Answers(name)) loose.push_back(&layer);
  }
  return exact.empty() ? loose : exact;
}

absl::StatusOr<Walls> FindWallsInLayers(const Scene& scene, const std::vector<std::string>& names) {
  absl::flat_hash_set<const Layer*> chosen;
  for (const std::string& name : names) {
    const std::vector<const Layer*> named = LayersNamed(scene, name);
    if (named.empty()) return Invalid("there is no layer ", Quoted(name), ListLayers(scene));
    chosen.insert(named.begin(), named.end());
  }
  return *WholeLayers(scene, "", [&](const Layer& layer) { return chosen.contains(&layer); });
}

std::string ListLayers(const Scene& scene) {
  if (scene.layers.empty()) return "; the map has no layers of tiles or objects";
  constexpr size_t kMostListed = 100;
  std::string list = "; name the layer that holds the walls with one of these:";
  for (size_t i = 0; i < std::min(scene.layers.size(), kMostListed); ++i) {
    const Layer& layer = scene.layers[i];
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
