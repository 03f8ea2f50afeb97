#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

namespace gridwend::server {

// What a store's -guard file says of the last server that had it.
struct LastRun {
  // It did not stop cleanly, so its last commits may be only in the write-ahead log.
  bool cut_short = false;
  // The store had at least this many.
  int64_t commits = 0;
};

// A SQLite store's files, as the system sees them. Beside SQLite's own there is PATH-guard, which
// counts the commits where the loss of a log cannot take the count along, and sets aside room for
// a delete. For one thread at a time. It must outlive the connections, since closing any
// descriptor of the store drops SQLite's locks on it.
class SqliteFiles {
 public:
  SqliteFiles() = default;
  SqliteFiles(const SqliteFiles&) = delete;
  SqliteFiles& operator=(const SqliteFiles&) = delete;
  ~SqliteFiles();

  // Makes an empty file that only its owner can read. False if it cannot, or there is one already.
  static bool CreatePrivately(const std::string& path);

  // Creates the store's file if it is missing, and takes it for this process alone. Gives up the
  // reserve, so that a start finds room.
  absl::Status Take(const std::string& given_path, const std::string& description);
  // Absolute, with links followed.
  const std::string& path() const { return path_; }
  // 0 for a file that is missing.
  int64_t Bytes(const char* suffix = "") const;
  // Empty for a store that has no guard.
  std::optional<LastRun> ReadLastRun() const;
  void CloseToOthers() const;

  // Once SQLite has the store open: starts the guard, and notes which files are the store's.
  absl::Status Guard(int64_t commits);
  // Call it once a commit is on disk.
  void NoteCommits(int64_t commits);
  // The name of a file that has been removed or replaced since Guard, if any.
  std::optional<std::string> FindMissing() const;
  // Whether the store's own file has been written to since the last call.
  bool TakeChange();
  int64_t commits() const { return commits_; }

  // Where the maps are saved once the store's files have been removed. No `PATH*` matches it.
  std::string RescuePath(int64_t time) const;
  // Such a file that lies beside the store, if any.
  std::optional<std::string> FindRescue() const;

  // Grows the store's file, so that moving the log into it cannot find the disk full.
  absl::Status MakeRoom(int64_t bytes) const;
  // Takes as much of the reserve as the disk has.
  void FillReserve() const;
  void SpendReserve() const;

 private:
  void WriteGuard(const char* state) const;

  std::string path_;
  int store_ = -1;
  int guard_ = -1;
  int64_t commits_ = 0;
  std::pair<time_t, int64_t> changed_at_;
  std::vector<std::pair<std::string, ino_t>> inodes_;
};

}  // namespace gridwend::server
