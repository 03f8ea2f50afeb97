#include "client/import/scene/matcher.h"

#include <algorithm>
#include <set>
#include <type_traits>
#include <utility>

#include "absl/strings/match.h"
#include "client/import/scene/walls.h"
#include "core/base/status_macros.h"

namespace gridwend::importer {
namespace {

bool HasProperty(const Match& match, const Tile& tile) {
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
  Entry(const Match& match, const Scene& scene) : match_(match), scene_(scene) {}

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
    const Match& m = match_;
    const bool numbered = !tile.is_value || scene_.family == Scene::Family::kCsv;
    const bool wants_value = !m.values.empty() || !m.value_names.empty();
    if (layer.only_tags && m.property.empty() && m.source.empty()) return false;
    return (m.layers.empty() || layers_.contains(&layer)) &&
           (m.tileset.empty() || absl::EqualsIgnoreCase(SetName(tile.set), m.tileset)) &&
           (m.tiles.empty() || (numbered && InRanges(m.tiles, tile.id))) &&
           (m.gids.empty() || (tile.gid != 0 && InRanges(m.gids, tile.gid))) &&
           (!wants_value || (tile.is_value && m.HasValue(tile.id, tile.Name()))) &&
           (m.names.empty() || InNames(m.names, tile.Name())) &&
           (m.classes.empty() || InNames(m.classes, tile.ClassName())) &&
           (!m.collision_shape.has_value() || *m.collision_shape == tile.has_collision_shape) &&
           (m.property.empty() || HasProperty(m, tile));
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

  const Match& match_;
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

// Calls `take` with each entry whose conditions a tile of a layer meets, in the entries' order,
// for as long as `wants` the tile. It returns whether the entry was of use.
template <typename EntryMatch, typename Wants, typename Take>
absl::Status ForEachMatch(const std::vector<EntryMatch>& list, const Scene& scene, Session& session,
                          Wants wants, Take take) {
  std::vector<std::pair<const EntryMatch*, Entry>> entries;
  for (const EntryMatch& match : list) {
    if constexpr (std::is_same_v<EntryMatch, TerrainMatch>) {
      if (!match.colors.empty()) continue;
    }
    GRIDWEND_RETURN_IF_ERROR(
        entries.emplace_back(&match, Entry(match, scene)).second.FindLayers(session.budget()));
  }
  for (const Layer& layer : scene.layers) {
    for (const uint32_t index : entries.empty() ? std::vector<uint32_t>() : TilesIn(layer)) {
      for (auto& [match, entry] : entries) {
        if (!wants(layer, index)) break;
        GRIDWEND_RETURN_IF_ERROR(session.budget().TakeSteps(entry.Steps()));
        if (!entry.Matches(layer, scene.tiles[index])) continue;
        GRIDWEND_ASSIGN_OR_RETURN(const bool used, take(*match, layer, index));
        if (!used) continue;
        session.matched().insert(match);
        GRIDWEND_RETURN_IF_ERROR(entry.RecordUse(scene.tiles[index]));
      }
    }
  }
  return absl::OkStatus();
}

// The layer's last tile in `mapped`, if that is the one.
MappedTile* LastMapped(MappedLayers& mapped, const Layer& layer, uint32_t tile) {
  const auto found = mapped.find(&layer);
  return found != mapped.end() && found->second.back().tile == tile ? &found->second.back()
                                                                    : nullptr;
}

absl::Status AtProperty(const Layer& layer, const Match& match, const absl::Status& status) {
  return At(absl::StrCat("layer ", Quoted(layer.path), ", property ", Quoted(match.source)),
            status);
}

absl::Status MapTerrains(const Scene& scene, const Palette& palette, Session& session,
                         MappedLayers& mapped) {
  const auto wants = [&](const Layer& layer, uint32_t index) {
    return LastMapped(mapped, layer, index) == nullptr;
  };
  const auto take = [&](const TerrainMatch& match, const Layer& layer,
                        uint32_t index) -> absl::StatusOr<bool> {
    const absl::string_view terrain =
        match.source.empty() ? match.terrain : scene.tiles[index].Text(match.source);
    if (terrain.empty()) return false;
    const absl::StatusOr<char> symbol = palette.SymbolOf(terrain);
    if (!symbol.ok()) return AtProperty(layer, match, symbol.status());
    mapped[&layer].push_back({index, *symbol, match.selective()});
    return true;
  };
  return ForEachMatch(palette.mapping().cells, scene, session, wants, take);
}

absl::StatusOr<Sides> ClosedSides(const FenceMatch& match, const Tile& tile, const Tiling& tiling) {
  GRIDWEND_ASSIGN_OR_RETURN(const Sides listed, ParseSides(tile.Text(match.source)));
  const Sides named = listed | match.sides;
  const Sides all = tiling.all_sides();
  if ((named & ~all) != 0) {
    return Invalid("this map's cells have no side ", NameSides(named & ~all), "; theirs are ",
                   NameSides(all));
  }
  return tiling.Flipped(match.lists_open_sides ? all & ~named : named, tile.flips);
}

absl::Status MapFences(const Scene& scene, const Palette& palette, Session& session,
                       MappedLayers& mapped) {
  const auto take = [&](const FenceMatch& match, const Layer& layer,
                        uint32_t index) -> absl::StatusOr<bool> {
    const Tile& tile = scene.tiles[index];
    if (!match.source.empty() && tile.Property(match.source) == nullptr) return false;
    GRIDWEND_RETURN_IF_ERROR(session.budget().TakeSteps(std::ssize(tile.Text(match.source))));
    const absl::StatusOr<Sides> sides = ClosedSides(match, tile, scene.tiling);
    if (!sides.ok()) {
      return match.source.empty() ? At(Entry(match, scene).Place(), sides.status())
                                  : AtProperty(layer, match, sides.status());
    }
    if (*sides == 0 && !match.lists_open_sides) return false;
    if (layer.kind == Layer::Kind::kObjects) {
      session.Note("the objects of layer ", Quoted(layer.path),
                   R"( make no fences: "fences" is for tiles)");
      return false;
    }
    MappedTile* last = LastMapped(mapped, layer, index);
    if (last == nullptr) last = &mapped[&layer].emplace_back(MappedTile{index, 0, true});
    last->symbol = static_cast<char>(static_cast<Sides>(last->symbol) | *sides);
    return true;
  };
  const auto wants = [](const Layer& /*layer*/, uint32_t /*index*/) { return true; };
  return ForEachMatch(palette.mapping().fences, scene, session, wants, take);
}

absl::Status MapLeads(const Scene& scene, const Palette& palette, Session& session,
                      std::map<uint32_t, std::vector<Lead>>& mapped) {
  const auto wants = [](const Layer& layer, uint32_t /*index*/) {
    return layer.kind == Layer::Kind::kObjects;
  };
  const auto take = [&](const LinkMatch& match, const Layer& layer,
                        uint32_t index) -> absl::StatusOr<bool> {
    const Tile& tile = scene.tiles[index];
    if (SourceText(match, tile).empty()) return false;
    std::vector<Lead>& leads = mapped[index];
    const auto is_alike = [&](const Lead& lead) { return lead.entry->source == match.source; };
    if (std::ranges::any_of(leads, is_alike)) return false;
    // Many objects may have these from one tile or template.
    for (const std::string* name : {&match.source, &match.cost_property, &match.agents_property}) {
      GRIDWEND_RETURN_IF_ERROR(session.budget().TakeBytes(std::ssize(tile.Text(*name))));
    }
    absl::StatusOr<Lead> lead = Lead::Of(match, tile, palette.rules());
    if (!lead.ok()) {
      const Object& object = *std::ranges::find(layer.objects, index, &Object::tile);
      return At(absl::StrCat("layer ", Quoted(layer.path), ", object ", Shortened(object.id, 40)),
                lead.status());
    }
    GRIDWEND_RETURN_IF_ERROR(session.budget().TakeElements(1 + std::ssize(lead->references)));
    leads.push_back(*std::move(lead));
    return true;
  };
  return ForEachMatch(palette.mapping().links, scene, session, wants, take);
}

}  // namespace

absl::StatusOr<Mapped> ApplyMapping(const Scene& scene, const Palette& palette, Session& session) {
  Mapped mapped;
  GRIDWEND_RETURN_IF_ERROR(MapTerrains(scene, palette, session, mapped.terrains));
  if (scene.family == Scene::Family::kCsv) MapTerrainNames(scene, palette.rules(), mapped.terrains);
  if (scene.family == Scene::Family::kTiled || scene.family == Scene::Family::kLdtk) {
    GRIDWEND_RETURN_IF_ERROR(MapFences(scene, palette, session, mapped.fences));
    GRIDWEND_RETURN_IF_ERROR(MapLeads(scene, palette, session, mapped.leads));
  }
  return mapped;
}

}  // namespace gridwend::importer
