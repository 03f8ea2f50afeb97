// Makes each map's cells into other worlds, and times those beside the plain map.

#include <algorithm>
#include <cmath>
#include <optional>
#include <random>
#include <stdexcept>

#include "absl/strings/str_cat.h"
#include "core/query/questions.h"
#include "tests/bench/editor.h"
#include "tests/bench/measure.h"
#include "tests/bench/settings.h"
#include "tests/bench/workload.h"

namespace gridwend::bench {
namespace {

constexpr int kFloorsAcross = 4;
constexpr int kStairs = 20;
// These two are for 1024 x 1024 cells, and keep their density on other maps.
constexpr int kShortLinks = 10'000;
constexpr int kFences = 50'000;
constexpr int kLongestShortLink = 16;
constexpr int kTeleporters = 200;
// Exact search is slow, so it checks only so many trips.
constexpr int kCheckedTrips = 10;

// Links have open ends, and whole costs from 1 to 16.
class WorldMaker {
 public:
  explicit WorldMaker(const Level& level)
      : plain_(level.world.ToGrid()), mobility_(level.world, level.rules, level.rules.agents[0]) {}

  const Grid& plain() const { return plain_; }

  Grid Hexagons() const {
    Grid grid = plain_;
    grid.kind = GridKind::kHexOddR;
    return grid;
  }

  // The map in 16 parts, with stairs from each to the next.
  Grid Floors() {
    const int width = plain_.width / kFloorsAcross;
    const int height = plain_.height / kFloorsAcross;
    Grid grid = {width, height};
    for (int floor = 0; floor < kFloorsAcross * kFloorsAcross; ++floor) {
      std::string& cells =
          floor == 0 ? grid.cells : grid.upper_floors.emplace_back(Floor{width, height}).cells;
      for (int y = floor / kFloorsAcross * height, end = y + height; y < end; ++y)
        cells.append(plain_.cells,
                     static_cast<size_t>(y) * plain_.width + floor % kFloorsAcross * width, width);
      for (int i = 0; floor > 0 && i < kStairs; ++i)
        AddLink(grid, OpenCell(grid, grid.bounds(floor - 1)), grid.bounds(floor), true);
    }
    return grid;
  }

  // Unless the links are `shortcuts`, each costs its length more.
  Grid LinksAndFences(bool shortcuts) {
    Grid grid = Fences();
    for (int i = 0; i < Share() * kShortLinks; ++i) {
      const Point from = OpenCell(grid, grid.bounds());
      const int left = std::max(from.x - kLongestShortLink, 0);
      const int top = std::max(from.y - kLongestShortLink, 0);
      AddLink(grid, from,
              {left, top, std::min(from.x + kLongestShortLink + 1, grid.width) - left,
               std::min(from.y + kLongestShortLink + 1, grid.height) - top},
              i % 2 == 0);
    }
    for (Link& link : grid.links) {
      const core::Coord span = {link.to.x - link.from.x, link.to.y - link.from.y};
      if (!shortcuts)
        link.cost += std::ceil(mobility_.lattice.OpenLength(span) * mobility_.cheapest);
    }
    return grid;
  }

  // They come in runs of up to 9.
  Grid Fences() {
    Grid grid = plain_;
    while (static_cast<double>(grid.fences.size()) < Share() * kFences) {
      Point at = OpenCell(grid, grid.bounds());
      const int down = Below(2);
      for (int i = Below(9); i >= 0 && at.x + 1 < grid.width && at.y + 1 < grid.height; --i) {
        grid.fences.push_back({at, {at.x + down, at.y + 1 - down}});
        at = {at.x + 1 - down, at.y + down};
      }
    }
    return grid;
  }

  Grid Teleporters() {
    Grid grid = plain_;
    for (int i = 0; i < kTeleporters; ++i)
      AddLink(grid, OpenCell(grid, grid.bounds()), grid.bounds(), true);
    return grid;
  }

 private:
  double Share() const { return static_cast<double>(plain_.cells.size()) / (1024 * 1024); }
  int Below(int count) { return static_cast<int>(random_() % count); }

  // Any cell of the area, if it has too few open ones.
  Point OpenCell(const Grid& grid, const Rect& area) {
    for (int tries = 1000;; --tries) {
      const Point cell = {area.x + Below(area.width), area.y + Below(area.height), area.floor};
      if (tries == 0 || mobility_.cost_of_symbol[grid.at(cell)] != core::kInfinity) return cell;
    }
  }

  void AddLink(Grid& grid, Point from, const Rect& area, bool two_way) {
    const Point to = OpenCell(grid, area);
    if (to != from)
      grid.links.push_back({absl::StrCat(grid.links.size()), from, to, 1.0 + Below(16), two_way});
  }

  Grid plain_;
  core::Mobility mobility_;
  std::mt19937 random_{1};
};

// Trips between seeded random positions, which have a path.
Workload DrawWorldTrips(const Level& level, const core::Snapshot& snapshot, int count) {
  core::ScratchPool pool;
  core::QueryContext context(pool);
  Workload workload = {level.name, level.rules.agents[0].name};
  std::mt19937 random(1);
  for (int tries = 0; std::ssize(workload.trips) < count; ++tries) {
    if (tries > 1000 * count) throw std::runtime_error(level.name + " has too few paths");
    Trip trip = {RandomCell(snapshot, random), RandomCell(snapshot, random)};
    PathQuery query = workload.QueryFor(trip);
    trip.optimum = Require(FindPath(snapshot, query, context)).cost;
    if (trip.optimum == 0) continue;
    query.exact = true;
    if (std::ssize(workload.trips) < kCheckedTrips &&
        std::abs(Require(FindPath(snapshot, query, context)).cost / trip.optimum - 1) > 1e-5) {
      throw std::runtime_error(absl::StrCat(level.name, ": the path from ", ToString(trip.start),
                                            " to ", ToString(trip.goal), " is not optimal"));
    }
    (5 * workload.warm_up.size() < workload.trips.size() ? workload.warm_up : workload.trips)
        .push_back(trip);
  }
  return workload;
}

// Takes each of some links away, and puts it back.
std::vector<double> TimeLinkEdits(core::Snapshot snapshot, int count) {
  std::vector<Link> links = snapshot.world().ListLinks();
  std::ranges::shuffle(links, std::mt19937(1));
  links.resize(std::min<size_t>(links.size(), count / 2));
  std::vector<double> times;
  for (const Link& link : links) {
    for (const core::WorldChange& change :
         {core::WorldChange{.unlink = {link.name}}, {.links = {link}}})
      times.push_back(
          Time([&] { snapshot = Require(snapshot.WithChange(change, {.threads = 1})); }));
  }
  return times;
}

struct WorldFigures {
  Level level;
  std::optional<core::Snapshot> snapshot;
  Workload workload;
  double build = 0;
  // By round.
  std::vector<double> paths;
  std::vector<double> median_edits;
  std::vector<double> mean_edits;
  std::vector<double> link_edits;
};

}  // namespace

void ReportWorlds(const Settings& settings) {
  std::vector<std::vector<std::string>> rows = {{"map", "world", "build ms", "MB", "path", "x",
                                                 "edit median", "x", "edit mean", "x",
                                                 "link edit"}};
  for (const Level& level : LoadLevels(settings)) {
    WorldMaker maker(level);
    std::vector<WorldFigures> worlds = {
        {{"plain", maker.plain(), level.rules}},
        {{"hexagons", maker.Hexagons(), level.rules}},
        {{"floors", maker.Floors(), level.rules}},
        {{"fences", maker.Fences(), level.rules}},
        {{"dear links, fences", maker.LinksAndFences(false), level.rules}},
        {{"cheap links, fences", maker.LinksAndFences(true), level.rules}},
        {{"teleporters", maker.Teleporters(), level.rules}}};
    for (WorldFigures& world : worlds) {
      world.build = Time([&] { world.snapshot = world.level.Build(settings.options); });
      world.workload = DrawWorldTrips(world.level, *world.snapshot, settings.queries);
    }
    for (int round = 0; round < settings.rounds; ++round) {
      for (WorldFigures& world : worlds) {
        world.paths.push_back(
            Mean(RunTrips(*world.snapshot, world.workload, PathShape::kCorners).times));
        const std::vector<double> edits = TimeEdits(*world.snapshot, settings.queries);
        world.median_edits.push_back(Median(edits));
        world.mean_edits.push_back(Mean(edits));
        world.link_edits.push_back(Median(TimeLinkEdits(*world.snapshot, settings.queries / 5)));
      }
    }
    for (const WorldFigures& world : worlds) {
      rows.push_back({level.name, world.level.name, Fixed(world.build / 1000, 0),
                      Fixed(static_cast<double>(world.snapshot->CountBytes()) / 1e6, 1)});
      for (const auto times :
           {&WorldFigures::paths, &WorldFigures::median_edits, &WorldFigures::mean_edits}) {
        rows.back().push_back(Fixed(Median(world.*times), 0));
        rows.back().push_back(Fixed(Median(world.*times) / Median(worlds[0].*times), 1));
      }
      rows.back().push_back(Fixed(Median(world.link_edits), 0));
    }
  }
  PrintTable("Microseconds for a path and a one-cell edit, and how many times the plain map's:",
             rows);
}

}  // namespace gridwend::bench
