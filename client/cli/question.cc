#include "client/cli/question.h"

#include "absl/strings/str_cat.h"
#include "client/cli/common_flags.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"

namespace gridwend::cli {

void Question::Declare(Flags& flags) {
  flags.Positional("NAME", "A map on the server, or a file with a slash, such as ./level.tmx",
                   Into(name_));
  DeclareQuestion(flags);
  DeclareMinVersion(flags, options_.min_version);
  file_.Declare(flags);
  file_.DeclareFloorFiles(flags);
}

absl::StatusOr<ExitStatus> Question::Run(GlobalFlags& globals) {
  if (NamesAFile(name_)) {
    GRIDWEND_ASSIGN_OR_RETURN(const OpenMap map,
                              OpenFile(globals.timeout().value_or(ClientOptions().timeout)));
    return Ask(map, globals.json());
  }
  if (file_.has_flags()) {
    return Invalid("flags such as --rules are for reading a map file, but \"", name_,
                   "\" names a map on the server\nif it is a file, write ./", name_);
  }
  GRIDWEND_ASSIGN_OR_RETURN(Client * client, globals.Connect());
  absl::StatusOr<ExitStatus> result =
      Ask(OpenMap(name_, *client, options_, globals.json()), globals.json());
  std::error_code unreadable;
  if ((absl::IsNotFound(result.status()) || IsUnreachable(result.status())) &&
      std::filesystem::is_regular_file(name_, unreadable)) {
    PrintError(absl::StrCat("to ask the file ", name_, " with no server, write ./", name_));
  }
  return result;
}

absl::StatusOr<OpenMap> Question::OpenFile(absl::Duration timeout) {
  if (options_.min_version > 1)
    return Invalid("--min-version cannot be met: a file is always at version 1");
  GRIDWEND_ASSIGN_OR_RETURN(const ImportedMap imported, file_.Read({name_}));
  if (!imported.wall_rule.empty()) PrintError("walls: " + imported.wall_rule);
  for (const std::string& note : imported.notes) PrintError("note: " + note);
  const BuildOptions options = {file_.cluster_size().value_or(BuildOptions().cluster_size),
                                file_.quality()};
  GRIDWEND_ASSIGN_OR_RETURN(Map map, Map::Build(imported.grid, imported.rules, options));
  MapInfo info = InfoOf(map.grid());
  info.cluster_size = options.cluster_size;
  info.quality = options.quality;
  return OpenMap(name_, std::move(map), std::move(info), timeout);
}

}  // namespace gridwend::cli
