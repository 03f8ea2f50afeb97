#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "core/base/text.h"
#include "gridwend/queries.h"

// Reading the values of arguments. An error says what would be right, as in "must be X,Y"; the
// caller puts the argument and its value in front.
namespace gridwend::cli {

absl::Status Parse(const std::string& text, std::string& value);
absl::Status Parse(const std::string& text, int& value);
absl::Status Parse(const std::string& text, uint64_t& value);
// A finite number.
absl::Status Parse(const std::string& text, double& value);
// Seconds, or a number with its unit, such as 250ms or 1h30m. Not negative.
absl::Status Parse(const std::string& text, absl::Duration& value);
// X,Y, and @FLOOR unless that is 0
absl::Status Parse(const std::string& text, Point& value);
// X,Y or X,Y,W,H, and likewise
absl::Status Parse(const std::string& text, Rect& value);
// RECT=FACTOR
absl::Status Parse(const std::string& text, AvoidedArea& value);
// SIZE:TERRAIN=COST,TERRAIN=COST...
absl::Status Parse(const std::string& text, Agent& value);
// RECT=TERRAIN
absl::Status Parse(const std::string& text, CellEdit& value);

template <typename T>
absl::Status Parse(const std::string& text, std::optional<T>& value) {
  return Parse(text, value.emplace());
}

template <typename T>
absl::Status Parse(const std::string& text, std::vector<T>& values) {
  return Parse(text, values.emplace_back());
}

// Takes one value of an argument.
using Parser = std::function<absl::Status(const std::string& text)>;

// Parses into `target`. A vector gains an element with each value.
template <typename T>
Parser Into(T& target) {
  return [&target](const std::string& text) { return Parse(text, target); };
}

// Parses a number into `target`, and holds it to a range.
Parser Between(auto& target, auto least, auto most) {
  return [&target, least, most](const std::string& text) {
    absl::Status status = Parse(text, target);
    if (!status.ok() || (target >= least && target <= most)) return status;
    return Invalid("must be from ", least, " to ", most);
  };
}

// Parses a number of at least 0 into `target`.
template <typename T>
Parser NotNegative(T& target) {
  return [&target](const std::string& text) {
    const absl::Status status = Parse(text, target);
    return status.ok() && target < 0 ? Invalid("must be at least 0") : status;
  };
}

// Parses the name of a map on the server, for a command that cannot take a file.
Parser ServerMap(std::string& name);
inline bool NamesAFile(const std::string& name) { return name.find('/') != std::string::npos; }

// Sets `target` to the choice that the value names.
template <typename T>
Parser OneOf(T& target, std::vector<std::pair<std::string, T>> choices) {
  return [&target, choices = std::move(choices)](const std::string& text) {
    std::string names;
    for (const auto& [name, choice] : choices) {
      if (name == text) {
        target = choice;
        return absl::OkStatus();
      }
      names += (names.empty() ? "" : ", ") + name;
    }
    return Invalid("must be one of " + names);
  };
}

}  // namespace gridwend::cli
