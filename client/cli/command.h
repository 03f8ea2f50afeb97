#pragma once

#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "client/cli/flags.h"
#include "client/cli/global_flags.h"
#include "gridwend/client.h"

namespace gridwend::cli {

enum class ExitStatus {
  kSuccess = 0,
  // An answer, but not the one hoped for: no path, no sight, a broken path, not serving.
  kNegative = 1,
  // Invalid input, or a refusal.
  kRefused = 2,
  kUnreachable = 3,
};

// One word of the command line. To add one, write its class and list it at the end of its file.
class Command {
 public:
  virtual ~Command() = default;

  // Declares the arguments, which are parsed into the command's members before Run.
  virtual void Declare(Flags& flags) = 0;

  // An error is printed on standard error, and gives ExitStatusOf it.
  virtual absl::StatusOr<ExitStatus> Run(GlobalFlags& globals) = 0;
};

struct CommandEntry {
  const char* name;
  const char* summary;
  std::unique_ptr<Command> (*make)();
};

template <typename T>
CommandEntry Entry(const char* name, const char* summary) {
  return {name, summary, []() -> std::unique_ptr<Command> { return std::make_unique<T>(); }};
}

// The commands of each file.
using Commands = std::vector<CommandEntry>;
Commands UploadCommands();
Commands MapCommands();
Commands ChangeCommands();
Commands PathCommands();
Commands CostCommands();
Commands ProbeCommands();
Commands CrowdCommands();
Commands ServerCommands();
Commands RenderCommands();
Commands BenchCommands();
CommandEntry BatchEntry();
CommandEntry ReplayEntry();

inline ExitStatus SuccessIf(bool hoped_for) {
  return hoped_for ? ExitStatus::kSuccess : ExitStatus::kNegative;
}

inline ExitStatus ExitStatusOf(const absl::Status& error) {
  return IsUnreachable(error) ? ExitStatus::kUnreachable : ExitStatus::kRefused;
}

}  // namespace gridwend::cli
