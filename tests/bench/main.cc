#include <CLI/CLI.hpp>
#include <fstream>
#include <iostream>
#include <map>

#include "core/grid/terrain_grid.h"
#include "core/kernels/kernels.h"
#include "gridwend/crowd.h"
#include "gridwend/import.h"
#include "tests/bench/generator.h"
#include "tests/bench/settings.h"

namespace gridwend::bench {
namespace {

void WriteWholeFile(const std::string& path, const std::string& contents) {
  if (!(std::ofstream(path) << contents << std::flush))
    throw std::runtime_error("cannot write " + path);
}

void WriteLandscape(int side, int seed, const std::string& map_path,
                    const std::string& rules_path) {
  const Grid grid = GenerateLandscape(side, seed);
  std::string map =
      "type octile\nheight " + std::to_string(side) + "\nwidth " + std::to_string(side) + "\nmap\n";
  for (size_t row = 0; row < grid.cells.size(); row += side)
    map += grid.cells.substr(row, side) + '\n';
  WriteWholeFile(map_path, map);
  if (!rules_path.empty()) WriteWholeFile(rules_path, RulesToJson(LandscapeRules()) + '\n');
}

void AddCommonOptions(CLI::App& command, Settings& settings) {
  const CLI::Range count_range(1, 10'000'000);
  command.add_option("--queries", settings.queries, "Queries, or edits, for each map and agent")
      ->check(count_range);
  command.add_option("--rounds", settings.rounds, "Rounds, of which the median counts")
      ->check(count_range);
  command.add_option("--cluster-size", settings.options.cluster_size, "The side of a cluster");
  command.add_flag_callback(
      "--compact", [&] { settings.options.quality = Quality::kCompact; },
      "Build at compact quality");
  command
      .add_option_function<std::string>(
          "--instructions",
          [&](const std::string& name) { core::UseInstructionSet(settings.instructions = name); },
          "Use the kernels for this instruction set")
      ->check(CLI::IsMember(core::SupportedInstructionSets()));
}

int Run(int argc, char** argv) {
  CLI::App app("Measures gridwend's engine, and prints Markdown tables.");
  app.require_subcommand(1);
  app.option_defaults()->always_capture_default();
  Settings settings = {.instructions = core::SupportedInstructionSets()[0]};
  using Report = void (*)(const Settings&);
  const auto add_command = [&](const char* name, const char* about, Report report) {
    CLI::App* command =
        app.add_subcommand(name, about)->callback([&, report] { report(settings); });
    AddCommonOptions(*command, settings);
    return command;
  };
  const auto add_report = [&](const char* name, const char* about, Report report) {
    CLI::App* command = add_command(name, about, report);
    command
        ->add_option("maps", settings.maps,
                     "Map files, or folders of .map files. MAP.scen gives MAP's queries")
        ->required();
    command->add_option("--rules", settings.rules,
                        "A rules file. Queries are then seeded random ones");
    return command;
  };
  CLI::App* paths =
      add_report("paths", "Build time, memory, query time and path cost", ReportPaths);
  CLI::App* dynamic =
      add_command("dynamic", "A map that changes between rounds of queries", ReportDynamic);
  dynamic->add_option("scenario", settings.scenario, "A .scen file of the GPPC's dynamic track")
      ->required();
  for (CLI::App* command : {paths, dynamic}) {
    command
        ->add_option("--peer", settings.peers,
                     "NAME=PROGRAM: a ready-built GPPC entry to run in turn")
        ->allow_extra_args(false);
    command->add_option("--peer-timeout", settings.peer_timeout, "Seconds for one run of a peer");
  }
  paths->add_option("--aside", settings.aside, "A peer that is timed, but is not among the rivals");
  paths->add_option("--chart", settings.chart, "Draw the query times in this SVG file");
  CLI::App* features =
      add_report("features", "Each kind of query beside a plain path", ReportFeatures);
  features->add_option("--only", settings.only, "Measure the rows whose names hold this text")
      ->allow_extra_args(false);
  for (CLI::App* command : {paths, features}) {
    command->add_flag("--skip-exact", settings.skip_exact, "Leave exact search out");
  }
  add_report("worlds", "Hexagons, floors, links and fences beside plain squares", ReportWorlds);
  add_report("graph", "Graph size and path cost at both qualities", ReportGraph);
  for (CLI::App* command :
       {add_report("edits", "One-cell edits, and queries beside them", ReportEdits),
        add_report("threads", "Two threads against one", ReportThreads)}) {
    command->add_option("--seconds", settings.seconds, "The length of a run of queries")
        ->check(CLI::Range(0.001, 3600.0));
  }
  CLI::App* turns =
      add_command("turns", "Ranges and paths by turns, on a generated map", ReportTurns);
  CLI::App* crowds =
      add_command("crowds", "Whole plans, a game's calls, and their growth", ReportCrowds);
  crowds->add_option("maps", settings.maps, "Map files on which to time a game's calls");
  crowds->add_option("--units", settings.units, "For those calls")
      ->check(CLI::Range(100, kMaxCrowdUnits));
  crowds->add_option("--instances", settings.scenario,
                     "A heading, and lines of NAME UNITS. NAME.map and NAME.scen lie beside it");
  crowds
      ->add_option("--peer", settings.peers,
                   "NAME=PROGRAM: PROGRAM MAP SCEN UNITS plans until all arrive, and prints the "
                   "sum of their ticks")
      ->allow_extra_args(false);
  CLI::App* whole =
      add_command("whole-plan", "This planner in the form of such a peer", PrintWholePlan);
  whole->add_option("map", settings.maps)->required()->expected(1)->allow_extra_args(false);
  whole->add_option("scenario", settings.scenario)->required();
  whole->add_option("units", settings.units)->required();
  CLI::App* scale = add_command("scale", "Growth with size, on generated maps", ReportScale);
  CLI::App* hard =
      add_command("hard", "Size and the worst one-cell edit, on generated maps", ReportHardMaps);
  const CLI::Range side_range(16, core::kMaxMapSide);
  for (CLI::App* command : {scale, hard})
    command->add_option("sides", settings.sides, "The maps' sides")->required()->check(side_range);

  int side = 0;
  std::string map_path;
  std::string rules_path;
  CLI::App* generate = app.add_subcommand(
      "generate", "Write a map with weighted terrain, and rules with several agents");
  generate->add_option("side", side, "The map's side")->required()->check(side_range);
  generate->add_option("map", map_path, "The file to write")->required();
  generate->add_option("--rules-out", rules_path, "Write the rules here");
  generate->callback([&] { WriteLandscape(side, settings.seed, map_path, rules_path); });
  for (CLI::App* command : {turns, crowds, scale, hard, generate})
    command->add_option("--seed", settings.seed, "Picks the landscape");
  CLI11_PARSE(app, argc, argv);
  return 0;
}

}  // namespace
}  // namespace gridwend::bench

int main(int argc, char** argv) {
  try {
    return gridwend::bench::Run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "gridwend-bench: " << error.what() << '\n';
    return 2;
  }
}
