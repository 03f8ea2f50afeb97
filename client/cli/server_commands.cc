#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "client/cli/command.h"
#include "client/cli/output.h"
#include "core/base/status_macros.h"

namespace gridwend::cli {
namespace {

class HealthCommand final : public Command {
 public:
  void Declare(Flags& flags) override { flags.Example("health --timeout 2"); }

  absl::StatusOr<ExitStatus> Run(GlobalFlags& globals) override {
    GRIDWEND_ASSIGN_OR_RETURN(Client * client, globals.Connect());
    GRIDWEND_ASSIGN_OR_RETURN(const Health health, client->CheckHealth());
    const bool serving = health == Health::kServing;
    const char* status = serving ? "SERVING" : "NOT_SERVING";
    if (globals.json()) {
      JsonWriter().Field("status", status).Field("serving", serving);
    } else {
      PrintLine(status);
    }
    return SuccessIf(serving);
  }
};

class MetricsCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Switch("--prometheus", "Print everything, as /metrics serves it", prometheus_);
  }

  absl::StatusOr<ExitStatus> Run(GlobalFlags& globals) override {
    GRIDWEND_ASSIGN_OR_RETURN(Client * client, globals.Connect());
    GRIDWEND_ASSIGN_OR_RETURN(const Metrics metrics, client->GetMetrics());
    if (globals.json()) {
      PrintJson(metrics);
    } else if (prometheus_) {
      for (const auto line : absl::StrSplit(metrics.prometheus_text, '\n', absl::SkipEmpty())) {
        PrintLine(std::string{line});
      }
    } else {
      PrintTable(metrics);
    }
    return ExitStatus::kSuccess;
  }

 private:
  static void AddMethods(JsonWriter& json, const char* key,
                         const std::vector<MethodMetrics>& methods) {
    json.Key(key).BeginObject();
    for (const MethodMetrics& method : methods) {
      json.Key(method.method).BeginObject();
      json.Field("requests", method.requests).Field("errors", method.errors);
      json.Field("mean_ms", absl::ToDoubleMilliseconds(method.mean));
      json.Field("p50_ms", absl::ToDoubleMilliseconds(method.p50));
      json.Field("p90_ms", absl::ToDoubleMilliseconds(method.p90));
      json.Field("p99_ms", absl::ToDoubleMilliseconds(method.p99)).EndObject();
    }
    json.EndObject();
  }

  void PrintJson(const Metrics& metrics) const {
    JsonWriter json;
    AddMethods(json, "methods", metrics.methods);
    AddMethods(json, "queries", metrics.queries);
    json.Key("busiest_maps").BeginArray();
    for (const MapLoad& load : metrics.busiest_maps) {
      AddLoad(json.BeginObject().Field("name", load.map), load);
      json.EndObject();
    }
    json.EndArray().Key("values").BeginObject();
    for (const auto& [name, value] : metrics.values) json.Field(name, value);
    json.EndObject();
    if (prometheus_) json.Field("prometheus", metrics.prometheus_text);
  }

  static void PrintMethods(const char* heading, const char* unit,
                           const std::vector<MethodMetrics>& methods) {
    PrintLine(absl::StrFormat("%-18s %10s %8s %10s %10s %10s", heading, unit, "errors", "p50 ms",
                              "p90 ms", "p99 ms"));
    for (const MethodMetrics& method : methods) {
      PrintLine(absl::StrFormat(
          "%-18s %10d %8d %10.3f %10.3f %10.3f", method.method, method.requests, method.errors,
          absl::ToDoubleMilliseconds(method.p50), absl::ToDoubleMilliseconds(method.p90),
          absl::ToDoubleMilliseconds(method.p99)));
    }
    PrintLine("");
  }

  static void PrintTable(const Metrics& metrics) {
    PrintMethods("method", "requests", metrics.methods);
    if (!metrics.queries.empty()) PrintMethods("carried by", "queries", metrics.queries);
    if (!metrics.busiest_maps.empty()) PrintLine("busiest maps");
    for (const MapLoad& load : metrics.busiest_maps)
      PrintLine(absl::StrFormat("%-28s %s", load.map, FormatLoad(load)));
    if (!metrics.busiest_maps.empty()) PrintLine("");
    for (const auto& [name, value] : metrics.values) {
      PrintLine(absl::StrFormat("%-28s %.12g", name, value));
    }
  }

  bool prometheus_ = false;
};

}  // namespace

Commands ServerCommands() {
  return {Entry<HealthCommand>("health", "Say whether the server is serving"),
          Entry<MetricsCommand>("metrics", "Show the server's counts, latencies and busiest maps"),
          ReplayEntry()};
}

}  // namespace gridwend::cli
