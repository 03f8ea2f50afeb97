#include "client/import/scene/claim.h"

#include <algorithm>
#include <initializer_list>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace gridwend::importer {
namespace {

using Words = std::initializer_list<absl::string_view>;

constexpr size_t kLongestJudgedName = 128;

bool IsAnyOf(absl::string_view word, Words words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

bool HasAnyOf(absl::string_view text, Words parts) {
  return std::any_of(parts.begin(), parts.end(),
                     [&](absl::string_view part) { return absl::StrContains(text, part); });
}

// "HouseWalls_layer 2" has the words "house" and "walls".
std::vector<std::string> WordsOf(absl::string_view name) {
  std::vector<std::string> words;
  char last = ' ';
  for (const char c : name.substr(name.size() - std::min(name.size(), kLongestJudgedName))) {
    if (absl::ascii_isalpha(c)) {
      const bool hump = absl::ascii_islower(last) && absl::ascii_isupper(c);
      if (hump || !absl::ascii_isalpha(last)) words.emplace_back();
      words.back() += absl::ascii_tolower(c);
    }
    last = c;
  }
  std::erase_if(words, [](const std::string& word) {
    return IsAnyOf(word, {"layer", "tile", "tiles", "objects", "terrain", "copy"});
  });
  return words;
}

Claim::Strength StrengthOfName(absl::string_view name, bool is_value) {
  const Words scenery = {"background", "bg",          "back",    "behind", "above",
                         "on",         "shadow",      "shadows", "decor",  "deco",
                         "decoration", "decorations", "details"};
  const std::vector<std::string> words = WordsOf(name);
  for (size_t i = words.size(); i-- > 0;) {
    const std::string& word = words[i];
    const absl::string_view before = i > 0 ? words[i - 1] : absl::string_view();
    const absl::string_view after = i + 1 < words.size() ? words[i + 1] : absl::string_view();
    if (IsAnyOf(word, {"walkable", "passable"}) && IsAnyOf(before, {"non", "not"}))
      return Claim::kBlocks;
    // The vaguer words count only at the end: "Outer wall" is one, and "Wall torches" are not.
    const bool wall = word.ends_with("walls") || (word == "wall" && (after.empty() || is_value));
    const bool blocks = HasAnyOf(word, {"collid", "collision", "colision", "obstacle"}) ||
                        (after.empty() && IsAnyOf(word, {"blocking", "blocked", "blockers", "solid",
                                                         "solids", "impassable", "unwalkable",
                                                         "nonwalkable", "barrier", "barriers"}));
    if (!wall && !blocks) continue;
    if (IsAnyOf(before, {"no", "non", "not", "without", "fake", "trigger"}) ||
        HasAnyOf(word, {"nocol", "noncol", "uncol"}) ||
        IsAnyOf(after, {"off", "false", "disabled", "free", "trigger", "triggers", "spawner"})) {
      return Claim::kOpen;
    }
    if (wall) {
      // "Walls level 2" stand on those below.
      if (IsAnyOf(before, scenery) || IsAnyOf(after, scenery) || after == "level")
        return Claim::kSilent;
      // A value is data, and never just art.
      return is_value ? Claim::kBlocks : Claim::kWallArt;
    }
    const bool alone =
        words.size() == 1 && IsAnyOf(word, {"collision", "collisions", "collider", "colliders"});
    return alone ? Claim::kAllCollisions : Claim::kBlocks;
  }
  return Claim::kSilent;
}

}  // namespace

Claim ClaimOf(const Tile& tile) {
  Claim claim;
  for (const absl::string_view name : {tile.ClassName(), tile.Name()}) {
    claim = std::max(claim, {StrengthOfName(name, tile.is_value), name});
  }
  const auto has_properties = [](const Traits* traits) {
    return traits != nullptr && !traits->properties.empty();
  };
  if (std::ranges::none_of(tile.traits, has_properties)) return claim;
  const auto ask = [&](Words properties, Claim::Strength if_true, Claim::Strength if_false) {
    for (const absl::string_view property : properties) {
      for (const char* verb : {"", "is", "is_", "has", "has_"}) {
        const std::string* value = tile.Property(absl::StrCat(verb, property));
        if (value == nullptr || !(IsTrue(*value) || IsFalse(*value))) continue;
        claim = std::max(claim, IsTrue(*value) ? Claim{if_true, property, "with a true"}
                                               : Claim{if_false, property, "with a false"});
      }
    }
  };
  ask({"collides", "collidable", "ge_collide", "block", "collide", "collision", "collisions",
       "collider", "blocked", "blocking", "solid", "solids", "impassable"},
      Claim::kBlocks, Claim::kOpen);
  ask({"wall", "walls", "obstacle", "obstacles"}, Claim::kBlocks, Claim::kSilent);
  ask({"walkable", "passable"}, Claim::kOpen, Claim::kBlocks);
  return claim;
}

bool HintsAtWalls(absl::string_view name) {
  return HasAnyOf(absl::AsciiStrToLower(name.substr(0, kLongestJudgedName)),
                  {"wall", "colli", "block", "solid", "obstac", "barrier", "passab", "passage",
                   "walk", "enter_", "exit_", "oneway", "one_way"});
}

}  // namespace gridwend::importer
