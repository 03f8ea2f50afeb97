#include "tests/catalog/test_catalog.h"

namespace gridwend::server {
namespace {

template <typename Method, typename Request>
absl::StatusOr<WriteResult> WaitForWrite(MapCatalog& catalog, Method write, Request request) {
  const Later<WriteResult> result;
  (catalog.*write)(std::move(request), result.done());
  return result.Get();
}

}  // namespace

Rules CatalogTestRules(double mud_cost) {
  return {.terrains = {{"ground", ".G"}, {"mud", "m"}, {"wall", "@"}},
          .agents = {{.name = "default", .costs = {{"ground", 1}, {"mud", mud_cost}}},
                     {.name = "large", .size = 2, .costs = {{"ground", 1}}}}};
}

core::World ScatteredCells(int width, int height, uint32_t seed) {
  std::mt19937 random(seed);
  const std::string choices = "...........Gmm@@";
  std::string symbols(static_cast<size_t>(width) * height, '.');
  for (char& symbol : symbols) symbol = choices[random() % choices.size()];
  return WorldOf({width, height, symbols});
}

core::World WorldOf(const Grid& grid) { return core::World::Create(grid).value(); }

Grid SmallKeep() {
  return {.width = 4,
          .height = 3,
          .cells = ".G...@m.....",
          .origin = {-16, 32},
          .kind = GridKind::kHexOddQ,
          .upper_floors = {{3, 2, "..m...", {5, -7}}},
          .links = {{"drop", {2, 1, 1}, {3, 2}, 0.1},
                    {"stairs \xE2\x86\x95", {0, 0}, {0, 0, 1}, 2.5, true, {"default"}}},
          .fences = {{{2, 2}, {3, 2}}, {{1, 0, 1}, {0, 1, 1}}}};
}

Grid GridOf(const PinnedMap& map) { return map->snapshot.world().ToGrid(); }

std::string AllCells(const PinnedMap& map) { return GridOf(map).cells; }

UploadRequest OpenField(const std::string& name, int width, int height) {
  const std::string symbols(static_cast<size_t>(width) * height, '.');
  return {name, WorldOf({width, height, symbols}), CatalogTestRules()};
}

EditRequest EditCells(const std::string& name, std::vector<CellEdit> cells, WriteTerms write) {
  return {name, {std::move(cells)}, std::move(write)};
}

EditRequest WallAt(const std::string& name, Point cell, WriteTerms write) {
  return EditCells(name, {{Rect::Of(cell), "wall"}}, std::move(write));
}

TestCatalog::TestCatalog(std::unique_ptr<MapStore> store, CatalogOptions options)
    : MapCatalog(std::move(store), std::move(options)) {
  EXPECT_EQ(Load(), absl::OkStatus());
}

absl::StatusOr<WriteResult> TestCatalog::Do(UploadRequest request) {
  return WaitForWrite(*this, &MapCatalog::Upload, std::move(request));
}
absl::StatusOr<WriteResult> TestCatalog::Do(CloneRequest request) {
  return WaitForWrite(*this, &MapCatalog::Clone, std::move(request));
}
absl::StatusOr<WriteResult> TestCatalog::Do(EditRequest request) {
  return WaitForWrite(*this, &MapCatalog::Edit, std::move(request));
}
absl::StatusOr<WriteResult> TestCatalog::Do(SetRulesRequest request) {
  return WaitForWrite(*this, &MapCatalog::SetRules, std::move(request));
}
absl::StatusOr<WriteResult> TestCatalog::Do(DeleteRequest request) {
  return WaitForWrite(*this, &MapCatalog::Delete, std::move(request));
}

absl::StatusOr<PinnedMap> TestCatalog::Read(const std::string& name, VersionBounds bounds) {
  const Later<PinnedMap> map;
  Await(name, bounds, Deadline::max(), map.done());
  return map.Get();
}

void TestCatalog::CatchUpNow() {
  const Later<bool> finished;
  CatchUp([done = finished.done()] { done(true); });
  EXPECT_EQ(finished.Get().status(), absl::OkStatus());
}

std::vector<std::string> TestCatalog::Names() {
  std::vector<std::string> names;
  const absl::StatusOr<CatalogPage> page = List("", "", 1'000'000);
  for (const PinnedMap& map : page.value().maps) names.push_back(map->name);
  return names;
}

absl::StatusOr<Revisions> NextChanges(MapWatch& watch) {
  const Later<Revisions> changes;
  watch.Next(changes.done());
  return changes.Get();
}

}  // namespace gridwend::server
