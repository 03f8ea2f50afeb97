#include <algorithm>
#include <limits>

#include "tests/server/test_server.h"

namespace gridwend::server {
namespace {

v1::Path RoomPathFor(const TestServer& server, const std::string& query) {
  return server.rpc()
      .Ask<v1::FindPathResponse>("FindPath", "map: 'room' query {" + query + "}")
      .path();
}

TEST(QueryRpcTest, EachOptionOfAPathReachesTheEngine) {
  const TestServer server;
  const std::string trip = StrCat(kRoomQuery, " ");
  const auto path = [&](const std::string& query) { return RoomPathFor(server, query); };
  EXPECT_THAT(path("start {y: 2} goals {x: 7 y: 2}").coordinates(), ElementsAre(0, 2, 7, 2));
  EXPECT_NEAR(path(trip + "exact: true").cost(), kRoomCost, 1e-6);
  EXPECT_EQ(path(trip + "shape: PATH_SHAPE_CELLS").coordinates_size(), 14);
  EXPECT_EQ(path(trip + "shape: PATH_SHAPE_NONE").coordinates_size(), 0);
  EXPECT_EQ(path(trip + "max_cost: 0").ShortDebugString(), "status: PATH_STATUS_LIMIT");
  EXPECT_EQ(path(trip + "goals {x: 1}").goal_index(), 1);
  EXPECT_EQ(path(trip + "radius: 3").cost(), 1);
  EXPECT_EQ(path(trip + "mover {blocked {x: 2 y: 2}}").status(), v1::PATH_STATUS_NO_PATH);
  EXPECT_NEAR(path(trip + "mover {avoided {area {x: 2 y: 2} factor: 3}}").cost(), kRoomCost + 2,
              1e-6);
  EXPECT_EQ(path("start {x: 2} goals {}").status(), v1::PATH_STATUS_START_BLOCKED);
  EXPECT_EQ(path("start {x: 2} goals {} snap_start: 1").start().x(), 1);
  EXPECT_EQ(path("start {} goals {x: 2}").status(), v1::PATH_STATUS_GOAL_BLOCKED);
  EXPECT_EQ(path("start {} goals {x: 7} partial: true").status(), v1::PATH_STATUS_PARTIAL);
  const std::string giant = "mover {own_agent {size: 2 costs {key: 'ground' value: 1}}} ";
  EXPECT_EQ(
      path(giant + "start {} goals {x: 2} radius: 1 radius_from: RADIUS_FROM_FOOTPRINT").status(),
      v1::PATH_STATUS_FOUND);
  EXPECT_EQ(path(giant + trip).status(), v1::PATH_STATUS_NO_PATH);
}

TEST(QueryRpcTest, AnswersTheOtherQuestions) {
  const TestServer server;
  const RpcClient& rpc = server.rpc();
  const auto range = rpc.Ask<v1::FindRangeResponse>("FindRange", "map: 'room' start {} budget: 1");
  EXPECT_THAT(range.cells().coordinates(), ElementsAre(0, 0, 1, 0, 0, 1));
  EXPECT_THAT(range.cells().costs(), ElementsAre(0, 1, 1));
  EXPECT_THAT(range.cells().steps(), ElementsAre(0, 0, -1, 0, 0, -1));
  EXPECT_TRUE(rpc.Ask<v1::FindRangeResponse>("FindRange", "map: 'room' start {x: 2}").blocked());

  const auto flow =
      rpc.Ask<v1::FindFlowResponse>("FindFlow", "map: 'room' goals {y: 2} window {x: 7 height: 3}");
  EXPECT_EQ(flow.cells().ShortDebugString(),
            "coordinates: 7 coordinates: 2 costs: 7 steps: -1 steps: 0");
  const auto matrix = rpc.Ask<v1::FindCostMatrixResponse>(
      "FindCostMatrix", "map: 'room' starts {} starts {x: 1} goals {} goals {x: 7}");
  constexpr double kNoWay = std::numeric_limits<double>::infinity();
  EXPECT_THAT(matrix.costs(), ElementsAre(0, kNoWay, 1, kNoWay));

  const auto nearest =
      rpc.Ask<v1::FindNearestResponse>("FindNearest", "map: 'room' point {x: 7} reachable_from {}");
  EXPECT_EQ(nearest.position().ShortDebugString(), "x: 5");
  const auto sight =
      rpc.Ask<v1::CheckSightResponse>("CheckSight", "map: 'room' start {} end {x: 4}");
  EXPECT_FALSE(sight.clear());
  EXPECT_EQ(sight.blocked_at().x(), 2);
  const auto verdict =
      rpc.Ask<v1::VerifyPathResponse>("VerifyPath", "map: 'room' coordinates: [0, 0, 4, 0]");
  EXPECT_EQ(verdict.ShortDebugString(), StrCat("version: ", server.room_version(),
                                               " cost: 1 broken_at { x: 2 } broken_index: 1"));
}

TEST(QueryRpcTest, InspectsEachLayer) {
  const TestServer server;
  const auto inspect = [&](const std::string& request) {
    return server.rpc().Ask<v1::InspectMapResponse>("InspectMap", request);
  };
  EXPECT_THAT(inspect("map: 'room' layer: INSPECT_LAYER_CLEARANCE window {width: 3}").values(),
              ElementsAre(2, 1, 0));
  const auto regions = inspect("map: 'room' layer: INSPECT_LAYER_REGIONS").values();
  ASSERT_EQ(regions.size(), 24);
  EXPECT_EQ(regions[0], regions[4]);
  EXPECT_NE(regions[0], regions[7]);
  server.Upload("field", OpenRows(300, 300));
  const auto graph = inspect("map: 'field' layer: INSPECT_LAYER_GRAPH");
  EXPECT_GT(graph.transitions_size(), 0);
  EXPECT_GT(graph.edge_costs_size(), 0);
  EXPECT_EQ(graph.edges_size(), 4 * graph.edge_costs_size());
}

TEST(QueryRpcTest, ABadRequestIsNamed) {
  const TestServer server;
  const std::string trip = StrCat("query {", kRoomQuery, " ");
  const std::vector<std::array<std::string, 3>> cases = {
      {"FindPath", "", "query is required"},
      {"FindPath", "query {goals {}}", "start is required"},
      {"FindPath", "query {start {}}", "goal"},
      {"FindPath", "query {start {} goals {x: 8}}", "goal 8,0 is outside the 8x3 map"},
      {"FindPath", "query {start {} goals {x: 8 width: 2147483647}}", "outside the 8x3 map"},
      {"FindPath", trip + "shape: 99}", "shape has the value 99"},
      {"FindPath", trip + "radius_from: 3}", "radius_from has the value 3"},
      {"FindPath", trip + "metric: 3}", "metric has the value 3"},
      {"FindPath", trip + "away: nan}", "away"},
      {"FindPath", trip + "in_sight: 'ghost'}", "ghost"},
      {"FindPath", trip + "turn: nan}", "turn"},
      {"FindPath", trip + "turn: 2 points_left: 3}", "points_left"},
      {"FindPath", trip + "stops {}}", "turn"},
      {"FindPath", trip + "radius: nan}", "nan"},
      {"FindPath", trip + "snap_start: nan}", "nan"},
      {"FindPath", trip + "max_cost: nan}", "nan"},
      {"FindPath", trip + "mover {agent: 'ghost'}}", "unknown agent \"ghost\""},
      {"FindPath", trip + "mover {avoided {factor: 2}}}", "AvoidedArea.area is required"},
      {"FindPath", trip + "mover {avoided {area {} factor: nan}}}", "nan"},
      {"FindPath", trip + "mover {own_agent {costs {key: 'ground' value: nan}}}}", "nan"},
      {"FindRange", "budget: 1", "start is required"},
      {"FindRange", "start {} budget: nan", "nan"},
      {"FindFlow", "goals {} window {x: 2147483647 width: 2147483647}", "window"},
      {"FindDenseFlow", "", "goals"},
      {"FindDenseFlow", "goals {} window {x: 2147483647 width: 2147483647}", "window"},
      {"BatchFindPaths", "sights {} obstacles {avoided {area {} factor: 0.5}}", "factor 0.5"},
      {"BatchFindPaths", "obstacles {avoided {factor: 2}}", "AvoidedArea.area is required"},
      {"FindNearest", "", "point is required"},
      {"CheckSight", "start {}", "end is required"},
      {"FindFieldOfView", "radius: 1", "start is required"},
      {"FindFieldOfView", "start {} radius: nan", "radius"},
      {"PlanCrowd", "units {} ticks: 1", "CrowdUnit.start is required"},
      {"PlanCrowd", "units {start {}}", "ticks"},
      {"PlanCrowd", "units {start {}} units {start {x: 1} speed: nan} ticks: 1", "unit 1"},
      {"VerifyPath", "coordinates: [0, 0, 1]", "coordinates has 3 numbers"},
      {"InspectMap", "", "layer is required"},
      {"InspectMap", "layer: 44", "layer has the value 44"},
      {"SetRules", "", "rules is required"}};
  for (const auto& [method, request, message] : cases) {
    EXPECT_THAT(server.rpc().Try(method, "map: 'room' " + request), IsInvalid(message)) << request;
  }
}

TEST(QueryRpcTest, RefusesWhatIsNotARequest) {
  const TestServer server;
  for (const char* bytes : {"\xFF\xFF", "\x0A\x01\xFF"}) {
    const auto call = server.rpc().Open("FindPath");
    call->SendBytes(bytes);
    EXPECT_THAT(call->Finish(), IsInvalid("not a valid gridwend.v1.FindPathRequest"));
  }
  const auto silent = server.rpc().Open("FindPath");
  silent->CloseSend();
  EXPECT_THAT(silent->Finish(), IsInvalid("no request was sent"));
  EXPECT_EQ(server.rpc().Try("Teleport", "").code(), StatusCode::kUnimplemented);
}

TEST(QueryRpcTest, AnErrorThatListsManyNamesStillReachesAStockClient) {
  const TestServer server;
  std::string rules;
  for (int i = 0; i < 64; ++i) {
    rules += StrCat("terrains {name: '", Repeated("ä", 63), i, "' symbols: '\\x",
                    absl::Hex('.' + i), "'} ");
  }
  rules += "agents {name: 'a' costs {key: 'lava' value: 1}}";
  EXPECT_THAT(server.rpc().Try("SetRules", "map: 'room' rules {" + rules + "}"), IsInvalid("lava"));
}

TEST(QueryRpcTest, ABatchAnswersInOrderAndABadQueryFailsAlone) {
  const TestServer server;
  const std::string four =
      StrCat("queries {", kRoomQuery, "} queries {start {} goals {x: 7}} ",
             "queries {start {} goals {x: 99}} queries {", kRoomQuery, " exact: true} ");
  const auto batch = server.rpc().Ask<v1::BatchFindPathsResponse>(
      "BatchFindPaths", "map: 'room' " + Repeated(four, 50));
  ASSERT_EQ(batch.answers_size(), 200);
  for (int i = 0; i < 200; i += 4) {
    EXPECT_EQ(batch.answers(i).id(), i);
    EXPECT_EQ(batch.answers(i).version(), server.room_version());
    EXPECT_EQ(batch.answers(i + 1).path().ShortDebugString(), "status: PATH_STATUS_NO_PATH");
    EXPECT_THAT(ErrorOf(batch.answers(i + 2)), IsInvalid("goal 99,0"));
    EXPECT_NEAR(batch.answers(i + 3).path().cost(), kRoomCost, 1e-6);
  }
  EXPECT_EQ(
      server.rpc().Ask<v1::BatchFindPathsResponse>("BatchFindPaths", "map: 'room'").answers_size(),
      0);
}

TEST(QueryRpcTest, ABatchSharesItsObstaclesAmongQueriesOfEveryKind) {
  const TestServer server;
  const auto batch = server.rpc().Ask<v1::BatchFindPathsResponse>("BatchFindPaths", R"(
      map: 'room' obstacles {occupied {} occupied {x: 2 y: 2} avoided {area {x: 1} factor: 3}}
      verifies {coordinates: [0, 0, 1, 0]} verifies {coordinates: [0, 2, 5, 2]} verifies {}
      sights {start {x: 2 y: 2} end {x: 7 y: 2}} sights {start {y: 2} end {}}
      queries {start {} goals {x: 4} why: true mover {blocked {x: 7}}}
      queries {start {x: 2 y: 2} goals {x: 5 y: 2}})");
  const auto& answers = batch.answers();
  ASSERT_EQ(answers.size(), 7);
  EXPECT_EQ(answers[0].path().reasons().at(0).blocked_index(), 2);
  EXPECT_EQ(answers[1].path().cost(), 3);
  EXPECT_TRUE(answers[2].sight().clear());
  EXPECT_TRUE(answers[3].sight().has_blocked_at());
  EXPECT_EQ(answers[4].verdict().cost(), 3);
  EXPECT_FALSE(answers[4].verdict().has_broken_at());
  EXPECT_EQ(answers[5].verdict().broken_at().x(), 2);
  EXPECT_EQ(answers[5].version(), server.room_version());
  EXPECT_THAT(ErrorOf(answers[6]), IsInvalid("at least one point"));
  EXPECT_EQ(answers[6].id(), 6);

  const auto metrics = server.rpc().Ask<v1::GetMetricsResponse>("GetMetrics", "");
  EXPECT_EQ(metrics.values().at("path_queries_total"), 2);
  for (const char* outcome :
       {"found", "no_path", "clear", "blocked", "valid", "broken", "INVALID_ARGUMENT"})
    EXPECT_THAT(metrics.prometheus_text(), HasSubstr(StrCat("outcome=\"", outcome, "\"} 1\n")));
}

TEST(QueryRpcTest, AnswersAboveFourMebibytesComeInPieces) {
  const TestServer server;
  server.Upload("winding", WindingRows(1501));
  const std::string query = "{start {} goals {x: 1500 y: 1500} shape: PATH_SHAPE_CELLS}";
  constexpr int kCells = 751 * 1501 + 750;
  EXPECT_THAT(server.rpc().Try("FindPath", "map: 'winding' query " + query),
              FailsWith(StatusCode::kOutOfRange, "BatchFindPaths"));

  const auto batch = server.rpc().Ask<v1::BatchFindPathsResponse>(
      "BatchFindPaths", "map: 'winding' queries " + query + " queries {start {} goals {}}");
  v1::Path whole;
  for (int i = 0; i + 1 < batch.answers_size(); ++i) {
    EXPECT_EQ(batch.answers(i).more(), i + 2 < batch.answers_size());
    whole.MergeFrom(batch.answers(i).path());
  }
  EXPECT_EQ(whole.coordinates_size(), 2 * kCells);
  EXPECT_EQ(whole.cost(), kCells - 1);
  EXPECT_THAT(batch.answers().rbegin()->path().coordinates(), ElementsAre(0, 0));

  const auto flow = server.rpc().Ask<v1::FindFlowResponse>("FindFlow", "map: 'winding' goals {}");
  EXPECT_EQ(flow.cells().costs_size(), kCells);
  EXPECT_EQ(*flow.cells().costs().rbegin(), kCells - 1);

  const auto pieces =
      server.rpc().Start("FindDenseFlow", "map: 'winding' goals {} with_costs: true");
  std::string steps;
  std::vector<float> costs;
  while (const auto piece = pieces->Next<v1::FindDenseFlowResponse>()) {
    steps += piece->steps();
    costs.insert(costs.end(), piece->costs().begin(), piece->costs().end());
  }
  ASSERT_THAT(pieces->Finish(), Succeeds());
  EXPECT_EQ(steps.size(), 1501 * 1501);
  EXPECT_EQ(std::ssize(steps) - std::ranges::count(steps, '\xFF'), kCells);
  ASSERT_EQ(costs.size(), steps.size());
  EXPECT_EQ(costs.back(), kCells - 1);
}

}  // namespace
}  // namespace gridwend::server
