#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "client/import/base/budget.h"
#include "client/import/base/node.h"

namespace gridwend::importer {

// Parses JSON, with comments allowed. An array under the key "data" or "intGridCsv" that holds
// only 32-bit integers becomes Node::cells.
absl::StatusOr<Node> ParseJson(absl::string_view text, Budget& budget);

std::string JsonString(const std::string& text);

}  // namespace gridwend::importer
