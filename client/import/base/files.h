#pragma once

#include <algorithm>
#include <filesystem>
#include <new>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "client/import/base/budget.h"
#include "client/import/base/text.h"
#include "gridwend/import.h"

namespace gridwend::importer {

// The bytes of a file that the user named. It may be a pipe, and "-" is standard input.
absl::StatusOr<std::string> ReadInput(const std::filesystem::path& path, Budget& budget);

// How to name that file in a message.
std::string InputName(const std::filesystem::path& path);

// Calls `read`, and puts the file's name before any error. Running out of memory is one.
template <typename Read>
auto WithFileName(const std::filesystem::path& path, Read read) -> decltype(read()) {
  try {
    auto result = read();
    if (!result.ok()) return At(InputName(path), result.status());
    return result;
  } catch (const std::bad_alloc&) {
    return At(InputName(path), OutOfMemory());
  }
}

// Gives the bytes of a file that the user named to `parse`.
template <typename Parse>
auto ReadAndParse(const std::filesystem::path& path, const ImportLimits& limits, Parse parse) {
  return WithFileName(path, [&]() -> decltype(parse(std::string())) {
    Budget budget(limits);
    absl::StatusOr<std::string> bytes = ReadInput(path, budget);
    if (!bytes.ok()) return bytes.status();
    return parse(*std::move(bytes));
  });
}

// The file that `link`, found in the file `from`, refers to.
std::filesystem::path ResolveLink(const std::filesystem::path& from, const std::string& link);

// What the readers share during one import.
class Session {
 public:
  // Only for a map that is `on_disk` may linked files come from there.
  Session(const ImportOptions& options, bool on_disk)
      : options_(options), uses_disk_(on_disk && !options.read_file), budget_(options.limits) {}

  const ImportOptions& options() const { return options_; }
  Budget& budget() { return budget_; }
  bool uses_disk() const { return uses_disk_; }

  // A file that another refers to. Devices and pipes are refused, since they may never end.
  absl::StatusOr<std::string> ReadLinked(const std::filesystem::path& path);
  absl::StatusOr<std::string> ReadLinkedText(const std::filesystem::path& path);

  // Tells the user of a choice made, or of something left out.
  template <typename... Parts>
  void Note(const Parts&... parts) {
    constexpr size_t kMostNotes = 50;
    std::string note = absl::StrCat(parts...);
    if (notes_.size() < kMostNotes && std::count(notes_.begin(), notes_.end(), note) == 0) {
      notes_.push_back(std::move(note));
    }
  }
  const std::vector<std::string>& notes() const { return notes_; }

 private:
  const ImportOptions& options_;
  const bool uses_disk_;
  Budget budget_;
  std::vector<std::string> notes_;
};

}  // namespace gridwend::importer
