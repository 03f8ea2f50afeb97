#pragma once

#include <algorithm>
#include <filesystem>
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

// Gives the bytes of such a file to `parse`, and puts the file's name before any error.
template <typename Parse>
auto ReadAndParse(const std::filesystem::path& path, const ImportLimits& limits, Parse parse)
    -> decltype(parse(std::string())) {
  Budget budget(limits);
  absl::StatusOr<std::string> bytes = ReadInput(path, budget);
  if (!bytes.ok()) return At(InputName(path), bytes.status());
  auto result = parse(*std::move(bytes));
  if (!result.ok()) return At(InputName(path), result.status());
  return result;
}

// The file that `link`, found in the file `from`, refers to.
std::filesystem::path ResolveLink(const std::filesystem::path& from, const std::string& link);

// What the readers share during one import.
class Session {
 public:
  explicit Session(const ImportOptions& options) : options_(options), budget_(options.limits) {}

  const ImportOptions& options() const { return options_; }
  Budget& budget() { return budget_; }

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
  Budget budget_;
  std::vector<std::string> notes_;
};

}  // namespace gridwend::importer
