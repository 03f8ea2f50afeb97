#pragma once

#include "absl/status/statusor.h"
#include "client/import/base/node.h"
#include "gridwend/import.h"

namespace gridwend::importer {

// ParseRulesFile for rules that lie inside another file.
absl::StatusOr<RulesFile> ReadRules(const Node& root);

}  // namespace gridwend::importer
