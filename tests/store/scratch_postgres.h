#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/store/sql.h"
#include "tests/support/process.h"

namespace gridwend::server {

// A PostgreSQL cluster of its own, on loopback, which ends with this object or with the process.
// For root it runs as nobody. Failures throw. Use it on the main thread.
class ScratchPostgres {
 public:
  static constexpr const char* kPassword = "hunter2-secret";
  static constexpr const char* kMissing =
      "PostgreSQL is not installed; install it, or set GRIDWEND_POSTGRES_BIN to its bin folder";

  static bool Installed();

  // Makes and starts it.
  ScratchPostgres();
  ScratchPostgres(const ScratchPostgres&) = delete;
  ScratchPostgres& operator=(const ScratchPostgres&) = delete;
  ~ScratchPostgres() { Crash(); }

  // Each setting is NAME=VALUE.
  void Start(const std::vector<std::string>& settings = {});
  // Stops it with no checkpoint, so that the next start recovers from the log.
  void Crash();
  // Sends a signal to each of its processes.
  void SignalAll(int signal);

  std::string Uri(const std::string& password = kPassword) const;
  // Runs pg_dump or psql on it, and returns what that prints.
  std::string RunTool(const std::string& program, const std::string& input = "") const;
  SqlRows Query(const std::string& sql) const;

 private:
  std::vector<std::string> Command(const std::string& program) const;

  harness::ScratchFolder folder_;
  const std::string address_ = harness::FreeAddress();
  std::optional<harness::Process> process_;
};

}  // namespace gridwend::server
