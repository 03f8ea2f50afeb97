#include "client/cli/bench/trips.h"

#include <algorithm>
#include <random>
#include <set>
#include <unordered_map>

#include "client/cli/render/tiling.h"
#include "client/cli/route.h"
#include "core/base/status_macros.h"
#include "core/grid/rules.h"
#include "gridwend/import.h"

namespace gridwend::cli {
namespace {

constexpr int kRandomBenchQueries = 10'000;

// One agent's regions on every floor, and the links between them.
class RegionGraph {
 public:
  void AddFloor(Inspection floor) {
    // From here on a value is an index of `regions_`, whose first is for closed positions.
    std::unordered_map<uint32_t, uint32_t> indexes;
    for (int cell = 0; cell < std::ssize(floor.values); ++cell) {
      uint32_t& value = floor.values[cell];
      if (value == 0) continue;
      const auto [known, is_new] = indexes.try_emplace(value, regions_.size());
      if (is_new) regions_.push_back({.window = floor.window});
      value = known->second;
      regions_[value].cells.push_back(cell);
    }
    floors_.push_back(std::move(floor));
  }

  void AddLink(const Link& link) {
    const uint32_t from = RegionAt(link.from);
    const uint32_t to = RegionAt(link.to);
    if (from == 0 || to == 0) return;
    regions_[from].leads_to.insert(to);
    if (link.two_way) regions_[to].leads_to.insert(from);
  }

  absl::StatusOr<Trips> PickTrips(uint64_t seed) const {
    Choice all;
    for (uint32_t region = 1; region < regions_.size(); ++region) Add(region, all);
    if (all.empty()) return absl::InvalidArgumentError("the agent fits nowhere on the map");
    std::mt19937_64 random(seed);
    Trips trips(kRandomBenchQueries);
    for (auto& [start, goal] : trips) {
      start = Pick(all, random());
      goal = Pick(ReachFrom(RegionAt(start)), random());
    }
    return trips;
  }

 private:
  struct Region {
    Rect window;
    // Indexes into that window.
    std::vector<int> cells;
    std::set<uint32_t> leads_to;
  };
  // Regions, each after the count of positions up to its end.
  using Choice = std::vector<std::pair<uint64_t, uint32_t>>;

  // 0 off the map, which may have been replaced between calls.
  uint32_t RegionAt(Point at) const {
    if (at.floor >= std::ssize(floors_) || !Holds(floors_[at.floor].window, at)) return 0;
    return floors_[at.floor].values[at.y * floors_[at.floor].window.width + at.x];
  }

  void Add(uint32_t region, Choice& choice) const {
    choice.emplace_back((choice.empty() ? 0 : choice.back().first) + regions_[region].cells.size(),
                        region);
  }

  Choice ReachFrom(uint32_t first) const {
    Choice reach;
    std::vector<bool> seen(regions_.size());
    seen[first] = true;
    Add(first, reach);
    for (size_t i = 0; i < reach.size(); ++i) {
      for (const uint32_t next : regions_[reach[i].second].leads_to) {
        if (!seen[next]) Add(next, reach);
        seen[next] = true;
      }
    }
    return reach;
  }

  Point Pick(const Choice& choice, uint64_t random) const {
    const uint64_t nth = random % choice.back().first;
    const auto [end, index] =
        *std::ranges::upper_bound(choice, nth, {}, &Choice::value_type::first);
    const Region& region = regions_[index];
    const int cell = region.cells[end - 1 - nth];
    return {cell % region.window.width, cell / region.window.width, region.window.floor};
  }

  std::vector<Inspection> floors_;
  std::vector<Region> regions_ = std::vector<Region>(1);
};

}  // namespace

absl::StatusOr<Trips> RandomTrips(Client& client, const MapDescription& map,
                                  const std::string& agent, uint64_t seed) {
  const MapInfo& info = map.info;
  std::vector<Rect> floors = {{0, 0, info.width, info.height}};
  for (const FloorInfo& floor : info.upper_floors) {
    floors.push_back({0, 0, floor.width, floor.height, static_cast<int>(floors.size())});
  }
  RegionGraph graph;
  for (const Rect& floor : floors) {
    GRIDWEND_ASSIGN_OR_RETURN(Inspection regions,
                              client.InspectMap(info.name, {agent, InspectLayer::kRegions, floor}));
    graph.AddFloor(std::move(regions));
  }
  if (info.links > 0) {
    GRIDWEND_ASSIGN_OR_RETURN(const Agent mover, core::AgentOf(map.rules, {.agent = agent}));
    GRIDWEND_ASSIGN_OR_RETURN(const MapContents contents, client.DownloadMap(info.name));
    for (const Link& link : contents.grid.links) {
      if (MayTake(mover, link)) graph.AddLink(link);
    }
  }
  return graph.PickTrips(seed);
}

absl::StatusOr<Trips> TripsInFile(const std::string& file) {
  GRIDWEND_ASSIGN_OR_RETURN(const std::vector<QueryLine> lines, ReadQueries(file));
  Trips trips;
  for (const QueryLine& line : lines) {
    if (!line.query.ok()) return line.query.status();
    trips.emplace_back(line.query->start, line.query->goal);
  }
  if (trips.empty()) return absl::InvalidArgumentError("--queries \"" + file + "\" has no queries");
  return trips;
}

}  // namespace gridwend::cli
