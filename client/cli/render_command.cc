#include <algorithm>
#include <array>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "client/cli/common_flags.h"
#include "client/cli/crowd_report.h"
#include "client/cli/output.h"
#include "client/cli/output_files.h"
#include "client/cli/question.h"
#include "client/cli/render/captions.h"
#include "client/cli/render/gather_view.h"
#include "client/cli/render/map_view.h"
#include "client/cli/scenario.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"
#include "gridwend/import.h"

namespace gridwend::cli {
namespace {

bool NamesAnotherImageFormat(const std::filesystem::path& file) {
  constexpr std::array<absl::string_view, 16> kExtensions = {
      ".avif", ".bmp", ".gif", ".heic", ".ico", ".jpeg", ".jpg",  ".jxl",
      ".pdf",  ".pgm", ".ppm", ".svg",  ".tga", ".tif",  ".tiff", ".webp"};
  const std::string extension = absl::AsciiStrToLower(file.extension().string());
  return std::count(kExtensions.begin(), kExtensions.end(), extension) != 0;
}

// Whether nothing that was asked for is blocked, or has no path.
bool IsAnswered(const MapView& view) {
  const auto has_route = [](const DrawnPath& path) { return path.answer.has_route(); };
  return !(view.range && view.range->blocked) && !(view.sight && view.sight->cells.empty()) &&
         std::ranges::all_of(view.paths, has_route) &&
         (!view.crowd || AllHaveAWay(view.crowd->plan));
}

class RenderCommand : public Question {
 public:
  void DeclareQuestion(Flags& flags) override {
    flags.Positional("OUT", "The PNG file to write", Into(file_));
    flags.Option("--path X,Y", "A start and a goal; give more pairs for more paths",
                 Into(asked_.ends), Arity::kOptionalList);
    flags.Option("--queries FILE", "Draw the path of each query in a list, as batch reads it",
                 Into(queries_file_));
    flags.Option("--range X,Y", "Tint what can be reached from here within --budget",
                 Into(asked_.range_start));
    flags.Option("--budget B", "The most to spend, for --range", NotNegative(asked_.budget));
    flags.Option("--sight X,Y", "Light what is in sight from here within --radius",
                 Into(asked_.sight_start));
    flags.Option("--radius R", "How far to look, for --sight", NotNegative(asked_.radius));
    flags.Option("--crowd FILE", "Draw the tracks of these units, as crowd reads them",
                 Into(crowd_file_));
    flags.Option("--ticks N", "How many ticks to plan, for --crowd",
                 Between(asked_.ticks, 1, std::numeric_limits<int>::max()));
    flags.Option("--units N", "Take only the first N units of --crowd",
                 flags.Needing({"--crowd"}, Between(unit_count_, 1, kMaxCrowdUnits)));
    flags.Switch("--clearance", "Tint each cell by the largest agent that fits there",
                 asked_.clearance);
    flags.Switch("--regions", "Tint positions alike where they can reach each other",
                 asked_.regions);
    flags.Switch("--graph", "Draw the clusters and their graph", asked_.graph);
    flags.Option("--floor F", "The floor to show; that of --window, or else of the first start",
                 Into(asked_.floor));
    flags.Option("--window RECT", "Show only these cells", Into(asked_.window));
    flags.Option("--scale N", "Pixels across a cell, from 1 to 128", Into(asked_.scale));
    flags.Switch("--replace", "Write OUT even if it holds something that render did not make",
                 replace_);
    DeclarePathOptions(flags, asked_.query);
    flags.Example("render arena arena.png --path 1,1 40,30 --agent scout");
    flags.Example("render arena turn.png --range 12,8 --budget 9");
    flags.Example("render arena march.png --crowd units.json --ticks 200");
    flags.Example("render keep upstairs.png --path 23,32 4,4@2 --agent guard --floor 1");
    flags.Example("render arena graph.png --graph --window 0,0,64,64");
  }

  absl::StatusOr<ExitStatus> Ask(const OpenMap& map, bool as_json) override {
    GRIDWEND_RETURN_IF_ERROR(CheckFlags());
    GRIDWEND_RETURN_IF_ERROR(CheckNothingIsLost(map));
    GRIDWEND_RETURN_IF_ERROR(ReadQueryList());
    if (crowd_file_) {
      GRIDWEND_ASSIGN_OR_RETURN(asked_.units, ReadUnitsFor(map, *crowd_file_, unit_count_));
    }
    GRIDWEND_ASSIGN_OR_RETURN(const MapView view, GatherView(map, asked_));
    const Picture picture = DrawMapView(view);
    GRIDWEND_RETURN_IF_ERROR(picture.WritePng(file_));
    Report(view, picture, as_json);
    return SuccessIf(IsAnswered(view));
  }

 private:
  absl::Status CheckFlags() const {
    const auto refuse = [](const char* why) { return Invalid(why); };
    if (NamesAnotherImageFormat(file_)) return refuse("render writes only PNG; name the file .png");
    if (asked_.ends.size() % 2 != 0) return refuse("--path takes a start and a goal, as X,Y X,Y");
    if (asked_.range_start.has_value() != asked_.budget.has_value())
      return refuse("--range and --budget go together");
    if (asked_.sight_start.has_value() != asked_.radius.has_value())
      return refuse("--sight and --radius go together");
    if (crowd_file_.has_value() != asked_.ticks.has_value())
      return refuse("--crowd and --ticks go together");
    const std::array tints = {asked_.range_start.has_value(), asked_.sight_start.has_value(),
                              asked_.clearance, asked_.regions};
    if (std::ranges::count(tints, true) > 1) {
      return refuse("--range, --sight, --clearance and --regions each tint the cells; choose one");
    }
    if (asked_.query.mover.own_agent && (asked_.clearance || asked_.regions || asked_.graph)) {
      return refuse(
          "--clearance, --regions and --graph need one of the map's agents, not --own-agent");
    }
    if (asked_.floor && asked_.window && asked_.window->floor != 0 &&
        asked_.window->floor != *asked_.floor) {
      return refuse("--floor and --window name different floors");
    }
    if (asked_.query.shape == PathShape::kNone)
      return refuse("--shape none leaves no path to draw");
    return absl::OkStatus();
  }

  // A slip of the arguments must not put a picture in the place of a map or of its rules.
  absl::Status CheckNothingIsLost(const OpenMap& map) const {
    std::error_code absent;
    if (NamesAFile(map.name()) && std::filesystem::equivalent(map.name(), file_, absent))
      return Invalid(Quoted(file_), " is the map itself; give the picture another name");
    if (replace_ || !HoldsSomething(file_) || Picture::WasWrittenHere(file_))
      return absl::OkStatus();
    return WouldDestroy(file_, "is not a picture that render made");
  }

  absl::Status ReadQueryList() {
    if (!queries_file_) return absl::OkStatus();
    GRIDWEND_ASSIGN_OR_RETURN(const std::vector<QueryLine> lines, ReadQueries(*queries_file_));
    if (lines.empty()) PrintError("the list has no queries");
    for (const QueryLine& line : lines) {
      if (!line.query.ok()) {
        return Invalid(*queries_file_, ": ", line.query.status().message());
      }
      asked_.ends.insert(asked_.ends.end(), {line.query->start, line.query->goal});
    }
    return absl::OkStatus();
  }

  void Report(const MapView& view, const Picture& picture, bool json) const {
    const bool has_floors = view.map.grid.floors() > 1;
    if (!json) {
      const std::string floor = has_floors ? absl::StrCat("floor ", view.window.floor, ", ") : "";
      PrintLine(absl::StrCat("wrote ", file_, ": ", floor, picture.width(), "x", picture.height(),
                             " pixels, ", view.scale, " to a cell, version ",
                             view.map.info.version));
      for (const DrawnPath& path : view.paths) PrintLine(DescribePath(path));
      if (view.range && view.range->blocked) PrintLine("range: start_blocked");
      if (view.sight && view.sight->cells.empty()) PrintLine("sight: start_blocked");
      if (view.crowd) PrintLine(DescribeCrowd(view.crowd->plan));
      return;
    }
    JsonWriter writer({.floors = has_floors});
    writer.Field("name", view.map.info.name)
        .Field("version", view.map.info.version)
        .Field("file", file_);
    writer.Field("width", picture.width()).Field("height", picture.height());
    writer.Field("scale", view.scale).Field("window", view.window).Key("paths").BeginArray();
    for (const DrawnPath& path : view.paths) {
      writer.BeginObject().Field("status", ToString(path.answer.status));
      if (path.answer.has_route()) writer.Field("cost", path.answer.cost);
      if (path.answer.has_route() && asked_.query.turn) writer.Field("turns", path.answer.turns);
      writer.EndObject();
    }
    writer.EndArray();
    if (view.crowd) writer.Field("ticks", view.crowd->plan.ticks);
  }

  std::string file_;
  bool replace_ = false;
  ViewRequest asked_;
  std::optional<std::string> queries_file_;
  std::optional<std::string> crowd_file_;
  std::optional<int> unit_count_;
};

}  // namespace

Commands RenderCommands() {
  return {Entry<RenderCommand>("render",
                               "Draw a map, with paths, a crowd, a range or its graph, as a PNG")};
}

}  // namespace gridwend::cli
