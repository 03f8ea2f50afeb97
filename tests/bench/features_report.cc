#include <functional>

#include "absl/strings/match.h"
#include "core/query/questions.h"
#include "tests/bench/measure.h"
#include "tests/bench/query_variations.h"

namespace gridwend::bench {
namespace {

constexpr size_t kMatrixSide = 100;
constexpr size_t kUnitsInBatch = 1000;
constexpr size_t kFlowFields = 5;
constexpr int kWindowSide = 64;

// Some work, and how many queries it holds.
struct Measure {
  std::string name;
  size_t queries;
  std::function<void()> run;
};

// The measures of one level. They borrow it.
class LevelMeasures {
 public:
  LevelMeasures(const Level& level, const Settings& settings)
      : level_(level),
        settings_(settings),
        snapshot_(level.Build(settings.options)),
        workload_(MakeWorkload(level, snapshot_, level.rules.agents[0].name, settings.queries)) {}

  // The first is a plain path.
  std::vector<Measure> List() {
    std::vector<Measure> measures;
    const auto add = [&](const std::string& name, const auto& make) {
      const auto names_it = [&](const std::string& part) { return absl::StrContains(name, part); };
      if (measures.empty() || settings_.only.empty() ||
          std::ranges::any_of(settings_.only, names_it)) {
        measures.push_back(make());
        measures.back().name = name;
      }
    };
    for (const Variation& variation : Variations(settings_.skip_exact))
      add(variation.name, [&] { return Paths(snapshot_, Vary(snapshot_, workload_, variation)); });
    add("a batch that shares 999 occupied cells", [&] { return Batch(); });
    add("one more cost, dearer and rare", [&] { return WithRareCost(3); });
    add("one more cost, cheaper and rare", [&] { return WithRareCost(0.5); });
    add("100 x 100 matrix", [&] { return Matrix(); });
    add("dense flow, 64 x 64 window",
        [&] { return Flows(core::FindDenseFlow, true, workload_.trips.size()); });
    add("dense flow, whole", [&] { return Flows(core::FindDenseFlow, false, kFlowFields); });
    add("flow as a list, whole", [&] { return Flows(core::FindFlow, false, kFlowFields); });
    return measures;
  }

 private:
  Measure Paths(const core::Snapshot& snapshot, const std::vector<PathQuery>& queries,
                const Obstacles& shared = {}) {
    return {.queries = queries.size(), .run = [=, this] {
              const core::Scene scene = Require(core::Scene::With(snapshot, shared));
              for (const PathQuery& query : queries) Require(FindPath(scene, query, context_));
            }};
  }

  // Each unit stands at the start of a trip.
  Measure Batch() {
    std::vector<PathQuery> queries = Vary(snapshot_, workload_, {});
    queries.resize(std::min(queries.size(), kUnitsInBatch));
    Obstacles units;
    for (const PathQuery& query : queries) units.occupied.push_back(Rect::Of(query.start));
    std::mt19937 random(1);
    while (units.occupied.size() < kUnitsInBatch)
      units.occupied.push_back(Rect::Of(RandomCell(snapshot_, random)));
    return Paths(snapshot_, queries, units);
  }

  // One in 10,000 of the cells that the agent can cross gets a new terrain, which costs that many
  // times its cheapest.
  Measure WithRareCost(double times) {
    constexpr char kSymbol = '?';
    constexpr int kCellsForEach = 10'000;
    const core::Mobility mobility(level_.world, level_.rules, level_.rules.agents[0]);
    Rules rules = level_.rules;
    rules.terrains.push_back({"rare", {kSymbol}});
    rules.agents[0].costs["rare"] = times * mobility.cheapest;
    Grid grid = level_.world.ToGrid();
    std::mt19937 random(1);
    for (char& cell : grid.cells) {
      if (mobility.cost_of_symbol[cell] != core::kInfinity && random() % kCellsForEach == 0)
        cell = kSymbol;
    }
    return Paths(Level(level_.name, grid, rules).Build(settings_.options),
                 Vary(snapshot_, workload_, {}));
  }

  const Trip& TripAt(size_t index, size_t count) const {
    return workload_.trips[index * workload_.trips.size() / count];
  }

  Measure Matrix() {
    MatrixQuery query = {.mover = {.agent = workload_.agent}};
    for (size_t i = 0; i < kMatrixSide; ++i) {
      query.starts.push_back(TripAt(i, kMatrixSide).start);
      query.goals.push_back(TripAt(i, kMatrixSide).goal);
    }
    return {.queries = 1,
            .run = [=, this] { Require(FindCostMatrix(snapshot_, query, context_)); }};
  }

  // Toward a trip's goal. A window lies round its start.
  template <typename Answer, typename Query>
  Measure Flows(absl::StatusOr<Answer> (*find)(const core::Scene&, const Query&,
                                               core::QueryContext&),
                bool has_window, size_t count) {
    return {.queries = count, .run = [=, this] {
              for (size_t i = 0; i < count; ++i) {
                const Trip& trip = TripAt(i, count);
                Query query = {.mover = {.agent = workload_.agent}, .goals = {Rect::Of(trip.goal)}};
                if (has_window) query.window = SquareRound(trip.start, kWindowSide);
                Require(find(snapshot_, query, context_));
              }
            }};
  }

  const Level& level_;
  const Settings& settings_;
  const core::Snapshot snapshot_;
  const Workload workload_;
  core::ScratchPool pool_;
  core::QueryContext context_{pool_};
};

// In microseconds of CPU time a query.
double TimeOf(const Measure& measure) {
  return CpuTime(measure.run) / static_cast<double>(measure.queries);
}

// A machine's speed may swing, so each round lies between two of plain paths.
std::string Describe(const Measure& measure, const Measure& plain, int rounds) {
  if (measure.queries == 0) return "-";
  std::vector<double> times;
  std::vector<double> ratios;
  for (int round = 0; round < rounds; ++round) {
    const double before = TimeOf(plain);
    times.push_back(TimeOf(measure));
    ratios.push_back(2 * times.back() / (before + TimeOf(plain)));
  }
  return Fixed(Median(times), 1) + " (" + Fixed(Median(ratios), 2) + ")";
}

}  // namespace

void ReportFeatures(const Settings& settings) {
  PinToOneCore();
  std::vector<std::vector<std::string>> rows = {{"query"}};
  for (const Level& level : LoadLevels(settings)) {
    LevelMeasures of_level(level, settings);
    const std::vector<Measure> measures = of_level.List();
    rows[0].push_back(level.name);
    for (size_t i = 0; i < measures.size(); ++i) {
      if (rows.size() == i + 1) rows.push_back({measures[i].name});
      rows[i + 1].push_back(Describe(measures[i], measures[0], settings.rounds));
    }
  }
  PrintTable("Mean microseconds a query, and in brackets as plain paths:", rows);
}

}  // namespace gridwend::bench
