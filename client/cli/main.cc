#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <new>

#include "absl/strings/str_cat.h"
#include "client/cli/command_line.h"
#include "client/cli/output.h"

namespace gridwend::cli {
namespace {

// Leaves without running destructors: stopping gRPC's threads takes longer than most commands do.
[[noreturn]] void ExitWith(absl::StatusOr<ExitStatus> result) {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    result = absl::DataLossError(absl::StrCat("cannot write the output: ", std::strerror(errno)));
  }
  if (!result.ok()) PrintError(Describe(result.status()));
  std::_Exit(static_cast<int>(result.ok() ? *result : ExitStatusOf(result.status())));
}

// For an exception that nothing caught, on any thread. It must not allocate.
[[noreturn]] void ExitWithException() {
  std::fflush(stdout);
  try {
    if (const std::exception_ptr thrown = std::current_exception()) std::rethrow_exception(thrown);
  } catch (const std::bad_alloc&) {
    std::fputs("gridwend: there is not enough memory\n", stderr);
    std::_Exit(static_cast<int>(ExitStatus::kRefused));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "gridwend: %s\n", error.what());
  }
  std::abort();
}

[[noreturn]] void Main(int argc, char** argv) {
  std::set_terminate(ExitWithException);
  // gRPC would log each failed attempt, where one error at the end says it all.
  setenv("GRPC_VERBOSITY", "NONE", /*replace=*/0);
  GlobalFlags globals;
  const absl::StatusOr<std::unique_ptr<Command>> command = ParseCommandLine(argc, argv, globals);
  if (!command.ok()) ExitWith(command.status());
  if (*command == nullptr) ExitWith(ExitStatus::kSuccess);

  ExitWith((*command)->Run(globals));
}

}  // namespace
}  // namespace gridwend::cli

int main(int argc, char** argv) { gridwend::cli::Main(argc, argv); }
