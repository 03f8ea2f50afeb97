#include <cerrno>
#include <cstdio>
#include <cstring>

#include "absl/strings/str_cat.h"
#include "client/cli/command_line.h"
#include "client/cli/output.h"

namespace gridwend::cli {
namespace {

absl::StatusOr<ExitStatus> ParseAndRun(int argc, char** argv) {
  GlobalFlags globals;
  const absl::StatusOr<std::unique_ptr<Command>> command = ParseCommandLine(argc, argv, globals);
  if (!command.ok()) return command.status();
  if (*command == nullptr) return ExitStatus::kSuccess;

  absl::StatusOr<Client> client = globals.MakeClient();
  if (!client.ok()) return client.status();
  Context context = {.client = *client, .json = globals.json(), .timeout = globals.timeout()};
  return (*command)->Run(context);
}

ExitStatus Main(int argc, char** argv) {
  const absl::StatusOr<ExitStatus> result = ParseAndRun(argc, argv);
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    PrintError(absl::StrCat("cannot write the output: ", std::strerror(errno)));
    return ExitStatus::kRefused;
  }
  if (result.ok()) return *result;
  PrintError(Describe(result.status()));
  return ExitStatusOf(result.status());
}

}  // namespace
}  // namespace gridwend::cli

int main(int argc, char** argv) { return static_cast<int>(gridwend::cli::Main(argc, argv)); }
