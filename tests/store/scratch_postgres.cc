#include "tests/store/scratch_postgres.h"

#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <stdexcept>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "server/store/postgres_connection.h"

namespace gridwend::server {
namespace {

constexpr uid_t kNobody = 65534;

// Debian keeps the server's programs off PATH, in a folder for each major version.
std::filesystem::path PostgresBin() {
  if (const char* given = std::getenv("GRIDWEND_POSTGRES_BIN")) return given;
  std::filesystem::path newest;
  int newest_version = 0;
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator("/usr/lib/postgresql", missing)) {
    int version = 0;
    if (absl::SimpleAtoi(entry.path().filename().string(), &version) && version > newest_version &&
        std::filesystem::exists(entry.path() / "bin/initdb")) {
      newest_version = version;
      newest = entry.path() / "bin";
    }
  }
  return newest;
}

}  // namespace

bool ScratchPostgres::Installed() { return !PostgresBin().empty(); }

ScratchPostgres::ScratchPostgres() {
  const std::string password_file = folder_.Write("password", kPassword);
  for (const std::string& path : {folder_.path().string(), password_file}) {
    if (geteuid() == 0 && chown(path.c_str(), kNobody, kNobody) != 0) {
      throw std::runtime_error("cannot hand " + path + " to nobody");
    }
  }
  std::vector<std::string> command = Command("initdb");
  command.insert(command.end(), {"--no-sync", "--no-locale", "--username=gridwend",
                                 "--auth=scram-sha-256", "--pwfile=" + password_file});
  const harness::RunResult made =
      RunProgram(command, harness::ProcessOptions{.working_directory = folder_.path()});
  if (made.exit_status != 0) throw std::runtime_error("initdb failed: " + made.err);
  Start();
}

std::vector<std::string> ScratchPostgres::Command(const std::string& program) const {
  std::vector<std::string> command = {"setpriv", "--pdeathsig=QUIT"};
  if (geteuid() == 0) {
    command.insert(command.end(), {absl::StrCat("--reuid=", kNobody),
                                   absl::StrCat("--regid=", kNobody), "--clear-groups"});
  }
  command.insert(command.end(), {PostgresBin() / program, "-D", folder_.PathOf("data")});
  return command;
}

void ScratchPostgres::Start(const std::vector<std::string>& settings) {
  std::vector<std::string> command = Command("postgres");
  // The tests stop processes and not the machine, so nothing needs to reach the disk.
  command.insert(command.end(),
                 {"-h", "127.0.0.1", "-p", address_.substr(address_.find(':') + 1),
                  "--unix_socket_directories=", "--shared_buffers=16MB", "--fsync=off"});
  for (const std::string& setting : settings) command.push_back("--" + setting);
  process_.emplace(command, harness::ProcessOptions{.working_directory = folder_.path()});
  const bool settled = harness::Eventually(
      [&] { return !process_->running() || PostgresConnection::Open(Uri()).ok(); });
  if (!settled || !process_->running()) {
    throw std::runtime_error("PostgreSQL did not start: " + process_->err());
  }
}

void ScratchPostgres::Crash() {
  if (!process_) return;
  process_->Signal(SIGQUIT);
  process_->Wait();
  process_.reset();
}

void ScratchPostgres::SignalAll(int signal) {
  const pid_t parent = process_.value().pid();
  kill(parent, signal);
  std::ifstream children(absl::StrCat("/proc/", parent, "/task/", parent, "/children"));
  for (pid_t child = 0; children >> child;) kill(child, signal);
}

std::string ScratchPostgres::Uri(const std::string& password) const {
  return absl::StrCat("postgresql://gridwend:", password, "@", address_,
                      "/postgres?sslmode=disable&gssencmode=disable");
}

std::string ScratchPostgres::RunTool(const std::string& program, const std::string& input) const {
  const harness::RunResult run =
      harness::RunProgram({PostgresBin() / program, Uri()}, {.input = input});
  if (run.exit_status != 0 || !run.err.empty()) throw std::runtime_error(program + ": " + run.err);
  return run.out;
}

SqlRows ScratchPostgres::Query(const std::string& sql) const {
  return PostgresConnection::Open(Uri()).value()->Query(sql, {}).value();
}

}  // namespace gridwend::server
