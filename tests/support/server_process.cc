#include "tests/support/server_process.h"

#include <algorithm>
#include <csignal>

#include "absl/strings/str_cat.h"

namespace gridwend::harness {
namespace {

std::vector<std::string> Joined(std::vector<std::string> first,
                                const std::vector<std::string>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::optional<std::string> ValueOfFlag(const std::vector<std::string>& flags, const char* name) {
  const auto flag = std::find(flags.begin(), flags.end(), name);
  if (flag == flags.end() || flag + 1 == flags.end()) return std::nullopt;
  return *(flag + 1);
}

}  // namespace

std::string ServerProgram() { return GRIDWEND_BIN_DIR "/gridwend-server"; }
std::string CliProgram() { return GRIDWEND_BIN_DIR "/gridwend"; }

RunResult RunCli(const std::vector<std::string>& words, const ProcessOptions& options) {
  return RunProgram(Joined({CliProgram()}, words), options);
}

ServerProcess::ServerProcess(ServerSetup setup)
    : setup_(std::move(setup)),
      address_(ValueOfFlag(setup_.flags, "--listen").value_or(FreeAddress())) {}

absl::Status ServerProcess::Start() {
  Launch();
  RunResult health;
  Eventually([&] {
    health = Cli({"health"});
    return health.exit_status == 0 || !process_->running();
  });
  if (health.exit_status == 0 && process_->running()) return absl::OkStatus();
  return absl::UnavailableError(
      absl::StrCat("the server is not serving: ", health.out, health.err, "its log:\n", log()));
}

void ServerProcess::Launch() {
  process_.reset();
  std::vector<std::string> command = {ServerProgram()};
  if (const std::optional<std::string> listen = ValueOfFlag(setup_.flags, "--listen")) {
    address_ = *listen;
  } else {
    command = Joined(command, {"--listen", address_});
  }
  if (!ValueOfFlag(setup_.flags, "--http")) command = Joined(command, {"--http", "off"});
  process_ = std::make_unique<Process>(
      Joined(command, setup_.flags),
      ProcessOptions{.working_directory = folder_.path(), .environment = setup_.environment});
}

void ServerProcess::Kill() {
  process_->Signal(SIGKILL);
  process_->Wait();
}

int ServerProcess::Stop() {
  process_->Signal(SIGTERM);
  return process_->Wait().value_or(-1);
}

RunResult ServerProcess::Cli(const std::vector<std::string>& words,
                             const std::string& input) const {
  return RunProgram(CliCommand(words), {.input = input, .working_directory = folder_.path()});
}

std::vector<std::string> ServerProcess::CliCommand(const std::vector<std::string>& words) const {
  return Joined(Joined({CliProgram(), "--server", address_}, setup_.cli_flags), words);
}

}  // namespace gridwend::harness
