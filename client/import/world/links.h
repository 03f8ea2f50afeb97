#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/import/base/files.h"
#include "client/import/rules/mapping.h"
#include "client/import/scene/scene.h"

namespace gridwend::importer {

// The value of the property that the entry goes by. Empty if the entry makes no link of it.
absl::string_view SourceText(const LinkMatch& entry, const Tile& tile);

// What an object says under one entry of "links".
struct Lead {
  const LinkMatch* entry = nullptr;
  // The objects that the entry's property refers to, or else its text.
  std::vector<Reference> references;
  std::string text;
  // Where its own properties overrule the entry.
  std::optional<double> cost;
  std::optional<bool> two_way;
  std::optional<std::vector<std::string>> agents;

  // Fails if a property has no such value as it needs.
  static absl::StatusOr<Lead> Of(const LinkMatch& entry, const Tile& tile, const Rules& rules);
};

// An object that a link may start or end at. It outlives its scene.
struct Marker {
  // It may be off the map.
  Point cell;
  std::string id;
  std::string name;
  std::string class_name;
  std::vector<Lead> leads;
  // Empty on a map of one floor.
  absl::string_view floor_name;

  // For people, such as: object 7 "Gate" at 3,4@1 in roof.tmx.
  std::string Describe() const;
};

// The links between the markers of all floors. One that leads nowhere is noted.
absl::StatusOr<std::vector<Link>> JoinMarkers(const std::vector<Marker>& markers, const Grid& grid,
                                              Session& session);

}  // namespace gridwend::importer
