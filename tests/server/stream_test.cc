#include <map>
#include <thread>

#include "tests/server/test_server.h"

namespace gridwend::server {
namespace {

std::string Streamed(int id, const std::string& request, const std::string& more = "") {
  return StrCat("queries {id: ", id, " request {", request, "} ", more, "} ");
}

std::map<uint64_t, v1::PathAnswer> NextAnswers(RpcStream& stream, size_t count) {
  std::map<uint64_t, v1::PathAnswer> answers;
  while (answers.size() < count) {
    const auto response = stream.Next<v1::StreamPathsResponse>().value();
    for (const v1::PathAnswer& answer : response.answers()) {
      EXPECT_TRUE(answers.emplace(answer.id(), answer).second) << "twice: " << answer.id();
    }
  }
  return answers;
}

TEST(PathStreamTest, AnswersEachQueryOnceAndInFewWrites) {
  const TestServer server;
  server.Upload("field", OpenRows(9, 9));
  std::string queries;
  for (int id = 0; id < 2000; id += 2) {
    queries +=
        Streamed(id, kRoomPath) + Streamed(id + 1, "map: 'field' query {start {} goals {x: 8}}");
  }
  const auto stream = server.rpc().Start("StreamPaths", queries);
  std::vector<int> times_answered(2000);
  int writes = 0;
  for (; const auto response = stream->Next<v1::StreamPathsResponse>(); ++writes) {
    for (const v1::PathAnswer& answer : response->answers()) {
      ++times_answered.at(answer.id());
      EXPECT_NEAR(answer.path().cost(), answer.id() % 2 == 0 ? kRoomCost : 8, 1e-6);
    }
  }
  EXPECT_THAT(stream->Finish(), Succeeds());
  EXPECT_THAT(times_answered, testing::Each(1));
  EXPECT_LT(writes, 1000);
}

TEST(PathStreamTest, ABadQueryFailsAlone) {
  const TestServer server;
  const auto stream = server.rpc().Open("StreamPaths");
  stream->Send(Streamed(1, "map: 'nowhere' query {}") + Streamed(2, "map: 'room'") +
               Streamed(3, "map: 'room' query {start {x: -1} goals {}}") +
               Streamed(4, StrCat("map: 'room' query {exact: true ", kRoomQuery, "}")));
  auto answers = NextAnswers(*stream, 4);
  EXPECT_THAT(ErrorOf(answers[1]), FailsWith(StatusCode::kNotFound, "nowhere"));
  EXPECT_THAT(ErrorOf(answers[2]), IsInvalid("query is required"));
  EXPECT_THAT(ErrorOf(answers[3]), IsInvalid("start -1,0"));
  EXPECT_NEAR(answers[4].path().cost(), kRoomCost, 1e-6);
}

TEST(PathStreamTest, CarriesSightAndVerify) {
  const TestServer server;
  const auto stream = server.rpc().Open("StreamPaths");
  const std::string sight = "sight {start {} end {x: 4}}";
  stream->Send(Streamed(1, "map: 'room'", sight) +
               Streamed(2, "map: 'room'", "verify {coordinates: [0, 2, 7, 2]}") +
               Streamed(3, "map: 'room'", "sight {start {}}") + Streamed(4, kRoomPath, sight) +
               "queries {id: 5 verify {}}");
  auto answers = NextAnswers(*stream, 5);
  EXPECT_EQ(answers[1].sight().blocked_at().x(), 2);
  EXPECT_EQ(answers[2].verdict().cost(), 7);
  EXPECT_EQ(answers[2].version(), server.room_version());
  EXPECT_THAT(ErrorOf(answers[3]), IsInvalid("end is required"));
  EXPECT_THAT(ErrorOf(answers[4]), IsInvalid("request.query cannot go with sight"));
  EXPECT_THAT(ErrorOf(answers[5]), IsInvalid("request is required"));
  EXPECT_EQ(server.rpc().Figure("path_queries_total"), 0);
}

TEST(PathStreamTest, ObstaclesHoldForTheirOwnMessageOnEachMapAndVersion) {
  const TestServer server;
  server.Upload("field", OpenRows(9, 9));
  const auto stream = server.rpc().Open("StreamPaths");
  const std::string later = StrCat(kRoomPath, " min_version: ", server.room_version() + 1);
  stream->Send("obstacles {blocked {x: 2 y: 2}} " + Streamed(1, kRoomPath) + Streamed(2, later) +
               Streamed(3, "map: 'field'", "sight {start {} end {x: 8 y: 8}}"));
  stream->Send("obstacles {occupied {width: 0}} " + Streamed(4, kRoomPath) +
               Streamed(5, kRoomPath));
  stream->Send(Streamed(6, kRoomPath));
  auto answers = NextAnswers(*stream, 5);
  EXPECT_EQ(answers[1].path().status(), v1::PATH_STATUS_NO_PATH);
  EXPECT_TRUE(answers[3].sight().has_blocked_at());
  for (const int id : {4, 5}) EXPECT_THAT(ErrorOf(answers[id]), IsInvalid("occupied"));
  EXPECT_EQ(answers[6].path().status(), v1::PATH_STATUS_FOUND);

  ASSERT_THAT(server.rpc().Try("EditMap", "map: 'room' edits {area {x: 2} terrain: 'ground'}"),
              Succeeds());
  EXPECT_EQ(NextAnswers(*stream, 1)[2].path().cost(), 4);
}

TEST(PathStreamTest, AQuerySeesTheEditBeforeIt) {
  const TestServer server;
  const auto stream = server.rpc().Open("StreamPaths");
  for (int round = 0; round < 20; ++round) {
    const uint64_t version = server.Touch();
    stream->Send(Streamed(7, kRoomPath));
    EXPECT_EQ(NextAnswers(*stream, 1)[7].version(), version);
  }
}

TEST(PathStreamTest, AWaitingQueryHoldsUpNoOtherAndCanBeStopped) {
  const TestServer server;
  const std::string later = StrCat(kRoomPath, " min_version: ", server.room_version() + 1);
  const auto stream = server.rpc().Open("StreamPaths");
  stream->Send(Streamed(1, later) + Streamed(2, later) +
               Streamed(3, later, "timeout_micros: 1000") +
               Streamed(4, kRoomPath, "timeout_micros: 18446744073709551615"));
  auto answers = NextAnswers(*stream, 2);
  EXPECT_EQ(ErrorOf(answers[3]).code(), StatusCode::kDeadlineExceeded);
  EXPECT_EQ(answers[4].version(), server.room_version());

  stream->Send(Streamed(1, kRoomPath));
  EXPECT_THAT(ErrorOf(NextAnswers(*stream, 1)[1]),
              IsInvalid("id 1 belongs to an unanswered query"));
  stream->Send("cancelled_ids: [2, 4, 99]");
  EXPECT_EQ(ErrorOf(NextAnswers(*stream, 1)[2]).code(), StatusCode::kCancelled);
  stream->CloseSend();
  const uint64_t version = server.Touch();
  EXPECT_EQ(NextAnswers(*stream, 1)[1].version(), version);
  EXPECT_THAT(stream->Finish(), Succeeds());
}

TEST(PathStreamTest, CancellingTheStreamEndsItsWaits) {
  const TestServer server;
  const auto stream = server.rpc().Open("StreamPaths");
  stream->Send(Streamed(1, StrCat(kRoomPath, " min_version: ", server.room_version() + 1)));
  ASSERT_TRUE(Eventually([&] { return server.rpc().Figure("waits") == 1; }));
  stream->Cancel();
  EXPECT_TRUE(Eventually([&] { return server.rpc().Figure("waits") == 0; }));
  EXPECT_TRUE(Eventually([&] { return server.rpc().Figure("calls") == 1; }));
}

// The answers would take 60 MB. The server must stop after a few, and go on when they are read.
TEST(PathStreamTest, AStalledReaderStopsTheWork) {
  constexpr int kQueries = 20000;
  const TestServer server;
  server.Upload("lane", OpenRows(1000, 1));
  const auto stream = server.rpc().Open("StreamPaths");
  std::jthread writer([&] {
    for (int id = 0; id < kQueries;) {
      std::string queries;
      for (const int end = id + 500; id < end; ++id) {
        queries +=
            Streamed(id, "map: 'lane' query {start {} goals {x: 999} shape: PATH_SHAPE_CELLS}");
      }
      stream->Send(queries);
    }
    stream->CloseSend();
  });

  const RpcClient other(server.address());
  double searched = 0;
  int unchanged = 0;
  EXPECT_TRUE(Eventually([&] {
    const double before = std::exchange(searched, other.Figure("path_queries_total"));
    unchanged = searched > 0 && searched == before ? unchanged + 1 : 0;
    return unchanged == 20;
  }));
  EXPECT_LT(searched, kQueries / 4);
  EXPECT_THAT(other.Try("FindPath", kRoomPath), Succeeds());

  EXPECT_THAT(stream->Finish(), Succeeds());
  EXPECT_EQ(other.Figure("path_queries_total"), kQueries + 1);
}

}  // namespace
}  // namespace gridwend::server
