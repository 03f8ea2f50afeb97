#pragma once

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "gridwend/types.h"

namespace gridwend::importer {

// Reads a point of a list from its two fields. "@floor" may follow one of them. An error calls the
// point `name`.
absl::StatusOr<Point> ReadPointFields(absl::string_view name, absl::string_view x,
                                      absl::string_view y);

}  // namespace gridwend::importer
