#include "client/cli/commands.h"

#include <array>

namespace gridwend::cli {

std::span<const CommandEntry> AllCommands() {
  static constexpr auto kCommands = std::to_array<CommandEntry>({
      {"upload", "Create or replace a map from a file", MakeUploadCommand},
      {"info", "Describe a map and its agents", MakeInfoCommand},
      {"list", "List the maps", MakeListCommand},
      {"download", "Print a map's cells", MakeDownloadCommand},
      {"delete", "Delete a map", MakeDeleteCommand},
      {"clone", "Copy a map, sharing all that later edits leave alone", MakeCloneCommand},
      {"edit", "Set cells to terrains, all or nothing", MakeEditCommand},
      {"set-rules", "Replace a map's rules, keeping its cells", MakeSetRulesCommand},
      {"watch", "Print each change to a map as it happens", MakeWatchCommand},
      {"path", "Find a path to the cheapest of the goals", MakePathCommand},
      {"batch", "Find a path for each line of a file", MakeBatchCommand},
      {"range", "List the positions within a budget of a start", MakeRangeCommand},
      {"flow", "List every position's cost and next step toward the goals", MakeFlowCommand},
      {"matrix", "Give the cost from each start to each goal", MakeMatrixCommand},
      {"nearest", "Find the closest position where an agent fits", MakeNearestCommand},
      {"sight", "Say whether an agent can slide along a straight line", MakeSightCommand},
      {"verify", "Say whether a path still holds, and what it costs now", MakeVerifyCommand},
      {"health", "Say whether the server is serving", MakeHealthCommand},
      {"metrics", "Show the server's request counts and latencies", MakeMetricsCommand},
      {"render", "Draw a map, with paths, a range, clearance or its graph, as a PNG",
       MakeRenderCommand},
      {"bench", "Load the server with queries, and time the answers", MakeBenchCommand},
  });
  return kCommands;
}

}  // namespace gridwend::cli
