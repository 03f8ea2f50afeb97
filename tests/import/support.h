#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "gridwend/import.h"

namespace gridwend::import_test {

using Files = std::map<std::string, std::string>;
using Picture = std::vector<std::string>;

// Reads `bytes` as the file `name`. The files that it refers to come from `linked`.
absl::StatusOr<ImportedMap> Read(const std::string& name, const std::string& bytes,
                                 ImportOptions options = {}, const Files& linked = {});

// A map's rows; or its error as the only row, so that a failed comparison shows the message.
Picture Rows(const absl::StatusOr<ImportedMap>& map);

// The same for several files, each a floor, which are saved as "0", "1" and so on.
absl::StatusOr<ImportedMap> ReadFloors(const std::vector<std::string>& files,
                                       const ImportOptions& options = {});

// Each as "3,1|4,1"; or the error.
std::vector<std::string> Fences(const absl::StatusOr<ImportedMap>& map);

// Ground ".", water "W", road "R", forest "F" and wall "@", with `section` as their "import".
ImportOptions Mapping(const std::string& section);

// The ways in which people save one text.
std::map<std::string, std::string> Resaved(const std::string& text);

// Little-endian gids, compressed, in base64.
std::string PackGids(const std::vector<uint32_t>& gids, const std::string& compression);
std::string Deflate(const std::string& bytes, bool gzip = false);

// A map with cells of 10 pixels, which is orthogonal unless `attributes` say otherwise.
std::string Tmx(int width, int height, const std::string& body, const std::string& attributes = "");
std::string CsvLayer(const std::string& name, const std::string& cells,
                     const std::string& attributes = "");

MATCHER_P(IsRefused, words, "is refused with a message that has: " + std::string(words)) {
  *result_listener << arg.status();
  return absl::IsInvalidArgument(arg.status()) && absl::StrContains(arg.status().message(), words);
}

MATCHER_P(HasNote, words, "has a note with: " + std::string(words)) {
  if (!arg.ok()) return false;
  return ExplainMatchResult(testing::Contains(testing::HasSubstr(words)), arg->notes,
                            result_listener);
}

}  // namespace gridwend::import_test
