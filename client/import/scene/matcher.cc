#include "client/import/scene/matcher.h"

#include <algorithm>
#include <set>

#include "absl/strings/match.h"
#include "client/import/rules/unused.h"
#include "client/import/scene/walls.h"
#include "core/base/status_macros.h"

namespace gridwend::importer {
namespace {

bool HasProperty(const TerrainMatch& match, const Tile& tile) {
  const std::string* value = tile.Property(match.property);
  if (value == nullptr) return false;
  if (!match.equals) return IsTrue(*value);
  const std::optional<double> number = ParseNumber(*match.equals);
  return number ? ParseNumber(Trim(*value)) == number
                : absl::EqualsIgnoreCase(Trim(*value), *match.equals);
}

// One entry of the mapping, as it applies to one scene.
class Entry {
 public:
  Entry(const TerrainMatch& match, const Scene& scene) : match_(match), scene_(scene) {}

  const TerrainMatch& match() const { return match_; }
  bool used() const { return !sets_.empty(); }
  std::string Place() const {
    return absl::StrCat("the entry on line ", match_.line, " of the rules");
  }

  // About how long a call of Matches takes.
  int64_t Steps() const {
    return 32 + static_cast<int64_t>(match_.tiles.size() + match_.gids.size() +
                                     match_.values.size() + match_.value_names.size() +
                                     match_.names.size() + match_.classes.size());
  }

  absl::Status FindLayers(Budget& budget) {
    for (const std::string& name : match_.layers) {
      GRIDWEND_RETURN_IF_ERROR(budget.TakeSteps(Steps() * std::ssize(scene_.layers)));
      const std::vector<const Layer*> named = LayersNamed(scene_, name);
      layers_.insert(named.begin(), named.end());
      if (!named.empty() || match_.optional) continue;
      std::vector<std::string> paths;
      for (const Layer& layer : scene_.layers) {
        if (!layer.path.empty()) paths.push_back(layer.path);
      }
      return Invalid(Place(), " names the layer ", Quoted(name), ", but the map has ",
                     QuoteList(paths), R"(; add "optional": true if only some maps have it)");
    }
    return absl::OkStatus();
  }

  bool Matches(const Layer& layer, const Tile& tile) const {
    const TerrainMatch& m = match_;
    const bool numbered = !tile.is_value || scene_.family == Scene::Family::kCsv;
    const bool wants_value = !m.values.empty() || !m.value_names.empty();
    if (layer.only_tags && m.property.empty() && m.terrain_property.empty()) return false;
    return (m.layers.empty() || layers_.contains(&layer)) &&
           (m.tileset.empty() || absl::EqualsIgnoreCase(SetName(tile.set), m.tileset)) &&
           (m.tiles.empty() || (numbered && InRanges(m.tiles, tile.id))) &&
           (m.gids.empty() || (tile.gid != 0 && InRanges(m.gids, tile.gid))) &&
           (!wants_value || (tile.is_value && m.HasValue(tile.id, tile.Name()))) &&
           (m.names.empty() || InNames(m.names, tile.Name())) &&
           (m.classes.empty() || InNames(m.classes, tile.ClassName())) &&
           (!m.collision_shape.has_value() || *m.collision_shape == tile.has_collision_shape) &&
           (m.property.empty() || HasProperty(m, tile)) && !TerrainOf(tile).empty();
  }

  absl::string_view TerrainOf(const Tile& tile) const {
    if (match_.terrain_property.empty()) return match_.terrain;
    const std::string* value = tile.Property(match_.terrain_property);
    return value == nullptr ? "" : Trim(*value);
  }

  // The same number means different things in different sets, so the entry has to say which.
  absl::Status RecordUse(const Tile& tile) {
    sets_.insert(tile.set);
    const bool by_tile = !match_.tiles.empty() && match_.tileset.empty();
    const bool by_value = !match_.values.empty() && match_.layers.empty() && match_.tileset.empty();
    if (sets_.size() < 2 || !(by_tile || by_value)) return absl::OkStatus();
    return Invalid(Place(), " matches numbers in both ", Quoted(SetName(*sets_.begin())), " and ",
                   Quoted(SetName(*sets_.rbegin())), "; say which with ",
                   by_tile ? "\"tileset\"" : "\"layer\"");
  }

 private:
  absl::string_view SetName(int set) const {
    return set < 0 ? absl::string_view() : scene_.sets[set];
  }

  const TerrainMatch& match_;
  const Scene& scene_;
  std::set<const Layer*> layers_;
  std::set<int> sets_;
};

// In a CSV file, gives the names that no entry took the terrains of those names.
void MapTerrainNames(const Scene& scene, const Rules& rules, MappedLayers& mapped) {
  const Layer* layer = scene.layers.data();
  std::vector<bool> taken(scene.tiles.size());
  if (const auto found = mapped.find(layer); found != mapped.end()) {
    for (const MappedTile& tile : found->second) taken[tile.tile] = true;
  }
  for (uint32_t index = 1; index < scene.tiles.size(); ++index) {
    const Terrain* terrain = FindTerrainInAnyCase(rules, scene.tiles[index].Name());
    if (taken[index] || terrain == nullptr || terrain->symbols.empty()) continue;
    mapped[layer].push_back({index, terrain->symbols[0], true});
  }
}

absl::Status MapLayer(const Scene& scene, const Layer& layer, const Palette& palette,
                      std::vector<Entry>& entries, Budget& budget, MappedLayers& mapped) {
  for (const uint32_t index : TilesIn(layer)) {
    const Tile& tile = scene.tiles[index];
    for (Entry& entry : entries) {
      GRIDWEND_RETURN_IF_ERROR(budget.TakeSteps(entry.Steps()));
      if (!entry.Matches(layer, tile)) continue;
      GRIDWEND_RETURN_IF_ERROR(entry.RecordUse(tile));
      const absl::StatusOr<char> symbol = palette.SymbolOf(entry.TerrainOf(tile));
      if (!symbol.ok()) {
        return At(absl::StrCat("layer ", Quoted(layer.path), ", property ",
                               Quoted(entry.match().terrain_property)),
                  symbol.status());
      }
      mapped[&layer].push_back({index, *symbol, entry.match().selective()});
      break;
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<MappedLayers> ApplyMapping(const Scene& scene, const Palette& palette,
                                          Session& session) {
  std::vector<Entry> entries;
  for (const TerrainMatch& match : palette.mapping().cells) {
    if (!match.colors.empty()) continue;
    GRIDWEND_RETURN_IF_ERROR(entries.emplace_back(match, scene).FindLayers(session.budget()));
  }
  MappedLayers mapped;
  for (const Layer& layer : scene.layers) {
    if (entries.empty()) break;
    GRIDWEND_RETURN_IF_ERROR(MapLayer(scene, layer, palette, entries, session.budget(), mapped));
  }
  if (scene.family == Scene::Family::kCsv) MapTerrainNames(scene, palette.rules(), mapped);
  std::set<const TerrainMatch*> used;
  for (const Entry& entry : entries) {
    if (entry.used()) used.insert(&entry.match());
  }
  NoteUnusedEntries(palette.mapping(), used, MapKind::kLayers, session);
  return mapped;
}

}  // namespace gridwend::importer
