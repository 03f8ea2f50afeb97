#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "tests/support/process.h"

namespace gridwend::harness {

// The built programs.
std::string ServerProgram();
std::string CliProgram();

// Runs `gridwend` with exactly these words.
RunResult RunCli(const std::vector<std::string>& words, const ProcessOptions& options = {});

struct ServerSetup {
  // --listen with a free port and `--http off` are added, unless they are given here.
  std::vector<std::string> flags;
  // What `gridwend` needs to talk to this server, such as --tls-ca.
  std::vector<std::string> cli_flags;
  std::map<std::string, std::string> environment;
};

// A real gridwend-server on loopback, working in a scratch folder. It keeps its address and its
// folder across restarts, and is killed when this is destroyed.
//
//   ServerProcess server({.flags = {"--store", "memory"}});
//   ASSERT_EQ(server.Start(), absl::OkStatus());
class ServerProcess {
 public:
  explicit ServerProcess(ServerSetup setup = {});

  // Changes take effect at the next start.
  ServerSetup& setup() { return setup_; }

  // Launches it, and waits until it is serving. An error carries its log.
  absl::Status Start();
  // Launches it, and does not wait. One that is still running is killed first.
  void Launch();
  // Sends SIGKILL, and waits.
  void Kill();
  // Sends SIGTERM, and waits. Returns the exit status, or -1 if it does not stop.
  int Stop();

  // Runs `gridwend` against this server, in its folder.
  RunResult Cli(const std::vector<std::string>& words, const std::string& input = "") const;
  // That command line, for a Process that runs beside the test.
  std::vector<std::string> CliCommand(const std::vector<std::string>& words) const;

  const std::string& address() const { return address_; }
  const ScratchFolder& folder() const { return folder_; }
  // Of the latest launch.
  Process& process() { return *process_; }
  std::string log() const { return process_->out() + process_->err(); }

 private:
  ServerSetup setup_;
  std::string address_;
  ScratchFolder folder_;
  std::unique_ptr<Process> process_;
};

}  // namespace gridwend::harness
