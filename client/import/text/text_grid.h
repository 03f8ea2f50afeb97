#pragma once

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "client/import/base/files.h"
#include "gridwend/types.h"

namespace gridwend::importer {

// Reads rows of the rules' symbols, with or without a Moving AI header. The symbols may also be
// set apart by commas, semicolons, tabs or spaces, where those are not symbols themselves.
absl::StatusOr<Grid> ReadTextGrid(absl::string_view text, const Rules& rules, Session& session);

bool HasMovingAiHeader(absl::string_view text);

// The warehouse benchmarks mark stations on open ground with "E". If `text` is one, and `rules`
// have the default terrains, this makes that a symbol of ground.
void AddWarehouseSymbols(absl::string_view text, Rules& rules);

}  // namespace gridwend::importer
