#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "client/cli/common_flags.h"
#include "client/cli/output.h"
#include "client/cli/output_files.h"
#include "client/cli/question.h"
#include "client/cli/render/captions.h"
#include "client/cli/render/map_view.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"
#include "core/grid/rules.h"
#include "gridwend/import.h"

namespace gridwend::cli {
namespace {

bool LiesOn(const Rect& area, const Rect& floor) {
  return area.x >= 0 && area.y >= 0 && area.width > 0 && area.height > 0 &&
         area.width <= floor.width - area.x && area.height <= floor.height - area.y;
}

bool NamesAnotherImageFormat(const std::filesystem::path& file) {
  constexpr std::array<absl::string_view, 16> kExtensions = {
      ".avif", ".bmp", ".gif", ".heic", ".ico", ".jpeg", ".jpg",  ".jxl",
      ".pdf",  ".pgm", ".ppm", ".svg",  ".tga", ".tif",  ".tiff", ".webp"};
  const std::string extension = absl::AsciiStrToLower(file.extension().string());
  return std::count(kExtensions.begin(), kExtensions.end(), extension) != 0;
}

// Enough to fill a screen.
int UsualScale(const Rect& window) {
  const int longest = std::max(window.width, window.height);
  return std::min((1280 + longest - 1) / longest, 48);
}

// It bounds the picture's memory and its sides.
int LargestScale(const Rect& window) {
  constexpr double kMostPixels = 1 << 26;
  const auto by_area = static_cast<int>(std::sqrt(kMostPixels / window.width / window.height));
  return std::clamp(std::min(by_area, 32767 / std::max(window.width, window.height)), 1, 128);
}

// Holds the top-left cells of the clusters that the window shows.
Rect ClustersOver(const Grid& grid, const Rect& window, int side) {
  const bool aligned = grid.kind == GridKind::kSquare && window.floor == 0;
  // Those of hexagons slant.
  const int before = aligned ? 0 : 2 * side;
  const int after = aligned ? 0 : side;
  const Rect whole = grid.bounds(window.floor);
  const int x = std::max(window.x - window.x % side - before, 0);
  const int y = std::max(window.y - window.y % side - before, 0);
  return {x, y, std::min(window.x + window.width + after, whole.width) - x,
          std::min(window.y + window.height + after, whole.height) - y, window.floor};
}

bool ShowsOneVersion(const MapView& view) {
  const uint64_t version = view.map.info.version;
  const auto same = [&](const auto& overlay) { return !overlay || overlay->version == version; };
  return (!view.crowd || view.crowd->plan.version == version) && same(view.sight) &&
         same(view.range) && same(view.clearance) && same(view.regions) && same(view.graph) &&
         std::all_of(view.paths.begin(), view.paths.end(),
                     [&](const DrawnPath& path) { return path.answer.version == version; });
}

// Whether nothing that was asked for is blocked, or has no path.
bool IsAnswered(const MapView& view) {
  const auto has_route = [](const DrawnPath& path) { return path.answer.has_route(); };
  const auto can_go = [](const UnitPlan& unit) {
    return unit.status == UnitStatus::kArrived || unit.status == UnitStatus::kMoving;
  };
  return !(view.range && view.range->blocked) && !(view.sight && view.sight->cells.empty()) &&
         std::ranges::all_of(view.paths, has_route) &&
         (!view.crowd || std::ranges::all_of(view.crowd->plan.units, can_go));
}

class RenderCommand : public Question {
 public:
  void DeclareQuestion(Flags& flags) override {
    flags.Positional("OUT", "The PNG file to write", Into(file_));
    flags.Option("--path X,Y", "A start and a goal; give more pairs for more paths", Into(ends_),
                 Arity::kOptionalList);
    flags.Option("--queries FILE", "Draw the path of each query in a list, as batch reads it",
                 Into(queries_file_));
    flags.Option("--range X,Y", "Tint what can be reached from here within --budget",
                 Into(range_start_));
    flags.Option("--budget B", "The most to spend, for --range", NotNegative(budget_));
    flags.Option("--sight X,Y", "Light what is in sight from here within --radius",
                 Into(sight_start_));
    flags.Option("--radius R", "How far to look, for --sight", NotNegative(radius_));
    flags.Option("--crowd FILE", "Draw the tracks of these units, as crowd reads them",
                 Into(crowd_file_));
    flags.Option("--ticks N", "How many ticks to plan, for --crowd",
                 Between(ticks_, 1, std::numeric_limits<int>::max()));
    flags.Option("--units N", "Take only the first N units of --crowd",
                 flags.Needing({"--crowd"}, Between(unit_count_, 1, kMaxCrowdUnits)));
    flags.Switch("--clearance", "Tint each cell by the largest agent that fits there", clearance_);
    flags.Switch("--regions", "Tint positions alike where they can reach each other", regions_);
    flags.Switch("--graph", "Draw the clusters and their graph", graph_);
    flags.Option("--floor F", "The floor to show; that of --window, or else of the first start",
                 Into(floor_));
    flags.Option("--window RECT", "Show only these cells", Into(window_));
    flags.Option("--scale N", "Pixels across a cell, from 1 to 128", Into(scale_));
    flags.Switch("--replace", "Write OUT even if it holds something that render did not make",
                 replace_);
    DeclarePathOptions(flags, query_);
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
      GRIDWEND_ASSIGN_OR_RETURN(units_, ReadCrowdFile(*crowd_file_, unit_count_));
    }
    // The parts come from separate calls, so an edit between them means asking again.
    constexpr int kMostTries = 3;
    MapView view;
    int tries = 0;
    do {
      GRIDWEND_ASSIGN_OR_RETURN(view, Gather(map));
    } while (!ShowsOneVersion(view) && ++tries < kMostTries);
    if (tries == kMostTries) PrintError("the map kept changing, so the picture mixes versions");
    const Picture picture = DrawMapView(view);
    GRIDWEND_RETURN_IF_ERROR(picture.WritePng(file_));
    Report(view, picture, as_json);
    return SuccessIf(IsAnswered(view));
  }

 private:
  absl::Status CheckFlags() const {
    const auto refuse = [](const char* why) { return Invalid(why); };
    if (NamesAnotherImageFormat(file_)) return refuse("render writes only PNG; name the file .png");
    if (ends_.size() % 2 != 0) return refuse("--path takes a start and a goal, as X,Y X,Y");
    if (range_start_.has_value() != budget_.has_value())
      return refuse("--range and --budget go together");
    if (sight_start_.has_value() != radius_.has_value())
      return refuse("--sight and --radius go together");
    if (crowd_file_.has_value() != ticks_.has_value())
      return refuse("--crowd and --ticks go together");
    const std::array tints = {range_start_.has_value(), sight_start_.has_value(), clearance_,
                              regions_};
    if (std::ranges::count(tints, true) > 1) {
      return refuse("--range, --sight, --clearance and --regions each tint the cells; choose one");
    }
    if (query_.mover.own_agent && (clearance_ || regions_ || graph_)) {
      return refuse(
          "--clearance, --regions and --graph need one of the map's agents, not --own-agent");
    }
    if (floor_ && window_ && window_->floor != 0 && window_->floor != *floor_) {
      return refuse("--floor and --window name different floors");
    }
    if (query_.shape == PathShape::kNone) return refuse("--shape none leaves no path to draw");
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
      ends_.insert(ends_.end(), {line.query->start, line.query->goal});
    }
    return absl::OkStatus();
  }

  absl::StatusOr<MapView> Gather(const OpenMap& map) const {
    MapView view{.mover = query_.mover,
                 .stops = query_.stops,
                 .passes = query_.passes,
                 .goals_are_threats = query_.away.has_value()};
    GRIDWEND_ASSIGN_OR_RETURN(view.map, map.Download());
    GRIDWEND_RETURN_IF_ERROR(Frame(view));
    GRIDWEND_ASSIGN_OR_RETURN(view.paths, FindPaths(map));
    if (range_start_) {
      view.range_start = *range_start_;
      view.budget = *budget_;
      GRIDWEND_ASSIGN_OR_RETURN(
          view.range, map.FindRange({query_.mover, *range_start_, *budget_, query_.overdraw,
                                     query_.stops, query_.passes}));
    }
    if (sight_start_) {
      view.sight_start = *sight_start_;
      GRIDWEND_ASSIGN_OR_RETURN(
          view.sight, map.FindFieldOfView({query_.mover, *sight_start_, *radius_, query_.metric}));
    }
    if (crowd_file_) {
      GRIDWEND_ASSIGN_OR_RETURN(view.crowd, PlanCrowd(map, view.map.rules));
    }
    GRIDWEND_RETURN_IF_ERROR(Inspect(map, view));
    // With several agents and no default, the picture is of none.
    const absl::StatusOr<Agent> agent = core::AgentOf(view.map.rules, query_.mover);
    if (agent.ok()) view.agent = *agent;
    if (agent.ok() || query_.mover.agent.empty()) return view;
    return agent.status();
  }

  int ChooseFloor() const {
    if (floor_) return *floor_;
    if (window_) return window_->floor;
    if (!ends_.empty()) return ends_[0].floor;
    const Point first_unit = units_.empty() ? Point{} : units_[0].start;
    return range_start_.value_or(sight_start_.value_or(first_unit)).floor;
  }

  // Chooses the window and the scale.
  absl::Status Frame(MapView& view) const {
    const Grid& grid = view.map.grid;
    GRIDWEND_RETURN_IF_ERROR(CheckFloor(grid, ChooseFloor()));
    const Rect whole = grid.bounds(ChooseFloor());
    Rect window = window_.value_or(whole);
    window.floor = whole.floor;
    if (!LiesOn(window, whole)) {
      return Invalid("window ", ToString(window), " is outside the ", whole.width, "x",
                     whole.height, grid.floors() > 1 ? " floor" : " map");
    }
    const int most = LargestScale(window);
    view.window = window;
    view.scale = scale_.value_or(std::min(UsualScale(window), most));
    if (view.scale >= 1 && view.scale <= most) return absl::OkStatus();
    return Invalid("--scale is ", view.scale, "; for ", window.width, "x", window.height,
                   " cells it must be from 1 to ", most);
  }

  absl::StatusOr<std::vector<DrawnPath>> FindPaths(const OpenMap& map) const {
    PathQuery pattern = query_;
    const Obstacles obstacles = TakeObstacles(pattern.mover);
    if (!pattern.turn) {
      // These are the range's alone.
      pattern.overdraw = Overdraw::kNever;
      pattern.stops.clear();
    }
    std::vector<PathQuery> queries(ends_.size() / 2, pattern);
    std::vector<DrawnPath> paths;
    if (queries.empty()) return paths;
    for (size_t i = 0; i < queries.size(); ++i) {
      queries[i].start = ends_[2 * i];
      queries[i].goals = {Rect::Of(ends_[2 * i + 1])};
      if (query_.shape == PathShape::kCells) queries[i].shape = PathShape::kCorners;
    }
    GRIDWEND_ASSIGN_OR_RETURN(const PathBatch answers, map.AskEach(queries, obstacles));
    for (size_t i = 0; i < answers.size(); ++i) {
      GRIDWEND_RETURN_IF_ERROR(answers[i].status());
      paths.push_back({ends_[2 * i], ends_[2 * i + 1], *answers[i]});
    }
    return paths;
  }

  absl::StatusOr<DrawnCrowd> PlanCrowd(const OpenMap& map, const Rules& rules) const {
    DrawnCrowd crowd{.units = units_};
    GRIDWEND_ASSIGN_OR_RETURN(crowd.plan, map.PlanCrowd({query_.mover, units_, *ticks_}));
    for (const CrowdUnit& unit : units_) {
      const Mover named = {.agent = unit.agent};
      GRIDWEND_ASSIGN_OR_RETURN(const Agent agent,
                                core::AgentOf(rules, unit.agent.empty() ? query_.mover : named));
      crowd.sizes.push_back(agent.size);
    }
    return crowd;
  }

  absl::Status Inspect(const OpenMap& map, MapView& view) const {
    const auto ask = [&](InspectLayer layer, const Rect& window) {
      return map.Inspect({query_.mover.agent, layer, window});
    };
    const Rect& window = view.window;
    if (clearance_) {
      GRIDWEND_ASSIGN_OR_RETURN(view.clearance, ask(InspectLayer::kClearance, window));
    }
    if (regions_) {
      GRIDWEND_ASSIGN_OR_RETURN(view.regions, ask(InspectLayer::kRegions, window));
    }
    if (graph_) {
      // The graph comes by the clusters whose top-left cell is asked for.
      const int side =
          std::max(ClusterSpacing({view.map.info.cluster_size, view.map.info.quality}), 1);
      const Rect clusters = ClustersOver(view.map.grid, window, side);
      GRIDWEND_ASSIGN_OR_RETURN(view.graph, ask(InspectLayer::kGraph, clusters));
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
      if (path.answer.has_route() && query_.turn) writer.Field("turns", path.answer.turns);
      writer.EndObject();
    }
    writer.EndArray();
    if (view.crowd) writer.Field("ticks", view.crowd->plan.ticks);
  }

  std::string file_;
  PathQuery query_;
  // A start, its goal, the next start, and so on.
  std::vector<Point> ends_;
  std::optional<std::string> queries_file_;
  std::optional<Point> range_start_;
  std::optional<double> budget_;
  std::optional<Point> sight_start_;
  std::optional<double> radius_;
  std::optional<std::string> crowd_file_;
  std::optional<int> ticks_;
  std::optional<int> unit_count_;
  std::vector<CrowdUnit> units_;
  bool clearance_ = false;
  bool regions_ = false;
  bool graph_ = false;
  bool replace_ = false;
  std::optional<int> floor_;
  std::optional<Rect> window_;
  std::optional<int> scale_;
};

}  // namespace

Commands RenderCommands() {
  return {Entry<RenderCommand>("render",
                               "Draw a map, with paths, a crowd, a range or its graph, as a PNG")};
}

}  // namespace gridwend::cli
