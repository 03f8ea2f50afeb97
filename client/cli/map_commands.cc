#include <filesystem>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "client/cli/common_flags.h"
#include "client/cli/output.h"
#include "client/cli/output_files.h"
#include "client/cli/question.h"
#include "client/cli/saved_map.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"
#include "gridwend/import.h"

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

class InfoCommand final : public Question {
 public:
  void DeclareQuestion(Flags& flags) override { flags.Example("info ./level.tmx"); }

  absl::StatusOr<ExitStatus> Ask(const OpenMap& open, bool as_json) override {
    GRIDWEND_ASSIGN_OR_RETURN(const MapDescription map, open.Describe());
    if (as_json) {
      JsonWriter json;
      AddMapInfo(json, map.info);
      json.Key("rules").Token(RulesToJson(map.rules));
    } else {
      PrintMapInfo(map.info);
      PrintRules(map.rules);
    }
    return ExitStatus::kSuccess;
  }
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

  absl::StatusOr<ExitStatus> Run(GlobalFlags& globals) override {
    GRIDWEND_ASSIGN_OR_RETURN(Client * client, globals.Connect());
    do {
      GRIDWEND_ASSIGN_OR_RETURN(const MapPage page, client->ListMaps(options_));
      for (const MapInfo& info : page.maps) Print(globals, info);
      options_.page_token = page.next_page_token;
    } while (!options_.page_token.empty());
    return ExitStatus::kSuccess;
  }

 private:
  static void Print(const GlobalFlags& globals, const MapInfo& info) {
    if (globals.json()) {
      JsonWriter json;
      AddMapInfo(json, info);
    } else {
      const std::string layout = FormatLayout(info);
      PrintLine(absl::StrFormat("%-24s %11s  version %-16d %10s  %s%s", info.name,
                                absl::StrCat(info.width, "x", info.height), info.version,
                                FormatBytes(info.bytes), FormatLoad(info.load),
                                layout.empty() ? "" : "; " + layout));
    }
  }

  ListOptions options_ = {.page_size = 1000};
};

class DownloadCommand final : public Question {
 public:
  void DeclareQuestion(Flags& flags) override {
    flags.Option("--save-rules FILE", "Also write the rules, as `upload --rules` takes them",
                 Into(rules_file_));
    flags.Switch("--replace", "Write FILE even if it holds something else", replace_);
    flags.Option("--floor F", "Print only this floor's rows, as a text grid", Into(floor_));
    flags.Example("download arena --save-rules arena.json > arena.txt");
    flags.Example("download keep > keep.json");
  }

  absl::StatusOr<ExitStatus> Ask(const OpenMap& open, bool as_json) override {
    if (floor_ && as_json) return Invalid("--floor is for text; --json gives every floor");
    GRIDWEND_ASSIGN_OR_RETURN(const MapContents map, open.Download());
    GRIDWEND_RETURN_IF_ERROR(CheckFloor(map.grid, floor_.value_or(0)));
    if (rules_file_) GRIDWEND_RETURN_IF_ERROR(SaveRules(RulesToJson(map.rules)));
    if (as_json) {
      JsonWriter json({.floors = map.grid.floors() > 1});
      AddMapInfo(json, map.info);
      AddContents(json, map.grid, map.rules);
    } else if (floor_ || IsOnlyRows(map.grid)) {
      for (const std::string& row : RowsOf(map.grid, floor_.value_or(0))) PrintLine(row);
    } else {
      PrintSavedMap(map.grid, map.rules);
    }
    return ExitStatus::kSuccess;
  }

 private:
  // A file that has these rules already stays as it is, with its layout and its import section.
  absl::Status SaveRules(const std::string& json) const {
    if (HoldsSomething(*rules_file_)) {
      const absl::StatusOr<RulesFile> held = ReadRulesFile(std::filesystem::absolute(*rules_file_));
      if (held.ok() && RulesToJson(held->rules) == json) return absl::OkStatus();
      if (!replace_)
        return WouldDestroy(*rules_file_, !held.ok()      ? "is not a rules file"
                                          : held->mapping ? "has other rules, and an import section"
                                                          : "has other rules");
    }
    return WriteWholeFile(*rules_file_, json + '\n');
  }

  std::optional<std::string> rules_file_;
  std::optional<int> floor_;
  bool replace_ = false;
};

class DeleteCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Positional("NAME", "The map; its clones stay", ServerMap(map_));
    DeclareWriteOptions(flags, options_);
  }

  absl::StatusOr<ExitStatus> Run(GlobalFlags& globals) override {
    GRIDWEND_ASSIGN_OR_RETURN(Client * client, globals.Connect());
    GRIDWEND_ASSIGN_OR_RETURN(const uint64_t version, client->DeleteMap(map_, options_));
    if (globals.json()) {
      JsonWriter().Field("name", map_).Field("version", version);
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
    flags.Positional("NAME", "The map", ServerMap(map_));
    DeclareMinVersion(flags, options_.min_version);
    flags.Positional("NEW", "The clone's name; a map that has it is replaced, but see --replace",
                     ServerMap(new_name_));
    DeclareNewMap(flags, "NEW", options_);
    flags.Example("clone arena match-17 --ttl 10m");
  }

  absl::StatusOr<ExitStatus> Run(GlobalFlags& globals) override {
    GRIDWEND_ASSIGN_OR_RETURN(Client * client, globals.Connect());

    return ReportMap(client->CloneMap(map_, new_name_, options_), globals.json());
  }

 private:
  std::string map_;

  std::string new_name_;
  CloneOptions options_;
};

}  // namespace

Commands MapCommands() {
  return {Entry<InfoCommand>("info", "Describe a map and its agents"),
          Entry<ListCommand>("list", "List the maps"),
          Entry<DownloadCommand>("download", "Print a map in a form that upload reads"),
          Entry<DeleteCommand>("delete", "Delete a map"),
          Entry<CloneCommand>("clone", "Copy a map, sharing all that later edits leave alone")};
}

}  // namespace gridwend::cli
