#include "client/cli/output.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "core/base/text.h"
#include "gridwend/client.h"

namespace gridwend::cli {
namespace {

const char* QualityName(Quality quality) { return quality == Quality::kHigh ? "high" : "compact"; }

void AddLifetime(JsonWriter& json, const Lifetime& lifetime) {
  json.Field("ttl_seconds", absl::ToDoubleSeconds(lifetime.ttl.value_or(absl::InfiniteDuration())));
  json.Field("ephemeral", lifetime.ephemeral);
}

}  // namespace

void PrintLine(const std::string& line) { std::puts(Printable(line).c_str()); }

void PrintError(const std::string& message) {
  std::fflush(stdout);
  const char* lead = "gridwend: ";
  for (const absl::string_view line : absl::StrSplit(message, '\n')) {
    absl::FPrintF(stderr, "%s%s\n", lead, Printable(line));
    lead = "  ";
  }
}

std::string Describe(const absl::Status& error) {
  std::string message(error.message());
  if (IsUnreachable(error)) {
    return message +
           "\nthat is the last address's error alone. Is gridwend-server running there, and not "
           "starting or draining?\nDo both sides agree on TLS, and does --tls-ca trust its "
           "certificate for that name?";
  }
  if (absl::IsDeadlineExceeded(error))
    return message +
           "\n--timeout allows more time, for the work and for any wait for --min-version";
  if (absl::IsUnauthenticated(error)) return message + "\n--token-file sends a token";
  return message.empty() ? absl::StatusCodeToString(error.code()) : message;
}

std::string FormatCost(double cost) {
  std::string text = absl::StrFormat("%.3f", cost);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

std::string FormatBytes(int64_t bytes) {
  if (bytes < 1 << 20) return absl::StrFormat("%.1f KiB", static_cast<double>(bytes) / (1 << 10));
  return absl::StrFormat("%.1f MiB", static_cast<double>(bytes) / (1 << 20));
}

std::string FormatLoad(const MapLoad& load) {
  return absl::StrFormat("%d %s, %.3f s of CPU", load.queries,
                         load.queries == 1 ? "query" : "queries", absl::ToDoubleSeconds(load.cpu));
}

void AddLoad(JsonWriter& json, const MapLoad& load) {
  json.Field("queries", load.queries).Field("cpu_seconds", absl::ToDoubleSeconds(load.cpu));
}

std::string FormatLink(const Link& link) {
  return absl::StrCat("link \"", link.name, "\": ", ToString(link.from), " to ", ToString(link.to),
                      link.two_way ? " and back" : "", link.agents.empty() ? "" : " for ",
                      absl::StrJoin(link.agents, ", "));
}

std::string FormatCount(int64_t count, const std::string& noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

MapInfo InfoOf(const Grid& grid) {
  MapInfo info = {.width = grid.width,
                  .height = grid.height,
                  .origin = grid.origin,
                  .grid = grid.kind,
                  .links = static_cast<int>(grid.links.size()),
                  .fences = static_cast<int>(grid.fences.size())};
  for (const Floor& floor : grid.upper_floors) {
    info.upper_floors.push_back({floor.width, floor.height, floor.origin});
  }
  return info;
}

std::string FormatLayout(const MapInfo& info) {
  std::vector<std::string> parts;
  if (info.grid != GridKind::kSquare) parts.push_back(ToString(info.grid));
  if (info.floors() > 1) parts.push_back(FormatCount(info.floors(), "floor"));
  if (info.links > 0) parts.push_back(FormatCount(info.links, "link"));
  if (info.fences > 0) parts.push_back(FormatCount(info.fences, "fence"));
  return absl::StrJoin(parts, ", ");
}

void AddLayout(JsonWriter& json, const MapInfo& info) {
  json.Field("width", info.width).Field("height", info.height);
  json.Key("origin").Pair(info.origin.x, info.origin.y).Field("grid", ToString(info.grid));
  json.Key("floor_sizes").BeginArray().Pair(info.width, info.height);
  for (const FloorInfo& floor : info.upper_floors) json.Pair(floor.width, floor.height);
  json.EndArray().Key("floor_origins").BeginArray().Pair(info.origin.x, info.origin.y);
  for (const FloorInfo& floor : info.upper_floors) json.Pair(floor.origin.x, floor.origin.y);
  json.EndArray().Field("link_count", info.links).Field("fence_count", info.fences);
}

void PrintMapInfo(const MapInfo& info) {
  if (info.superseded) {
    PrintLine(absl::StrCat(info.name, ": this request made version ", info.version,
                           ", and the map has changed since"));
    return;
  }
  PrintLine(
      absl::StrCat(info.name, ": ", info.width, "x", info.height, ", version ", info.version));
  if (info.origin != Point{}) {
    PrintLine("  origin    cell 0,0 is the editor's " + ToString(info.origin));
  }
  if (const std::string layout = FormatLayout(info); !layout.empty()) {
    PrintLine("  world     " + layout);
  }
  for (int i = 1; const FloorInfo& floor : info.upper_floors) {
    PrintLine(absl::StrFormat("  floor %-3d %dx%d%s", i++, floor.width, floor.height,
                              floor.origin == Point{} ? "" : ", origin " + ToString(floor.origin)));
  }
  PrintLine(absl::StrCat("  build     ", QualityName(info.quality), " quality, clusters of ",
                         ClusterSpacing({info.cluster_size, info.quality}), ", ",
                         FormatBytes(info.bytes)));
  PrintLine(absl::StrCat("  graph     ", info.nodes, " nodes and ", info.edges, " edges, from ",
                         info.unpruned_nodes, " and ", info.unpruned_edges, " before pruning"));
  if (info.lifetime.ttl) {
    PrintLine("  ttl       " + absl::FormatDuration(*info.lifetime.ttl) + ", renewed by use");
  }
  if (info.lifetime.ephemeral) PrintLine("  stored    never");
  if (info.load.queries > 0) PrintLine("  load      " + FormatLoad(info.load));
  if (info.edited) PrintLine("  edited    since it was uploaded or cloned");
  if (const std::optional<ReplacedMap>& old = info.replaced) {
    PrintLine(absl::StrCat("  replaced  ", old->lifetime.lasting() ? "a lasting " : "a temporary ",
                           old->width, "x", old->height, " map at version ", old->version,
                           old->edited ? ", with its edits" : ""));
  }
}

void AddMapInfo(JsonWriter& json, const MapInfo& info) {
  if (info.superseded) {
    json.Field("name", info.name).Field("version", info.version).Field("superseded", true);
    return;
  }
  AddLayout(json.Field("name", info.name).Field("version", info.version), info);
  json.Field("cluster_size", info.cluster_size)
      .Field("quality", QualityName(info.quality))
      .Field("nodes", info.nodes)
      .Field("edges", info.edges)
      .Field("unpruned_nodes", info.unpruned_nodes)
      .Field("unpruned_edges", info.unpruned_edges)
      .Field("bytes", info.bytes)
      .Field("edited", info.edited);
  AddLifetime(json, info.lifetime);
  AddLoad(json, info.load);
  if (const std::optional<ReplacedMap>& old = info.replaced) {
    json.Key("replaced")
        .BeginObject()
        .Field("version", old->version)
        .Field("width", old->width)
        .Field("height", old->height)
        .Field("edited", old->edited);
    AddLifetime(json, old->lifetime);
    json.EndObject();
  }
}

absl::StatusOr<ExitStatus> ReportMap(const absl::StatusOr<MapInfo>& info, bool as_json) {
  if (!info.ok()) return info.status();
  if (as_json) {
    JsonWriter json;
    AddMapInfo(json, *info);
  } else {
    PrintMapInfo(*info);
  }
  return ExitStatus::kSuccess;
}

ProgressBar::ProgressBar(const std::string& label) : label_(Printable(label)) {}

void ProgressBar::Show(double fraction) {
  constexpr int kWidth = 30;
  const int percent = fraction > 0 ? static_cast<int>(std::min(fraction, 1.0) * 100) : 0;
  Draw(absl::StrFormat("[%-*s] %d%%", kWidth, std::string(percent * kWidth / 100, '#'), percent));
}

void ProgressBar::ShowElapsed() {
  Draw(absl::StrFormat("%.1f s", absl::ToDoubleSeconds(absl::Now() - started_)));
}

void ProgressBar::Wipe() {
  if (std::exchange(drawn_, false)) std::fputs("\r\x1b[K", stderr);
}

void ProgressBar::Draw(const std::string& state) {
  static const bool kOnTerminal = isatty(STDERR_FILENO) != 0;
  if (!kOnTerminal || absl::Now() < next_draw_) return;
  next_draw_ = absl::Now() + absl::Milliseconds(50);
  drawn_ = true;
  absl::FPrintF(stderr, "\r%s %s\x1b[K", label_, state);
}

}  // namespace gridwend::cli
