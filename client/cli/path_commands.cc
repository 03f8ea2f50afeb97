#include <algorithm>
#include <optional>
#include <span>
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
#include "gridwend/import.h"

namespace gridwend::cli {
namespace {

void DeclareWhy(Flags& flags, PathQuery& query) {
  flags.Switch("--why", "If the goal is not reached, say what to change so that it is", query.why);
}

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

class BatchCommand final : public Question {
 public:
  void DeclareQuestion(Flags& flags) override {
    flags.Positional("FILE", "Lines of \"x,y x,y\", or a .scen file; - for standard input",
                     Into(file_));
    DeclarePathOptions(flags, pattern_);
    DeclareWhy(flags, pattern_);
    flags.Option("--batch-size N", "Lines in a request, which reads one version; 10000",
                 Between(batch_size_, 1, 1'000'000));
    flags.Example("batch arena arena.map.scen --shape none --json");
  }

  absl::StatusOr<ExitStatus> Ask(const OpenMap& map, bool as_json) override {
    GRIDWEND_ASSIGN_OR_RETURN(const std::vector<QueryLine> lines, ReadQueries(file_));
    GRIDWEND_RETURN_IF_ERROR(CheckList(lines, map));
    ProgressBar progress("searching");
    for (size_t done = 0; done < lines.size(); done += batch_size_) {
      const std::span part =
          std::span(lines).subspan(done, std::min<size_t>(batch_size_, lines.size() - done));
      progress.Show(static_cast<double>(done) / static_cast<double>(lines.size()));
      GRIDWEND_ASSIGN_OR_RETURN(const PathBatch paths, map.FindPaths(QueriesOf(part)));
      progress.Wipe();
      if (!paths.empty() && std::ranges::none_of(paths, [](const auto& path) { return path.ok(); }))
        GRIDWEND_RETURN_IF_ERROR(CheckOptions(map));
      if (as_json) {
        GRIDWEND_ASSIGN_OR_RETURN(style_, map.Style());
      }
      auto next = paths.begin();
      for (const QueryLine& line : part) {
        Report(as_json, line, line.query.ok() ? *next++ : line.query.status());
      }
    }
    return highest_;
  }

 private:
  // Warns of a list that is empty, or was made for a map of another size.
  absl::Status CheckList(const std::vector<QueryLine>& lines, const OpenMap& map) const {
    const auto sized = [](const QueryLine& line) {
      return line.query.ok() && line.query->map_width > 0 && line.query->map_height > 0;
    };
    if (!lines.empty() && std::none_of(lines.begin(), lines.end(), sized)) return absl::OkStatus();
    GRIDWEND_ASSIGN_OR_RETURN(const MapDescription described, map.Describe());
    if (lines.empty()) PrintError("the list has no queries");
    const MapInfo& info = described.info;
    for (const QueryLine& line : lines) {
      if (!sized(line)) continue;
      const ListedQuery& query = *line.query;
      if (query.map_width == info.width && query.map_height == info.height) continue;
      PrintError(absl::StrCat("line ", line.line, ": the scenario is for a ", query.map_width, "x",
                              query.map_height, " map, but ", map.name(), " is ", info.width, "x",
                              info.height));
      break;
    }
    return absl::OkStatus();
  }

  // Fails for a fault that every line shares, such as an unknown agent. Any map has the cell 0,0.
  absl::Status CheckOptions(const OpenMap& map) const {
    return map.FindPath({.mover = pattern_.mover, .goals = {Rect{}}}).status();
  }

  PathQuery QueryOf(const QueryLine& line) const {
    PathQuery query = pattern_;
    query.start = line.query->start;
    query.goals = {Rect::Of(line.query->goal)};
    return query;
  }

  std::vector<PathQuery> QueriesOf(std::span<const QueryLine> lines) const {
    std::vector<PathQuery> queries;
    for (const QueryLine& line : lines) {
      if (line.query.ok()) queries.push_back(QueryOf(line));
    }
    return queries;
  }

  void Report(bool as_json, const QueryLine& line, const absl::StatusOr<Path>& path) {
    highest_ =
        std::max(highest_, path.ok() ? SuccessIf(path->has_route()) : ExitStatusOf(path.status()));
    if (!path.ok()) {
      ReportFailure(as_json, line, std::string{path.status().message()});
    } else if (as_json) {
      JsonWriter json(style_);
      AddPath(json.Field("line", line.line), *path, pattern_);
    } else {
      const std::string why = Explain(pattern_, *path);
      PrintLine(absl::StrCat(Summarise(QueryOf(line), *path), why.empty() ? "" : "; ", why));
    }
  }

  // The output keeps a line for it, so that answers stay beside their queries.
  static void ReportFailure(bool as_json, const QueryLine& line, const std::string& why) {
    if (as_json) {
      JsonWriter().Field("line", line.line).Field("status", "invalid").Field("error", why);
    } else {
      PrintLine("invalid: " + why);
    }
    // A line that could not be read names its place already.
    PrintError(line.query.ok() ? absl::StrCat("line ", line.line, ": ", why) : why);
  }

  std::string file_;
  PathQuery pattern_;
  int batch_size_ = 10'000;
  JsonStyle style_;
  ExitStatus highest_ = ExitStatus::kSuccess;
};

}  // namespace

Commands PathCommands() {
  return {Entry<PathCommand>("path", "Find a path to the cheapest of the goals"),
          Entry<BatchCommand>("batch", "Find a path for each line of a file")};
}

}  // namespace gridwend::cli
