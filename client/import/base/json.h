#pragma once

#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "client/import/base/budget.h"
#include "client/import/base/node.h"

namespace gridwend::importer {

// Parses JSON, with comments allowed. An array under the key "data" or "intGridCsv" that holds
// only 32-bit integers becomes Node::cells. One under "layerInstances", which is the bulk of an
// LDtk level, is only checked, and Node::unparsed points to it in `text`.
absl::StatusOr<Node> ParseJson(absl::string_view text, Budget& budget, int first_line = 1);

// The same, but the items of the root's lists go to `take` one by one, and are not kept.
using ItemTaker = std::function<void(const Node& list, const Node& item)>;
absl::StatusOr<Node> ParseJsonLists(absl::string_view text, Budget& budget, const ItemTaker& take);

std::string JsonString(const std::string& text);

}  // namespace gridwend::importer
