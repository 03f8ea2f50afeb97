#pragma once

#include <string>

#include "absl/status/status.h"

// The files that commands write. No command destroys what a file holds unless it made that itself,
// or has --replace.
namespace gridwend::cli {

// Whether writing to `path` would lose anything. An empty file or a pipe holds nothing.
bool HoldsSomething(const std::string& path);

// The refusal for a file that, say, "has other rules".
absl::Status WouldDestroy(const std::string& path, const std::string& because);

absl::Status WriteWholeFile(const std::string& path, const std::string& bytes);

}  // namespace gridwend::cli
