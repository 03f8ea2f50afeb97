#include "client/import/editors/ldtk_levels.h"

#include <algorithm>
#include <vector>

#include "absl/strings/match.h"

namespace gridwend::importer {
namespace {

std::string LevelNames(const std::vector<LdtkLevel>& levels) {
  std::vector<std::string> names;
  names.reserve(levels.size());
  for (const LdtkLevel& level : levels) names.push_back(level.path);
  return QuoteList(names);
}

std::vector<LdtkLevel> LevelsNamed(const std::vector<LdtkLevel>& levels, absl::string_view name) {
  std::vector<LdtkLevel> named;
  for (const LdtkLevel& level : levels) {
    if (absl::EqualsIgnoreCase(level.path, name) || (*level.node)["iid"].text == name ||
        absl::EqualsIgnoreCase((*level.node)["identifier"].text, name)) {
      named.push_back(level);
    }
  }
  return named;
}

}  // namespace

std::vector<LdtkLevel> ListLevels(const Node& root) {
  if (root["levels"].null() && root["worlds"].null()) return {{&root, root["identifier"].text}};
  std::vector<LdtkLevel> levels;
  const auto add = [&](const Node& world, const std::string& prefix) {
    for (const Node& level : world["levels"].children) {
      levels.push_back({&level, prefix + level["identifier"].text});
    }
  };
  add(root, "");
  constexpr size_t kLongestWorldName = 128;
  for (const Node& world : root["worlds"].children) {
    add(world, world["identifier"].text.substr(0, kLongestWorldName) + "/");
  }
  return levels;
}

absl::StatusOr<std::vector<LdtkLevel>> ChooseLevels(const Node& root, Session& session) {
  const std::vector<LdtkLevel> levels = ListLevels(root);
  if (levels.empty()) return Invalid("the project has no levels");
  const ImportOptions& options = session.options();
  std::vector<std::string> wanted = options.levels;
  if (!options.level.empty()) wanted.insert(wanted.begin(), options.level);
  for (const std::string& layer : options.layers) {
    const size_t slash = layer.rfind('/');
    const bool names_level = slash != std::string::npos && layer.find_first_of("*?[") > slash;
    if (wanted.empty() && names_level) wanted = {layer.substr(0, slash)};
  }
  if (wanted.empty()) {
    if (levels.size() > 1) {
      session.Note("this is the first of ", levels.size(),
                   " levels; choose another with --level: ", LevelNames(levels));
    }
    return std::vector{levels[0]};
  }
  std::vector<LdtkLevel> chosen;
  for (const std::string& name : wanted) {
    const std::vector<LdtkLevel> named = LevelsNamed(levels, name);
    if (named.empty()) {
      return Invalid("there is no level ", Quoted(name), "; the levels are ", LevelNames(levels));
    }
    if (named.size() > 1) {
      return Invalid("level ", Quoted(name), " could be any of ", LevelNames(named));
    }
    if (std::ranges::count(chosen, named[0].node, &LdtkLevel::node) > 0) {
      return Invalid("level ", Quoted(named[0].path), " is named twice");
    }
    chosen.push_back(named[0]);
  }
  return chosen;
}

}  // namespace gridwend::importer
