#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/import/base/files.h"
#include "client/import/base/node.h"

namespace gridwend::importer {

struct LdtkLevel {
  const Node* node = nullptr;
  // "Level", or "World/Level" in a project with several worlds.
  std::string path;
};

std::vector<LdtkLevel> ListLevels(const Node& root);

// The levels that the options name, by themselves or as the start of a layer's path; or else the
// first.
absl::StatusOr<std::vector<LdtkLevel>> ChooseLevels(const Node& root, Session& session);

}  // namespace gridwend::importer
