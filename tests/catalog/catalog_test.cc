#include <atomic>
#include <mutex>

#include "core/base/map_memory.h"
#include "tests/catalog/catalog_model.h"
#include "tests/catalog/readers_and_writers.h"

namespace gridwend::server {
namespace {

using absl::StatusCode;
using harness::Eventually;
using testing::ElementsAre;

TEST(CatalogTest, FollowsTheModelThroughRandomWrites) {
  for (uint32_t seed = 1; seed <= 4; ++seed) {
    SCOPED_TRACE(seed);
    TestCatalog catalog;
    CatalogModel model(seed, /*with_ephemeral_maps=*/true);
    for (int step = 1; step <= 250 && !HasFailure(); ++step) {
      model.WriteAtRandom(catalog);
      model.ExpectEqual(catalog, /*and_paths=*/step % 50 == 0);
    }
  }
}

TEST(CatalogTest, EachAnswerIsThatOfTheVersionItNames) {
  TestCatalog catalog;
  RunReadersAndWriters({&catalog}, 60);
}

TEST(CatalogTest, IsUnavailableUntilLoaded) {
  MapCatalog catalog(std::make_unique<MemoryStore>(), {});
  EXPECT_THAT(catalog.Get("a"), FailsWith(StatusCode::kUnavailable, "loading"));
  const Later<WriteResult> upload;
  catalog.Upload(OpenField("a"), upload.done());
  EXPECT_THAT(upload.Get(), FailsWith(StatusCode::kUnavailable, "loading"));
  ASSERT_TRUE(catalog.Load().ok());
  EXPECT_THAT(catalog.Get("a"), FailsWith(StatusCode::kNotFound, "\"a\""));
}

TEST(CatalogTest, ChecksNamesIdsAndTtlsAtTheirLimits) {
  TestCatalog catalog;
  catalog.Must(OpenField(std::string(128, 'x')));
  catalog.Must(OpenField("Az09._-"));
  for (const std::string& name : {std::string(129, 'x'), {}, {"a/b"}, {"a\nb"}, {"\xC3\xA9"}}) {
    EXPECT_THAT(catalog.Do(OpenField(name)), FailsWith(StatusCode::kInvalidArgument, "A-Z a-z"));
    EXPECT_THAT(catalog.Get(name), FailsWith(StatusCode::kInvalidArgument, "A-Z a-z"));
  }
  catalog.Must(WallAt("Az09._-", {0, 0}, {.request_id = std::string(128, 'i')}));
  EXPECT_THAT(catalog.Do(WallAt("Az09._-", {0, 0}, {.request_id = std::string(129, 'i')})),
              FailsWith(StatusCode::kInvalidArgument, "129 bytes"));
  catalog.Must(CloneRequest{"Az09._-", "b", {.ttl = kMaxTtl}});
  for (const auto ttl :
       {kMaxTtl + absl::Milliseconds(1), absl::ZeroDuration(), absl::Milliseconds(-1)}) {
    EXPECT_THAT(catalog.Do(CloneRequest{"Az09._-", "b", {.ttl = ttl}}),
                FailsWith(StatusCode::kInvalidArgument, "ttl"));
  }
}

TEST(CatalogTest, ListsAPrefixPageByPage) {
  TestCatalog catalog;
  for (const char* name : {"level", "match-3", "match-1", "match", "match-2", "menu"}) {
    catalog.Must(OpenField(name));
  }
  const auto list = [&](const std::string& after, int limit) {
    const CatalogPage page = catalog.List("match", after, limit).value();
    std::vector<std::string> seen;
    seen.reserve(page.maps.size() + 1);
    for (const PinnedMap& map : page.maps) seen.push_back(map->name);
    seen.push_back("then " + page.next_after);
    return seen;
  };
  EXPECT_THAT(list("", 2), ElementsAre("match", "match-1", "then match-1"));
  catalog.Must(DeleteRequest{"match-1"});
  EXPECT_THAT(list("match-1", 2), ElementsAre("match-2", "match-3", "then "));
  EXPECT_THAT(list("match", 1), ElementsAre("match-2", "then match-2"));
  EXPECT_THAT(list("zebra", 1), ElementsAre("then "));
  EXPECT_THAT(catalog.List("", "", 0), FailsWith(StatusCode::kInvalidArgument, "page size"));
}

TEST(CatalogTest, APinnedVersionOutlastsEditsAndDeletes) {
  TestCatalog catalog;
  catalog.Must(OpenField("a", 3, 1));
  const PinnedMap pinned = catalog.Get("a").value();
  catalog.Must(WallAt("a", {1, 0}));
  EXPECT_EQ(AllCells(catalog.Get("a").value()), ".@.");
  catalog.Must(DeleteRequest{"a"});
  EXPECT_EQ(AllCells(pinned), "...");
}

TEST(CatalogTest, AFailedOrInterruptedUploadLeavesTheOldMap) {
  TestCatalog catalog;
  const Version version = catalog.Must(OpenField("a"));
  EXPECT_THAT(catalog.Do(UploadRequest{"a", WorldOf({2, 1, ".?"}), CatalogTestRules()}),
              FailsWith(StatusCode::kInvalidArgument, "cell 1,0"));

  std::atomic<bool> started = false;
  UploadRequest upload{"a", ScatteredCells(200, 200, 1), CatalogTestRules()};
  upload.progress = [&](double) { started = true; };
  upload.write.interrupt = [&] {
    return started ? absl::CancelledError("gone") : absl::OkStatus();
  };
  EXPECT_THAT(catalog.Do(upload), FailsWith(StatusCode::kCancelled, "gone"));
  EXPECT_EQ(catalog.Get("a").value()->version, version);
}

TEST(CatalogTest, VersionZeroAsksForAFreeName) {
  TestCatalog catalog;
  catalog.Must(OpenField("a"));
  const CloneRequest clone{.source = "a", .name = "b", .write = {.if_version = 0}};
  catalog.Must(clone);
  EXPECT_THAT(catalog.Do(clone), FailsWith(StatusCode::kAlreadyExists, "\"b\""));
}

TEST(CatalogTest, ARetryIsAnsweredAsBeforeAndAReusedIdIsRefused) {
  TestCatalog catalog;
  const Version first = catalog.Must(OpenField("a", 3, 1));
  const EditRequest edit = WallAt("a", {0, 0}, {.if_version = first, .request_id = "r"});
  EXPECT_FALSE(catalog.Do(edit).value().repeated);
  catalog.Must(EditCells("a", {{{0, 0}, "mud"}}));

  const WriteResult retried = catalog.Do(edit).value();
  EXPECT_TRUE(retried.repeated);
  EXPECT_EQ(retried.version, first + 1);
  EXPECT_EQ(AllCells(catalog.Get("a").value()), "m..");
  EXPECT_THAT(catalog.Do(WallAt("a", {1, 0}, {.request_id = "r"})),
              FailsWith(StatusCode::kInvalidArgument, "different write"));
}

TEST(CatalogTest, UseOrAnOpenWatchRenewsATtlAndPeekingDoesNot) {
  TestCatalog catalog;
  catalog.Must(OpenField("level"));
  const Lifetime lifetime{.ttl = absl::Seconds(2)};
  catalog.Must(CloneRequest{"level", "watched", lifetime});
  const std::unique_ptr<MapWatch> watch = catalog.Watch("watched", std::nullopt).value();
  catalog.Must(CloneRequest{"level", "played", lifetime});
  catalog.Must(CloneRequest{"level", "crashed", lifetime});
  EXPECT_TRUE(Eventually(
      [&] { return catalog.Get("played").ok() && !catalog.Get("crashed", MapUse::kPeek).ok(); }));
  EXPECT_THAT(catalog.Names(), ElementsAre("level", "played", "watched"));
  watch->Cancel();
  EXPECT_TRUE(Eventually([&] { return catalog.Figures().expired_maps == 3; }));
  EXPECT_THAT(catalog.Names(), ElementsAre("level"));
}

TEST(CatalogTest, TimeInWhichCallersAreNotHeardCountsTowardNoTtl) {
  std::atomic<int> ticks = 0;
  std::atomic<bool> heard = false;
  TestCatalog catalog(std::make_unique<MemoryStore>(), {.heard_everyone = [&] {
                        ++ticks;
                        return heard.load();
                      }});
  catalog.Must(OpenField("level"));
  catalog.Must(CloneRequest{"level", "match", {.ttl = absl::Milliseconds(1)}});
  ASSERT_TRUE(Eventually([&, end = ticks + 10] { return ticks > end; }));
  EXPECT_THAT(catalog.Names(), ElementsAre("level", "match"));
  heard = true;
  EXPECT_TRUE(Eventually([&] { return catalog.Names().size() == 1; }));
}

TEST(CatalogTest, AWriteThatWouldLoseALastingMapOrIsStaleIsRefusedBeforeItsBuild) {
  TestCatalog catalog;
  catalog.Must(OpenField("level"));
  catalog.Must(OpenField("a", 3, 1));
  catalog.Must(SetRulesRequest{"a", CatalogTestRules(2)});
  EXPECT_FALSE(catalog.Do(OpenField("a", 3, 1)).value().replaced.value().edited);
  const int64_t builds = catalog.Figures().builds;
  UploadRequest upload = OpenField("a");
  upload.lifetime.ttl = absl::Hours(1);
  const auto ends = FailsWith(StatusCode::kFailedPrecondition, "lasts until it is deleted");
  EXPECT_THAT(catalog.Do(upload), ends);
  EXPECT_THAT(catalog.Do(CloneRequest{"level", "a", {.ephemeral = true}}), ends);
  const Version edited = catalog.Must(WallAt("a", {0, 0}));
  const auto discards = FailsWith(StatusCode::kFailedPrecondition, "has edits");
  EXPECT_THAT(catalog.Do(OpenField("a")), discards);
  EXPECT_THAT(catalog.Do(CloneRequest{"level", "a"}), discards);
  upload.write.if_version = edited - 1;
  const auto stale = FailsWith(StatusCode::kAborted, "is at version");
  EXPECT_THAT(catalog.Do(upload), stale);
  EXPECT_THAT(catalog.Do(SetRulesRequest{"a", CatalogTestRules(), upload.write}), stale);
  EXPECT_EQ(catalog.Figures().builds, builds);

  upload.write.if_version = edited;
  const ReplacedMap old = catalog.Do(upload).value().replaced.value();
  EXPECT_TRUE(old.version == edited && old.width == 3 && old.edited && old.lifetime.lasting());
}

TEST(CatalogTest, AnEditDuringAnUploadsBuildIsNotDiscarded) {
  TestCatalog catalog;
  catalog.Must(OpenField("a", 3, 1));
  UploadRequest upload = OpenField("a", 100, 100);
  std::once_flag once;
  upload.progress = [&](double) {
    std::call_once(once, [&] { catalog.Must(WallAt("a", {0, 0})); });
  };
  EXPECT_THAT(catalog.Do(upload), FailsWith(StatusCode::kFailedPrecondition, "has edits"));
  EXPECT_EQ(AllCells(catalog.Get("a").value()), "@..");
}

TEST(CatalogTest, RefusesMapsBeyondTheMemoryLimitUntilOthersAreDeleted) {
  const auto level = [](int number) {
    return UploadRequest{std::to_string(number), ScatteredCells(128, 128, 1), CatalogTestRules()};
  };
  const int64_t one_map = TestCatalog().Do(level(0)).value().map->snapshot.CountBytes();
  const int64_t limit = core::LiveMapBytes() + one_map * 6;
  TestCatalog catalog(std::make_unique<MemoryStore>(), {.max_bytes = limit});
  int fitted = 0;
  while (fitted < 20 && catalog.Do(level(fitted)).ok()) ++fitted;
  EXPECT_THAT(fitted, testing::AllOf(testing::Ge(2), testing::Le(6)));
  EXPECT_THAT(catalog.Do(level(fitted)), FailsWith(StatusCode::kResourceExhausted, "--max-memory"));
  EXPECT_TRUE(Eventually([&] { return catalog.Figures().bytes <= limit; }));
  EXPECT_EQ(catalog.CheckRoomFor(limit).code(), StatusCode::kResourceExhausted);

  catalog.Must(DeleteRequest{"0"});
  catalog.Must(DeleteRequest{"1"});
  EXPECT_TRUE(catalog.CheckRoomFor(128 * 128).ok());
  catalog.Must(level(fitted));
}

TEST(CatalogTest, MoreLinksThanMemoryAllowsChangeNothing) {
  TestCatalog catalog(std::make_unique<MemoryStore>(),
                      {.max_bytes = core::LiveMapBytes() + (1 << 20)});
  const Version version = catalog.Must(OpenField("a", 64, 64));
  const int64_t bytes = catalog.Figures().bytes;
  EditRequest edit = WallAt("a", {0, 0});
  for (int i = 0; i < 8000; ++i)
    edit.edit.links.push_back({std::string(100, 'x') + std::to_string(i), {0, 0}, {1, 0}});
  EXPECT_THAT(catalog.Do(edit), FailsWith(StatusCode::kResourceExhausted, "these links"));
  EXPECT_EQ(catalog.Get("a").value()->version, version);
  EXPECT_TRUE(Eventually([&] { return catalog.Figures().bytes <= bytes; }));
  edit.edit.links.resize(10);
  EXPECT_EQ(Describe(*catalog.Do(edit).value().map).links, 10);
}

TEST(CatalogTest, ClonesAloneCannotPassTheMemoryLimit) {
  TestCatalog catalog(std::make_unique<MemoryStore>(),
                      {.max_bytes = core::LiveMapBytes() + (1 << 20)});
  catalog.Must(OpenField("level"));
  absl::StatusOr<WriteResult> clone = WriteResult{};
  for (int i = 0; i < 2000 && clone.ok(); ++i) {
    clone = catalog.Do(CloneRequest{"level", std::to_string(i)});
  }
  EXPECT_THAT(clone, FailsWith(StatusCode::kResourceExhausted, "--max-memory"));
}

TEST(CatalogTest, DeletedMapsGiveAllTheirMemoryBack) {
  TestCatalog catalog;
  const int64_t before = catalog.Figures().bytes;
  catalog.Must(OpenField("a", 100, 100));
  catalog.Must(CloneRequest{"a", "b"});
  catalog.Must(WallAt("b", {5, 5}));
  EXPECT_GT(catalog.Figures().bytes, before);
  catalog.Must(DeleteRequest{"a"});
  catalog.Must(DeleteRequest{"b"});
  EXPECT_TRUE(Eventually([&] { return catalog.Figures().bytes == before; }));
}

}  // namespace
}  // namespace gridwend::server
