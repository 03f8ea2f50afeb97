// These run inside the process, where a test can hold a pool's thread for as long as it likes.

#include <future>

#include "server/calls/local_call.h"
#include "server/catalog/memory_store.h"
#include "tests/server/test_server.h"

namespace gridwend::server {
namespace {

constexpr const char* kExactRoomPath = "map: 'room' query {start {} goals {x: 4} exact: true}";

class AdmissionTest : public testing::Test {
 protected:
  ~AdmissionTest() override { Release(); }

  void Serve() {
    auto maps = std::make_unique<MapCatalog>(std::make_unique<MemoryStore>(), CatalogOptions{});
    ASSERT_THAT(maps->Load(), Succeeds());
    backend_.Serve(std::move(maps));
    ASSERT_THAT(Outcome(*Begin("UploadMap", UploadOf("room", RoomRows()))), Succeeds());
  }

  // Returns once the request has been read, and so has been queued or refused.
  std::unique_ptr<LocalCall> Begin(const std::string& method, const std::string& text,
                                   Clock::time_point deadline = kNever) {
    auto call = std::make_unique<LocalCall>(backend_, FindMethod(PathOfMethod(method)), "",
                                            std::deque{RequestBytes(method, text)}, deadline);
    if (std::optional<std::string> early = call->Next(Clock::now())) responses_ = *early;
    return call;
  }

  absl::Status Outcome(LocalCall& call) {
    while (!call.outcome()) responses_ += call.Next().value_or("");
    return *call.outcome();
  }

  void Hold(Lane lane) {
    backend_.pool(lane).Resume([released = released_] { released.wait(); });
    ASSERT_TRUE(Eventually([&] { return backend_.pool(lane).queued() == 0; }));
  }

  void Release() { release_ = {}; }

  uint64_t Refusals(Refusal reason) {
    return backend_.counters().refusals[static_cast<size_t>(reason)];
  }

  Backend backend_{{.max_queue = 2, .max_calls = 5}};
  std::promise<void> release_;
  std::shared_future<void> released_ = release_.get_future().share();
  std::string responses_;
};

TEST_F(AdmissionTest, NoMapIsServedUntilAllAreLoaded) {
  EXPECT_THAT(Outcome(*Begin("FindPath", kRoomPath)),
              FailsWith(StatusCode::kUnavailable, "loading"));
  Serve();
  EXPECT_THAT(Outcome(*Begin("FindPath", kRoomPath)), Succeeds());
}

TEST_F(AdmissionTest, AFullQueueRefusesAtOnceAndRecovers) {
  Serve();
  Hold(Lane::kQuick);
  const auto first = Begin("FindPath", kRoomPath);
  const auto second = Begin("FindPath", kRoomPath);
  EXPECT_THAT(Outcome(*Begin("FindPath", kRoomPath)),
              FailsWith(StatusCode::kResourceExhausted, "quick queue"));

  EXPECT_EQ(Refusals(Refusal::kQueue), 1);
  Release();
  EXPECT_THAT(Outcome(*first), Succeeds());
  EXPECT_THAT(Outcome(*second), Succeeds());
  EXPECT_THAT(Outcome(*Begin("FindPath", kRoomPath)), Succeeds());
}

TEST_F(AdmissionTest, SlowWorkCannotStarveQuickQueriesOrEdits) {
  Serve();
  Hold(Lane::kSlow);
  const auto first = Begin("FindPath", kExactRoomPath);
  const auto second = Begin("FindFlow", "map: 'room' goals {}");
  const auto is_refused = FailsWith(StatusCode::kResourceExhausted, "slow queue");
  EXPECT_THAT(Outcome(*Begin("FindCostMatrix", "map: 'room' starts {} goals {} exact: true")),
              is_refused);
  EXPECT_THAT(Outcome(*Begin("BatchFindPaths", "map: 'room' " + Repeated("queries {} ", 100))),
              is_refused);
  EXPECT_THAT(Outcome(*Begin("FindPath", kRoomPath)), Succeeds());
  EXPECT_THAT(Outcome(*Begin("EditMap", "map: 'room' edits {area {x: 1} terrain: 'wall'}")),
              Succeeds());

  responses_.clear();
  ASSERT_THAT(
      Outcome(*Begin("StreamPaths", StrCat("queries {id: 1 request {", kExactRoomPath,
                                           "}} queries {id: 2 request {", kRoomPath, "}}"))),
      Succeeds());
  v1::StreamPathsResponse streamed;
  ASSERT_TRUE(streamed.ParseFromString(responses_));
  ASSERT_EQ(streamed.answers_size(), 2);
  EXPECT_THAT(ErrorOf(streamed.answers(0)), is_refused);
  EXPECT_EQ(streamed.answers(1).path().status(), v1::PATH_STATUS_FOUND);
}

TEST_F(AdmissionTest, ExpiredAndCancelledWorkIsDropped) {
  Serve();
  Hold(Lane::kQuick);
  EXPECT_EQ(Outcome(*Begin("FindPath", kRoomPath, FromNow(Seconds(0.01)))).code(),
            StatusCode::kDeadlineExceeded);
  Begin("FindPath", kRoomPath).reset();
  Release();
  EXPECT_TRUE(Eventually([&] { return backend_.working_calls() == 0; }));
  EXPECT_GE(Refusals(Refusal::kExpired), 1);
  EXPECT_EQ(backend_.counters().path_queries, 0);
}

TEST_F(AdmissionTest, CallsInFlightAreBounded) {
  Serve();
  ASSERT_TRUE(Eventually([&] { return backend_.working_calls() == 0; }));
  std::vector<std::unique_ptr<LocalCall>> watches(5);
  for (auto& watch : watches) watch = Begin("WatchMap", "map: 'room'");
  EXPECT_THAT(Outcome(*Begin("FindPath", kRoomPath)),
              FailsWith(StatusCode::kResourceExhausted, "--max-calls"));

  watches.pop_back();
  EXPECT_TRUE(Eventually([&] { return Outcome(*Begin("FindPath", kRoomPath)).ok(); }));
}

// The budget looks small, but on such cheap ground it covers the whole map.
TEST_F(AdmissionTest, WorkThatProvesSlowMovesToTheSlowLane) {
  Serve();
  ASSERT_THAT(
      Outcome(*Begin("UploadMap", UploadOf("dust", OpenRows(900, 900),
                                           "rules {terrains {name: 't' symbols: '.'} agents {name: "
                                           "'a' costs {key: 't' value: 0.01}}}"))),
      Succeeds());
  Hold(Lane::kSlow);
  const auto range = Begin("FindRange", "map: 'dust' start {} budget: 60");
  ASSERT_TRUE(Eventually([&] { return backend_.pool(Lane::kSlow).queued() == 1; }));
  Release();
  responses_.clear();
  ASSERT_THAT(Outcome(*range), Succeeds());
  v1::FindRangeResponse cells;
  ASSERT_TRUE(cells.ParseFromString(responses_));
  EXPECT_EQ(cells.cells().costs_size(), 900 * 900);
}

}  // namespace
}  // namespace gridwend::server
