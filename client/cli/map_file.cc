#include "client/cli/map_file.h"

#include <algorithm>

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
  option("--cluster-size N", "The side of a cluster, from 4 to 128", Into(cluster_size_));
  option("--quality Q", "high (the default) for optimal paths, or compact for the least memory",
         OneOf(quality_, {{"high", Quality::kHigh}, {"compact", Quality::kCompact}}));
  option("--layer L", "A layer, Group/Layer or pattern with *, whose non-empty cells are walls",
         Into(import_.layers), Arity::kRepeated);
  option("--level L", "The level of an LDtk project; the default is its first",
         Into(import_.level));
  option("--project FILE", "The Tiled project with the classes' defaults; the nearest above",
         Into(project_file_));
  option("--tile-size S",
         "A large tile takes the cells that it is drawn over, or its cell: drawn or cell",
         OneOf(import_.tile_size, {{"drawn", TileSize::kDrawn}, {"cell", TileSize::kCell}}));
  flags.Switch("--touching", "Block every cell that a shape touches, however thick it is",
               import_.touching);
  flags.Switch("--ignore-offsets", "Read layers as if they had no offset", import_.ignore_offsets);
  option("--pixels P", "Which pixels of an image are walls: dark, light or opaque",
         OneOf(import_.wall_pixels, {{"dark", WallPixels::kDark},
                                     {"light", WallPixels::kLight},
                                     {"opaque", WallPixels::kOpaque}}));
  option("--format F", "text, csv, tiled, ldtk, image or ros; by default the file shows it",
         OneOf(import_.format, {{"text", MapFormat::kText},
                                {"csv", MapFormat::kCsv},
                                {"tiled", MapFormat::kTiled},
                                {"ldtk", MapFormat::kLdtk},
                                {"image", MapFormat::kImage},
                                {"ros", MapFormat::kRos}}));
  option("--max-cells N", "The largest map to read, if it may be over 4096x4096", Into(max_cells_));
}

absl::StatusOr<ImportedMap> MapFile::Read(const std::string& file) {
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
  return ImportMap(file, import_);
}

}  // namespace gridwend::cli
