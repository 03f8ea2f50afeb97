// Prints the CPU microseconds that the engine alone takes for a query, as load.py's baseline.
//
//   search_alone MAP QUERIES

#include <ctime>
#include <iostream>

#include "core/base/status_macros.h"
#include "core/query/questions.h"
#include "gridwend/import.h"

namespace gridwend {
namespace {

absl::StatusOr<std::vector<PathQuery>> QueriesIn(const char* file) {
  GRIDWEND_ASSIGN_OR_RETURN(const std::vector<QueryLine> lines, ReadQueries(file));
  std::vector<PathQuery> queries;
  for (const QueryLine& line : lines) {
    GRIDWEND_ASSIGN_OR_RETURN(const ListedQuery listed, line.query);
    queries.push_back(
        {.start = listed.start, .goals = {Rect::Of(listed.goal)}, .shape = PathShape::kCorners});
  }
  if (queries.empty()) return absl::InvalidArgumentError("there are no queries");
  return queries;
}

absl::StatusOr<double> MicrosecondsAQuery(const char* map_file, const char* query_file) {
  GRIDWEND_ASSIGN_OR_RETURN(const ImportedMap map, ImportMap(map_file));
  GRIDWEND_ASSIGN_OR_RETURN(const auto queries, QueriesIn(query_file));
  GRIDWEND_ASSIGN_OR_RETURN(auto world, core::World::Create(map.grid));
  GRIDWEND_ASSIGN_OR_RETURN(const auto snapshot,
                            core::Snapshot::Build(std::move(world), DefaultRules(), {}));
  core::ScratchPool pool;
  core::QueryContext context{pool};
  const std::clock_t start = std::clock();
  double searches = 0;
  while (std::clock() - start < CLOCKS_PER_SEC) {
    for (const PathQuery& query : queries) {
      GRIDWEND_RETURN_IF_ERROR(core::FindPath(snapshot, query, context).status());
      ++searches;
    }
  }
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC * 1e6 / searches;
}

}  // namespace
}  // namespace gridwend

int main(int argc, char** argv) {
  const absl::StatusOr<double> microseconds =
      argc == 3 ? gridwend::MicrosecondsAQuery(argv[1], argv[2])
                : absl::InvalidArgumentError("usage: search_alone MAP QUERIES");
  if (!microseconds.ok()) {
    std::cerr << microseconds.status().message() << "\n";
    return 2;
  }
  std::cout << *microseconds << "\n";
}
