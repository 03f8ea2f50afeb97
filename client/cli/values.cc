#include "client/cli/values.h"

#include <cmath>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"

namespace gridwend::cli {
namespace {

absl::Status Require(bool holds, const char* what) {
  return holds ? absl::OkStatus() : Invalid("must be ", what);
}

// Empty unless the text is whole numbers with commas between.
std::vector<int> WholeNumbers(const std::string& text) {
  std::vector<int> numbers;
  for (const absl::string_view part : absl::StrSplit(text, ',')) {
    if (!absl::SimpleAtoi(part, &numbers.emplace_back())) return {};
  }
  return numbers;
}

std::pair<std::string, std::string> SplitOnce(const std::string& text, char separator) {
  return absl::StrSplit(text, absl::MaxSplits(separator, 1));
}

// The whole numbers before any @, and the floor after it.
absl::StatusOr<std::pair<std::vector<int>, int>> SplitFloor(const std::string& text) {
  const auto [numbers, after] = SplitOnce(text, '@');
  int floor = 0;
  if (numbers != text && (!absl::SimpleAtoi(after, &floor) || floor < 0)) {
    return Invalid("must have a floor of 0 or more after @, as in 3,4@2");
  }
  return std::pair(WholeNumbers(numbers), floor);
}

}  // namespace

absl::Status Parse(const std::string& text, std::string& value) {
  value = text;
  return absl::OkStatus();
}

absl::Status Parse(const std::string& text, int& value) {
  return Require(absl::SimpleAtoi(text, &value), "a whole number");
}

absl::Status Parse(const std::string& text, uint64_t& value) {
  return Require(absl::SimpleAtoi(text, &value), "a whole number, 0 or more");
}

absl::Status Parse(const std::string& text, double& value) {
  return Require(absl::SimpleAtod(text, &value) && std::isfinite(value), "a number");
}

absl::Status Parse(const std::string& text, absl::Duration& value) {
  return Require((absl::ParseDuration(text, &value) || absl::ParseDuration(text + "s", &value)) &&
                     value >= absl::ZeroDuration(),
                 "a time, such as 30 (seconds), 250ms or 1h30m");
}

absl::Status Parse(const std::string& text, Point& value) {
  GRIDWEND_ASSIGN_OR_RETURN(const auto place, SplitFloor(text));
  const auto& [numbers, floor] = place;
  if (numbers.size() == 2) value = {numbers[0], numbers[1], floor};
  return Require(numbers.size() == 2, numbers.size() == 3
                                          ? "X,Y, with any floor after @, such as 3,4@2"
                                          : "X,Y in whole numbers, such as 3,4");
}

absl::Status Parse(const std::string& text, Rect& value) {
  GRIDWEND_ASSIGN_OR_RETURN(auto place, SplitFloor(text));
  auto& [numbers, floor] = place;
  if (numbers.size() == 2) numbers.resize(4, 1);
  if (numbers.size() == 3)
    return Require(false, "X,Y or X,Y,W,H, with any floor after @, such as 3,4@2");
  if (numbers.size() != 4)
    return Require(false, "X,Y or X,Y,W,H in whole numbers, such as 3,4,2,2");
  value = {numbers[0], numbers[1], numbers[2], numbers[3], floor};
  return Require(value.width > 0 && value.height > 0, "at least 1 wide and 1 high");
}

absl::Status Parse(const std::string& text, AvoidedArea& value) {
  const auto [area, factor] = SplitOnce(text, '=');
  absl::Status status = Require(Parse(factor, value.factor).ok(), "RECT=FACTOR, such as 3,4,2,2=5");
  status.Update(Parse(area, value.area));
  return status;
}

absl::Status Parse(const std::string& text, Agent& value) {
  const auto [size, costs] = SplitOnce(text, ':');
  bool valid = Parse(size, value.size).ok();
  for (const absl::string_view entry : absl::StrSplit(costs, ',')) {
    const auto [terrain, cost] = SplitOnce(std::string{entry}, '=');
    valid = valid && !value.costs.contains(terrain) && Parse(cost, value.costs[terrain]).ok();
  }
  return Require(valid, "a size and each terrain's cost once, such as 2:ground=1,water=3");
}

absl::Status Parse(const std::string& text, CellEdit& value) {
  const auto [area, terrain] = SplitOnce(text, '=');
  value.terrain = terrain;
  absl::Status status = Require(!terrain.empty(), "RECT=TERRAIN, such as 3,4=wall");
  status.Update(Parse(area, value.area));
  return status;
}

Parser ServerMap(std::string& name) {
  return [&name](const std::string& text) {
    name = text;
    return Require(!NamesAFile(text),
                   "the name of a map on the server: with a slash it is a file, and this command "
                   "takes none there");
  };
}

}  // namespace gridwend::cli
