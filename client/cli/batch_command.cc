#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "client/cli/common_flags.h"
#include "client/cli/output.h"
#include "client/cli/path_report.h"
#include "client/cli/probe_report.h"
#include "client/cli/question.h"
#include "client/cli/scenario.h"
#include "core/base/status_macros.h"
#include "gridwend/import.h"

namespace gridwend::cli {
namespace {

enum class Asked { kPath, kSight, kVerify };

absl::StatusOr<std::vector<PointsLine>> ReadPairs(const std::string& file, const OpenMap& map) {
  GRIDWEND_ASSIGN_OR_RETURN(const std::vector<QueryLine> lines, ReadQueries(file));
  GRIDWEND_RETURN_IF_ERROR(CheckScenario(lines, map));
  std::vector<PointsLine> pairs;
  pairs.reserve(lines.size());
  for (const auto& [line, query] : lines) {
    using Points = absl::StatusOr<std::vector<Point>>;
    pairs.push_back({line, query.ok() ? Points(std::vector{query->start, query->goal})
                                      : Points(query.status())});
  }
  return pairs;
}

// The output keeps a line for it, so that answers stay beside their queries.
void ReportFailure(bool as_json, const PointsLine& line, const std::string& why) {
  if (as_json) {
    JsonWriter().Field("line", line.line).Field("status", "invalid").Field("error", why);
  } else {
    PrintLine("invalid: " + why);
  }
  // A line that could not be read names its place already.
  PrintError(line.points.ok() ? absl::StrCat("line ", line.line, ": ", why) : why);
}

bool HasPathOptions(const PathQuery& query) {
  return query.exact || query.partial || query.why || query.max_cost || query.radius > 0 ||
         query.snap_start > 0 || query.shape != PathQuery().shape || query.away ||
         !query.in_sight.empty() || query.turn || !query.passes.empty();
}

class BatchCommand final : public Question {
 public:
  void DeclareQuestion(Flags& flags) override {
    flags.Positional("FILE", "Lines of \"x,y x,y\", or a .scen file; - for standard input",
                     Into(file_));
    flags.Option(
        "--ask WHAT", "path (the default), sight, or verify, whose lines are whole paths",
        OneOf(asked_,
              {{"path", Asked::kPath}, {"sight", Asked::kSight}, {"verify", Asked::kVerify}}));
    DeclarePathOptions(flags, as_given_);
    DeclareWhy(flags, as_given_);
    DeclareAnyAngle(flags, any_angle_);
    flags.Option("--batch-size N", "Lines in a request, which reads one version; 10000",
                 Between(batch_size_, 1, 1'000'000));
    flags.Example("batch arena arena.map.scen --shape none --json");
    flags.Example("batch arena moves.txt --ask verify --occupied 4,4 --occupied 9,2");
  }

  absl::StatusOr<ExitStatus> Ask(const OpenMap& map, bool as_json) override {
    if (asked_ != Asked::kPath && HasPathOptions(as_given_)) {
      return Invalid(
          "--exact, --partial, --max-cost, --within, --reach, --away, --in-sight, --snap-start, "
          "--shape, --turn, --pass and --why go with --ask path");
    }
    if (asked_ != Asked::kVerify && any_angle_)
      return Invalid("--any-angle goes with --ask verify; for paths, use --shape any-angle");
    GRIDWEND_ASSIGN_OR_RETURN(const std::vector<PointsLine> lines, asked_ == Asked::kVerify
                                                                       ? ReadPointLists(file_)
                                                                       : ReadPairs(file_, map));
    if (lines.empty()) {
      GRIDWEND_RETURN_IF_ERROR(map.Describe().status());
      PrintError("the list has no queries");
    }
    pattern_ = as_given_;
    obstacles_ = TakeObstacles(pattern_.mover);
    if (asked_ == Asked::kSight) return AskAll(map, lines, as_json, &BatchCommand::SightAlong);
    if (asked_ == Asked::kVerify) return AskAll(map, lines, as_json, &BatchCommand::WalkAlong);
    return AskAll(map, lines, as_json, &BatchCommand::PathBetween);
  }

 private:
  using Points = std::vector<Point>;

  PathQuery PathBetween(const Points& ends) const {
    PathQuery query = pattern_;
    query.start = ends[0];
    query.goals = {Rect::Of(ends[1])};
    return query;
  }
  SightQuery SightAlong(const Points& ends) const { return {pattern_.mover, ends[0], ends[1]}; }
  VerifyQuery WalkAlong(const Points& points) const { return {pattern_.mover, points, any_angle_}; }

  static bool IsHopedFor(const Path& path) { return path.has_route(); }
  static bool IsHopedFor(const Sight& sight) { return sight.clear; }
  static bool IsHopedFor(const PathVerdict& verdict) { return verdict.valid; }

  void AddAnswer(JsonWriter& json, const Path& path) const { AddPath(json, path, pattern_); }
  static void AddAnswer(JsonWriter& json, const Sight& sight) { AddSight(json, sight); }
  static void AddAnswer(JsonWriter& json, const PathVerdict& verdict) { AddVerdict(json, verdict); }

  std::string InWords(const Points& ends, const Path& path) const {
    const std::string why = Explain(as_given_, path);
    return absl::StrCat(Summarise(PathBetween(ends), path), why.empty() ? "" : "; ", why);
  }
  static std::string InWords(const Points& /*points*/, const auto& answer) {
    return Summarise(answer);
  }

  template <typename Query>
  absl::StatusOr<ExitStatus> AskAll(const OpenMap& map, std::span<const PointsLine> lines,
                                    bool as_json,
                                    Query (BatchCommand::*query_of)(const Points&) const) {
    ProgressBar progress("searching");
    for (size_t done = 0; done < lines.size(); done += batch_size_) {
      const std::span part =
          lines.subspan(done, std::min<size_t>(batch_size_, lines.size() - done));
      std::vector<Query> queries;
      for (const PointsLine& line : part) {
        if (line.points.ok()) queries.push_back((this->*query_of)(*line.points));
      }
      progress.Show(static_cast<double>(done) / static_cast<double>(lines.size()));
      GRIDWEND_ASSIGN_OR_RETURN(const auto answers, map.AskEach(queries, obstacles_));
      progress.Wipe();
      if (!answers.empty() &&
          std::ranges::none_of(answers, [](const auto& one) { return one.ok(); }))
        GRIDWEND_RETURN_IF_ERROR(CheckOptions(map));
      if (as_json) {
        GRIDWEND_ASSIGN_OR_RETURN(style_, map.Style());
      }
      auto next = answers.begin();
      for (const PointsLine& line : part)
        Report(as_json, line, line.points.ok() ? *next++ : line.points.status());
    }
    return highest_;
  }

  // Fails for a fault that every line shares, such as an unknown agent. Any map has the cell 0,0.
  absl::Status CheckOptions(const OpenMap& map) const {
    PathQuery query = PathBetween({{}, {}});
    query.why = false;
    return map.FindPath(query).status();
  }

  void Report(bool as_json, const PointsLine& line, const auto& answer) {
    highest_ = std::max(
        highest_, answer.ok() ? SuccessIf(IsHopedFor(*answer)) : ExitStatusOf(answer.status()));
    if (!answer.ok()) {
      ReportFailure(as_json, line, std::string{answer.status().message()});
    } else if (as_json) {
      JsonWriter json(style_);
      AddAnswer(json.Field("line", line.line), *answer);
    } else {
      PrintLine(InWords(*line.points, *answer));
    }
  }

  std::string file_;
  Asked asked_ = Asked::kPath;
  // The flags. Each request has their obstacles once, and each query the rest.
  PathQuery as_given_;
  Obstacles obstacles_;
  PathQuery pattern_;
  bool any_angle_ = false;
  int batch_size_ = 10'000;
  JsonStyle style_;
  ExitStatus highest_ = ExitStatus::kSuccess;
};

}  // namespace

CommandEntry BatchEntry() {
  return Entry<BatchCommand>("batch",
                             "Find or check a path, or check sight, for each line of a file");
}

}  // namespace gridwend::cli
