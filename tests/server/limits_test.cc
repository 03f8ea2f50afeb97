// Each limit, just inside and just outside.

#include "tests/server/test_server.h"

namespace gridwend::server {
namespace {

class LimitsTest : public testing::Test {
 protected:
  void ExpectEdge(const std::string& method, const std::string& inside, const std::string& outside,
                  const std::string& message) {
    EXPECT_THAT(server_.rpc().Try(method, inside), Succeeds()) << message;
    EXPECT_THAT(server_.rpc().Try(method, outside), IsInvalid(message));
  }

  static std::string WithRules(int terrains, int agents, const std::string& agent) {
    std::string rules;
    for (int i = 0; i < terrains; ++i) {
      rules += StrCat("terrains {name: 't", i, "' symbols: '\\x", absl::Hex('.' + i), "'} ");
    }
    for (int i = 0; i < agents; ++i) rules += StrCat("agents {name: 'a", i, "' ", agent, "} ");
    return UploadOf("m", OpenRows(4, 4), "rules {" + rules + "}");
  }

  static std::string Costing(const std::string& cost) {
    return "costs {key: 't0' value: " + cost + "}";
  }

  static std::string Walls(int width, int height) {
    return UploadOf("m", std::vector<std::string>(height, std::string(width, '@')));
  }

  static std::string RoomQueryWith(const std::string& more) {
    return "map: 'room' query {start {} " + more + "}";
  }

  // Protobuf merges messages that follow one another, which is far quicker than so much text.
  absl::Status TryRepeated(const std::string& method, const std::string& head,
                           const std::string& part, int times) {
    const auto call = server_.rpc().Open(method);
    call->SendBytes(RequestBytes(method, head) + Repeated(RequestBytes(method, part), times));
    return call->Finish();
  }

  TestServer server_;
};

TEST_F(LimitsTest, CellsInAMap) {
  EXPECT_THAT(server_.rpc().Try("UploadMap", Walls(4096, 4096)), Succeeds());
  EXPECT_THAT(
      server_.rpc().Try("UploadMap", "header {name: 'm' width: 4097 height: 4096}"),
      IsInvalid("the 4097x4096 map has 16781312 cells; this server takes at most 16777216"));
}

TEST_F(LimitsTest, CellsASide) {
  ExpectEdge("UploadMap", Walls(32767, 1), Walls(32768, 1), "32767");
  ExpectEdge("UploadMap", Walls(1, 32767), Walls(1, 32768), "32767");
  ExpectEdge("UploadMap", Walls(1, 1), Walls(0, 1), "0x1");
}

TEST_F(LimitsTest, TerrainsAgentsAndTheirSize) {
  const std::string agent = Costing("1");
  ExpectEdge("UploadMap", WithRules(64, 1, agent), WithRules(65, 1, agent), "65 terrains");
  ExpectEdge("UploadMap", WithRules(1, 32, agent), WithRules(1, 33, agent), "33 agents");
  ExpectEdge("UploadMap", WithRules(1, 1, agent + "size: 32"), WithRules(1, 1, agent + "size: 33"),
             "size 33");
  ExpectEdge("UploadMap", WithRules(1, 1, agent + "size: 1"), WithRules(1, 1, agent + "size: 0"),
             "size 0");
}

TEST_F(LimitsTest, TerrainCost) {
  ExpectEdge("UploadMap", WithRules(1, 1, Costing("0.01")), WithRules(1, 1, Costing("0.0099")),
             "0.0099");
  ExpectEdge("UploadMap", WithRules(1, 1, Costing("10000")), WithRules(1, 1, Costing("10000.1")),
             "10000.1");
}

TEST_F(LimitsTest, AvoidFactor) {
  const auto avoiding = [](const std::string& factor) {
    return RoomQueryWith("goals {x: 4} mover {avoided {area {x: 2 y: 2} factor: " + factor + "}}");
  };
  ExpectEdge("FindPath", avoiding("1"), avoiding("0.999"), "0.999");
  ExpectEdge("FindPath", avoiding("10000"), avoiding("10000.1"), "10000.1");
}

TEST_F(LimitsTest, ClusterSize) {
  const auto clusters = [](int size) {
    return UploadOf("m", RoomRows(), StrCat("options {cluster_size: ", size, "}"));
  };
  ExpectEdge("UploadMap", clusters(4), clusters(3), "4 to 128");
  ExpectEdge("UploadMap", clusters(128), clusters(129), "129");
}

TEST_F(LimitsTest, MapName) {
  const auto named = [](const std::string& name) { return UploadOf(name, RoomRows()); };
  ExpectEdge("UploadMap", named(std::string(128, 'n')), named(std::string(129, 'n')), "128");
  ExpectEdge("UploadMap", named("AZaz09._-"), named("a/b"), "a/b");
  ExpectEdge("UploadMap", named("n"), named(""), "name");
}

TEST_F(LimitsTest, QueriesInABatch) {
  const std::string query = StrCat("queries {", kRoomQuery, "}");
  EXPECT_THAT(TryRepeated("BatchFindPaths", "map: 'room'", query, 10000), Succeeds());
  EXPECT_THAT(TryRepeated("BatchFindPaths", "map: 'room'", query, 10001),
              IsInvalid("the batch has 10001 queries; this server takes at most 10000"));
}

TEST_F(LimitsTest, PairsInAMatrix) {
  const auto matrix = [](int starts, int goals) {
    return "map: 'room' " + Repeated("starts {x: 2} ", starts) + Repeated("goals {} ", goals);
  };
  ExpectEdge("FindCostMatrix", matrix(1000, 1000), matrix(101, 9901), "1000001 pairs");
}

TEST_F(LimitsTest, UnitsAndMovesInACrowd) {
  const std::string pair = "map: 'room' units {start {}} units {start {x: 1}} ticks: ";
  ExpectEdge("PlanCrowd", pair + "25000000", pair + "25000001", "50000002 moves");
  const std::string head = "map: 'room' ticks: 1";
  EXPECT_THAT(TryRepeated("PlanCrowd", head, "units {start {}}", 65536), Succeeds());
  EXPECT_THAT(TryRepeated("PlanCrowd", head, "units {start {}}", 65537), IsInvalid("65537"));
}

TEST_F(LimitsTest, CellsInAnEdit) {
  ASSERT_THAT(server_.rpc().Try("UploadMap", Walls(1000, 1000)), Succeeds());
  const std::string all = "map: 'm' edits {area {width: 1000 height: 1000} terrain: 'water'} ";
  ExpectEdge("EditMap", all, all + "edits {area {} terrain: 'wall'}", "1000001 cells");
}

TEST_F(LimitsTest, GoalsAndRectanglesInAQuery) {
  const auto goals = [](int count) { return Repeated("goals {x: 4} ", count); };
  ExpectEdge("FindPath", RoomQueryWith(goals(16384)), RoomQueryWith(goals(16385)), "16385");
  ExpectEdge("FindFlow", "map: 'room' " + goals(16384), "map: 'room' " + goals(16385), "16385");
  for (const char* area :
       {"blocked {x: 1} ", "occupied {x: 1} ", "avoided {area {x: 1} factor: 2} "}) {
    const auto query = [&](int count) {
      return RoomQueryWith("goals {x: 4} mover {" + Repeated(area, count) + "}");
    };
    ExpectEdge("FindPath", query(65536), query(65537), "65537");
    const auto batch = [&](int count) {
      return StrCat("map: 'room' queries {", kRoomQuery, "} obstacles {", Repeated(area, count),
                    "}");
    };
    ExpectEdge("BatchFindPaths", batch(65536), batch(65537), "65537");
  }
}

TEST(LimitFlagsTest, EachFlagMovesItsLimit) {
  const TestServer server({"--max-map-cells", "24", "--max-batch-queries", "2",
                           "--max-matrix-pairs", "2", "--max-edit-cells", "2", "--max-crowd-moves",
                           "2"});
  const std::vector<std::array<std::string, 3>> cases = {
      {"BatchFindPaths", "queries {} ", "--max-batch-queries"},
      {"FindCostMatrix", "goals {} ", "--max-matrix-pairs"},
      {"PlanCrowd", "units {start {}} ", "--max-crowd-moves"},
      {"EditMap", "edits {area {} terrain: 'ground'} ", "--max-edit-cells"}};
  for (const auto& [method, part, flag] : cases) {
    std::string head = "map: 'room' ";
    if (method == "FindCostMatrix") head += "starts {} ";
    if (method == "PlanCrowd") head += "ticks: 1 ";
    EXPECT_THAT(server.rpc().Try(method, head + Repeated(part, 2)), Succeeds());
    EXPECT_THAT(server.rpc().Try(method, head + Repeated(part, 3)), IsInvalid(flag));
  }
  EXPECT_THAT(server.rpc().Try("UploadMap", UploadOf("m", OpenRows(5, 5))),
              IsInvalid("--max-map-cells"));
  EXPECT_THAT(server.rpc().Try("BatchFindPaths", "map: 'room' queries {} sights {} verifies {}"),
              IsInvalid("the batch has 3 queries"));
}

// The limit is tested against an estimate, made before the build, so its edge is a band.
TEST(LimitFlagsTest, MemoryForAllMaps) {
  const std::string upload = UploadOf("m", OpenRows(400, 400));
  const TestServer unlimited;
  ASSERT_THAT(unlimited.rpc().Try("UploadMap", upload), Succeeds());
  const double needed = unlimited.rpc().Figure("map_bytes");

  const TestServer roomy({"--max-memory", StrCat(static_cast<int64_t>(needed * 3))});
  EXPECT_THAT(roomy.rpc().Try("UploadMap", upload), Succeeds());
  const TestServer tight({"--max-memory", StrCat(static_cast<int64_t>(needed) - 1)});
  EXPECT_THAT(tight.rpc().Try("UploadMap", upload),
              FailsWith(StatusCode::kResourceExhausted, "memory"));
  EXPECT_THAT(tight.rpc().Try("FindPath", kRoomPath), Succeeds());
}

}  // namespace
}  // namespace gridwend::server
