#pragma once

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace gridwend::importer {

// Some of a cell's sides: a bit for each of eight directions, clockwise from the east.
using Sides = uint8_t;

// The side that faces the cell whose centre lies that way. y runs down.
Sides SideToward(double x, double y);

// Reads words such as "north, south-east", "up left" or "NE". Empty text and "none" are no side.
absl::StatusOr<Sides> ParseSides(absl::string_view text);

std::string NameSides(Sides sides);

}  // namespace gridwend::importer
