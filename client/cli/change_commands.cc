#include <cstdio>

#include "absl/strings/str_cat.h"
#include "client/cli/command.h"
#include "client/cli/common_flags.h"
#include "client/cli/output.h"
#include "core/base/status_macros.h"
#include "gridwend/import.h"

namespace gridwend::cli {
namespace {

class EditCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Positional("NAME", "The map", ServerMap(map_));
    DeclareWriteOptions(flags, options_, "10 minutes");
    flags.Option("--symbol C", "Write this one of the terrain's symbols, and not its first",
                 Into(symbol_));
    flags.Positional("EDIT", "RECT=TERRAIN, applied in order", Into(edits_), Arity::kList);
    flags.Example("edit arena 10,4,3,3=wall 11,5=ground");
  }

  absl::StatusOr<ExitStatus> Run(GlobalFlags& globals) override {
    GRIDWEND_ASSIGN_OR_RETURN(Client * client, globals.Connect());
    for (CellEdit& edit : edits_) edit.symbol = symbol_;
    GRIDWEND_ASSIGN_OR_RETURN(const uint64_t version,
                              Await("editing", client->EditMapAsync(map_, edits_, options_)));
    if (globals.json()) {
      JsonWriter().Field("name", map_).Field("version", version);
    } else {
      PrintLine(absl::StrCat(map_, ": version ", version));
    }
    return ExitStatus::kSuccess;
  }

 private:
  std::string map_;
  std::vector<CellEdit> edits_;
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
      globals.json() ? PrintJson(*change) : PrintPlain(*change);
      if (std::fflush(stdout) != 0 || change->kind == ChangeKind::kDeleted) break;
    }
    return ExitStatus::kSuccess;
  }

 private:
  void PrintJson(const MapChange& change) const {
    JsonWriter json;
    json.Field("name", map_).Field("version", change.version);
    json.Field("change", WordsFor(change.kind).key);
    if (change.kind == ChangeKind::kRulesSet) json.Key("rules").Token(RulesToJson(change.rules));
    if (change.kind != ChangeKind::kEdited) return;
    json.Key("edits").BeginArray();
    for (const CellEdit& edit : change.edits) {
      json.BeginObject().Field("area", edit.area).Field("terrain", edit.terrain).EndObject();
    }
    json.EndArray().Field("symbols", change.symbols);
  }

  static void PrintPlain(const MapChange& change) {
    std::string line =
        absl::StrCat("version ", change.version, ": ", WordsFor(change.kind).for_people);
    for (const CellEdit& edit : change.edits) {
      absl::StrAppend(&line, " ", ToString(edit.area), "=", edit.terrain);
    }
    PrintLine(line);
  }

  std::string map_;
  WatchOptions options_;
  // The line that says where the watch starts does not count.
  uint64_t count_ = UINT64_MAX;
};

}  // namespace

Commands ChangeCommands() {
  return {Entry<EditCommand>("edit", "Set cells to terrains, all or nothing"),
          Entry<SetRulesCommand>("set-rules", "Replace a map's rules, keeping its cells"),
          Entry<WatchCommand>("watch", "Print each change to a map as it happens")};
}

}  // namespace gridwend::cli
