#include <spdlog/spdlog.h>

#include <iostream>

#include "core/base/text.h"
#include "server/application.h"
#include "server/flags.h"
#include "server/machine.h"
#include "server/store/open_store.h"

// jemalloc's options: all threads share what is freed, and it goes back to the system in a second.
extern "C" const char* const malloc_conf =  // NOLINT(readability-identifier-naming)
    "narenas:1,retain:false,background_thread:true,dirty_decay_ms:1000";

namespace gridwend::server {
namespace {

int ExitStatusOf(const absl::Status& error) {
  return absl::IsInvalidArgument(error) ? kExitBadInput : kExitFailure;
}

int Execute(const ExitCommand& command) { return command.status; }

int Execute(const CopyStoreCommand& command) {
  const absl::StatusOr<int64_t> copied = CopyStore(command.from, command.to);
  if (!copied.ok()) {
    std::cerr << "gridwend-server: " << Printable(copied.status().message()) << "\n";
    return ExitStatusOf(copied.status());
  }
  std::cout << "copied " << *copied << (*copied == 1 ? " map" : " maps") << " to "
            << Printable(DescribeStore(command.to)) << "\n";
  return 0;
}

int Execute(const Config& config) {
  SetUpLogging(config.log_format, config.log_level);
  UseSmallThreadStacks();
  const absl::Status outcome = RunServer(config);
  if (!outcome.ok()) {
    spdlog::error(std::string{outcome.message()});
    return ExitStatusOf(outcome);
  }
  spdlog::info("stopped");
  return 0;
}

}  // namespace
}  // namespace gridwend::server

int main(int argc, char** argv) {
  const gridwend::server::Command command = gridwend::server::ParseCommandLine(argc, argv);
  gridwend::server::ErasePasswords({argv + 1, argv + argc});
  return std::visit([](const auto& chosen) { return gridwend::server::Execute(chosen); }, command);
}
