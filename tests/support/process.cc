#include "tests/support/process.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <random>
#include <sstream>
#include <system_error>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"

namespace gridwend::harness {
namespace {

[[noreturn]] void ThrowErrno(const std::string& what) {
  throw std::system_error(errno, std::generic_category(), what);
}

bool CanBind(uint16_t port) {
  const int probe = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (probe < 0) ThrowErrno("socket");
  const sockaddr_in address = {
      .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  const bool bound = bind(probe, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
  close(probe);
  return bound;
}

// False if any test process, this one included, has claimed the port. The claim is a name among
// the abstract sockets, which the kernel frees when this process ends.
bool Claim(uint16_t port) {
  const int claim = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (claim < 0) ThrowErrno("socket");
  sockaddr_un name = {.sun_family = AF_UNIX};
  absl::StrCat("gridwend-test-port-", port).copy(&name.sun_path[1], sizeof name.sun_path - 1);
  if (bind(claim, reinterpret_cast<const sockaddr*>(&name), sizeof name) == 0) return true;
  close(claim);
  return false;
}

std::vector<std::string> ChildEnvironment(const std::map<std::string, std::string>& added) {
  std::vector<std::string> entries;
  for (char** inherited = environ; *inherited != nullptr; ++inherited) {
    const std::string entry = *inherited;
    if (!absl::StartsWith(entry, "GRIDWEND_") &&
        !added.contains(entry.substr(0, entry.find('=')))) {
      entries.push_back(entry);
    }
  }
  for (const auto& [name, value] : added) entries.push_back(absl::StrCat(name, "=", value));
  return entries;
}

std::vector<char*> NullTerminated(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

bool Redirect(int descriptor, const std::string& path, int mode) {
  return dup2(open(path.c_str(), mode | O_CLOEXEC), descriptor) >= 0;
}

}  // namespace

bool Eventually(const std::function<bool()>& condition, absl::Duration timeout) {
  const absl::Time deadline = absl::Now() + timeout;
  for (absl::Duration pause = absl::Milliseconds(1); !condition(); pause *= 1.2) {
    if (absl::Now() >= deadline) return false;
    absl::SleepFor(std::min(pause, absl::Milliseconds(50)));
  }
  return true;
}

std::string FreeAddress() {
  // Below the ports that the kernel hands out, so that none is taken while a server restarts.
  std::random_device random;
  std::uniform_int_distribution<uint16_t> ports(11000, 32000);
  for (int attempt = 0; attempt < 1000; ++attempt) {
    const uint16_t port = ports(random);
    if (Claim(port) && CanBind(port)) return absl::StrCat("127.0.0.1:", port);
  }
  ThrowErrno("no free port");
}

ScratchFolder::ScratchFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "gridwend-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) ThrowErrno(pattern);
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string ScratchFolder::Write(const std::string& name, const std::string& contents) const {
  std::ofstream file(PathOf(name), std::ios::binary);
  if (!(file << contents).flush()) ThrowErrno(PathOf(name));
  return PathOf(name);
}

std::string ScratchFolder::Read(const std::string& name) const {
  std::ostringstream contents;
  contents << std::ifstream(PathOf(name), std::ios::binary).rdbuf();
  return contents.str();
}

Process::Process(const std::vector<std::string>& command, const ProcessOptions& options) {
  const std::string in_path = streams_.Write("in", options.input);
  const std::string out_path = streams_.Write("out", "");
  const std::string err_path = streams_.Write("err", "");
  const std::vector<std::string> environment = ChildEnvironment(options.environment);
  const std::vector<char*> argv = NullTerminated(command);
  const std::vector<char*> envp = NullTerminated(environment);
  const bool on_main_thread = gettid() == getpid();

  pid_ = fork();
  if (pid_ < 0) ThrowErrno("fork");
  if (pid_ > 0) return;
  // A test that crashes leaves no child behind. The kernel ties this to the forking thread's life.
  if (on_main_thread) prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (Redirect(STDIN_FILENO, in_path, O_RDONLY) && Redirect(STDOUT_FILENO, out_path, O_WRONLY) &&
      Redirect(STDERR_FILENO, err_path, O_WRONLY) &&
      (options.working_directory.empty() || chdir(options.working_directory.c_str()) == 0)) {
    execvpe(argv[0], argv.data(), envp.data());
  }
  _exit(127);
}

Process::~Process() {
  Signal(SIGKILL);
  Wait();
}

void Process::Signal(int signal) {
  if (running()) kill(pid_, signal);
}

std::optional<int> Process::Wait(absl::Duration timeout) {
  Eventually(
      [this] {
        if (int status = 0; !exit_status_ && waitpid(pid_, &status, WNOHANG) == pid_) {
          exit_status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
        }
        return exit_status_.has_value();
      },
      timeout);
  return exit_status_;
}

RunResult RunProgram(const std::vector<std::string>& command, const ProcessOptions& options) {
  Process process(command, options);
  const int exit_status = process.Wait().value_or(-1);
  return {exit_status, process.out(), process.err()};
}

}  // namespace gridwend::harness
