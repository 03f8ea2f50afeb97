#include "server/flags.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <limits>
#include <map>
#include <span>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/time/time.h"
#include "core/base/text.h"
#include "core/grid/terrain_grid.h"
#include "server/machine.h"
#include "server/store/open_store.h"

namespace gridwend::server {
namespace {

constexpr int kMostThreads = 1024;
constexpr int kMostCount = std::numeric_limits<int>::max();

// "512MiB", "1.5 GB" or "1000".
std::optional<int64_t> ParseSize(const std::string& text) {
  const std::map<std::string, double> units = {
      {"", 1},        {"b", 1},        {"kb", 1e3},     {"mb", 1e6},     {"gb", 1e9},
      {"tb", 1e12},   {"kib", 0x1p10}, {"mib", 0x1p20}, {"gib", 0x1p30}, {"tib", 0x1p40},
      {"k", 0x1p10},  {"m", 0x1p20},   {"g", 0x1p30},   {"t", 0x1p40},   {"ki", 0x1p10},
      {"mi", 0x1p20}, {"gi", 0x1p30},  {"ti", 0x1p40}};
  const size_t split = std::min(text.find_first_not_of("0123456789. "), text.size());
  const auto unit = units.find(absl::AsciiStrToLower(text.substr(split)));
  double number = 0;
  if (unit == units.end() || !absl::SimpleAtod(text.substr(0, split), &number)) return std::nullopt;
  const double bytes = number * unit->second;
  if (bytes < 1 || bytes > 0x1p60) return std::nullopt;
  return static_cast<int64_t>(bytes);
}

// Adds flags under one heading of the help, each with its environment variable.
class FlagGroup {
 public:
  FlagGroup(CLI::App& app, std::string heading) : app_(app), heading_(std::move(heading)) {}

  CLI::Option* Register(CLI::Option* flag) {
    const std::string name = absl::StrReplaceAll(flag->get_lnames().front(), {{"-", "_"}});
    return flag->group(heading_)->envname("GRIDWEND_" + absl::AsciiStrToUpper(name));
  }

  // `read` stores a value and returns true, or else the error says that it must be `expected`.
  CLI::Option* Add(const std::string& name, const std::string& type, const std::string& help,
                   const std::string& expected, std::function<bool(const std::string&)> read) {
    const auto store = [name, expected, read = std::move(read)](const std::string& text) {
      if (read(text)) return;
      throw CLI::ValidationError(
          absl::StrCat(name, " is ", Quoted(WithoutPassword(text)), "; it must be ", expected));
    };
    return Register(app_.add_option_function<std::string>(name, store, help))
        ->type_name(type)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  }

  CLI::Option* Text(const std::string& name, const std::string& type, std::string& value,
                    const std::string& help) {
    return Add(name, type, help, "a path",
               [&value](const std::string& text) { return !(value = text).empty(); })
        ->default_str(value);
  }

  template <typename Integer>
  CLI::Option* Count(const std::string& name, Integer& value, int64_t most,
                     const std::string& help) {
    return Add(name, "N", help, absl::StrCat("a whole number from 1 to ", most),
               [&value, most](const std::string& text) {
                 return absl::SimpleAtoi(text, &value) && value >= 1 && value <= most;
               })
        ->default_str(absl::StrCat(value));
  }

  void Time(const std::string& name, Seconds& value, const std::string& help) {
    Add(name, "TIME", help, "a time from 0 to 24h, such as 30 (seconds), 250ms or 1m",
        [&value](const std::string& text) {
          absl::Duration time;
          if (!absl::ParseDuration(text, &time) && !absl::ParseDuration(text + "s", &time))
            return false;
          value = Seconds(absl::ToDoubleSeconds(time));
          return time >= absl::ZeroDuration() && time <= absl::Hours(24);
        })
        ->default_str(absl::StrCat(value.count()));
  }

  void Size(const std::string& name, int64_t& value, const std::string& help) {
    Add(name, "SIZE", help, "a size such as 512MiB or 2GB", [&value](const std::string& text) {
      return (value = ParseSize(text).value_or(0)) > 0;
    })->default_str(absl::StrCat(value >> 20, "MiB"));
  }

  // An optional address may also be "off".
  template <typename Target>
  void Listener(const std::string& name, Target& value, const std::string& help) {
    constexpr bool kMayBeOff = !std::is_same_v<Target, Address>;
    const std::optional<Address> usual = value;
    Add(name, "HOST:PORT", help,
        absl::StrCat("HOST:PORT, such as 127.0.0.1:9000 or [::]:9000", kMayBeOff ? ", or off" : ""),
        [&value](const std::string& text) {
          const std::optional<Address> address = Address::Parse(text);
          value = address ? *address : Target();
          return address || (kMayBeOff && text == "off");
        })
        ->default_str(usual ? usual->ToString() : "off");
  }

  // `names` are in the order of the enum.
  template <typename Enum>
  void Choice(const std::string& name, Enum& value, const std::vector<std::string>& names,
              const std::string& help) {
    Add(name, absl::StrJoin(names, "|"), help, "one of " + absl::StrJoin(names, ", "),
        [&value, names](const std::string& text) {
          const auto found = std::find(names.begin(), names.end(), absl::AsciiStrToLower(text));
          value = static_cast<Enum>(found - names.begin());
          return found != names.end();
        })
        ->default_str(names[static_cast<size_t>(value)]);
  }

 private:
  CLI::App& app_;
  std::string heading_;
};

void AddServingFlags(CLI::App& app, Config& config) {
  FlagGroup flags(app, "Serving");
  flags.Listener("--listen", config.listen, "Where to serve gRPC");
  flags.Listener("--http", config.http, "Where to serve the viewer and /metrics, or off");
  flags.Listener("--health-listen", config.health_listen,
                 "A further port for gRPC health checks alone, without TLS");
  flags.Text("--store", "STORE", config.store, "A SQLite file, a postgresql:// URI, or memory");
  flags.Time("--store-wait", config.store_wait, "How long to wait for the database at the start");
  flags.Time("--drain-delay", config.drain_delay,
             "After SIGTERM, how long to report NOT_SERVING and still take calls");
  flags.Time("--shutdown-grace", config.shutdown_grace,
             "How long the calls in flight may then take");
  flags.Time(
      "--max-connection-age", config.backend.max_connection_age,
      "Asks a caller to reconnect after this long, so that it finds new replicas; 0 for never");
  flags.Time("--slow-query", config.backend.slow_query,
             "Logs a query that takes this long, at most one a second");
  flags.Choice("--log-format", config.log_format, {"text", "json"}, "The form of each log line");
  flags.Choice("--log-level", config.log_level, {"debug", "info", "warning", "error"},
               "The least that is logged; debug logs every call");
}

void AddSecurityFlags(CLI::App& app, Config& config) {
  FlagGroup flags(app, "Security");
  flags.Text("--token-file", "FILE", config.token_file,
             "Bearer tokens, one a line as TOKEN or TOKEN read-only; SIGHUP reads it again");
  CLI::Option* cert = flags.Text("--tls-cert", "FILE", config.tls_cert_file,
                                 "The server's certificate chain, in PEM; turns TLS on");
  flags.Text("--tls-key", "FILE", config.tls_key_file, "Its private key, in PEM")->needs(cert);
  cert->needs("--tls-key");
  flags
      .Text("--tls-client-ca", "FILE", config.tls_client_ca_file,
            "Requires client certificates, signed by these authorities")
      ->needs(cert);
  flags
      .Register(app.add_option("--http-host", config.http_hosts,
                               "Names that HTTP callers may use for this server, or *"))
      ->type_name("NAME")
      ->delimiter(',')
      ->allow_extra_args(false);
  flags.Register(app.add_flag("--insecure", config.insecure,
                              "Listens beyond loopback without TLS, or without checking callers"));
}

void AddLoadFlags(CLI::App& app, BackendOptions& backend) {
  FlagGroup flags(app, "Load");
  flags.Count("--threads", backend.quick_threads, kMostThreads,
              "Threads for queries and for a build");
  flags
      .Count("--slow-threads", backend.slow_threads, kMostThreads,
             "Threads for exact searches, flows, matrices and long batches; as many as --threads")
      ->default_str("");
  flags.Count("--max-queue", backend.max_queue, kMostCount, "Requests that may wait in each queue");
  flags.Time("--max-queue-wait", backend.max_queue_wait,
             "Refuses a request that would likely wait longer");
  flags.Count("--max-calls", backend.max_calls, kMostCount,
              "Calls in flight, open streams included");
  flags.Size("--max-buffer-memory", backend.max_buffer_bytes,
             "Memory for large requests and unsent results");
  flags.Time("--stall-timeout", backend.stall_timeout,
             "Cancels a call that waits this long on its caller, if that memory is short or it "
             "holds an old version");
  flags.Size("--max-query-memory", backend.max_query_bytes,
             "Working memory for all queries in progress");
}

void AddLimitFlags(CLI::App& app, Config& config) {
  FlagGroup flags(app, "Limits");
  Limits& limits = config.backend.limits;
  flags.Size("--max-memory", config.max_map_bytes, "Memory for all maps");
  flags.Count("--max-map-cells", limits.map_cells, int64_t{core::kMaxMapSide} * core::kMaxMapSide,
              "Cells in a map, over all its floors");
  flags.Count("--max-batch-queries", limits.batch_queries, kMostCount,
              "Queries in a batch request");
  flags.Count("--max-matrix-pairs", limits.matrix_pairs, kMostCount, "Pairs in a matrix");
  flags.Count("--max-crowd-moves", limits.crowd_moves, kMostCount,
              "Units times ticks in a request for a crowd's plan");
  flags.Count("--max-edit-cells", limits.edit_cells, kMostCount, "Cells in an edit");
}

Config DefaultConfig() {
  const MachineShare machine = MeasureMachine();
  Config config{.store = kDefaultStore, .max_map_bytes = machine.memory_bytes / 2};
  config.backend.quick_threads = machine.cores;
  config.backend.max_buffer_bytes =
      std::min(config.backend.max_buffer_bytes, machine.memory_bytes / 8);
  config.backend.max_query_bytes = machine.memory_bytes / 4;
  constexpr int64_t kBytesOfACall = 24 << 10;
  config.backend.max_calls = static_cast<int>(
      std::min<int64_t>(config.backend.max_calls, machine.memory_bytes / 8 / kBytesOfACall));
  return config;
}

// CLI11 takes an empty variable for an unset one. A secret that failed to expand would then turn a
// check off, or put the maps in the wrong store.
void RefuseEmptyPaths(const CLI::App& app) {
  for (const CLI::Option* flag : app.get_options()) {
    const bool is_path = flag->get_type_name() == "FILE" || flag->get_type_name() == "STORE";
    const char* value = std::getenv(flag->get_envname().c_str());
    if (is_path && flag->count() == 0 && value != nullptr && *value == 0) {
      throw CLI::ValidationError(flag->get_envname() +
                                 " is set but empty; give it a value, or unset it");
    }
  }
}

// Where the value starts in a word that may be "--flag=value".
size_t StartOfValue(const std::string& word) {
  return word.starts_with("--") ? word.find('=') + 1 : 0;
}

// CLI11's errors repeat the words that they are about.
std::string HidePasswords(const std::string& message, std::span<const char* const> words) {
  std::map<std::string, std::string> hidden;
  for (std::string word : words) {
    word.erase(0, StartOfValue(word));
    if (const std::string shown = WithoutPassword(word); shown != word) hidden[word] = shown;
  }
  return absl::StrReplaceAll(message, hidden);
}

}  // namespace

void ErasePasswords(std::span<char* const> words) {
  for (char* word : words) {
    char* value = word + StartOfValue(word);
    std::strncpy(value, WithoutPassword(value).c_str(), std::strlen(value));
  }
}

Command ParseCommandLine(int argc, const char* const* argv) {
  CLI::App app("Serves paths on grid maps over gRPC.", "gridwend-server");
  app.set_version_flag("--version", "gridwend-server " GRIDWEND_VERSION);
  Config config = DefaultConfig();
  AddServingFlags(app, config);
  AddSecurityFlags(app, config);
  AddLoadFlags(app, config.backend);
  AddLimitFlags(app, config);

  CopyStoreCommand copy;
  CLI::App* copy_store = app.add_subcommand(
      "copy-store", "Copies all maps into an empty store. No server may be using either one.");
  copy_store->add_option("FROM", copy.from, "A SQLite file, or a postgresql:// URI")->required();
  copy_store->add_option("TO", copy.to, "A postgresql:// URI, or a SQLite file")->required();

  try {
    app.parse(argc, argv);
    if (!copy_store->parsed()) RefuseEmptyPaths(app);
  } catch (const CLI::Success& wanted) {
    return ExitCommand{app.exit(wanted)};
  } catch (const CLI::ParseError& error) {
    std::cerr << "gridwend-server: " << Printable(HidePasswords(error.what(), {argv, argv + argc}))
              << "\nSee gridwend-server --help.\n";
    return ExitCommand{kExitBadInput};
  }
  if (copy_store->parsed()) return copy;
  if (app.count("--slow-threads") == 0) config.backend.slow_threads = config.backend.quick_threads;
  return config;
}

}  // namespace gridwend::server
