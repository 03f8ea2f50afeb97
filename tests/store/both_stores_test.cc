#include "core/base/map_memory.h"
#include "tests/catalog/catalog_model.h"
#include "tests/catalog/readers_and_writers.h"
#include "tests/store/store_fixture.h"

namespace gridwend::server {
namespace {

class StoreTest : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    location_ = folder_.PathOf("maps.db");
    if (GetParam() == "Sqlite") return;
    if (!ScratchPostgres::Installed()) GTEST_SKIP() << ScratchPostgres::kMissing;
    location_ = postgres_.emplace().Uri();
  }

  void Restart(SqlStoreOptions options = kEagerFolding) {
    catalog_.reset();
    catalog_ = OpenCatalog(location_, options);
  }
  int64_t CountRows(const std::string& table) {
    return QueryNumber(location_, "SELECT count(*) FROM gridwend_" + table);
  }
  bool AllFolded() { return CountRows("maps WHERE version >= layered_version + 3") == 0; }

  harness::ScratchFolder folder_;
  std::optional<ScratchPostgres> postgres_;
  std::string location_;
  Catalog catalog_;
};

INSTANTIATE_TEST_SUITE_P(Both, StoreTest, testing::Values("Sqlite", "Postgres"),
                         [](const auto& test) { return test.param; });

TEST_P(StoreTest, FollowsTheModelThroughRandomWritesAndRestarts) {
  CatalogModel model(7, /*with_ephemeral_maps=*/!postgres_);
  Restart();
  for (int round = 0; round < 16 && !HasFailure(); ++round) {
    for (int step = 0; step < 25; ++step) model.WriteAtRandom(*catalog_);
    if (round % 2 == 0) {
      // A log that grew before the restart is folded only with its map's next change.
      Eventually([&] { return AllFolded(); }, absl::Milliseconds(150));
    }
    Restart();
    model.ForgetEphemeralMaps();
    model.ExpectEqual(*catalog_, /*and_paths=*/true);
    EXPECT_LE(CountRows("layers"), 2 * CountRows("maps"));
  }
  for (const std::string& name : catalog_->Names()) catalog_->Must(DeleteRequest{name});
  for (const char* table : {"maps", "layers", "changes", "leases"}) {
    EXPECT_EQ(CountRows(table), 0) << table;
  }
}

TEST_P(StoreTest, EachAnswerIsThatOfTheVersionItNames) {
  const SqlStoreOptions options{.fold_after = kEagerFolding.fold_after};
  std::vector<Catalog> replicas(postgres_ ? 3 : 1);
  std::vector<TestCatalog*> catalogs;
  for (Catalog& replica : replicas) {
    replica = OpenCatalog(location_, options);
    catalogs.push_back(replica.get());
  }
  RunReadersAndWriters(catalogs, 30);
}

TEST_P(StoreTest, RequestIdsOutlastFoldsReplacementAndRestarts) {
  Restart();
  UploadRequest upload = OpenField("a", 12, 1);
  upload.write.request_id = "upload";
  const EditRequest edit = WallAt("a", {0, 0}, {.request_id = std::string("\0\xff'", 3)});
  const DeleteRequest removal{"b", {.request_id = "delete"}};
  const Version uploaded = catalog_->Must(upload);
  const Version edited = catalog_->Must(edit);
  catalog_->Must(OpenField("b"));
  const Version deleted = catalog_->Must(removal);
  for (int i = 0; i < 10; ++i) catalog_->Must(EditCells("a", {{{0, 0}, "mud"}}));
  ASSERT_TRUE(Eventually([&] { return CountRows("changes") < 8; }));

  Restart();
  const Version again = catalog_->Must(OpenField("b"));
  EXPECT_GT(again, deleted);
  EXPECT_EQ(catalog_->Must(upload), uploaded);
  EXPECT_EQ(catalog_->Must(edit), edited);
  EXPECT_EQ(catalog_->Must(removal), deleted);
  EXPECT_EQ(CellsOf(catalog_, "a"), "m...........");
  EXPECT_EQ(catalog_->Get("b").value()->version, again);
}

TEST_P(StoreTest, TheLogAndTheReceiptsDoNotGrowWithoutEnd) {
  SqlStoreOptions options = kEagerFolding;
  options.kept.receipts.edit = std::chrono::milliseconds(50);
  Restart(options);
  catalog_->Must(OpenField("a"));
  Version last = 0;
  for (int i = 0; i < 64; ++i) {
    last = catalog_->Must(WallAt("a", {i % 8, i / 8}, {.request_id = std::to_string(i)}));
  }
  EXPECT_TRUE(Eventually(
      [&] { return CountRows("changes") < 8 && CountRows("receipts WHERE version > 1") == 0; }));
  EXPECT_EQ(CountRows("layers"), 1);

  Restart();
  EXPECT_EQ(CellsOf(catalog_, "a"), std::string(64, '@'));
  const Revisions resumed = NextChanges(*catalog_->Watch("a", last - 2).value()).value();
  ASSERT_EQ(resumed.size(), 2);
  EXPECT_TRUE(*resumed[1] ==
              (Revision{last, Cause::kEdited, {.cells = {{{7, 7}, '@'}}}, {{'@', "wall"}}}));
  EXPECT_EQ(NextChanges(*catalog_->Watch("a", 1).value()).value().at(0)->kind, Cause::kFellBehind);
}

TEST_P(StoreTest, OnlyTheIdsOfEditsAreSoonForgotten) {
  SqlStoreOptions options = kEagerFolding;
  options.kept.receipts.edit = std::chrono::milliseconds(50);
  Restart(options);
  UploadRequest upload = OpenField("a", 3, 1);
  upload.write.request_id = "upload";
  const SetRulesRequest rules{"a", CatalogTestRules(9), {.request_id = "rules"}};
  const CloneRequest clone{"a", "b", {}, {.request_id = "clone"}};
  const DeleteRequest removal{"a", {.request_id = "delete"}};
  const std::array versions = {catalog_->Must(upload), catalog_->Must(rules),
                               catalog_->Must(clone)};
  catalog_->Must(WallAt("a", {0, 0}, {.request_id = "edit"}));
  const Version deleted = catalog_->Must(removal);
  catalog_->Must(OpenField("a", 2, 1));
  catalog_->Must(OpenField("b", 2, 1));
  ASSERT_TRUE(Eventually([&] { return CountRows("receipts") == 4; }));
  const int64_t days_left =
      (QueryNumber(location_, "SELECT min(kept_until) FROM gridwend_receipts") -
       absl::ToUnixMillis(absl::Now()) + 3'600'000) /
      86'400'000;
  EXPECT_EQ(days_left, 7);

  EXPECT_THAT(versions, testing::ElementsAre(catalog_->Must(upload), catalog_->Must(rules),
                                             catalog_->Must(clone)));
  EXPECT_EQ(catalog_->Must(removal), deleted);
  EXPECT_EQ(CellsOf(catalog_, "a") + CellsOf(catalog_, "b"), "....");
}

TEST_P(StoreTest, ClonesShareStorageAndMemoryAfterFoldsAndWithoutTheirSource) {
  constexpr int kClones = 16;
  const auto stored_bytes = [&] {
    return QueryNumber(location_, "SELECT sum(length(cells)) FROM gridwend_layers");
  };
  const int64_t memory_before = core::LiveMapBytes();
  Restart();
  // The source is far from what was uploaded, which its clones must not each pay for.
  catalog_->Must(OpenField("level", 256, 256));
  EditRequest scatter{"level"};
  std::mt19937 random(3);
  for (int cell = 0; cell < 256 * 256; cell += 1 + random() % 40) {
    scatter.edit.cells.push_back({{cell % 256, cell / 256}, "wall"});
  }
  catalog_->Must(scatter);
  catalog_->Must(CloneRequest{"level", "first"});
  const int64_t one_in_store = stored_bytes();
  for (int i = 0; i < kClones; ++i) {
    const std::string name = "match-" + std::to_string(i);
    catalog_->Must(CloneRequest{"level", name});
    for (int j = 0; j < 4; ++j) catalog_->Must(WallAt(name, {i * 16 + 5 + j, i * 16 + 8}));
  }
  catalog_->Must(DeleteRequest{"level"});
  catalog_->Must(DeleteRequest{"first"});
  ASSERT_TRUE(Eventually([&] { return AllFolded(); }));
  const std::string cells = CellsOf(catalog_, "match-3");
  const int64_t memory_live = core::LiveMapBytes() - memory_before;

  Restart();
  EXPECT_EQ(CellsOf(catalog_, "match-3"), cells);
  EXPECT_LT(stored_bytes(), one_in_store * 2);
  const int64_t memory_restarted = core::LiveMapBytes() - memory_before;
  EXPECT_LT(memory_restarted, memory_live * 1.1);
  EXPECT_LT(memory_restarted,
            catalog_->Get("match-3").value()->snapshot.CountBytes() * kClones / 2);
}

TEST_P(StoreTest, AWorldAndItsEditsAreWatchedAfterARestart) {
  Restart({});
  const Version first =
      catalog_->Must(UploadRequest{"keep", WorldOf(SmallKeep()), CatalogTestRules()});
  const EditRequest edit = {
      "keep",
      {.cells = {{{0, 1, 2, 1, 1}, "mud"}},
       .links = {{"lift", {1, 0}, {2, 0, 1}, 1.0 / 3, true, {"large", "default"}}},
       .fences = {{{1, 1, 1}, {1, 0, 1}}},
       .unlink = {"drop"},
       .unfence = {{{3, 2}, {2, 2}}}},
      {.request_id = "r"}};
  const Grid edited = GridOf(catalog_->Do(edit).value().map);
  const Revision live = *NextChanges(*catalog_->Watch("keep", first).value()).value().at(0);
  EXPECT_TRUE(live.edit.links == edit.edit.links && live.edit.unfence == edit.edit.unfence);

  Restart({});
  EXPECT_TRUE(GridOf(catalog_->Get("keep").value()) == edited);
  EXPECT_TRUE(*NextChanges(*catalog_->Watch("keep", first).value()).value().at(0) == live);
  EXPECT_EQ(catalog_->Must(edit), first + 1);
}

TEST_P(StoreTest, ClonesShareLinksAndFencesAndKeepNoTraceOfThoseThatCameAndWent) {
  constexpr int kClones = 8;
  const auto own_bytes = [&] {
    return QueryNumber(location_,
                       "SELECT max(length(cells)) FROM gridwend_layers WHERE parent_id > 0");
  };
  Grid level = {.width = 64, .height = 64, .cells = std::string(size_t{64} * 64, '.')};
  level.upper_floors = {{64, 64, level.cells}};
  for (int i = 0; i < 3000; ++i) {
    const int x = i % 60;
    const int y = i / 60;
    level.links.push_back(
        {std::string(120, 'x') + std::to_string(i), {x, y}, {x + 1, y}, 9, true, {"large"}});
    if (i % 7 == 0) level.fences.push_back({{x, y, 1}, {x + 1, y, 1}});
  }
  const int64_t memory_before = core::LiveMapBytes();
  Restart();
  catalog_->Must(UploadRequest{
      "level", WorldOf(level), {CatalogTestRules().terrains, {{"large", 1, {{"mud", 1}}}}}});
  const int64_t one_map = core::LiveMapBytes() - memory_before;
  for (int i = 0; i < kClones; ++i) {
    const std::string name = "match-" + std::to_string(i);
    catalog_->Must(CloneRequest{"level", name});
    catalog_->Must(
        EditRequest{name, {.unlink = {level.links[i].name}, .unfence = {level.fences[i]}}});
    catalog_->Must(CloneRequest{name, "folded"});
  }
  const int64_t bytes = own_bytes();
  const Grid match = GridOf(catalog_->Get("match-3").value());
  for (int i = 0; i < 6; ++i) {
    const Link spell = {"spell " + std::to_string(i), {0, 0}, {i, 5, 1}};
    const Fence wall = {{i, 60}, {i, 61}};
    catalog_->Must(EditRequest{"match-3", {.links = {spell}, .fences = {wall}}});
    if (i % 2 == 0) catalog_->Must(CloneRequest{"match-3", "folded"});
    catalog_->Must(DeleteRequest{i % 2 == 0 ? "folded" : "match-" + std::to_string(i / 2)});
    catalog_->Must(EditRequest{"match-3", {.unlink = {spell.name}, .unfence = {wall}}});
  }
  catalog_->Must(CloneRequest{"match-3", "folded"});
  EXPECT_LE(own_bytes(), bytes);

  Restart();
  EXPECT_TRUE(GridOf(catalog_->Get("match-3").value()) == match);
  EXPECT_LT(core::LiveMapBytes() - memory_before, one_map * kClones / 2);
}

TEST_P(StoreTest, ATtlStillRunsAfterARestart) {
  Restart();
  UploadRequest upload = OpenField("match");
  upload.lifetime.ttl = absl::Milliseconds(500);
  catalog_->Must(upload);
  Restart();
  EXPECT_TRUE(Eventually([&] { return CountRows("maps") == 0 && catalog_->Names().empty(); }));
}

TEST_P(StoreTest, StoredMapsLoadEvenBeyondTheMemoryLimit) {
  OpenCatalog(location_)->Must(OpenField("a"));
  catalog_ = OpenCatalog(location_, {}, {.max_bytes = 1});
  EXPECT_THAT(catalog_->Names(), testing::ElementsAre("a"));
  EXPECT_THAT(catalog_->Do(OpenField("b")), FailsWith(StatusCode::kResourceExhausted, "memory"));
  catalog_->Must(DeleteRequest{"a"});
}

TEST_P(StoreTest, TakesACopyOfAnotherStoreOnlyWhileItIsNew) {
  const std::string from = folder_.PathOf("from.db");
  EXPECT_THAT(CopyStore(from, location_), FailsWith(StatusCode::kNotFound, "from.db"));
  CatalogModel model(11, /*with_ephemeral_maps=*/false);
  const UploadRequest upload = OpenField("gone");
  const DeleteRequest removal{"gone", {.request_id = "r"}};
  Catalog source = OpenCatalog(from, kEagerFolding);
  for (int step = 0; step < 120; ++step) model.WriteAtRandom(*source);
  source->Must(upload);
  const Version deleted = source->Must(removal);
  const int64_t maps = source->Figures().maps;
  EXPECT_THAT(CopyStore(from, location_), FailsWith(StatusCode::kFailedPrecondition, "in use"));
  source.reset();

  EXPECT_EQ(CopyStore(from, location_).value(), maps);
  EXPECT_THAT(CopyStore(from, location_), FailsWith(StatusCode::kFailedPrecondition, "held maps"));
  Restart();
  model.ExpectEqual(*catalog_, /*and_paths=*/true);
  EXPECT_EQ(catalog_->Must(removal), deleted);
  EXPECT_GT(catalog_->Must(upload), deleted);
  for (int step = 0; step < 30; ++step) model.WriteAtRandom(*catalog_);
}

}  // namespace
}  // namespace gridwend::server
