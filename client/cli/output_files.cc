#include "client/cli/output_files.h"

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "core/base/text.h"

namespace gridwend::cli {

bool HoldsSomething(const std::string& path) {
  std::error_code absent;
  return std::filesystem::is_regular_file(path, absent) && !std::filesystem::is_empty(path, absent);
}

absl::Status WouldDestroy(const std::string& path, const std::string& because) {
  return Invalid(Quoted(path), " is there already, and ", because,
                 "; choose another name, or add --replace to write over it");
}

absl::Status WriteWholeFile(const std::string& path, const std::string& bytes) {
  if ((std::ofstream(path, std::ios::binary) << bytes).flush()) return absl::OkStatus();
  return Invalid("cannot write ", path, ": ", std::generic_category().message(errno));
}

}  // namespace gridwend::cli
