#include "server/store/sqlite_files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <system_error>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "core/base/text.h"
#include "server/store/sqlite_connection.h"

namespace gridwend::server {
namespace {

// The guard is one line of this length, and then the reserve.
constexpr off_t kGuardLineBytes = 28;
// A delete logs its map's request ids, up to 1536 of 128 bytes, and a few pages more.
constexpr off_t kReserveBytes = 2 << 20;
constexpr const char* kRescuePrefix = "rescued-";

ino_t InodeAt(const std::string& path) {
  struct stat file {};
  return stat(path.c_str(), &file) == 0 ? file.st_ino : 0;
}

absl::Status CannotOpen(const std::string& what) {
  if (errno == ENOSPC || errno == EDQUOT) return DiskFullError();
  return absl::FailedPreconditionError(
      absl::StrCat("cannot open ", what, ": ", std::generic_category().message(errno)));
}

}  // namespace

SqliteFiles::~SqliteFiles() {
  if (guard_ >= 0) {
    // SQLite removes the log only once all of it is in the store's file.
    if (InodeAt(path_ + "-wal") == 0) WriteGuard("stopped");
    FillReserve();
    close(guard_);
  }
  if (store_ >= 0) close(store_);
}

bool SqliteFiles::CreatePrivately(const std::string& path) {
  return close(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)) == 0;
}

// An flock ends with the process, and SQLite's own locks and a backup ignore it.
absl::Status SqliteFiles::Take(const std::string& given_path, const std::string& description) {
  const bool existed = InodeAt(given_path) != 0;
  store_ = open(given_path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (store_ < 0 || flock(store_, LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) return CannotOpen(description);
    return absl::FailedPreconditionError(absl::StrCat(
        description,
        " is in use by another server; stop that one, or give this one its own --store"));
  }
  // The log lies beside a link's target. Nor can SQLite take this path for a URI or ":memory:".
  std::error_code error;
  path_ = std::filesystem::canonical(given_path, error);
  if (error || !std::filesystem::is_regular_file(path_, error)) {
    return absl::FailedPreconditionError(absl::StrCat(description, " is not a regular file"));
  }
  const std::optional<LastRun> last = ReadLastRun();
  if (!last && Bytes("-guard") > 0) {
    return absl::FailedPreconditionError(
        absl::StrCat(Quoted(path_ + "-guard"), " holds something else; move it"));
  }
  if (existed && Bytes() + Bytes("-wal") == 0 && last && last->commits > 0) {
    return absl::DataLossError(absl::StrCat("the file is empty, but it had ", last->commits,
                                            " commits. To start afresh, remove it"));
  }
  if (last) SpendReserve();
  return absl::OkStatus();
}

int64_t SqliteFiles::Bytes(const char* suffix) const {
  std::error_code error;
  const auto size = std::filesystem::file_size(path_ + suffix, error);
  return error ? 0 : static_cast<int64_t>(size);
}

std::optional<LastRun> SqliteFiles::ReadLastRun() const {
  std::ifstream guard(path_ + "-guard");
  std::string state;
  int64_t commits = 0;
  if (!(guard >> state >> commits) || (state != "running" && state != "stopped"))
    return std::nullopt;
  return LastRun{.cut_short = state == "running", .commits = commits};
}

void SqliteFiles::CloseToOthers() const {
  using std::filesystem::perms;
  for (const char* suffix : {"", "-wal", "-shm"}) {
    std::error_code absent;
    std::filesystem::permissions(path_ + suffix, perms::others_all,
                                 std::filesystem::perm_options::remove, absent);
  }
}

absl::Status SqliteFiles::Guard(int64_t commits) {
  guard_ = open((path_ + "-guard").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (guard_ < 0) return CannotOpen(path_ + "-guard");
  NoteCommits(commits);
  fsync(guard_);
  FillReserve();
  for (const char* suffix : {"", "-wal", "-shm"})
    inodes_.emplace_back(path_ + suffix, InodeAt(path_ + suffix));
  return absl::OkStatus();
}

void SqliteFiles::NoteCommits(int64_t commits) {
  commits_ = commits;
  WriteGuard("running");
}

// It needs no sync: a count that a power cut leaves too low raises no false alarm.
void SqliteFiles::WriteGuard(const char* state) const {
  const std::string line = absl::StrCat(state, " ", absl::Dec(commits_, absl::kZeroPad19), "\n");
  std::ignore = pwrite(guard_, line.data(), kGuardLineBytes, 0);
}

std::optional<std::string> SqliteFiles::FindMissing() const {
  for (const auto& [name, inode] : inodes_) {
    if (InodeAt(name) != inode) return name;
  }
  return std::nullopt;
}

bool SqliteFiles::TakeChange() {
  struct stat file {};
  fstat(store_, &file);
  const decltype(changed_at_) now = {file.st_mtim.tv_sec, file.st_mtim.tv_nsec};
  return std::exchange(changed_at_, now) != now;
}

std::string SqliteFiles::RescuePath(int64_t time) const {
  const std::filesystem::path store = path_;
  return store.parent_path() / absl::StrCat(kRescuePrefix, time, "-", store.filename().string());
}

std::optional<std::string> SqliteFiles::FindRescue() const {
  std::error_code error;
  for (const auto& file :
       std::filesystem::directory_iterator(std::filesystem::path(path_).parent_path(), error)) {
    const std::string name = file.path().filename();
    if (name.starts_with(kRescuePrefix) &&
        file.path() == RescuePath(std::strtoll(&name[strlen(kRescuePrefix)], nullptr, 10)))
      return file.path();
  }
  return std::nullopt;
}

absl::Status SqliteFiles::MakeRoom(int64_t bytes) const {
  const off_t size = lseek(store_, 0, SEEK_END);
  const int error = bytes > size ? posix_fallocate(store_, size, bytes - size) : 0;
  return error == ENOSPC || error == EDQUOT || error == EFBIG ? DiskFullError() : absl::OkStatus();
}

void SqliteFiles::FillReserve() const {
  constexpr off_t kStepBytes = 64 << 10;
  off_t size = lseek(guard_, 0, SEEK_END);
  while (size < kReserveBytes && posix_fallocate(guard_, size, kStepBytes) == 0) size += kStepBytes;
}

void SqliteFiles::SpendReserve() const {
  std::ignore = truncate((path_ + "-guard").c_str(), kGuardLineBytes);
}

}  // namespace gridwend::server
