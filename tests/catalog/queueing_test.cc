#include <atomic>

#include "tests/catalog/test_catalog.h"

namespace gridwend::server {
namespace {

using absl::StatusCode;

// Can hold up the writes to the map "slow".
class StallingStore : public MemoryStore {
 public:
  absl::StatusOr<std::unique_ptr<StoreWriter>> Lock(std::vector<std::string> names) override {
    if (names[0] == "slow" && stalling) {
      stalled = true;
      stalling.wait(true);
    }
    return MemoryStore::Lock(names);
  }

  std::atomic<bool> stalling = false;
  std::atomic<bool> stalled = false;
};

class QueueingTest : public testing::Test {
 protected:
  void SetUp() override {
    auto store = std::make_unique<StallingStore>();
    store_ = store.get();
    catalog_.emplace(std::move(store), CatalogOptions{.max_queued_writes = 10});
    catalog_->Must(OpenField("other"));
    first_ = catalog_->Must(OpenField("slow", 12, 1));
    store_->stalling = true;
    Queue(WallAt("slow", {0, 0}));
    ASSERT_TRUE(harness::Eventually([&] { return store_->stalled.load(); }));
  }
  void TearDown() override {
    if (catalog_) Release();
  }

  Later<WriteResult> Queue(EditRequest request) {
    Later<WriteResult> result;
    catalog_->Edit(std::move(request), result.done());
    return result;
  }
  void Release() {
    store_->stalling = false;
    store_->stalling.notify_all();
  }
  // A write is polled once when its condition is checked, and next when its build begins.
  absl::StatusOr<WriteResult> SetRulesWhileEditing(const Rules& rules, const char* terrain) {
    Release();
    std::atomic<int> polls = 0;
    const auto edit_meanwhile = [&] {
      if (++polls == 2) catalog_->Must(EditCells("slow", {{{1, 0}, terrain}}));
      return absl::OkStatus();
    };
    return catalog_->Do(SetRulesRequest{"slow", rules, {.interrupt = edit_meanwhile}});
  }
  std::string Cells() { return AllCells(catalog_->Get("slow").value()); }

  StallingStore* store_ = nullptr;
  std::optional<TestCatalog> catalog_;
  Version first_ = 0;
};

TEST_F(QueueingTest, ReadsAndOtherMapsDoNotWaitForAWriter) {
  EXPECT_EQ(Cells(), "............");
  catalog_->Must(WallAt("other", {1, 1}));
  catalog_->Must(OpenField("new"));
  EXPECT_EQ(catalog_->Get("slow").value()->version, first_);
}

TEST_F(QueueingTest, QueuedEditsShareARebuildAndACommitButFailAlone) {
  const CatalogFigures before = catalog_->Figures();
  const auto good = Queue(WallAt("slow", {1, 0}, {.request_id = "r"}));
  const auto half_bad = Queue(EditCells("slow", {{{2, 0}, "wall"}, {{12, 0}, "wall"}}));
  const auto stale = Queue(WallAt("slow", {3, 0}, {.if_version = first_ + 1}));
  const auto timely = Queue(WallAt("slow", {4, 0}, {.if_version = first_ + 2}));
  const auto repeat = Queue(WallAt("slow", {1, 0}, {.request_id = "r"}));
  const auto late = Queue(
      WallAt("slow", {5, 0}, {.interrupt = [] { return absl::DeadlineExceededError("late"); }}));
  const auto overwrite = Queue(EditCells("slow", {{{4, 0, 3, 1}, "mud"}, {{6, 0}, "ground"}}));
  Release();

  EXPECT_EQ(good.Get().value().version, first_ + 2);
  EXPECT_THAT(half_bad.Get(), FailsWith(StatusCode::kInvalidArgument, "12,0"));
  EXPECT_THAT(stale.Get(), FailsWith(StatusCode::kAborted, "is at version"));
  EXPECT_EQ(timely.Get().value().version, first_ + 3);
  EXPECT_EQ(repeat.Get().value().version, first_ + 2);
  EXPECT_THAT(late.Get(), FailsWith(StatusCode::kDeadlineExceeded, "late"));
  EXPECT_EQ(overwrite.Get().value().version, first_ + 4);
  EXPECT_EQ(Cells(), "@@..mm......");
  const CatalogFigures after = catalog_->Figures();
  EXPECT_EQ(after.edits - before.edits, 4);
  EXPECT_EQ(after.rebuilds - before.rebuilds, 2);
  EXPECT_EQ(after.commits - before.commits, 2);
}

TEST_F(QueueingTest, QueuedEditsOfLinksAndFencesSeeThoseBeforeThemAndFailAlone) {
  const int64_t rebuilds = catalog_->Figures().rebuilds;
  const Link door = {"door", {1, 0}, {5, 0}};
  const Link gate = {"gate", {2, 0}, {9, 0}, 3};
  const Fence fence = {{3, 0}, {4, 0}};
  const auto added = Queue({"slow", {.links = {door, gate}}});
  const auto removed = Queue({"slow", {.fences = {fence}, .unlink = {"door"}}});
  const auto removed_twice = Queue({"slow", {.cells = {{{7, 0}, "mud"}}, .unlink = {"door"}}});
  const auto for_nobody =
      Queue({"slow", {.links = {{"gate", {1, 0}, {2, 0}, 1, false, {"ghost"}}}}});
  const auto no_side = Queue({"slow", {.links = {door}, .fences = {{{1, 0}, {3, 0}}}}});
  Release();

  EXPECT_EQ(added.Get().value().version, first_ + 2);
  EXPECT_EQ(removed.Get().value().version, first_ + 3);
  EXPECT_THAT(removed_twice.Get(), FailsWith(StatusCode::kInvalidArgument, "door"));
  EXPECT_THAT(for_nobody.Get(), FailsWith(StatusCode::kInvalidArgument, "ghost"));
  EXPECT_THAT(no_side.Get(), FailsWith(StatusCode::kInvalidArgument, "3,0"));
  EXPECT_TRUE(
      GridOf(catalog_->Get("slow").value()) ==
      (Grid{
          .width = 12, .height = 1, .cells = "@...........", .links = {gate}, .fences = {fence}}));
  EXPECT_EQ(catalog_->Figures().rebuilds - rebuilds, 2);
}

TEST_F(QueueingTest, AFullQueueRefusesAtOnce) {
  std::vector<Later<WriteResult>> queued;
  for (int x = 1; x < 10; ++x) queued.push_back(Queue(WallAt("slow", {x, 0})));
  const auto refused = Queue(WallAt("slow", {11, 0}));
  ASSERT_TRUE(refused.ready());
  EXPECT_THAT(refused.Get(), FailsWith(StatusCode::kResourceExhausted, "10 writes"));
  Release();
  for (const auto& edit : queued) EXPECT_TRUE(edit.Get().ok());
  EXPECT_EQ(Cells(), "@@@@@@@@@@..");
  EXPECT_EQ(catalog_->Figures().queued_writes, 0);
}

TEST_F(QueueingTest, NewRulesTakeInTheEditsThatCameDuringTheirBuild) {
  const PinnedMap map = SetRulesWhileEditing(CatalogTestRules(9), "wall").value().map;
  EXPECT_EQ(AllCells(map), "@@..........");
  EXPECT_TRUE(map->snapshot.rules() == CatalogTestRules(9));
}

TEST_F(QueueingTest, NewRulesAreRefusedIfAnEditMeanwhileUsedADroppedTerrain) {
  const Rules rules = {.terrains = {{"ground", "."}, {"wall", "@"}},
                       .agents = {{"a", 1, {{"ground", 1}}}}};
  EXPECT_THAT(SetRulesWhileEditing(rules, "mud"),
              FailsWith(StatusCode::kInvalidArgument, "cell 1,0"));
}

TEST_F(QueueingTest, StoppingCompletesAllThatIsQueued) {
  const auto queued = Queue(WallAt("slow", {1, 0}));
  // The catalog ends its waits once it is stopping, and before it waits for its writes.
  catalog_->Await("slow", {.min = 99}, MapCatalog::Deadline::max(),
                  [this](const absl::StatusOr<PinnedMap>&) { Release(); });
  catalog_.reset();
  ASSERT_TRUE(queued.ready());
  EXPECT_THAT(queued.Get(), FailsWith(StatusCode::kUnavailable, "stopping"));
}

}  // namespace
}  // namespace gridwend::server
