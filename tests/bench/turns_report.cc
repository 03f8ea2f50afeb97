// Turns and targets, each beside the query that it is held to.

#include <algorithm>
#include <functional>

#include "core/query/questions.h"
#include "tests/bench/generator.h"
#include "tests/bench/measure.h"
#include "tests/bench/workload.h"

namespace gridwend::bench {
namespace {

constexpr int kBoardSide = 128;
constexpr int kRectsInZone = 30;
constexpr int kTurnsOfAMarch = 20;

// A landscape of a tactics game's size, with one agent.
class Board {
 public:
  Board(const Settings& settings, GridKind kind, const Rules& rules)
      : settings_(settings), snapshot_(Build(settings, kind, rules)) {}

  // Stops and passes lie at random in the plain range.
  std::vector<std::string> Ranges(double budget) {
    std::vector<RangeQuery> plain;
    std::vector<RangeQuery> zoned;
    while (std::ssize(plain) < settings_.queries) {
      RangeQuery query = {.start = RandomCell(snapshot_, random_), .budget = budget};
      const std::vector<FieldCell> cells = Require(FindRange(snapshot_, query, context_)).cells;
      if (cells.empty()) continue;
      plain.push_back(query);
      for (int i = 0; i < 2 * kRectsInZone; ++i)
        (i % 2 == 0 ? query.stops : query.passes)
            .push_back(Rect::Of(cells[random_() % cells.size()].position));
      zoned.push_back(query);
    }
    return Compare(core::FindRange, plain, zoned);
  }

  // Each trip has the whole number of points that comes nearest to making it that many turns.
  std::vector<std::string> Marches(Overdraw overdraw) {
    std::vector<PathQuery> exact;
    std::vector<PathQuery> by_turns;
    for (int tries = 0; std::ssize(exact) < settings_.queries && tries < 1000 * settings_.queries;
         ++tries) {
      PathQuery query = {.start = RandomCell(snapshot_, random_),
                         .goals = {Rect::Of(RandomCell(snapshot_, random_))}};
      const double points =
          std::ceil(Require(FindPath(snapshot_, query, context_)).cost / kTurnsOfAMarch);
      if (points < 4) continue;
      PathQuery march = query;
      march.turn = points;
      march.overdraw = overdraw;
      if (std::abs(Require(FindPath(snapshot_, march, context_)).turns - kTurnsOfAMarch) > 2)
        continue;
      query.exact = true;
      exact.push_back(query);
      by_turns.push_back(march);
    }
    return Compare(core::FindPath, exact, by_turns);
  }

 private:
  static core::Snapshot Build(const Settings& settings, GridKind kind, const Rules& rules) {
    Grid grid = GenerateLandscape(kBoardSide, settings.seed);
    grid.kind = kind;
    return Level("board", grid, rules).Build(settings.options);
  }

  template <typename Query>
  std::vector<std::string> Compare(const auto& ask, const std::vector<Query>& base,
                                   const std::vector<Query>& own) {
    const auto time_of = [&](const std::vector<Query>& queries) {
      return CpuTime([&] {
               for (const Query& query : queries) Require(ask(snapshot_, query, context_));
             }) /
             static_cast<double>(queries.size());
    };
    std::vector<double> base_times;
    std::vector<double> times;
    for (int round = 0; round < settings_.rounds; ++round) {
      base_times.push_back(time_of(base));
      times.push_back(time_of(own));
    }
    return {Fixed(Median(base_times), 1), Fixed(Median(times), 1),
            Fixed(Median(times) / Median(base_times), 2)};
  }

  const Settings& settings_;
  const core::Snapshot snapshot_;
  std::mt19937 random_{1};
  core::ScratchPool pool_;
  core::QueryContext context_{pool_};
};

}  // namespace

void ReportTurns(const Settings& settings) {
  PinToOneCore();
  Rules infantry = LandscapeRules();
  infantry.agents.resize(1);
  std::vector<std::vector<std::string>> rows = {
      {"query", "costs", "beside", "its time", "time", "times"}};
  for (const auto& [costs, rules] :
       {std::pair("one", DefaultRules()), std::pair("four", infantry)}) {
    const auto add = [&, name = costs](const char* query, const char* base,
                                       const std::vector<std::string>& times) {
      rows.push_back({query, name, base});
      rows.back().insert(rows.back().end(), times.begin(), times.end());
    };
    Board squares(settings, GridKind::kSquare, rules);
    Board hexagons(settings, GridKind::kHexOddR, rules);
    add("range of 6, 30 stops, 30 passes, squares", "plain range", squares.Ranges(6));
    add("the same on hexagons", "plain range", hexagons.Ranges(6));
    add("path of 20 turns, hexagons", "exact path", hexagons.Marches(Overdraw::kNever));
    add("the same, overdraw always", "exact path", hexagons.Marches(Overdraw::kAlways));
    add("path of 20 turns, squares", "exact path", squares.Marches(Overdraw::kNever));
  }
  PrintTable("Mean microseconds of CPU a query, on a landscape of 128 x 128:", rows);
}

}  // namespace gridwend::bench
