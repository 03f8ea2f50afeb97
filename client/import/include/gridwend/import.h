#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "gridwend/crowd.h"
#include "gridwend/types.h"

// Reads map files, rules files, links files, query lists and crowds. Link gridwend::import.
//
// Text may be UTF-8, Windows-1252 (and so Latin-1), or UTF-16 or UTF-32 with a byte-order mark,
// with any line ends. The path "-" is standard input. A file that is missing, faulty or beyond a
// limit gives InvalidArgument, with a message for people that names the file, the place and the
// cause. Running out of memory gives ResourceExhausted. Any thread may call any function.
namespace gridwend {

// The "import" section of a rules file: what in a map is which terrain, a link or a fence.
struct TerrainMapping;

struct RulesFile {
  Rules rules;
  // Null if the file has no such section.
  std::shared_ptr<const TerrainMapping> mapping;
};

absl::StatusOr<RulesFile> ReadRulesFile(const std::filesystem::path& path);
absl::StatusOr<RulesFile> ParseRulesFile(std::string bytes);

// One line of JSON that ParseRulesFile reads back as the same rules.
std::string RulesToJson(const Rules& rules);

struct LinksFile {
  std::vector<Link> links;
  std::vector<Fence> fences;
};

// Reads {"links": [...], "fences": [...]}, or those two keys of what `download --json` prints. Only
// the form is checked here: places, costs and names are checked by the map that takes them.
absl::StatusOr<LinksFile> ReadLinksFile(const std::filesystem::path& path);
absl::StatusOr<LinksFile> ParseLinksFile(std::string bytes);

// One line of JSON that ParseLinksFile reads back. `with_floors` writes floor 0 too.
std::string LinksToJson(const std::vector<Link>& links, const std::vector<Fence>& fences,
                        bool with_floors);

enum class MapFormat {
  kDetect,  // By content, and by extension where that leaves a doubt.
  kText,    // Rows of symbols, with or without the Moving AI header.
  kCsv,
  kTiled,  // TMX or JSON.
  kLdtk,
  kImage,  // PNG or PGM.
  kRos,
  kSaved,  // The JSON that `download` prints, with all of a map and its rules.
};

// Which pixels of an image are walls.
enum class WallPixels {
  kDetect,  // Opaque ones if any pixel is transparent, or else dark ones.
  kDark,
  kLight,
  kOpaque,
};

// Which cells a tile takes, where its art is larger than a cell or its tileset has an offset.
enum class TileSize {
  kDetect,  // As kDrawn, but as kCell in a Tiled layer whose tiles overlap each other.
  kDrawn,   // Those that it is drawn over.
  kCell,    // The one that it was placed in.
};

// These bound the time and memory that any file can take. The first counts over all floors, and
// the others over a file and all that it refers to.
struct ImportLimits {
  int64_t max_cells = int64_t{4096} * 4096;
  int64_t max_file_bytes = int64_t{256} << 20;
  // The cells of all layers together, once unpacked.
  int64_t max_layer_cells = int64_t{8} * 4096 * 4096;
  // XML elements and attributes, JSON values other than cells, and different tiles. A layer or an
  // object in XML counts as several.
  int64_t max_elements = 4'000'000;
  int max_depth = 128;
};

struct ImportOptions {
  // Without them a text grid gets DefaultRules(), and any other map gets the terrains "ground" and
  // "wall" and the agent "default".
  std::optional<RulesFile> rules;
  MapFormat format = MapFormat::kDetect;
  // The layers whose non-empty cells are walls, as "Layer", "Group/Layer" or a pattern such as
  // "*-walls". With none, the walls are found by the usual conventions.
  std::vector<std::string> layers;
  // The level of an LDtk project. With neither this nor `levels`, it is the first.
  std::string level;
  // Every shape covers all the cells that it touches, as otherwise only thin ones do.
  bool touching = false;
  // Layers lie as if they had no offset.
  bool ignore_offsets = false;
  WallPixels wall_pixels = WallPixels::kDetect;
  ImportLimits limits;
  // Reads the files that a map refers to, in place of the file system.
  std::function<absl::StatusOr<std::string>(const std::filesystem::path&)> read_file;
  TileSize tile_size = TileSize::kDetect;
  // The Tiled project that has the classes' defaults. Without this or `read_file`, ImportMap takes
  // the one in the map's folder or the nearest above.
  std::filesystem::path tiled_project;
  // Levels of an LDtk project that become floors, in order, after any `level`.
  std::vector<std::string> levels;
  // The kind of a text grid, a table or an image, which is otherwise square. A Tiled or LDtk file
  // has its own, and is refused if that is another.
  std::optional<GridKind> grid;
  // A collision line along the cells' borders takes the cells beside it, and is no fence. That
  // suits Quality::kCompact. `touching` implies it.
  bool lines_as_walls = false;
};

struct ImportedMap {
  // Ready for Client::UploadMap or Map::Build.
  Grid grid;
  Rules rules;
  // That of floor 0.
  MapFormat format = MapFormat::kText;
  // For people: how the walls were found. Empty if the symbols or the mapping gave every terrain.
  std::string wall_rule;
  // The cells of a terrain that no agent can cross.
  int64_t blocked_cells = 0;
  // For people: choices that were made, and anything that was left out.
  std::vector<std::string> notes;
};

// Adds them to the grid, with a note on any link that ends on a blocked cell.
void AddLinksFile(const LinksFile& file, ImportedMap& map);

// Reads a file, and the tilesets, templates, levels or image that it refers to.
absl::StatusOr<ImportedMap> ImportMap(const std::filesystem::path& path,
                                      const ImportOptions& options = {});

// Makes each file a floor, from 0 up. They may differ in size and format, but not in their kind of
// grid. With several, each note about one starts with its name.
absl::StatusOr<ImportedMap> ImportFloors(const std::vector<std::filesystem::path>& paths,
                                         const ImportOptions& options = {});

// ImportMap for a file in memory, such as a player's. It never touches the file system: what the
// map refers to comes from `read_file`, or is an error. `path` names the map in messages, and the
// paths in it are relative to that.
absl::StatusOr<ImportedMap> ParseMap(std::string bytes, const std::filesystem::path& path,
                                     const ImportOptions& options = {});

struct ListedQuery {
  Point start;
  Point goal;
  // From a scenario file. 0 between different cells means that there is no path.
  std::optional<double> optimal_cost;
  // The size of the map that a scenario file was made for, or else 0.
  int64_t map_width = 0;
  int64_t map_height = 0;
};

struct QueryLine {
  // From 1.
  int line = 0;
  // A faulty line fails alone. Its message names the line.
  absl::StatusOr<ListedQuery> query;
};

// Reads lines of "x,y x,y", where "@floor" may follow a point, or a Moving AI scenario.
// Blank lines and # comments are left out.
// A heading gives the order of the columns; one that leaves it in doubt fails the whole file.
// Columns of remarks are ignored.
absl::StatusOr<std::vector<QueryLine>> ReadQueries(const std::filesystem::path& path);
absl::StatusOr<std::vector<QueryLine>> ParseQueries(std::string bytes);

struct PointsLine {
  // From 1.
  int line = 0;
  // A faulty line fails alone. Its message names the line.
  absl::StatusOr<std::vector<Point>> points;
};

// Reads a path a line, as "x,y x,y x,y...", where "@floor" may follow a point. Blank lines and
// # comments are left out.
absl::StatusOr<std::vector<PointsLine>> ReadPointLists(const std::filesystem::path& path);
absl::StatusOr<std::vector<PointsLine>> ParsePointLists(std::string bytes);

// Reads {"units": [...]}, whose keys are the members of CrowdUnit, or else a list of starts and
// goals as ReadQueries does, such as a scenario. With `count`, it gives that many from the start,
// and the file must have them. Only the form is checked here. An error counts units from 0.
absl::StatusOr<std::vector<CrowdUnit>> ReadCrowdFile(const std::filesystem::path& path,
                                                     std::optional<int> count = {});
absl::StatusOr<std::vector<CrowdUnit>> ParseCrowdFile(std::string bytes,
                                                      std::optional<int> count = {});

}  // namespace gridwend
