#include "tests/server/test_server.h"

namespace gridwend::server {
namespace {

constexpr const char* kJsonEdit = R"({"map":"room","edits":[{"area":{"x":1},"terrain":"wall"}]})";

uint64_t RoomVersionNow(const TestServer& server) {
  return server.rpc().Ask<v1::GetMapResponse>("GetMap", "map: 'room'").map().version();
}

TEST(HttpTest, RunsAnRpcFromJson) {
  const TestServer server;
  HttpResult path = server.http().Rpc(
      "FindPath", R"({"map":"room","query":{"start":{"y":2},"goals":[{"x":7,"y":2}]}})");
  EXPECT_EQ(path.status, 200);
  EXPECT_THAT(path.body,
              HasSubstr(R"("status":"PATH_STATUS_FOUND","cost":7,"coordinates":[0,2,7,2])"));
  EXPECT_THAT(path.headers["Server-Timing"], testing::MatchesRegex("work;dur=[0-9.]*[1-9][0-9.]*"));
  EXPECT_EQ(server.http().Rpc("EditMap", kJsonEdit).status, 200);
  EXPECT_EQ(RoomVersionNow(server), server.room_version() + 1);
}

TEST(HttpTest, StreamsALongAnswerInBinary) {
  const TestServer server;
  server.Upload("field", OpenRows(200, 200));
  const std::string body = server.http()
                               .Rpc("FindFlow", R"({"map":"field","goals":[{}]})",
                                    {{"Accept", "application/x-protobuf"}})
                               .body;
  v1::FindFlowResponse flow;
  int pieces = 0;
  for (size_t at = 0; at < body.size(); ++pieces) {
    size_t length = 0;
    for (int i = 0; i < 4; ++i) length = length << 8 | static_cast<uint8_t>(body.at(at++));
    ASSERT_TRUE(flow.MergeFromString(body.substr(at, length)));
    at += length;
  }
  EXPECT_EQ(flow.cells().costs_size(), 40000);
  EXPECT_GT(pieces, 1);
}

TEST(HttpTest, AWatchStaysOpenUntilItsReaderLeaves) {
  const TestServer server;
  bool edited = false;
  bool saw_edit = false;
  server.http().Follow("WatchMap", R"({"map":"room"})", [&](const std::string& body) {
    if (!std::exchange(edited, true)) server.Touch();
    saw_edit = absl::StrContains(body, "CHANGE_KIND_EDITED");
    return !saw_edit;
  });
  EXPECT_TRUE(saw_edit);
  EXPECT_TRUE(Eventually([&] { return server.rpc().Figure("calls") == 1; }));
}

TEST(HttpTest, ARangeIsIgnoredHoweverLongItIs) {
  const TestServer server;
  for (const std::string& ranges : {std::string("0-1"), Repeated("-,", 4000) + "-"})
    EXPECT_EQ(server.http().Rpc("ListMaps", "{}", {{"Range", "bytes=" + ranges}}).status, 200);
}

TEST(HttpTest, ErrorsAreJsonWithTheirUsualStatus) {
  const TestServer server({"--max-edit-cells", "1"});
  const auto expect = [](const HttpResult& result, int status, const std::string& words) {
    EXPECT_EQ(result.status, status) << words;
    EXPECT_THAT(result.body, HasSubstr(words));
  };
  const HttpClient& http = server.http();
  expect(http.Rpc("GetMap", R"({"map":"no"})"), 404, R"({"error":{"code":5,"status":"NOT_FOUND")");
  expect(http.Rpc("GetMap", R"({"map":)"), 400, "not a JSON GetMapRequest");
  expect(http.Rpc("GetMap", R"({"mpa":"room"})"), 400, "mpa");
  expect(http.Rpc("GetMap", Repeated("[", 100000)), 400, "not a JSON");
  expect(http.Rpc("EditMap", R"({"map":"room","edits":[{"area":{"width":2}}]})"), 400,
         "--max-edit-cells");
  expect(http.Rpc("GetMap?timeout=nan", "{}"), 400, "timeout is");
  expect(http.Rpc("GetMap?timeout=0.02", R"({"map":"room","minVersion":"999999999999999999"})"),
         504, "DEADLINE");
  expect(http.Rpc("Teleport", "{}"), 404, "there is nothing to");
  expect(http.Get("/v1/rpc/ListMaps"), 404, "there is nothing to");
  expect(http.Rpc("ListMaps", "{}", {{"Content-Encoding", "gzip"}}), 400, "compressed");
  EXPECT_EQ(http.Rpc("ListMaps", "{}" + std::string((4 << 20) - 2, ' ')).status, 200);
  EXPECT_NE(http.Rpc("ListMaps", "{}" + std::string((4 << 20) - 1, ' ')).status, 200);
}

TEST(HttpTest, APageFromAnotherSiteCanNeitherReadNorEdit) {
  const TestServer server({"--http-host", "paths.example"});
  const std::vector<HttpHeaders> foreign = {{{"Host", "rebound.example"}},
                                            {{"Origin", "http://other.example"}},
                                            {{"Origin", "http://127.0.0.1:1"}},
                                            {{"Origin", "null"}},
                                            {{"Sec-Fetch-Site", "cross-site"}}};
  for (const HttpHeaders& headers : foreign) {
    EXPECT_EQ(server.http().Rpc("EditMap", kJsonEdit, headers).status, 403);
    EXPECT_EQ(server.http().Rpc("ListMaps", "{}", headers).status, 403);
    EXPECT_EQ(server.http().Get("/metrics", headers).status, 403);
  }
  EXPECT_EQ(server.http().Rpc("EditMap", kJsonEdit, {{"Content-Type", "text/plain"}}).status, 400);
  EXPECT_EQ(RoomVersionNow(server), server.room_version());

  EXPECT_EQ(server.http().Get("/metrics", {{"Origin", "http://" + server.http().address}}).status,
            200);
  EXPECT_EQ(server.http().Get("/metrics", {{"Host", "paths.example:8080"}}).status, 200);
  EXPECT_EQ(server.http().Get("/", {{"Sec-Fetch-Site", "cross-site"}}).status, 200) << "a link";
  EXPECT_EQ(server.http().Get("/healthz", {{"Host", "any.example"}}).status, 200);
}

TEST(HttpTest, TheBodyOfARefusedRequestIsNeverTakenForARequest) {
  const TestServer server;
  const std::string inner = StrCat(
      "POST /v1/rpc/EditMap HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n",
      "Connection: close\r\nContent-Length: ", strlen(kJsonEdit), "\r\n\r\n", kJsonEdit);
  for (const std::string& start : {std::string("POST /v1/rpc/EditMap"), std::string("GET /healthz"),
                                   "POST /" + std::string(9000, 'a')}) {
    server.http().SendRaw(
        StrCat(start, " HTTP/1.1\r\nHost: localhost\r\nOrigin: http://other.example\r\n",
               "Content-Length: ", inner.size(), "\r\n\r\n"),
        inner);
    EXPECT_EQ(RoomVersionNow(server), server.room_version()) << start.substr(0, 30);
  }
  server.http().SendRaw("GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n", inner);
  EXPECT_EQ(RoomVersionNow(server), server.room_version() + 1) << "a sound connection is kept";
}

TEST(MetricsTest, CountsEachMethodThroughBothRoutes) {
  const TestServer server;
  for (int i = 0; i < 3; ++i) ASSERT_THAT(server.rpc().Try("FindPath", kRoomPath), Succeeds());
  ASSERT_FALSE(server.rpc().Try("FindPath", "map: 'caller-text'").ok());
  ASSERT_FALSE(server.rpc().Try("/caller-text/Method", "").ok());
  server.Touch();

  const auto metrics = server.rpc().Ask<v1::GetMetricsResponse>("GetMetrics", "");
  const auto path = std::find_if(metrics.methods().begin(), metrics.methods().end(),
                                 [](const auto& method) { return method.method() == "FindPath"; });
  ASSERT_NE(path, metrics.methods().end());
  EXPECT_EQ(path->requests(), 4);
  EXPECT_EQ(path->errors(), 1);
  EXPECT_GT(path->p50_seconds(), 0);
  EXPECT_GE(path->p99_seconds(), path->p50_seconds());
  EXPECT_EQ(metrics.values().at("maps"), 1);

  for (const std::string& text : {metrics.prometheus_text(), server.http().Get("/metrics").body}) {
    for (const char* line :
         {R"(gridwend_requests_total{method="FindPath",code="OK"} 3)",
          R"(gridwend_requests_total{method="FindPath",code="NOT_FOUND"} 1)",
          R"(gridwend_request_duration_seconds_bucket{method="FindPath",le="+Inf"} 4)",
          R"(gridwend_queue_wait_seconds_count{lane="quick"})",
          R"(gridwend_refusals_total{reason="queue"} 0)", "\ngridwend_builds_total 1",
          "\ngridwend_edits_total 1", "\ngridwend_map_bytes ", "\ngridwend_replica_lag_seconds 0",
          "\nprocess_resident_memory_bytes "}) {
      EXPECT_THAT(text, HasSubstr(line));
    }
    EXPECT_THAT(text, Not(HasSubstr("caller-text")));
    EXPECT_THAT(text, Not(HasSubstr("room")));
  }
}

}  // namespace
}  // namespace gridwend::server
