#include "client/import/scene/scene.h"

#include <fnmatch.h>

#include <algorithm>
#include <cmath>

#include "absl/strings/match.h"
#include "client/import/base/text.h"

namespace gridwend::importer {
namespace {

absl::string_view FirstGiven(const Tile& tile, std::string Traits::*field) {
  for (const Traits* source : tile.traits) {
    if (source != nullptr && !(source->*field).empty()) return source->*field;
  }
  return {};
}

}  // namespace

void Traits::AddItem(const std::string& property, absl::string_view item) {
  std::string& value = properties[property];
  if (!item.empty()) absl::StrAppend(&value, value.empty() ? "" : ",", item);
}

absl::string_view Tile::Name() const { return FirstGiven(*this, &Traits::name); }

absl::string_view Tile::ClassName() const { return FirstGiven(*this, &Traits::class_name); }

const std::string* Tile::Property(absl::string_view name) const {
  for (const Traits* source : traits) {
    if (source == nullptr) continue;
    const auto found = source->properties.find(name);
    if (found != source->properties.end()) return &found->second;
  }
  return nullptr;
}

absl::string_view Tile::Text(absl::string_view name) const {
  const std::string* value = name.empty() ? nullptr : Property(name);
  return value == nullptr ? "" : Trim(*value);
}

std::vector<Reference> Tile::References(absl::string_view name) const {
  std::vector<Reference> found;
  for (const Traits* source : traits) {
    if (source == nullptr || !source->properties.contains(name)) continue;
    for (auto [next, end] = source->references.equal_range(name); next != end; ++next)
      found.push_back(next->second);
    break;
  }
  return found;
}

Point Layer::ShiftInCells(double unit, Vec further) const {
  const auto whole = [&](double length) {
    constexpr double kFarthest = 1 << 28;
    const double cells = std::ceil(std::min(std::abs(length / unit), kFarthest) - 0.5 - 1e-9);
    return static_cast<int>(length < 0 ? -cells : cells);
  };
  return {whole(offset.x + further.x), whole(offset.y + further.y)};
}

int64_t Layer::CountFilled() const {
  int64_t count = std::ssize(objects);
  for (const Block& block : blocks) {
    count += std::ssize(block.cells) - std::count(block.cells.begin(), block.cells.end(), 0U);
  }
  return count;
}

bool Layer::Answers(const std::string& wanted, bool with_wildcards) const {
  constexpr int kLikeAPath = FNM_CASEFOLD | FNM_PATHNAME | FNM_LEADING_DIR;
  for (absl::string_view rest = path;;) {
    if (absl::StartsWithIgnoreCase(rest, wanted) &&
        (rest.size() == wanted.size() || rest[wanted.size()] == '/')) {
      return true;
    }
    if (with_wildcards && fnmatch(wanted.c_str(), rest.data(), kLikeAPath) == 0) return true;
    const size_t slash = rest.find('/');
    if (slash == absl::string_view::npos) return false;
    rest.remove_prefix(slash + 1);
  }
}

bool IsTrue(absl::string_view value) {
  value = Trim(value);
  return value == "1" || absl::EqualsIgnoreCase(value, "true");
}

bool IsFalse(absl::string_view value) {
  value = Trim(value);
  return value == "0" || absl::EqualsIgnoreCase(value, "false");
}

}  // namespace gridwend::importer
