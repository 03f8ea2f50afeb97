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
std::unique_ptr<Command> MakeRenderCommand();

}  // namespace gridwend::cli
