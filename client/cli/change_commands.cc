#include <cstdio>

#include "absl/strings/str_cat.h"
#include "client/cli/command.h"
#include "client/cli/common_flags.h"
#include "client/cli/map_file.h"
#include "client/cli/output.h"
#include "core/base/status_macros.h"
#include "gridwend/import.h"

namespace gridwend::cli {
namespace {

std::vector<Fence> PairUp(const std::vector<Point>& cells) {
  std::vector<Fence> fences;
  for (size_t i = 1; i < cells.size(); i += 2) fences.push_back({cells[i - 1], cells[i]});
  return fences;
}

class EditCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Positional("NAME", "The map", ServerMap(map_));
    DeclareWriteOptions(flags, options_, "10 minutes");
    flags.Option("--symbol C", "Write this one of the terrain's symbols, and not its first",
                 Into(symbol_));
    flags.Option("--links FILE", "Add its fences, and add or replace its links by name; repeats",
                 Into(links_files_), Arity::kRepeated);
    flags.Option("--unlink NAME", "Remove a link, before anything is added; repeats",
                 Into(edit_.unlink), Arity::kRepeated);
    flags.Option("--fence X,Y X,Y", "Put a fence between two cells that share a side; repeats",
                 Into(fenced_), Arity::kPairs);
    flags.Option("--unfence X,Y X,Y", "Remove a fence, before anything is added; repeats",
                 Into(unfenced_), Arity::kPairs);
    flags.Positional("EDIT", "RECT=TERRAIN, applied in order", Into(edit_.cells),
                     Arity::kOptionalList);
    flags.Example("edit arena 10,4,3,3=wall 11,5=ground");
    flags.Example("edit keep 3,4@1=wall --unlink ladder --unfence 7,2 8,2 --links rope.json");
  }

  absl::StatusOr<ExitStatus> Run(GlobalFlags& globals) override {
    GRIDWEND_RETURN_IF_ERROR(CompleteEdit());
    GRIDWEND_ASSIGN_OR_RETURN(Client * client, globals.Connect());
    GRIDWEND_ASSIGN_OR_RETURN(const uint64_t version,
                              Await("editing", client->EditWorldAsync(map_, edit_, options_)));
    if (globals.json()) {
      JsonWriter().Field("name", map_).Field("version", version);
    } else {
      PrintLine(absl::StrCat(map_, ": version ", version));
    }
    return ExitStatus::kSuccess;
  }

 private:
  absl::Status CompleteEdit() {
    for (CellEdit& cells : edit_.cells) cells.symbol = symbol_;
    edit_.fences = PairUp(fenced_);
    edit_.unfence = PairUp(unfenced_);
    GRIDWEND_RETURN_IF_ERROR(ReadLinksFiles(links_files_, edit_.links, edit_.fences));
    if (edit_ != WorldEdit{}) return absl::OkStatus();
    return Invalid(
        "there is nothing to change: give RECT=TERRAIN, --unlink, --fence, --unfence, or --links "
        "with a link or a fence");
  }

  std::string map_;
  WorldEdit edit_;
  std::vector<std::string> links_files_;
  std::vector<Point> fenced_;
  std::vector<Point> unfenced_;
  std::string symbol_;
  WriteOptions options_;
};

class SetRulesCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Positional("NAME", "The map", ServerMap(map_));
    DeclareWriteOptions(flags, options_);
    flags.Positional("FILE", "The whole new rules, as `upload --rules` takes them", Into(file_));
    flags.Example("set-rules arena winter.json");
  }

  absl::StatusOr<ExitStatus> Run(GlobalFlags& globals) override {
    GRIDWEND_ASSIGN_OR_RETURN(Client * client, globals.Connect());
    GRIDWEND_ASSIGN_OR_RETURN(const RulesFile file, ReadRulesFile(file_));
    options_.timeout = globals.timeout().value_or(absl::Minutes(10));
    return ReportMap(Await("building", client->SetRulesAsync(map_, file.rules, options_)),
                     globals.json());
  }

 private:
  std::string map_;
  std::string file_;
  WriteOptions options_;
};

struct ChangeWords {
  const char* key;
  const char* for_people;
};

ChangeWords WordsFor(ChangeKind kind) {
  switch (kind) {
    case ChangeKind::kStarted:
      return {"started", "watching for changes after it"};
    case ChangeKind::kEdited:
      return {"edited", "edited"};
    case ChangeKind::kRulesSet:
      return {"rules_set", "new rules"};
    case ChangeKind::kDeleted:
      return {"deleted", "deleted"};
    case ChangeKind::kFellBehind:
      return {"fell_behind", "fell behind: no known changes lead here, so download the map"};
    case ChangeKind::kReplaced:
      break;
  }
  return {"replaced", "replaced"};
}

class WatchCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Positional("NAME", "The map", ServerMap(map_));
    flags.Option("--after-version V", "Resume with the first change after this version",
                 Into(options_.after_version));
    flags.Option("--count N", "Stop after this many changes", Into(count_));
    flags.Example("watch arena --json");
  }

  absl::StatusOr<ExitStatus> Run(GlobalFlags& globals) override {
    GRIDWEND_ASSIGN_OR_RETURN(Client * client, globals.Connect());
    Watcher watcher = client->WatchMap(map_, options_);
    for (uint64_t seen = 0; seen <= count_; ++seen) {
      GRIDWEND_ASSIGN_OR_RETURN(const std::optional<MapChange> change, watcher.Next());
      if (globals.json()) FollowFloors(*client, change->kind);
      globals.json() ? PrintJson(*change) : PrintPlain(*change);
      if (std::fflush(stdout) != 0 || change->kind == ChangeKind::kDeleted) break;
    }
    return ExitStatus::kSuccess;
  }

 private:
  // Only a new map can have other floors. If it has gone again, the watch will say so.
  void FollowFloors(Client& client, ChangeKind kind) {
    if (kind == ChangeKind::kEdited || kind == ChangeKind::kRulesSet ||
        kind == ChangeKind::kDeleted)
      return;
    const absl::StatusOr<MapDescription> map = client.GetMap(map_, {.brief = true});
    if (map.ok()) style_.floors = map->info.floors() > 1;
  }

  void PrintJson(const MapChange& change) const {
    JsonWriter json(style_);
    json.Field("name", map_).Field("version", change.version);
    json.Field("change", WordsFor(change.kind).key);
    if (change.kind == ChangeKind::kRulesSet) json.Key("rules").Token(RulesToJson(change.rules));
    if (change.kind != ChangeKind::kEdited) return;
    json.Key("edits").BeginArray();
    for (const CellEdit& edit : change.edits) {
      json.BeginObject().Field("area", edit.area).Field("terrain", edit.terrain).EndObject();
    }
    json.EndArray().Field("symbols", change.symbols);
    json.Field("unlink", change.unlink).Field("unfence", change.unfence);
    json.Field("links", change.links).Field("fences", change.fences);
  }

  static void PrintPlain(const MapChange& change) {
    std::string line =
        absl::StrCat("version ", change.version, ": ", WordsFor(change.kind).for_people);
    for (const CellEdit& edit : change.edits) {
      absl::StrAppend(&line, " ", ToString(edit.area), "=", edit.terrain);
    }
    PrintLine(line);
    const auto print_fences = [](const char* verb, const std::vector<Fence>& fences) {
      for (const auto& [a, b] : fences)
        PrintLine(absl::StrCat(verb, ToString(a), " ", ToString(b)));
    };
    for (const std::string& name : change.unlink) PrintLine("  unlink \"" + name + "\"");
    print_fences("  unfence ", change.unfence);
    for (const Link& link : change.links) PrintLine("  " + FormatLink(link));
    print_fences("  fence ", change.fences);
  }

  std::string map_;
  WatchOptions options_;
  JsonStyle style_;
  // The line that says where the watch starts does not count.
  uint64_t count_ = UINT64_MAX;
};

}  // namespace

Commands ChangeCommands() {
  return {Entry<EditCommand>("edit", "Change cells, links and fences, all or nothing"),
          Entry<SetRulesCommand>("set-rules", "Replace a map's rules, keeping its cells"),
          Entry<WatchCommand>("watch", "Print each change to a map as it happens")};
}

}  // namespace gridwend::cli
