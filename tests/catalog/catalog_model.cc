#include "tests/catalog/catalog_model.h"

#include <algorithm>
#include <tuple>

#include "core/query/questions.h"

namespace gridwend::server {
namespace {

void ExpectSamePaths(const core::Snapshot& actual, const core::Snapshot& fresh,
                     std::mt19937& random) {
  core::ScratchPool pool;
  core::QueryContext context{pool};
  const auto any_cell = [&] {
    const Rect floor = fresh.world().frame().RectOf(random() % fresh.world().floors());
    return Point{static_cast<int>(random() % floor.width),
                 static_cast<int>(random() % floor.height), floor.floor};
  };
  EXPECT_EQ(actual.counts(), fresh.counts());
  for (int i = 0; i < 5; ++i) {
    const PathQuery query{.start = any_cell(), .goals = {Rect::Of(any_cell())}};
    EXPECT_EQ(FindPath(actual, query, context).value().points,
              FindPath(fresh, query, context).value().points);
  }
}

Grid InOrder(Grid grid) {
  std::ranges::sort(grid.links, {}, &Link::name);
  std::ranges::sort(grid.fences, {}, [](const Fence& fence) {
    return std::tuple(fence.a.floor, fence.a.y, fence.a.x, fence.b.y, fence.b.x);
  });
  return grid;
}

Fence Upright(const Fence& fence) {
  return std::tie(fence.a.y, fence.a.x) < std::tie(fence.b.y, fence.b.x) ? fence
                                                                         : Fence{fence.b, fence.a};
}

bool IsOn(const Grid& grid, const Rect& area) {
  return area.floor < grid.floors() && area.x >= 0 &&
         area.x + area.width <= grid.bounds(area.floor).width &&
         area.y + area.height <= grid.bounds(area.floor).height;
}

bool AreOn(const Grid& grid, Point a, Point b) {
  return a != b && IsOn(grid, Rect::Of(a)) && IsOn(grid, Rect::Of(b));
}

bool Paint(const CellEdit& edit, const Rules& rules, Grid& grid) {
  const auto terrain = std::ranges::find(rules.terrains, edit.terrain, &Terrain::name);
  const Rect& area = edit.area;
  if (terrain == rules.terrains.end() || !IsOn(grid, area)) return false;
  std::string& cells = area.floor == 0 ? grid.cells : grid.upper_floors[area.floor - 1].cells;
  for (int y = area.y; y < area.y + area.height; ++y) {
    cells.replace(y * grid.bounds(area.floor).width + area.x, area.width, area.width,
                  terrain->symbols[0]);
  }
  return true;
}

}  // namespace

ModelMap ModelMap::Of(const UploadRequest& upload) {
  return {InOrder(upload.world.ToGrid()), upload.rules, upload.options, upload.lifetime};
}

bool ModelMap::Apply(const WorldEdit& edit) {
  ModelMap next = *this;
  const auto unlink = [&](const std::string& name) {
    return std::erase_if(next.grid.links, [&](const Link& link) { return link.name == name; }) > 0;
  };
  bool is_good = std::ranges::all_of(edit.unlink, unlink);
  for (const CellEdit& cells : edit.cells) is_good &= Paint(cells, rules, next.grid);
  for (const Link& link : edit.links) {
    is_good &= AreOn(grid, link.from, link.to) &&
               std::ranges::count(edit.links, link.name, &Link::name) == 1;
    unlink(link.name);
    next.grid.links.push_back(link);
  }
  for (const bool stands : {false, true}) {
    for (const Fence& fence : stands ? edit.fences : edit.unfence) {
      is_good &= AreOn(grid, fence.a, fence.b);
      std::erase(next.grid.fences, Upright(fence));
      if (stands) next.grid.fences.push_back(Upright(fence));
    }
  }
  if (!is_good || !next.IsSound()) return false;
  grid = InOrder(next.grid);
  edited = true;
  return true;
}

bool ModelMap::IsSound() const {
  std::string symbols;
  for (const Terrain& terrain : rules.terrains) symbols += terrain.symbols;
  for (int floor = 0; floor < grid.floors(); ++floor) {
    if (grid.cells_of(floor).find_first_not_of(symbols) != std::string::npos) return false;
  }
  for (const Link& link : grid.links) {
    for (const std::string& agent : link.agents) {
      if (std::ranges::count(rules.agents, agent, &Agent::name) == 0) return false;
    }
  }
  return options.quality == Quality::kHigh ||
         grid == Grid{grid.width, grid.height, grid.cells, grid.origin};
}

core::Snapshot ModelMap::BuildAfresh() const {
  return core::Snapshot::Build(WorldOf(grid), rules, options).value();
}

Point CatalogModel::AnyCell(const Grid& grid) {
  const Rect floor = grid.bounds(Below(grid.floors()));
  return {Below(floor.width), Below(floor.height), Below(60) == 0 ? grid.floors() : floor.floor};
}

WorldEdit CatalogModel::AnyLinksAndFences(const Grid& grid) {
  const auto any_name = [&] { return "way \"" + std::to_string(Below(12)); };
  const auto any_fence = [&]() -> Fence {
    const Point a = AnyCell(grid);
    // Each of these steps crosses a side on any grid that it is drawn for.
    Point b = Below(2) == 0 ? Point{a.x + 1, a.y, a.floor} : Point{a.x, a.y + 1, a.floor};
    if (grid.kind == GridKind::kHexOddR && Below(2) == 0)
      b = {a.x + (a.y % 2 == 1 ? 1 : -1), a.y + 1, a.floor};
    return Below(2) == 0 ? Fence{a, b} : Fence{b, a};
  };
  WorldEdit edit;
  for (int count = Below(3); count > 0; --count) {
    edit.links.push_back(
        {any_name(), AnyCell(grid), AnyCell(grid), (1 + Below(50)) / 7.0, Below(2) == 0});
    if (Below(5) == 0) edit.links.back().agents = {"large", "default"};
  }
  for (int count = Below(3); count > 0; --count) edit.fences.push_back(any_fence());
  if (!grid.links.empty() && Below(2) == 0)
    edit.unlink = {Below(8) == 0 ? any_name() : grid.links[Below(grid.links.size())].name};
  if (!grid.fences.empty() && Below(2) == 0) {
    const Fence old = grid.fences[Below(grid.fences.size())];
    edit.unfence = {{old.b, old.a}, any_fence()};
    if (Below(4) == 0) edit.fences.push_back(old);
  }
  return edit;
}

Grid CatalogModel::AnyFloors() {
  const auto any_floor = [&] {
    Grid floor = ScatteredCells(5 + Below(70), 5 + Below(20), random_()).ToGrid();
    if (Below(2) == 0) floor.origin = {Below(100) - 50, Below(100) - 50};
    return floor;
  };
  Grid grid = any_floor();
  if (Below(3) == 0) return grid;
  grid.kind = static_cast<GridKind>(std::max(Below(7) - 2, 0));
  for (int count = Below(3); count > 0; --count) {
    const Grid floor = any_floor();
    grid.upper_floors.push_back({floor.width, floor.height, floor.cells, floor.origin});
  }
  return grid;
}

Lifetime CatalogModel::AnyLifetime() {
  return {.ttl = Below(2) == 0 ? std::nullopt : std::optional(absl::Hours(1)),
          .ephemeral = with_ephemeral_maps_ && Below(4) == 0};
}

Rules CatalogModel::AnyRules() {
  Rules rules = CatalogTestRules(1 + Below(100) / 7.0);
  // Two terrains that come and go, so that neither of two sets of rules need cover the other.
  if (Below(3) > 0) rules.terrains.push_back({"lava", "~"});
  if (Below(3) > 0) rules.terrains.push_back({"thin ice \xE2\x9D\x84", " "});
  if (Below(3) == 0) rules.agents.pop_back();
  rules.diagonals = static_cast<Diagonals>(Below(4));
  rules.charge = static_cast<Charge>(Below(3));
  return rules;
}

template <typename Request>
void CatalogModel::Send(TestCatalog& catalog, Request request, absl::StatusCode code,
                        std::optional<ModelMap> next) {
  if (Below(2) == 0) request.write.request_id = "request " + std::to_string(++requests_);
  std::optional<Version> replaced;
  if constexpr (requires { request.lifetime; }) {
    request.write.replace = Below(3) > 0;
    if (const auto old = maps_.find(request.name); old != maps_.end() && next) {
      replaced = old->second.version;
      const bool lasts = !old->second.lifetime.ttl && !old->second.lifetime.ephemeral;
      const bool loses = old->second.edited || request.lifetime.ttl || request.lifetime.ephemeral;
      if (lasts && loses && !request.write.replace) code = absl::StatusCode::kFailedPrecondition;
    }
  }
  const absl::StatusOr<WriteResult> result = catalog.Do(request);
  ASSERT_EQ(result.status().code(), code) << result.status();
  if (!result.ok()) return;
  EXPECT_EQ(result->replaced.value_or(ReplacedMap{}).version, replaced.value_or(0));
  EXPECT_GT(result->version, highest_versions_[request.name]);
  if (maps_.contains(request.name) && !std::is_same_v<Request, UploadRequest> &&
      !std::is_same_v<Request, CloneRequest>) {
    EXPECT_EQ(result->version, maps_[request.name].version + 1);
  }
  highest_versions_[request.name] = result->version;
  maps_.erase(request.name);
  if (next) {
    next->version = result->version;
    maps_[request.name] = *next;
  }
  if (!request.write.request_id.empty() && Below(3) == 0) {
    EXPECT_EQ(catalog.Must(request), result->version);
  }
}

void CatalogModel::Upload(TestCatalog& catalog) {
  ModelMap map = {
      AnyFloors(), AnyRules(), {4 + Below(12), static_cast<Quality>(Below(3) / 2)}, AnyLifetime()};
  for (int count = Below(4); count > 0; --count) map.Apply(AnyLinksAndFences(map.grid));
  map.edited = false;
  if (!map.IsSound()) map.options.quality = Quality::kHigh;
  Send(catalog, UploadRequest{AnyName(), WorldOf(map.grid), map.rules, map.options, map.lifetime},
       absl::StatusCode::kOk, map);
}

void CatalogModel::Clone(TestCatalog& catalog) {
  const CloneRequest request{AnyName(), AnyName(), AnyLifetime()};
  if (request.source == request.name) {
    return Send(catalog, request, absl::StatusCode::kInvalidArgument, std::nullopt);
  }
  if (!maps_.contains(request.source)) {
    return Send(catalog, request, absl::StatusCode::kNotFound, std::nullopt);
  }
  ModelMap clone = maps_[request.source];
  clone.lifetime = request.lifetime;
  clone.edited = false;
  Send(catalog, request, absl::StatusCode::kOk, clone);
}

void CatalogModel::Edit(TestCatalog& catalog) {
  EditRequest request{AnyName()};
  if (!maps_.contains(request.name)) {
    return Send(catalog, request, absl::StatusCode::kNotFound, std::nullopt);
  }
  ModelMap map = maps_[request.name];
  if (Below(2) == 0) request.edit = AnyLinksAndFences(map.grid);
  std::vector<CellEdit>& cells = request.edit.cells;
  // Clearing the map lets a later change of rules drop a terrain.
  for (int floor = Below(12) == 0 ? 0 : map.grid.floors(); floor < map.grid.floors(); ++floor)
    cells.push_back({map.grid.bounds(floor), "ground"});
  for (int count = Below(3); count > 0; --count) {
    const std::vector<Terrain>& terrains = map.rules.terrains;
    const Point at = AnyCell(map.grid);
    cells.push_back({{at.x, at.y, 1 + Below(3), 1 + Below(2), at.floor},
                     Below(20) == 0 ? "lava" : terrains[Below(terrains.size())].name});
  }
  if (Below(4) == 0) request.write.if_version = map.version - Below(2);
  absl::StatusCode code = absl::StatusCode::kOk;
  if (!map.Apply(request.edit)) code = absl::StatusCode::kInvalidArgument;
  if (request.write.if_version.value_or(map.version) != map.version) {
    code = absl::StatusCode::kAborted;
  }
  Send(catalog, request, code, map);
}

void CatalogModel::SetRules(TestCatalog& catalog) {
  const SetRulesRequest request{AnyName(), AnyRules()};
  if (!maps_.contains(request.name)) {
    return Send(catalog, request, absl::StatusCode::kNotFound, std::nullopt);
  }
  ModelMap map = maps_[request.name];
  map.rules = request.rules;
  Send(catalog, request, map.IsSound() ? absl::StatusCode::kOk : absl::StatusCode::kInvalidArgument,
       map);
}

void CatalogModel::Delete(TestCatalog& catalog) {
  const DeleteRequest request{AnyName()};
  const bool exists = maps_.contains(request.name);
  Send(catalog, request, exists ? absl::StatusCode::kOk : absl::StatusCode::kNotFound,
       std::nullopt);
}

void CatalogModel::WriteAtRandom(TestCatalog& catalog) {
  const int choice = Below(100);
  if (choice < 5 || maps_.empty()) return Upload(catalog);
  if (choice < 22) return Clone(catalog);
  if (choice < 29) return Delete(catalog);
  if (choice < 41) return SetRules(catalog);
  Edit(catalog);
}

void CatalogModel::ExpectEqual(TestCatalog& catalog, bool and_paths) {
  std::vector<std::string> names;
  for (const auto& [name, expected] : maps_) {
    SCOPED_TRACE(name);
    names.push_back(name);
    const absl::StatusOr<PinnedMap> map = catalog.Get(name);
    ASSERT_EQ(map.status(), absl::OkStatus());
    const MapVersion& actual = **map;
    EXPECT_EQ(actual.version, expected.version);
    EXPECT_TRUE(InOrder(GridOf(*map)) == expected.grid);
    // A store that has dropped the start of a log cannot rule edits out.
    EXPECT_GE(actual.edited, expected.edited);
    maps_[name].edited = actual.edited;
    EXPECT_TRUE(actual.snapshot.rules() == expected.rules);
    EXPECT_TRUE(actual.snapshot.options() == expected.options);
    EXPECT_TRUE(actual.lifetime == expected.lifetime);
    if (and_paths) ExpectSamePaths(actual.snapshot, expected.BuildAfresh(), random_);
  }
  EXPECT_EQ(catalog.Names(), names);
}

void CatalogModel::ForgetEphemeralMaps() {
  std::erase_if(maps_, [](const auto& named) { return named.second.lifetime.ephemeral; });
}

}  // namespace gridwend::server
