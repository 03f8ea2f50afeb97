#pragma once

#include <filesystem>
#include <random>
#include <string>
#include <vector>

#include "core/query/questions.h"
#include "gridwend/types.h"
#include "tests/bench/settings.h"

namespace gridwend::bench {

struct Level {
  Level(std::string level_name, const Grid& grid, const Rules& level_rules);

  core::Snapshot Build(const BuildOptions& options, int threads = 1) const;

  std::string name;
  core::World world;
  Rules rules;
  // Empty if the level has none, or if its lengths do not hold under `rules`.
  std::filesystem::path scenario;
};

// The levels that the settings name, with the `.map` files of a folder in order of name.
std::vector<Level> LoadLevels(const Settings& settings);

struct Trip {
  Point start;
  Point goal;
  double optimum = 0;
};

// Trips that have a path. The warm-up ones are others, run first and not timed.
struct Workload {
  std::string level;
  std::string agent;
  std::vector<Trip> warm_up;
  std::vector<Trip> trips;

  PathQuery QueryFor(const Trip& trip) const {
    return {.mover = {.agent = agent},
            .start = trip.start,
            .goals = {Rect::Of(trip.goal)},
            .shape = PathShape::kCorners};
  }
};

// Up to `count` trips, spread evenly over the level's scenario, or else between seeded random
// positions, with their optima from exact search.
Workload MakeWorkload(const Level& level, const core::Snapshot& snapshot, const std::string& agent,
                      int count);

struct Timings {
  // For each trip: microseconds, and percent above the optimum.
  std::vector<double> times;
  std::vector<double> excesses;
};

// Times each trip from the query to the finished path in memory.
Timings RunTrips(const core::Snapshot& snapshot, const Workload& workload, PathShape shape,
                 bool exact = false);

Point RandomCell(const core::Snapshot& snapshot, std::mt19937& random);

}  // namespace gridwend::bench
