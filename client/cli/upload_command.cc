#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "client/cli/commands.h"
#include "client/cli/common_flags.h"
#include "client/cli/output.h"
#include "gridwend/import.h"

namespace gridwend::cli {
namespace {

class UploadCommand : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Positional("NAME", "The map's name; a map of that name is replaced", Into(name_));
    flags.Positional("FILE", "A text grid or a Moving AI, Tiled, LDtk, CSV, PNG or ROS map; or -",
                     Into(file_));
    flags.Option("--rules FILE", "The terrains, agents and rules of movement, as JSON",
                 Into(rules_file_));
    flags.Option("--cluster-size N", "The side of a cluster, from 4 to 128",
                 Into(upload_.cluster_size));
    flags.Option(
        "--quality Q", "high (the default) for speed, or compact for the smallest graph",
        OneOf(upload_.quality, {{"high", Quality::kHigh}, {"compact", Quality::kCompact}}));
    flags.Option("--if-version V",
                 "Refuse unless NAME is at this version; with 0, unless it is free",
                 Into(upload_.if_version));
    DeclareLifetime(flags, upload_.lifetime);
    DeclareRequestId(flags, upload_.request_id);
    DeclareImportFlags(flags);
    flags.Example("upload arena arena.map --rules rules.json");
    flags.Example("upload town town.tmx --layer Buildings/Walls");
    flags.Example("upload cave world.ldtk --level Cave_2");
  }

  absl::StatusOr<ExitStatus> Run(Context& context) override {
    const absl::StatusOr<ImportedMap> map = Read();
    if (!map.ok()) return map.status();
    if (dry_run_) {
      Report(*map, nullptr, context.json);
      return ExitStatus::kSuccess;
    }
    const absl::StatusOr<MapInfo> info = Upload(*map, context);
    if (!info.ok()) return info.status();
    Report(*map, &*info, context.json);
    return ExitStatus::kSuccess;
  }

 private:
  void DeclareImportFlags(Flags& flags) {
    flags.Option("--layer L", "A layer, or Group/Layer, whose non-empty cells are the walls",
                 Into(import_.layers), Arity::kRepeated);
    flags.Option("--level L", "The level of an LDtk project; the default is its first",
                 Into(import_.level));
    flags.Switch("--touching", "Block every cell that a shape or line touches, not just centres",
                 import_.touching);
    flags.Switch("--ignore-offsets", "Read layers as if they had no offset",
                 import_.ignore_offsets);
    flags.Option("--pixels P", "Which pixels of an image are walls: dark, light or opaque",
                 OneOf(import_.wall_pixels, {{"dark", WallPixels::kDark},
                                             {"light", WallPixels::kLight},
                                             {"opaque", WallPixels::kOpaque}}));
    flags.Option("--format F", "text, csv, tiled, ldtk, image or ros; by default the file shows it",
                 OneOf(import_.format, {{"text", MapFormat::kText},
                                        {"csv", MapFormat::kCsv},
                                        {"tiled", MapFormat::kTiled},
                                        {"ldtk", MapFormat::kLdtk},
                                        {"image", MapFormat::kImage},
                                        {"ros", MapFormat::kRos}}));
    flags.Option("--max-cells N",
                 "The largest map to read, for a server that allows over 4096x4096",
                 Into(max_cells_));
    flags.Switch("--dry-run", "Read the file and print its cells, with no server", dry_run_);
  }

  absl::StatusOr<ImportedMap> Read() {
    if (rules_file_) {
      absl::StatusOr<RulesFile> rules = ReadRulesFile(*rules_file_);
      if (!rules.ok()) return rules.status();
      import_.rules = *std::move(rules);
    }
    if (max_cells_) {
      // The other limits on size grow with it.
      ImportLimits& limits = import_.limits;
      const int64_t times = 1 + (std::max(*max_cells_, 1) - 1) / limits.max_cells;
      limits.max_cells = *max_cells_;
      limits.max_file_bytes *= times;
      limits.max_layer_cells *= times;
      limits.max_elements *= times;
    }
    return ImportMap(file_, import_);
  }

  absl::StatusOr<MapInfo> Upload(const ImportedMap& map, Context& context) {
    ProgressBar bar("building " + name_);
    upload_.progress = [&bar](double fraction) { bar.Show(fraction); };
    upload_.timeout = context.timeout;
    return context.client.UploadMap(name_, map.grid, map.rules, upload_);
  }

  // `info` is null for a dry run.
  static void Report(const ImportedMap& map, const MapInfo* info, bool json) {
    const Grid& grid = map.grid;
    std::vector<std::string> rows;
    for (int y = 0; info == nullptr && y < grid.height; ++y) {
      rows.push_back(grid.cells.substr(static_cast<size_t>(y) * grid.width, grid.width));
    }
    if (json) {
      JsonWriter writer;
      if (info != nullptr) {
        AddMapInfo(writer, *info);
      } else {
        writer.Field("width", grid.width).Field("height", grid.height).Field("origin", grid.origin);
        writer.Field("rows", rows).Key("rules").Token(RulesToJson(map.rules));
      }
      writer.Field("blocked", map.blocked_cells).Field("wall_rule", map.wall_rule);
      writer.Field("notes", map.notes);
      return;
    }
    for (const std::string& row : rows) PrintLine(row);
    if (info != nullptr) {
      PrintMapInfo(*info);
    } else if (grid.origin != Point{}) {
      PrintLine("origin: cell 0,0 is the editor's " + ToString(grid.origin));
    }
    PrintFindings(map);
  }

  static void PrintFindings(const ImportedMap& map) {
    const Grid& grid = map.grid;
    if (!map.wall_rule.empty()) PrintLine("walls: " + map.wall_rule);
    PrintLine(absl::StrCat("blocked: ", map.blocked_cells, " of ", grid.width, "x", grid.height,
                           " cells"));
    for (const std::string& note : map.notes) PrintLine("note: " + note);
  }

  std::string name_;
  std::string file_;
  std::optional<std::string> rules_file_;
  std::optional<int> max_cells_;
  bool dry_run_ = false;
  ImportOptions import_;
  UploadOptions upload_;
};

}  // namespace

std::unique_ptr<Command> MakeUploadCommand() { return std::make_unique<UploadCommand>(); }

}  // namespace gridwend::cli
