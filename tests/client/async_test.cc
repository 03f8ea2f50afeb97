#include <atomic>
#include <future>
#include <thread>

#include "tests/client/fixtures.h"

namespace gridwend {
namespace {

using absl::StatusCode;

class ClientAsyncTest : public RealServerTest {
 protected:
  // A query that cannot be answered before the next edit.
  Pending<Path> AskOfNextVersion(bool pipelined, std::optional<absl::Duration> timeout = {}) {
    return client.FindPathAsync(
        "m", Trip({0, 2}, {5, 2}),
        {.timeout = timeout, .min_version = version + 1, .pipelined = pipelined});
  }

  // Along the open bottom row, so that each answer can be told by its cost.
  std::vector<Pending<Path>> AskMany(int count) {
    std::vector<Pending<Path>> calls;
    calls.reserve(count);
    for (int i = 0; i < count; ++i)
      calls.push_back(client.FindPathAsync("m", Trip({0, 2}, {i % 8, 2})));
    return calls;
  }

  static void ExpectOwnAnswers(const std::vector<Pending<Path>>& calls) {
    for (size_t i = 0; i < calls.size(); ++i) ASSERT_EQ(Must(calls[i].Get()).cost, i % 8);
  }
};

TEST_F(ClientAsyncTest, ThreadsShareAClientAndEachGetsItsOwnAnswers) {
  std::vector<std::jthread> threads(3);
  for (std::jthread& thread : threads)
    thread = std::jthread([&] { ExpectOwnAnswers(AskMany(2000)); });
}

TEST_F(ClientAsyncTest, ResultIsTakenOnce) {
  const Pending<Path> call = AskMany(1)[0];
  EXPECT_TRUE(Must(call.Get()).has_route());
  EXPECT_THAT(call.Get(), FailsWith(StatusCode::kFailedPrecondition, "already taken"));
  absl::Status given;
  call.Then([&](const absl::StatusOr<Path>& path) { given = path.status(); });
  EXPECT_EQ(given.code(), StatusCode::kFailedPrecondition);
}

TEST_F(ClientAsyncTest, BadQueryFailsAloneOnTheStream) {
  const PathQuery good = Trip({0, 2}, {5, 2});
  PathQuery not_text = good;
  not_text.mover.agent = "\xFF";
  PathQuery oversized = good;
  oversized.goals.resize(100'000);
  const Pending<Path> before = client.FindPathAsync("m", good);
  const std::vector bad = {client.FindPathAsync("m", not_text),
                           client.FindPathAsync("m", oversized),
                           client.FindPathAsync("other", good)};
  const Pending<Path> after = client.FindPathAsync("m", good);
  EXPECT_THAT(bad[0].Get(), FailsWith(StatusCode::kInvalidArgument, "unknown agent"));
  EXPECT_THAT(bad[1].Get(), FailsWith(StatusCode::kInvalidArgument, "16384"));
  EXPECT_THAT(bad[2].Get(), FailsWith(StatusCode::kNotFound, "other"));
  EXPECT_EQ(Must(before.Get()).cost, 5);
  EXPECT_EQ(Must(after.Get()).cost, 5);
}

TEST_F(ClientAsyncTest, QueryThatWaitsForAVersionHoldsUpNoOther) {
  const std::vector waiting = {AskOfNextVersion(true), AskOfNextVersion(false)};
  ExpectOwnAnswers(AskMany(10));
  for (const Pending<Path>& call : waiting) EXPECT_FALSE(call.ready());
  Must(client.EditMap("m", {{{3, 2}, "wall"}}));
  for (const Pending<Path>& call : waiting) EXPECT_EQ(Must(call.Get()).status, PathStatus::kNoPath);
}

TEST_F(ClientAsyncTest, CallEndsAtItsDeadlineOrWhenCancelled) {
  for (const bool pipelined : {true, false}) {
    const absl::StatusOr<Path> late = AskOfNextVersion(pipelined, absl::Milliseconds(50)).Get();
    EXPECT_EQ(late.status().code(), StatusCode::kDeadlineExceeded);
    const Pending<Path> call = AskOfNextVersion(pipelined);
    ExpectOwnAnswers(AskMany(1));
    call.Cancel();
    EXPECT_THAT(call.Get(), FailsWith(StatusCode::kCancelled, "caller"));
  }
}

TEST_F(ClientAsyncTest, CallsAndWatchersOutliveTheirClient) {
  const std::vector calls = {AskOfNextVersion(true), AskOfNextVersion(false)};
  Watcher watcher = client.WatchMap("m");
  Must(watcher.Next());
  client = PatientClient({.addresses = {server.address()}});
  for (const Pending<Path>& call : calls) {
    call.Cancel();
    EXPECT_THAT(call.Get(), FailsWith(StatusCode::kCancelled, "destroyed"));
  }
  EXPECT_THAT(watcher.Next(), FailsWith(StatusCode::kCancelled, "destroyed"));
}

TEST_F(ClientAsyncTest, CallbackThatBlocksGetsAnErrorAndNoDeadlock) {
  std::promise<absl::StatusOr<MapDescription>> inner;
  AskOfNextVersion(true).Then(
      [&](const absl::StatusOr<Path>&) { inner.set_value(client.GetMap("m")); });
  Must(client.EditMap("m", {{{0, 0}, "wall"}}));
  EXPECT_THAT(inner.get_future().get(), FailsWith(StatusCode::kFailedPrecondition, "callback"));
}

TEST_F(ClientAsyncTest, PendingQueriesAreBounded) {
  client = PatientClient({.addresses = {server.address()}, .max_pending_paths = 2});
  const std::vector calls = {AskOfNextVersion(true), AskOfNextVersion(true)};
  EXPECT_THAT(AskOfNextVersion(true).Get(), FailsWith(StatusCode::kResourceExhausted, "2 path"));
  calls[0].Cancel();
  EXPECT_FALSE(calls[0].Get().ok());
  ExpectOwnAnswers(AskMany(1));
}

TEST_F(ClientAsyncTest, QueriesEditsAndWatchesRideOutARestart) {
  Watcher watcher = client.WatchMap("m");
  Must(watcher.Next());
  const std::vector<Pending<Path>> in_flight = AskMany(2000);
  server.Kill();
  const std::vector<Pending<Path>> during = AskMany(100);
  const Pending<uint64_t> edit = client.EditMapAsync("m", {{{0, 0}, "wall"}});
  ASSERT_EQ(server.Start(), absl::OkStatus());

  ExpectOwnAnswers(in_flight);
  ExpectOwnAnswers(during);
  const MapChange change = Must(watcher.Next(harness::kPatience)).value();
  EXPECT_EQ(change.kind, ChangeKind::kEdited);
  EXPECT_EQ(change.version, Must(edit.Get()));
}

TEST_F(ClientAsyncTest, ClientStillReadsAfterAServerForgetsItsVersions) {
  for (int edit = 0; edit < 3; ++edit) Must(client.EditMap("m", {{{edit, 0}, "wall"}}));
  server.setup().flags = {"--store", "memory"};
  ASSERT_EQ(server.Start(), absl::OkStatus());
  Must(PatientClient({.addresses = {server.address()}}).UploadMap("m", town, DefaultRules()));
  ExpectOwnAnswers(AskMany(3));
}

}  // namespace
}  // namespace gridwend
