#include <cerrno>
#include <cstring>
#include <fstream>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "client/cli/commands.h"
#include "client/cli/common_flags.h"
#include "client/cli/output.h"
#include "gridwend/import.h"

// info, list, download, delete and clone.
namespace gridwend::cli {
namespace {

void PrintRules(const Rules& rules) {
  const auto terrain = [](std::string* out, const Terrain& t) {
    absl::StrAppend(out, t.name, " \"", t.symbols, "\"");
  };
  PrintLine("  terrains  " + absl::StrJoin(rules.terrains, ", ", terrain));
  for (const Agent& agent : rules.agents) {
    PrintLine(absl::StrCat("  agent     ", agent.name, ": size ", agent.size, ", ",
                           absl::StrJoin(agent.costs, ", ", absl::PairFormatter(" "))));
  }
}

class InfoCommand final : public Command {
 public:
  void Declare(Flags& flags) override { DeclareMapToRead(flags, map_, options_); }

  absl::StatusOr<ExitStatus> Run(Context& context) override {
    const absl::StatusOr<MapDescription> map = context.client.GetMap(map_, options_);
    if (!map.ok()) return map.status();
    if (context.json) {
      JsonWriter json;
      AddMapInfo(json, map->info);
      json.Key("rules").Token(RulesToJson(map->rules));
    } else {
      PrintMapInfo(map->info);
      PrintRules(map->rules);
    }
    return ExitStatus::kSuccess;
  }

 private:
  std::string map_;
  ReadOptions options_;
};

class ListCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Positional("PREFIX", "List only the names that start with this", Into(options_.prefix),
                     Arity::kOptional);
    flags.Option("--prefix P", "The same", Into(options_.prefix));
    flags.Option("--page-size N", "How many to fetch at a time; all pages are printed",
                 Between(options_.page_size, 1, 1000));
    flags.Example("list match-");
  }

  absl::StatusOr<ExitStatus> Run(Context& context) override {
    do {
      const absl::StatusOr<MapPage> page = context.client.ListMaps(options_);
      if (!page.ok()) return page.status();
      for (const MapInfo& info : page->maps) Print(context, info);
      options_.page_token = page->next_page_token;
    } while (!options_.page_token.empty());
    return ExitStatus::kSuccess;
  }

 private:
  static void Print(const Context& context, const MapInfo& info) {
    if (context.json) {
      JsonWriter json;
      AddMapInfo(json, info);
    } else {
      PrintLine(absl::StrFormat("%-24s %11s  version %-8d %10s", info.name,
                                absl::StrCat(info.width, "x", info.height), info.version,
                                FormatBytes(info.bytes)));
    }
  }

  ListOptions options_ = {.page_size = 1000};
};

class DownloadCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    DeclareMapToRead(flags, map_, options_);
    flags.Option("--save-rules FILE", "Also write the rules, as `upload --rules` takes them",
                 Into(rules_file_));
    flags.Example("download arena --save-rules arena.json > arena.txt");
  }

  absl::StatusOr<ExitStatus> Run(Context& context) override {
    const absl::StatusOr<MapContents> map =
        Await("downloading", context.client.DownloadMapAsync(map_, options_));
    if (!map.ok()) return map.status();
    if (rules_file_ && !(std::ofstream(*rules_file_) << RulesToJson(map->rules) << '\n').flush()) {
      return absl::InvalidArgumentError(
          absl::StrCat("--save-rules \"", *rules_file_, "\": ", std::strerror(errno)));
    }
    std::vector<std::string> rows;
    for (size_t at = 0; at < map->grid.cells.size(); at += map->grid.width) {
      rows.push_back(map->grid.cells.substr(at, map->grid.width));
    }
    if (context.json) {
      JsonWriter json;
      AddMapInfo(json, map->info);
      json.Field("rows", rows).Key("rules").Token(RulesToJson(map->rules));
    } else {
      for (const std::string& row : rows) PrintLine(row);
    }
    return ExitStatus::kSuccess;
  }

 private:
  std::string map_;
  ReadOptions options_;
  std::optional<std::string> rules_file_;
};

class DeleteCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Positional("NAME", "The map; its clones stay", Into(map_));
    DeclareWriteOptions(flags, options_);
  }

  absl::StatusOr<ExitStatus> Run(Context& context) override {
    const absl::StatusOr<uint64_t> version = context.client.DeleteMap(map_, options_);
    if (!version.ok()) return version.status();
    if (context.json) {
      JsonWriter().Field("name", map_).Field("version", *version);
    } else {
      PrintLine(map_ + ": deleted");
    }
    return ExitStatus::kSuccess;
  }

 private:
  std::string map_;
  WriteOptions options_;
};

class CloneCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    DeclareMapToRead(flags, map_, source_);
    flags.Positional("NEW", "The clone's name; a map that has it is replaced", Into(new_name_));
    flags.Option("--if-version V",
                 "Refuse unless NEW is at this version; with 0, unless it is free",
                 Into(options_.if_version));
    DeclareLifetime(flags, options_.lifetime);
    DeclareRequestId(flags, options_.request_id);
    flags.Example("clone arena match-17 --ttl 10m");
  }

  absl::StatusOr<ExitStatus> Run(Context& context) override {
    options_.min_version = source_.min_version;
    return ReportMap(context.client.CloneMap(map_, new_name_, options_), context.json);
  }

 private:
  std::string map_;
  ReadOptions source_;
  std::string new_name_;
  CloneOptions options_;
};

}  // namespace

std::unique_ptr<Command> MakeInfoCommand() { return std::make_unique<InfoCommand>(); }
std::unique_ptr<Command> MakeListCommand() { return std::make_unique<ListCommand>(); }
std::unique_ptr<Command> MakeDownloadCommand() { return std::make_unique<DownloadCommand>(); }
std::unique_ptr<Command> MakeDeleteCommand() { return std::make_unique<DeleteCommand>(); }
std::unique_ptr<Command> MakeCloneCommand() { return std::make_unique<CloneCommand>(); }

}  // namespace gridwend::cli
