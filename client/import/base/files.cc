#include "client/import/base/files.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "core/base/status_macros.h"

namespace gridwend::importer {
namespace {

absl::Status CannotRead(int error) {
  return Invalid("cannot read the file: ", std::generic_category().message(error));
}

absl::StatusOr<std::string> ReadStream(std::FILE* file, size_t likely_size, Budget& budget) {
  std::string bytes;
  bytes.reserve(likely_size);
  std::array<char, 1 << 16> buffer{};
  while (const size_t count = std::fread(buffer.data(), 1, buffer.size(), file)) {
    GRIDWEND_RETURN_IF_ERROR(budget.TakeBytes(static_cast<int64_t>(count)));
    bytes.append(buffer.data(), count);
  }
  if (std::ferror(file) != 0) return CannotRead(errno);
  return bytes;
}

absl::StatusOr<std::string> ReadFromDisk(const std::filesystem::path& path, Budget& budget) {
  std::error_code error;
  const auto size = static_cast<int64_t>(std::filesystem::file_size(path, error));
  if (!error && size > budget.bytes_left()) return budget.TakeBytes(size);
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                             &std::fclose);
  if (file == nullptr) return CannotRead(errno);
  return ReadStream(file.get(), error ? 0 : size, budget);
}

}  // namespace

absl::StatusOr<std::string> ReadInput(const std::filesystem::path& path, Budget& budget) {
  return path == "-" ? ReadStream(stdin, 0, budget) : ReadFromDisk(path, budget);
}

std::string InputName(const std::filesystem::path& path) {
  return path == "-" ? "standard input" : Printable(path.string());
}

std::filesystem::path ResolveLink(const std::filesystem::path& from, const std::string& link) {
  constexpr size_t kLongestPath = 4096;
  std::string portable = link.substr(0, kLongestPath);
  std::replace(portable.begin(), portable.end(), '\\', '/');
  return (from.parent_path() / portable).lexically_normal();
}

absl::StatusOr<std::string> Session::ReadLinked(const std::filesystem::path& path) {
  if (options_.read_file) {
    GRIDWEND_ASSIGN_OR_RETURN(std::string bytes, options_.read_file(path));
    GRIDWEND_RETURN_IF_ERROR(budget_.TakeBytes(std::ssize(bytes)));
    return bytes;
  }
  if (!uses_disk_) return Invalid("a map in memory gets other files only from read_file");
  std::error_code error;
  if (std::filesystem::is_regular_file(path, error)) return ReadFromDisk(path, budget_);
  return error ? CannotRead(error.value()) : Invalid("it is not a regular file");
}

absl::StatusOr<std::string> Session::ReadLinkedText(const std::filesystem::path& path) {
  GRIDWEND_ASSIGN_OR_RETURN(std::string bytes, ReadLinked(path));
  return DecodeText(std::move(bytes));
}

}  // namespace gridwend::importer
