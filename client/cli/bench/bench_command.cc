#include <array>

#include "absl/strings/str_format.h"
#include "client/cli/bench/load.h"
#include "client/cli/bench/trips.h"
#include "client/cli/command.h"
#include "client/cli/common_flags.h"
#include "client/cli/output.h"
#include "core/base/status_macros.h"

namespace gridwend::cli {
namespace {

constexpr int kMostBenchCalls = 50'000;

constexpr std::array<std::pair<const char*, double>, 5> kReportedPercentiles = {
    {{"p50", 0.5}, {"p90", 0.9}, {"p99", 0.99}, {"p999", 0.999}, {"max", 1}}};

double AnswersPerSecond(const LoadReport& report) {
  return static_cast<double>(report.answers.sample_count) / report.seconds;
}

double MeanMilliseconds(const LoadReport& report) {
  return 1000 * report.answers.sample_sum /
         std::max(static_cast<double>(report.answers.sample_count), 1.0);
}

void AddLoadReport(JsonWriter& json, const LoadReport& report) {
  json.Field("seconds", report.seconds).Field("answered", report.answers.sample_count);
  json.Field("queries_per_second", AnswersPerSecond(report)).Field("unsent", report.unsent);
  json.Key("latency_ms").BeginObject().Field("mean", MeanMilliseconds(report));
  for (const auto& [name, fraction] : kReportedPercentiles) {
    json.Field(name, std::min(Percentile(report.answers, fraction), report.longest) * 1000);
  }
  json.EndObject().Key("statuses").BeginObject();
  for (const auto& [status, count] : report.statuses) json.Field(ToString(status), count);
  json.EndObject().Key("errors").BeginObject();
  for (const auto& [code, count] : report.errors) json.Field(absl::StatusCodeToString(code), count);
  json.EndObject().Key("timeline").BeginArray();
  for (const LoadSecond& second : report.timeline) {
    json.BeginObject().Field("answered", second.answered).Field("errors", second.errors);
    json.Field("p99_ms", second.p99 * 1000).EndObject();
  }
  json.EndArray();
}

void PrintLoadReport(const LoadReport& report) {
  PrintLine(absl::StrFormat("%.0f queries a second: %d answered in %.2f s",
                            AnswersPerSecond(report), report.answers.sample_count, report.seconds));
  std::string latency = absl::StrFormat("latency in ms: mean %.3f", MeanMilliseconds(report));
  for (const auto& [name, fraction] : kReportedPercentiles) {
    absl::StrAppendFormat(&latency, ", %s %.3f", name,
                          std::min(Percentile(report.answers, fraction), report.longest) * 1000);
  }
  PrintLine(latency);
  const auto print_count = [](const std::string& what, int64_t count) {
    PrintLine(absl::StrFormat("  %-20s %d", what, count));
  };
  for (const auto& [status, count] : report.statuses) print_count(ToString(status), count);
  for (const auto& [code, count] : report.errors)
    print_count(absl::StatusCodeToString(code), count);
  if (report.unsent > 0) print_count("due but never sent", report.unsent);
}

class BenchCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Positional("NAME", "The map", ServerMap(plan_.map));
    DeclareMinVersion(flags, plan_.options.min_version);
    flags.Option("--mode MODE", "stream (the default), unary or batch",
                 OneOf(plan_.mode, {{"stream", LoadMode::kStream},
                                    {"unary", LoadMode::kUnary},
                                    {"batch", LoadMode::kBatch}}));
    flags.Option("--rate Q", "Queries a second, whether or not answers come; 0 is flat out",
                 Between(plan_.rate, 0, 1e8));
    flags.Option("--duration TIME", "How long to measure; 10s", Into(duration_));
    flags.Option("--warmup TIME", "How long to run before that; 1s", Into(warmup_));
    flags.Option("--concurrency N", "Most calls in flight; 256, 4 for batch, 10000 with --rate",
                 Between(concurrency_, 1, kMostBenchCalls));
    flags.Option("--batch-size N", "Queries in a batch; 256", Between(batch_size_, 1, 1'000'000));
    flags.Option("--queries FILE", "As `batch` takes; random reachable pairs otherwise",
                 Into(file_));
    flags.Option("--seed N", "For the random pairs; 1", Into(seed_));
    DeclarePathOptions(flags, pattern_);
    flags.Example("bench arena --mode unary --duration 5");
    flags.Example("bench arena --rate 20000 --queries arena.map.scen --json");
  }

  absl::StatusOr<ExitStatus> Run(GlobalFlags& globals) override {
    GRIDWEND_ASSIGN_OR_RETURN(Client * client, globals.Connect());
    GRIDWEND_ASSIGN_OR_RETURN(const MapDescription map, client->GetMap(plan_.map, plan_.options));
    GRIDWEND_RETURN_IF_ERROR(CompletePlan(*client, map));

    ProgressBar progress("measuring");
    const LoadReport report =
        RunLoad(*client, plan_, [&](double fraction) { progress.Show(fraction); });
    progress.Wipe();
    if (report.answers.sample_count == 0 && !report.first_error.ok()) return report.first_error;
    if (globals.json()) {
      JsonWriter json;
      AddLoadReport(json.Field("name", plan_.map).Field("version", map.info.version), report);
    } else {
      PrintLoadReport(report);
    }
    if (!report.errors.empty()) PrintError("the first error: " + Describe(report.first_error));
    return SuccessIf(report.errors.empty());
  }

 private:
  absl::Status CompletePlan(Client& client, const MapDescription& map) {
    if (duration_ == absl::ZeroDuration() || duration_ + warmup_ > absl::Hours(24)) {
      return absl::InvalidArgumentError(
          "--duration must be above 0, and with --warmup at most 24h");
    }
    GRIDWEND_ASSIGN_OR_RETURN(const Trips trips, ChooseTrips(client, map));
    const bool batches = plan_.mode == LoadMode::kBatch;
    if (batches) plan_.obstacles = TakeObstacles(pattern_.mover);
    for (const auto& [start, goal] : trips) {
      PathQuery& query = plan_.queries.emplace_back(pattern_);
      query.start = start;
      query.goals = {Rect::Of(goal)};
    }
    const int flat_out = batches ? 4 : 256;
    plan_.concurrency = concurrency_ > 0 ? concurrency_ : plan_.rate > 0 ? 10'000 : flat_out;
    plan_.queries_per_call = batches ? batch_size_ : 1;
    plan_.seconds = absl::ToDoubleSeconds(duration_);
    plan_.warmup_seconds = absl::ToDoubleSeconds(warmup_);
    return absl::OkStatus();
  }

  absl::StatusOr<Trips> ChooseTrips(Client& client, const MapDescription& map) const {
    if (file_) return TripsInFile(*file_);
    if (pattern_.mover.own_agent) return absl::InvalidArgumentError("--own-agent needs --queries");
    return RandomTrips(client, map, pattern_.mover.agent, seed_);
  }

  LoadPlan plan_;
  PathQuery pattern_ = {.shape = PathShape::kCorners};
  absl::Duration duration_ = absl::Seconds(10);
  absl::Duration warmup_ = absl::Seconds(1);
  // 0 until it is given.
  int concurrency_ = 0;
  int batch_size_ = 256;
  std::optional<std::string> file_;
  uint64_t seed_ = 1;
};

}  // namespace

Commands BenchCommands() {
  return {Entry<BenchCommand>("bench", "Load the server with queries, and time the answers")};
}

}  // namespace gridwend::cli
