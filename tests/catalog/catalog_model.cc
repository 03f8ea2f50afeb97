#include "tests/catalog/catalog_model.h"

#include <algorithm>

#include "core/query/questions.h"

namespace gridwend::server {
namespace {

void ExpectSamePaths(const core::Snapshot& actual, const core::Snapshot& fresh,
                     std::mt19937& random) {
  core::ScratchPool pool;
  core::QueryContext context{pool};
  const auto any_cell = [&] {
    return Point{static_cast<int>(random() % fresh.cells().width()),
                 static_cast<int>(random() % fresh.cells().height())};
  };
  EXPECT_EQ(actual.counts(), fresh.counts());
  for (int i = 0; i < 5; ++i) {
    const PathQuery query{.start = any_cell(), .goals = {Rect::Of(any_cell())}};
    EXPECT_EQ(FindPath(actual, query, context).value().points,
              FindPath(fresh, query, context).value().points);
  }
}

}  // namespace

ModelMap ModelMap::Of(const UploadRequest& upload) {
  const core::TerrainGrid& cells = upload.cells;
  return {cells.width(), cells.height(), cells.Read(cells.bounds()), upload.rules, upload.options,
          upload.origin, upload.lifetime};
}

bool ModelMap::Apply(const std::vector<CellEdit>& edits) {
  std::string next = cells;
  for (const CellEdit& edit : edits) {
    const auto terrain = std::find_if(rules.terrains.begin(), rules.terrains.end(),
                                      [&](const Terrain& t) { return t.name == edit.terrain; });
    const Rect& area = edit.area;
    if (terrain == rules.terrains.end() || area.x + area.width > width ||
        area.y + area.height > height) {
      return false;
    }
    for (int y = area.y; y < area.y + area.height; ++y) {
      next.replace(y * width + area.x, area.width, area.width, terrain->symbols[0]);
    }
  }
  cells = next;
  edited = true;
  return true;
}

core::Snapshot ModelMap::BuildAfresh() const {
  return core::Snapshot::Build(core::TerrainGrid::Create(width, height, cells).value(), rules,
                               options)
      .value();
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
  UploadRequest request{.name = AnyName(),
                        .cells = ScatteredCells(5 + Below(70), 5 + Below(20), random_()),
                        .rules = AnyRules(),
                        .options = {4 + Below(12), static_cast<Quality>(Below(2))},
                        .lifetime = AnyLifetime()};
  if (Below(2) == 0) request.origin = Point{Below(100) - 50, Below(100) - 50};
  Send(catalog, request, absl::StatusCode::kOk, ModelMap::Of(request));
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
  // Clearing the map lets a later change of rules drop a terrain.
  if (Below(12) == 0) request.edits.push_back({{0, 0, map.width, map.height}, "ground"});
  for (int count = Below(4); count > 0; --count) {
    const std::vector<Terrain>& terrains = map.rules.terrains;
    request.edits.push_back({{Below(map.width), Below(map.height), 1 + Below(3), 1 + Below(2)},
                             Below(20) == 0 ? "lava" : terrains[Below(terrains.size())].name});
  }
  if (Below(4) == 0) request.write.if_version = map.version - Below(2);
  absl::StatusCode code = absl::StatusCode::kOk;
  if (!map.Apply(request.edits)) code = absl::StatusCode::kInvalidArgument;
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
  std::string symbols;
  for (const Terrain& terrain : map.rules.terrains) symbols += terrain.symbols;
  const bool covered = map.cells.find_first_not_of(symbols) == std::string::npos;
  Send(catalog, request, covered ? absl::StatusCode::kOk : absl::StatusCode::kInvalidArgument, map);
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
    EXPECT_EQ(actual.snapshot.cells().width(), expected.width);
    EXPECT_EQ(AllCells(*map), expected.cells);
    // A store that has dropped the start of a log cannot rule edits out.
    EXPECT_GE(actual.edited, expected.edited);
    maps_[name].edited = actual.edited;
    EXPECT_TRUE(actual.snapshot.rules() == expected.rules);
    EXPECT_TRUE(actual.snapshot.options() == expected.options);
    EXPECT_TRUE(actual.origin == expected.origin && actual.lifetime == expected.lifetime);
    if (and_paths) ExpectSamePaths(actual.snapshot, expected.BuildAfresh(), random_);
  }
  EXPECT_EQ(catalog.Names(), names);
}

void CatalogModel::ForgetEphemeralMaps() {
  std::erase_if(maps_, [](const auto& named) { return named.second.lifetime.ephemeral; });
}

}  // namespace gridwend::server
