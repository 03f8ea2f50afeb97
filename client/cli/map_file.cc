#include "client/cli/map_file.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "core/base/status_macros.h"

namespace gridwend::cli {

void MapFile::Declare(Flags& flags) {
  const auto option = [&](const char* usage, const char* help, const Parser& parser,
                          Arity arity = Arity::kOptional) {
    const auto noted = [this, parser](const std::string& text) {
      has_options_ = true;
      return parser(text);
    };
    flags.Option(usage, help, noted, arity);
  };
  flags.Group("Reading a map file");
  option("--rules FILE", "The terrains, agents and rules of movement, as JSON", Into(rules_file_));
  option("--links FILE", "Links and fences, as JSON; repeats", Into(links_files_),
         Arity::kRepeated);
  std::vector<std::pair<std::string, std::optional<GridKind>>> kinds;
  for (const GridKind kind : {GridKind::kSquare, GridKind::kHexOddR, GridKind::kHexEvenR,
                              GridKind::kHexOddQ, GridKind::kHexEvenQ}) {
    kinds.emplace_back(ToString(kind), kind);
  }
  option("--grid KIND", "square, hex-odd-r, hex-even-r, hex-odd-q or hex-even-q",
         OneOf(import_.grid, kinds));
  option("--cluster-size N", "The side of a cluster, from 4 to 128", Into(cluster_size_));
  option("--quality Q", "high (the default) for optimal paths, or compact for the least memory",
         OneOf(quality_, {{"high", Quality::kHigh}, {"compact", Quality::kCompact}}));
  option("--layer L", "A layer, Group/Layer or pattern with *, whose non-empty cells are walls",
         Into(import_.layers), Arity::kRepeated);
  option("--level L", "A level of an LDtk project, by default its first; repeat it for floors",
         Into(import_.levels), Arity::kRepeated);
  option("--project FILE", "The Tiled project with the classes' defaults; the nearest above",
         Into(project_file_));
  option("--tile-size S",
         "A large tile takes the cells that it is drawn over, or its cell: drawn or cell",
         OneOf(import_.tile_size, {{"drawn", TileSize::kDrawn}, {"cell", TileSize::kCell}}));
  flags.Switch("--touching", "Block every cell that a shape touches, however thick it is",
               import_.touching);
  flags.Switch("--lines-as-walls", "A collision line along cells' borders makes walls, not fences",
               import_.lines_as_walls);
  flags.Switch("--ignore-offsets", "Read layers as if they had no offset", import_.ignore_offsets);
  option("--pixels P", "Which pixels of an image are walls: dark, light or opaque",
         OneOf(import_.wall_pixels, {{"dark", WallPixels::kDark},
                                     {"light", WallPixels::kLight},
                                     {"opaque", WallPixels::kOpaque}}));
  option("--format F", "text, csv, tiled, ldtk, image, ros or saved; by default the file shows it",
         OneOf(import_.format, {{"text", MapFormat::kText},
                                {"csv", MapFormat::kCsv},
                                {"tiled", MapFormat::kTiled},
                                {"ldtk", MapFormat::kLdtk},
                                {"image", MapFormat::kImage},
                                {"ros", MapFormat::kRos},
                                {"saved", MapFormat::kSaved}}));
  option("--max-cells N", "The largest map to read, if it may be over 4096x4096", Into(max_cells_));
}

void MapFile::DeclareFloorFiles(Flags& flags) {
  flags.Option("--floor-file FILE", "The next floor above NAME's; repeats", Into(floor_files_),
               Arity::kRepeated);
}

absl::StatusOr<ImportedMap> MapFile::Read(const std::vector<std::string>& files) {
  if (rules_file_) {
    GRIDWEND_ASSIGN_OR_RETURN(import_.rules, ReadRulesFile(*rules_file_));
  }
  import_.tiled_project = project_file_;
  if (max_cells_) {
    // The other limits on size grow with it.
    ImportLimits& limits = import_.limits;
    const int64_t times = 1 + (std::max(*max_cells_, 1) - 1) / limits.max_cells;
    limits.max_cells = *max_cells_;
    limits.max_file_bytes *= times;
    limits.max_layer_cells *= times;
    limits.max_elements *= times;
  }
  // A compact map takes no fences.
  import_.lines_as_walls |= quality_ == Quality::kCompact;
  std::vector<std::filesystem::path> floors(files.begin(), files.end());
  floors.insert(floors.end(), floor_files_.begin(), floor_files_.end());
  GRIDWEND_ASSIGN_OR_RETURN(ImportedMap map, ImportFloors(floors, import_));
  LinksFile added;
  GRIDWEND_RETURN_IF_ERROR(ReadLinksFiles(links_files_, added.links, added.fences));
  AddLinksFile(added, map);
  return map;
}

absl::Status ReadLinksFiles(const std::vector<std::string>& files, std::vector<Link>& links,
                            std::vector<Fence>& fences) {
  for (const std::string& file : files) {
    GRIDWEND_ASSIGN_OR_RETURN(const LinksFile read, ReadLinksFile(file));
    links.insert(links.end(), read.links.begin(), read.links.end());
    fences.insert(fences.end(), read.fences.begin(), read.fences.end());
  }
  return absl::OkStatus();
}

}  // namespace gridwend::cli
