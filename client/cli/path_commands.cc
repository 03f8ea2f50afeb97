#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "client/cli/common_flags.h"
#include "client/cli/draw/draw_path.h"
#include "client/cli/output.h"
#include "client/cli/path_report.h"
#include "client/cli/question.h"
#include "client/cli/route.h"
#include "core/base/status_macros.h"

namespace gridwend::cli {
namespace {

class PathCommand final : public Question {
 public:
  void DeclareQuestion(Flags& flags) override {
    flags.Positional("START", "The agent's position, X,Y", Into(query_.start));
    flags.Positional("GOAL", "X,Y, or a rectangle X,Y,W,H", Into(query_.goals), Arity::kList);
    DeclarePathOptions(flags, query_);
    DeclareWhy(flags, query_);
    flags.Switch("--draw", "Show the path on the map, a floor at a time", draw_);
    flags.Option("--floor F", "Draw only this floor", Into(floor_));
    flags.Example("path ./level.tmx 1,1 9,4 --draw");
    flags.Example("path arena 1,1 40,25 --agent scout --draw");
    flags.Example("path keep 23,32 4,4@2 --agent guard --draw");
    flags.Example("path arena 1,1 30,8,4,4 --reach 1 --block 12,3,2,2");
    flags.Example("path arena 1,1 30,8 --turn 6 --stop 10,4,3,3 --pass 2,2");
    flags.Example("path arena 1,1 30,8 --within 5 --metric steps --in-sight arrow");
  }

  absl::StatusOr<ExitStatus> Ask(const OpenMap& map, bool as_json) override {
    if (floor_ && !draw_) return Invalid("--floor goes with --draw; a point on a floor is X,Y@F");
    GRIDWEND_ASSIGN_OR_RETURN(const Path path, map.FindPath(query_));
    std::vector<Drawing> drawings;
    if (draw_) {
      GRIDWEND_ASSIGN_OR_RETURN(const MapContents contents, map.Download());
      if (contents.info.version != path.version) {
        PrintError(absl::StrCat("the path is from version ", path.version, ", the map drawn from ",
                                contents.info.version));
      }
      GRIDWEND_RETURN_IF_ERROR(CheckFloor(contents.grid, floor_.value_or(0)));
      drawings = DrawPath(contents, query_, path, floor_);
    }
    if (as_json) {
      GRIDWEND_ASSIGN_OR_RETURN(const JsonStyle style, map.Style());
      PrintJson(path, drawings, style);
    } else {
      PrintPlain(path, drawings);
    }
    return SuccessIf(path.has_route());
  }

 private:
  void PrintJson(const Path& path, const std::vector<Drawing>& drawings, JsonStyle style) const {
    JsonWriter json(style);
    AddPath(json, path, query_);
    if (drawings.empty()) return;
    json.Field("drawing", drawings[0].Rows());
    if (!style.floors) return;
    json.Key("drawings").BeginArray();
    for (const Drawing& drawing : drawings) {
      json.BeginObject().Field("window", drawing.window()).Field("rows", drawing.Rows());
      json.EndObject();
    }
    json.EndArray();
  }

  void PrintPlain(const Path& path, const std::vector<Drawing>& drawings) const {
    PrintLine(absl::StrCat(Summarise(query_, path), " (version ", path.version, ")"));
    if (const std::string why = Explain(query_, path); !why.empty()) PrintLine(why);
    if (drawings.empty() && !path.points.empty()) PrintLine(ListPoints(path.points));
    if (const std::vector<Point> ends = TurnEndsOf(path); !ends.empty())
      PrintLine("turns end at " + ListPoints(ends));
    for (const Drawing& drawing : drawings) {
      if (drawings.size() > 1) PrintLine("");
      PrintDrawing(drawing);
    }
    for (const Link& link : LinksOf(path)) PrintLine(FormatLink(link));
  }

  PathQuery query_;
  bool draw_ = false;
  std::optional<int> floor_;
};

}  // namespace

Commands PathCommands() {
  return {Entry<PathCommand>("path", "Find a path to the cheapest of the goals"), BatchEntry()};
}

}  // namespace gridwend::cli
