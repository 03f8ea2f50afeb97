#include <algorithm>

#include "absl/strings/str_cat.h"
#include "core/grid/block_tree.h"
#include "core/hierarchy/agent_layer.h"
#include "tests/bench/generator.h"
#include "tests/bench/measure.h"
#include "tests/bench/workload.h"

namespace gridwend::bench {
namespace {

// Exact search finds each trip's optimum, which is slow on these maps.
constexpr int kMostHardTrips = 100;
constexpr int kRandomCells = 40;
constexpr int kTopLevels = 3;
constexpr int kBusyCellsOfASeam = 2;

// How many of the workload's paths pass each cell, row by row.
std::vector<int> CountTraffic(const core::Snapshot& snapshot, const Workload& workload) {
  const core::Box bounds = snapshot.world().bounds();
  std::vector<int> traffic(bounds.area());
  core::ScratchPool pool;
  core::QueryContext context{pool};
  for (const Trip& trip : workload.trips) {
    PathQuery query = workload.QueryFor(trip);
    query.shape = PathShape::kCells;
    const Path path = Require(FindPath(snapshot, query, context));
    for (const Point cell : path.points) ++traffic[cell.y * bounds.width + cell.x];
  }
  return traffic;
}

// Of each of the top seams: both ends, where it meets a higher seam or the map's edge, and its
// busiest cells. Each comes with a cell beside it.
void AddSeamCells(const core::BlockLayout& layout, const core::Box& range, int levels,
                  const std::vector<int>& traffic, std::vector<core::Coord>& cells) {
  if (levels == 0 || core::IsLeaf(range)) return;
  const core::Cut cut = layout.CutOf(range);
  const int side = cut.SeamSide(0);
  const core::Box line = core::SideOf(layout.AreaOf(cut.Half(range, 0)), side);
  std::vector<core::Coord> seam(line.area());
  for (int i = 0; i < line.area(); ++i) seam[i] = line.origin() + core::Along(side) * i;
  std::swap(seam[1], seam.back());
  const int width = layout.AreaOf(layout.blocks()).width;
  std::ranges::stable_sort(seam.begin() + 2, seam.end(), std::greater(),
                           [&](core::Coord cell) { return traffic[cell.y * width + cell.x]; });
  seam.resize(std::min<size_t>(seam.size(), 2 + kBusyCellsOfASeam));
  for (const core::Coord cell : seam) {
    for (const core::Coord tried : {cell, cell + core::kAcross[side]}) {
      if (std::ranges::find(cells, tried) == cells.end()) cells.push_back(tried);
    }
  }
  for (const int half : {0, 1})
    AddSeamCells(layout, cut.Half(range, half), levels - 1, traffic, cells);
}

// An edit of one cell, and the one that undoes it.
struct CellTrial {
  double slower() const { return std::ranges::max(microseconds); }

  core::Coord cell;
  std::array<char, 2> symbols{};
  std::array<double, 2> microseconds{};
  bool is_confirmed = false;
};

// Each time includes freeing what the old version alone held.
void RunTrial(int rounds, core::Snapshot& snapshot, CellTrial& trial) {
  std::array<std::vector<double>, 2> times;
  for (int turn = 0; turn < 2 * rounds; ++turn) {
    const core::WorldChange change = {{{core::Box::Of(trial.cell), trial.symbols[turn % 2]}}};
    times[turn % 2].push_back(
        Time([&] { snapshot = Require(snapshot.WithChange(change, {.threads = 1})); }));
  }
  trial.microseconds = {Median(times[0]), Median(times[1])};
}

// Turns each cell into the cheapest terrain, the dearest and a wall.
std::vector<CellTrial> TryCells(const std::vector<core::Coord>& cells, core::Snapshot& snapshot) {
  const std::vector<Terrain> terrains = snapshot.rules().terrains;
  std::string symbols = terrains[0].symbols + terrains.end()[-2].symbols + terrains.back().symbols;
  symbols.erase(std::unique(symbols.begin(), symbols.end()), symbols.end());
  std::vector<CellTrial> trials;
  for (const core::Coord cell : cells) {
    const char own = snapshot.world().cells(0).At(cell);
    for (const char symbol : symbols) {
      if (symbol != own) RunTrial(1, snapshot, trials.emplace_back(CellTrial{cell, {symbol, own}}));
    }
  }
  return trials;
}

double MedianEdit(const std::vector<CellTrial>& trials) {
  std::vector<double> times;
  for (const CellTrial& trial : trials)
    times.insert(times.end(), trial.microseconds.begin(), trial.microseconds.end());
  return Median(times);
}

// The slowest is timed again until it stays so, lest one pause of the machine decide.
CellTrial FindWorst(int rounds, std::vector<CellTrial> trials, core::Snapshot& snapshot) {
  for (;;) {
    CellTrial& worst = *std::ranges::max_element(trials, {}, &CellTrial::slower);
    if (std::exchange(worst.is_confirmed, true)) return worst;
    RunTrial(rounds, snapshot, worst);
  }
}

std::vector<std::string> MeasureHardMap(const Settings& settings, const HardMap& map) {
  const Level level(map.name, map.grid, map.rules);
  std::optional<core::Snapshot> snapshot;
  std::vector<double> builds(settings.rounds);
  for (double& build : builds) {
    snapshot.reset();
    build = Time([&] { snapshot = level.Build(settings.options); });
  }
  const auto bytes = static_cast<double>(snapshot->CountBytes());
  const Workload workload = MakeWorkload(level, *snapshot, level.rules.agents[0].name,
                                         std::min(settings.queries, kMostHardTrips));
  const double path = Mean(RunTrips(*snapshot, workload, PathShape::kCorners).times);

  std::mt19937 random(settings.seed);
  std::vector<core::Coord> anywhere(std::min(settings.queries, kRandomCells));
  for (core::Coord& cell : anywhere) cell = snapshot->frame().Place(RandomCell(*snapshot, random));
  std::vector<core::Coord> at_seams;
  const core::BlockLayout layout = snapshot->layer(0).tree.layout();
  AddSeamCells(layout, layout.blocks(), kTopLevels, CountTraffic(*snapshot, workload), at_seams);
  std::vector<CellTrial> trials = TryCells(anywhere, *snapshot);
  const double median = MedianEdit(trials);
  const std::vector<CellTrial> seam_trials = TryCells(at_seams, *snapshot);
  trials.insert(trials.end(), seam_trials.begin(), seam_trials.end());
  const CellTrial worst = FindWorst(settings.rounds, trials, *snapshot);
  const int turn = worst.slower() == worst.microseconds[0] ? 0 : 1;
  return {map.name,
          std::to_string(map.grid.width),
          Fixed(Median(builds) / 1000, 0),
          Fixed(bytes / 1e6, 1),
          Fixed(path, 0),
          Fixed(median / 1000, 2),
          Fixed(MedianEdit(seam_trials) / 1000, 2),
          Fixed(worst.slower() / 1000, 2),
          Fixed(worst.slower() / Median(builds), 3),
          absl::StrCat(worst.cell.x, ",", worst.cell.y, " ", std::string{worst.symbols[1 - turn]},
                       " to ", std::string{worst.symbols[turn]})};
}

}  // namespace

void ReportHardMaps(const Settings& settings) {
  PinToOneCore();
  std::vector<std::vector<std::string>> rows = {{"map", "side", "build ms", "MB", "path us",
                                                 "median edit ms", "at top seams", "worst",
                                                 "worst / build", "the worst edit"}};
  for (const int side : settings.sides) {
    for (const HardMap& map : GenerateHardMaps(side, settings.seed))
      rows.push_back(MeasureHardMap(settings, map));
  }
  PrintTable("A build, a path and one-cell edits, on one thread:", rows);
}

}  // namespace gridwend::bench
