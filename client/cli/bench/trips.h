#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "gridwend/client.h"

namespace gridwend::cli {

// Starts and their goals.
using Trips = std::vector<std::pair<Point, Point>>;

// Each start is any open position of any floor, and its goal any that it can reach.
absl::StatusOr<Trips> RandomTrips(Client& client, const MapDescription& map,
                                  const std::string& agent, uint64_t seed);

absl::StatusOr<Trips> TripsInFile(const std::string& file);

}  // namespace gridwend::cli
