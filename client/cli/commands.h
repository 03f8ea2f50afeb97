#pragma once

#include <memory>
#include <span>

#include "client/cli/command.h"

namespace gridwend::cli {

struct CommandEntry {
  const char* name;
  const char* summary;
  std::unique_ptr<Command> (*make)();
};

// In the order of the help.
std::span<const CommandEntry> AllCommands();

std::unique_ptr<Command> MakeUploadCommand();
std::unique_ptr<Command> MakeInfoCommand();
std::unique_ptr<Command> MakeListCommand();
std::unique_ptr<Command> MakeDownloadCommand();
std::unique_ptr<Command> MakeDeleteCommand();
std::unique_ptr<Command> MakeCloneCommand();
std::unique_ptr<Command> MakeEditCommand();
std::unique_ptr<Command> MakeSetRulesCommand();
std::unique_ptr<Command> MakeWatchCommand();
std::unique_ptr<Command> MakePathCommand();
std::unique_ptr<Command> MakeBatchCommand();
std::unique_ptr<Command> MakeRangeCommand();
std::unique_ptr<Command> MakeFlowCommand();
std::unique_ptr<Command> MakeMatrixCommand();
std::unique_ptr<Command> MakeNearestCommand();
std::unique_ptr<Command> MakeSightCommand();
std::unique_ptr<Command> MakeVerifyCommand();
std::unique_ptr<Command> MakeRenderCommand();
std::unique_ptr<Command> MakeHealthCommand();
std::unique_ptr<Command> MakeMetricsCommand();
std::unique_ptr<Command> MakeBenchCommand();

}  // namespace gridwend::cli
