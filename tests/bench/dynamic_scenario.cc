#include "tests/bench/dynamic_scenario.h"

#include <algorithm>
#include <fstream>

namespace gridwend::bench {
namespace {

class WordReader {
 public:
  explicit WordReader(const std::filesystem::path& path) : path_(path), file_(path) {}

  template <typename T = int>
  T Next() {
    T value{};
    Expect(static_cast<bool>(file_ >> value));
    return value;
  }
  // Skips all up to `word`, and that too.
  WordReader& After(const std::string& word) {
    while (Next<std::string>() != word) continue;
    return *this;
  }
  bool AtEnd() { return (file_ >> std::ws).eof(); }
  void Expect(bool holds) const {
    if (!holds) throw std::runtime_error("cannot read " + path_ + " in the dynamic track's format");
  }

 private:
  std::string path_;
  std::ifstream file_;
};

Grid ReadSides(WordReader& words) {
  const int height = words.After("height").Next();
  const int width = words.After("width").Next();
  words.Expect(std::min(width, height) > 0 && std::max(width, height) <= core::kMaxMapSide);
  return {.width = width, .height = height};
}

std::vector<Grid> ReadPatches(WordReader words) {
  std::vector<Grid> patches;
  for (int left = words.After("patches").Next(); left > 0; --left) {
    Grid& patch = patches.emplace_back(ReadSides(words));
    words.After("map");
    for (int row = 0; row < patch.height; ++row) patch.cells += words.Next<std::string>();
    words.Expect(std::ssize(patch.cells) == int64_t{patch.width} * patch.height);
  }
  return patches;
}

}  // namespace

DynamicScenario DynamicScenario::Read(const std::filesystem::path& path) {
  WordReader words(path);
  Grid start = ReadSides(words);
  start.cells.assign(static_cast<size_t>(start.width) * start.height, '.');
  std::vector<Grid> patches =
      ReadPatches(WordReader(path.parent_path() / words.After("patch").Next<std::string>()));
  std::vector<Round> rounds(1);
  for (words.After("commands"); !words.AtEnd();) {
    const char command = words.Next<char>();
    words.Next();  // Its bucket.
    if (command == 'Q') {
      rounds.back().trips.push_back({{words.Next(), words.Next()},
                                     {words.Next(), words.Next()},
                                     std::max(0.0, words.Next<double>())});
      continue;
    }
    if (!rounds.back().trips.empty()) rounds.emplace_back();
    rounds.back().patches.push_back({words.Next<size_t>(), {words.Next(), words.Next()}});
    words.Expect(command == 'P' && rounds.back().patches.back().index < patches.size());
  }
  return {std::move(start), std::move(patches), std::move(rounds)};
}

}  // namespace gridwend::bench
