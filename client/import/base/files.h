#pragma once

#include <algorithm>
#include <filesystem>
#include <new>
#include <set>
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

// Calls `read`, and makes running out of memory an error.
template <typename Read>
auto CatchOutOfMemory(Read read) -> decltype(read()) {
  try {
    return read();
  } catch (const std::bad_alloc&) {
    return OutOfMemory();
  }
}

// Gives the bytes of a file that the user named to `parse`, and puts its name before any error.
template <typename Parse>
auto ReadAndParse(const std::filesystem::path& path, const ImportLimits& limits, Parse parse)
    -> decltype(parse(std::string())) {
  auto result = CatchOutOfMemory([&]() -> decltype(parse(std::string())) {
    Budget budget(limits);
    absl::StatusOr<std::string> bytes = ReadInput(path, budget);
    if (!bytes.ok()) return bytes.status();
    return parse(*std::move(bytes));
  });
  if (!result.ok()) return At(InputName(path), result.status());
  return result;
}

// The file that `link`, found in the file `from`, refers to.
std::filesystem::path ResolveLink(const std::filesystem::path& from, const std::string& link);

struct Match;

// What the readers share during one import.
class Session {
 public:
  // Only for a map that is `on_disk` may linked files come from there.
  Session(const ImportOptions& options, bool on_disk)
      : options_(options), uses_disk_(on_disk && !options.read_file), budget_(options.limits) {}

  const ImportOptions& options() const { return options_; }
  Budget& budget() { return budget_; }
  bool uses_disk() const { return uses_disk_; }
  // The entries of the mapping that have matched something.
  std::set<const Match*>& matched() { return matched_; }

  // A file that another refers to. Devices and pipes are refused, since they may never end.
  absl::StatusOr<std::string> ReadLinked(const std::filesystem::path& path);
  absl::StatusOr<std::string> ReadLinkedText(const std::filesystem::path& path);

  // Tells the user of a choice made, or of something left out.
  template <typename... Parts>
  void Note(const Parts&... parts) {
    constexpr int kMostNotes = 50;
    std::string note = absl::StrCat(subject_, subject_.empty() ? "" : ": ", parts...);
    const auto first = notes_.begin() + first_of_subject_;
    if (notes_.end() - first < kMostNotes && std::count(first, notes_.end(), note) == 0) {
      notes_.push_back(std::move(note));
    }
  }
  // The floor that later notes are about. Empty for the whole map.
  void SetSubject(std::string subject) {
    subject_ = std::move(subject);
    first_of_subject_ = std::ssize(notes_);
  }
  const std::vector<std::string>& notes() const { return notes_; }

 private:
  const ImportOptions& options_;
  const bool uses_disk_;
  Budget budget_;
  std::set<const Match*> matched_;
  std::vector<std::string> notes_;
  std::string subject_;
  int64_t first_of_subject_ = 0;
};

}  // namespace gridwend::importer
