#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "client/cli/command.h"
#include "client/cli/common_flags.h"
#include "client/cli/map_file.h"
#include "client/cli/output.h"
#include "client/cli/saved_map.h"
#include "core/base/status_macros.h"
#include "core/grid/world.h"
#include "gridwend/import.h"

namespace gridwend::cli {
namespace {

class UploadCommand : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Positional("NAME", "The map's name; a map of that name is replaced, but see --replace",
                     ServerMap(name_));
    flags.Positional(
        "FILE", "A text grid or a Moving AI, Tiled, LDtk, CSV, PNG or ROS map, or -; a floor each",
        Into(files_), Arity::kList);
    DeclareNewMap(flags, "NAME", upload_);
    flags.Switch("--dry-run", "Read the file and print its cells, with no server", dry_run_);
    source_.Declare(flags);
    flags.Example("upload arena arena.map --rules rules.json");
    flags.Example("upload town town.tmx --layer Buildings/Walls");
    flags.Example("upload cave world.ldtk --level Cave_2");
    flags.Example("upload keep ground.txt upstairs.txt --links stairs.json");
    flags.Example("upload isle isle.txt --grid hex-odd-r");
  }

  absl::StatusOr<ExitStatus> Run(GlobalFlags& globals) override {
    GRIDWEND_ASSIGN_OR_RETURN(const ImportedMap map, source_.Read(files_));
    if (dry_run_) {
      GRIDWEND_RETURN_IF_ERROR(CheckWorld(map));
      Report(map, nullptr, globals.json());
      return ExitStatus::kSuccess;
    }
    GRIDWEND_ASSIGN_OR_RETURN(const MapInfo info, Upload(map, globals));
    Report(map, &info, globals.json());
    return ExitStatus::kSuccess;
  }

 private:
  absl::StatusOr<MapInfo> Upload(const ImportedMap& map, GlobalFlags& globals) {
    GRIDWEND_ASSIGN_OR_RETURN(Client * client, globals.Connect());
    ProgressBar bar("building " + name_);
    upload_.progress = [&bar](double fraction) { bar.Show(fraction); };
    upload_.cluster_size = source_.cluster_size();
    upload_.quality = source_.quality();
    upload_.timeout = globals.timeout();
    return client->UploadMap(name_, map.grid, map.rules, upload_);
  }

  // What the importers leave to the server, such as the places of links.
  static absl::Status CheckWorld(const ImportedMap& map) {
    if (IsOnlyRows(map.grid)) return absl::OkStatus();
    GRIDWEND_ASSIGN_OR_RETURN(const core::World world, core::World::Create(map.grid));
    return world.CheckRules(map.rules);
  }

  // `info` is null for a dry run.
  static void Report(const ImportedMap& map, const MapInfo* info, bool json) {
    const Grid& grid = map.grid;
    if (json) {
      JsonWriter writer({.floors = grid.floors() > 1});
      if (info != nullptr) {
        AddMapInfo(writer, *info);
      } else {
        AddLayout(writer, InfoOf(grid));
        AddContents(writer, grid, map.rules);
      }
      writer.Field("blocked", map.blocked_cells).Field("wall_rule", map.wall_rule);
      writer.Field("notes", map.notes);
      return;
    }
    info != nullptr ? PrintMapInfo(*info) : PrintDryRun(grid);
    PrintFindings(map);
  }

  static void PrintDryRun(const Grid& grid) {
    for (int floor = 0; floor < grid.floors(); ++floor) {
      if (grid.floors() > 1) PrintLine(absl::StrCat("floor ", floor, ":"));
      for (const std::string& row : RowsOf(grid, floor)) PrintLine(row);
      const Point origin = floor == 0 ? grid.origin : grid.upper_floors[floor - 1].origin;
      if (origin != Point{}) PrintLine("origin: cell 0,0 is the editor's " + ToString(origin));
    }
    if (!IsOnlyRows(grid)) PrintLine("world: " + FormatLayout(InfoOf(grid)));
    for (const Link& link : grid.links) PrintLine(FormatLink(link));
  }

  static void PrintFindings(const ImportedMap& map) {
    const Grid& grid = map.grid;
    if (!map.wall_rule.empty()) PrintLine("walls: " + map.wall_rule);
    size_t cells = 0;
    for (int floor = 0; floor < grid.floors(); ++floor) cells += grid.cells_of(floor).size();
    const std::string all =
        grid.floors() > 1 ? absl::StrCat(cells) : absl::StrCat(grid.width, "x", grid.height);
    PrintLine(absl::StrCat("blocked: ", map.blocked_cells, " of ", all, " cells"));
    for (const std::string& note : map.notes) PrintLine("note: " + note);
  }

  std::string name_;
  std::vector<std::string> files_;
  bool dry_run_ = false;
  MapFile source_;
  UploadOptions upload_;
};

}  // namespace

Commands UploadCommands() {
  return {Entry<UploadCommand>("upload", "Create or replace a map from files")};
}

}  // namespace gridwend::cli
