#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "client/cli/command.h"
#include "client/cli/global_flags.h"

namespace gridwend::cli {

// The command that the words name, with its arguments filled in. Null if they asked for the help or
// the version, which has then been printed.
absl::StatusOr<std::unique_ptr<Command>> ParseCommandLine(int argc, char** argv,
                                                          GlobalFlags& globals);

}  // namespace gridwend::cli
