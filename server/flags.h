#pragma once

#include <span>
#include <string>
#include <variant>

#include "server/config.h"

namespace gridwend::server {

inline constexpr int kExitFailure = 1;
inline constexpr int kExitBadInput = 2;

struct CopyStoreCommand {
  std::string from;
  std::string to;
};

// All that was wanted has been printed: help, the version, or a fault in the flags.
struct ExitCommand {
  int status = 0;
};

using Command = std::variant<Config, CopyStoreCommand, ExitCommand>;

// Reads the flags, and for each that is absent its GRIDWEND_ environment variable.
Command ParseCommandLine(int argc, const char* const* argv);

// Rewrites the process's own arguments, which every user of the machine can read.
void ErasePasswords(std::span<char* const> words);

}  // namespace gridwend::server
