#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"

// Files and processes for tests. A failure of the machine itself throws, which fails the test.
namespace gridwend::harness {

// Long enough for anything that should happen, on a loaded machine under sanitizers.
inline constexpr absl::Duration kPatience = absl::Seconds(90);

// Polls until `condition` holds. False if it still does not after `timeout`.
bool Eventually(const std::function<bool()>& condition, absl::Duration timeout = kPatience);

// "127.0.0.1:PORT", with a port that nothing listens on, and that no running test has had before.
std::string FreeAddress();

// A new empty folder, removed with all that it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }
  std::string PathOf(const std::string& name) const { return path_ / name; }
  // Returns the file's whole path.
  std::string Write(const std::string& name, const std::string& contents) const;
  // Empty if there is no such file.
  std::string Read(const std::string& name) const;

 private:
  std::filesystem::path path_;
};

struct ProcessOptions {
  std::string input;
  // Empty means the test's own.
  std::string working_directory;
  // Added to the test's own environment, from which the GRIDWEND_ variables are removed.
  std::map<std::string, std::string> environment;
};

// A child process. It is killed when this is destroyed.
class Process {
 public:
  // The program is looked up on PATH.
  explicit Process(const std::vector<std::string>& command, const ProcessOptions& options = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t pid() const { return pid_; }
  void Signal(int signal);
  // The exit status, or 128 plus the signal that ended it. Nothing if it is still running.
  std::optional<int> Wait(absl::Duration timeout = kPatience);
  bool running() { return !Wait(absl::ZeroDuration()).has_value(); }

  // What it has printed so far.
  std::string out() const { return streams_.Read("out"); }
  std::string err() const { return streams_.Read("err"); }

 private:
  ScratchFolder streams_;
  pid_t pid_ = 0;
  std::optional<int> exit_status_;
};

struct RunResult {
  // -1 if the program had to be killed.
  int exit_status = -1;
  std::string out;
  std::string err;
};

// Runs a program to its end.
RunResult RunProgram(const std::vector<std::string>& command, const ProcessOptions& options = {});

}  // namespace gridwend::harness
