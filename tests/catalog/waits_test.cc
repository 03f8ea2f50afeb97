#include "server/catalog/change_feed.h"
#include "tests/catalog/test_catalog.h"

namespace gridwend::server {
namespace {

using absl::StatusCode;
using testing::ElementsAre;
using testing::Pair;

constexpr MapCatalog::Deadline kNoDeadline = MapCatalog::Deadline::max();

std::vector<std::pair<Version, Cause>> NextKinds(MapWatch& watch) {
  std::vector<std::pair<Version, Cause>> kinds;
  for (const Revisions changes = NextChanges(watch).value(); const auto& change : changes) {
    kinds.emplace_back(change->version, change->kind);
  }
  return kinds;
}

TEST(AwaitTest, CompletesWhenTheVersionArrives) {
  TestCatalog catalog;
  catalog.Must(OpenField("a"));
  const Later<PinnedMap> map;
  catalog.Await("a", {.min = 3}, kNoDeadline, map.done());
  catalog.Must(WallAt("a", {0, 0}));
  EXPECT_FALSE(map.ready());
  EXPECT_EQ(catalog.Figures().waits, 1);
  catalog.Must(WallAt("a", {1, 0}));
  EXPECT_EQ(map.Get().value()->version, 3);
}

TEST(AwaitTest, ASeenVersionNeverWaitsForTheFuture) {
  TestCatalog catalog;
  catalog.Must(OpenField("a"));
  EXPECT_EQ(catalog.Read("a", {.seen = 99}).value()->version, 1);
  EXPECT_THAT(catalog.Read("b", {.min = 1}), FailsWith(StatusCode::kNotFound, "\"b\""));
}

TEST(AwaitTest, EndsWithItsDeadlineACancelOrADelete) {
  TestCatalog catalog;
  catalog.Must(OpenField("a"));
  const Later<PinnedMap> overdue;
  const Later<PinnedMap> cancelled;
  const Later<PinnedMap> orphaned;
  catalog.Await("a", {.min = 7}, std::chrono::steady_clock::now(), overdue.done());
  const auto cancel = catalog.Await("a", {.min = 7}, kNoDeadline, cancelled.done());
  catalog.Await("a", {.min = 7}, kNoDeadline, orphaned.done());
  EXPECT_THAT(overdue.Get(), FailsWith(StatusCode::kDeadlineExceeded, "version 7; it is at 1"));
  cancel();
  cancel();
  EXPECT_THAT(cancelled.Get(), FailsWith(StatusCode::kCancelled, ""));
  catalog.Must(DeleteRequest{"a"});
  EXPECT_THAT(orphaned.Get(), FailsWith(StatusCode::kNotFound, "\"a\""));
}

TEST(AwaitTest, WaitsAreBoundedAndMayOutliveTheCatalog) {
  const Later<PinnedMap> waiting;
  MapCatalog::CancelWait cancel;
  std::unique_ptr<MapWatch> watch;
  {
    TestCatalog catalog(std::make_unique<MemoryStore>(), {.max_waits = 1});
    catalog.Must(OpenField("a"));
    cancel = catalog.Await("a", {.min = 7}, kNoDeadline, waiting.done());
    watch = catalog.Watch("a", std::nullopt).value();
    EXPECT_THAT(catalog.Read("a", {.min = 7}), FailsWith(StatusCode::kResourceExhausted, ""));
  }
  cancel();
  EXPECT_THAT(waiting.Get(), FailsWith(StatusCode::kUnavailable, "stopping"));
  EXPECT_THAT(NextChanges(*watch), FailsWith(StatusCode::kUnavailable, "stopping"));
}

TEST(AwaitTest, EndWaitsLeavesReadsAndWritesRunning) {
  TestCatalog catalog;
  catalog.Must(OpenField("a"));
  const std::unique_ptr<MapWatch> watch = catalog.Watch("a", std::nullopt).value();
  const Later<Revisions> changes;
  watch->Next(changes.done());
  catalog.EndWaits();
  EXPECT_THAT(changes.Get(), FailsWith(StatusCode::kUnavailable, "stopping"));
  EXPECT_THAT(catalog.Read("a", {.min = 7}), FailsWith(StatusCode::kUnavailable, "stopping"));
  EXPECT_TRUE(catalog.Read("a", {.min = catalog.Must(WallAt("a", {0, 0}))}).ok());
}

TEST(WatchTest, TellsOfEachKindOfChangeInOrder) {
  TestCatalog catalog;
  catalog.Must(OpenField("a"));
  const std::unique_ptr<MapWatch> watch = catalog.Watch("a", std::nullopt).value();
  EXPECT_EQ(watch->opened_at(), 1);
  const Later<Revisions> first;
  watch->Next(first.done());
  EXPECT_FALSE(first.ready());
  catalog.Must(EditCells("a", {{{1, 2, 3, 4}, "mud"}}));
  EXPECT_TRUE(*first.Get().value().at(0) ==
              (Revision{2, Cause::kEdited, {.cells = {{{1, 2, 3, 4}, 'm'}}}, {{'m', "mud"}}}));

  catalog.Must(SetRulesRequest{"a", CatalogTestRules(5)});
  UploadRequest again = OpenField("a");
  again.write.replace = true;
  catalog.Must(again);
  catalog.Must(OpenField("b"));
  catalog.Must(CloneRequest{"b", "a"});
  catalog.Must(DeleteRequest{"a"});
  EXPECT_THAT(NextKinds(*watch), ElementsAre(Pair(3, Cause::kRulesSet), Pair(4, Cause::kUploaded),
                                             Pair(5, Cause::kCloned), Pair(6, Cause::kDeleted)));
  EXPECT_THAT(NextChanges(*watch), FailsWith(StatusCode::kNotFound, "\"a\""));
}

TEST(WatchTest, ResumesWithinTheHistoryAndIsToldWhenBeyondIt) {
  TestCatalog catalog(std::make_unique<MemoryStore>(), {.history_changes = 2});
  catalog.Must(OpenField("a"));
  for (int x = 0; x < 4; ++x) catalog.Must(WallAt("a", {x, 0}));
  EXPECT_THAT(NextKinds(*catalog.Watch("a", 3).value()),
              ElementsAre(Pair(4, Cause::kEdited), Pair(5, Cause::kEdited)));

  const std::unique_ptr<MapWatch> behind = catalog.Watch("a", 2).value();
  EXPECT_THAT(NextKinds(*behind), ElementsAre(Pair(5, Cause::kFellBehind)));
  catalog.Must(WallAt("a", {7, 7}));
  EXPECT_THAT(NextKinds(*behind), ElementsAre(Pair(6, Cause::kEdited)));
}

TEST(WatchTest, AReaderAheadOfTheMapIsToldAndThenMissesNothing) {
  TestCatalog catalog;
  catalog.Must(OpenField("a"));
  const std::unique_ptr<MapWatch> ahead = catalog.Watch("a", 2).value();
  catalog.Must(WallAt("a", {0, 0}));
  EXPECT_THAT(NextKinds(*ahead), ElementsAre(Pair(1, Cause::kFellBehind)));
  EXPECT_THAT(NextKinds(*ahead), ElementsAre(Pair(2, Cause::kEdited)));
}

TEST(WatchTest, AReaderIsToldWhenTheVersionsGoBack) {
  const auto feed = std::make_shared<ChangeFeed>("a", 5, std::make_shared<FeedCommons>());
  feed->Append({BareChange(5, Cause::kEdited)});
  const std::unique_ptr<MapWatch> watch = feed->Watch(5, 5);
  feed->Append({BareChange(3, Cause::kEdited)});
  EXPECT_THAT(NextKinds(*watch), ElementsAre(Pair(3, Cause::kFellBehind)));
}

TEST(WatchTest, LargeEditsShortenTheHistory) {
  TestCatalog catalog(std::make_unique<MemoryStore>(), {.history_bytes = 10'000});
  catalog.Must(OpenField("a"));
  const EditRequest large = EditCells("a", std::vector<CellEdit>(1000, {{0, 0}, "wall"}));
  catalog.Must(large);
  catalog.Must(large);
  EXPECT_THAT(NextKinds(*catalog.Watch("a", 1).value()), ElementsAre(Pair(3, Cause::kFellBehind)));
  EXPECT_THAT(NextKinds(*catalog.Watch("a", 2).value()), ElementsAre(Pair(3, Cause::kEdited)));
}

TEST(WatchTest, ResumingFromAnEarlierMapOfTheNameStartsWithTheUpload) {
  TestCatalog catalog;
  catalog.Must(OpenField("a"));
  catalog.Must(DeleteRequest{"a"});
  const Version again = catalog.Must(OpenField("a"));
  EXPECT_THAT(NextKinds(*catalog.Watch("a", 1).value()),
              ElementsAre(Pair(again, Cause::kUploaded)));
}

TEST(WatchTest, DestroyingItCancelsIt) {
  TestCatalog catalog;
  catalog.Must(OpenField("a"));
  const Later<Revisions> changes;
  catalog.Watch("a", std::nullopt).value()->Next(changes.done());
  EXPECT_THAT(changes.Get(), FailsWith(StatusCode::kCancelled, ""));
  EXPECT_EQ(catalog.Figures().waits, 0);
}

}  // namespace
}  // namespace gridwend::server
