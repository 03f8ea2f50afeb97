#pragma once

#include <string>

#include "client/import/base/files.h"

namespace gridwend::importer {

// Blanks the lines of words above a table that cannot be rows of it, and notes each. An error if
// one may be either.
absl::Status EraseTitle(std::string& table, Session& session);

}  // namespace gridwend::importer
