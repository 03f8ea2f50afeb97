#include "absl/strings/str_join.h"
#include "tests/server/test_server.h"

namespace gridwend::server {
namespace {

constexpr const char* kBoatRules =
    "terrains {name: 'land' symbols: '.'} terrains {name: 'sea' symbols: '@'} "
    "agents {name: 'boat' size: 1 costs {key: 'sea' value: 2}} "
    "diagonals: DIAGONALS_NONE charge: CHARGE_MEAN";

std::vector<std::string> NamesOn(const v1::ListMapsResponse& page) {
  std::vector<std::string> names;
  for (const v1::MapInfo& map : page.maps()) names.push_back(map.name());
  return names;
}

TEST(MapRpcTest, AnUploadInPiecesComesBackWhole) {
  const TestServer server;
  const auto upload = server.rpc().Open("UploadMap");
  upload->Send(StrCat("header {name: 'm' width: 3 height: 2 origin {x: -4 y: 5} rules {",
                      kBoatRules,
                      "} options {cluster_size: 8 quality: QUALITY_COMPACT} "
                      "lifetime {ttl {seconds: 900 nanos: 5000000}}} cells: '.@'"));
  upload->Send("cells: ''");
  upload->Send("cells: '@@..'");
  upload->CloseSend();
  ASSERT_THAT(upload->Finish(), Succeeds());

  const auto map = server.rpc().Ask<v1::DownloadMapResponse>("DownloadMap", "map: 'm'");
  EXPECT_EQ(map.cells(), ".@@@..");
  EXPECT_EQ(map.map().origin().x(), -4);
  EXPECT_EQ(map.map().options().cluster_size(), 8);
  EXPECT_EQ(map.map().options().quality(), v1::QUALITY_COMPACT);
  EXPECT_EQ(map.map().lifetime().ttl().ShortDebugString(), "seconds: 900 nanos: 5000000");
  EXPECT_EQ(map.rules().agents(0).costs().at("sea"), 2);
  EXPECT_EQ(map.rules().diagonals(), v1::DIAGONALS_NONE);
  EXPECT_EQ(map.rules().charge(), v1::CHARGE_MEAN);
  EXPECT_EQ(server.rpc().Ask<v1::GetMapResponse>("GetMap", "map: 'm'").map().DebugString(),
            map.map().DebugString());
}

TEST(MapRpcTest, ABadUploadIsNamedAndLeavesTheOldMap) {
  const TestServer server;
  const std::string header = "header {name: 'room' width: 2 height: 1 ";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"cells: '..'", "header is required"},
      {header + "} cells: '.'", "needs 2 cells, but 1 were given"},
      {header + "} cells: '...'", "needs 2 cells, but more"},
      {header + "} cells: '.?'", "cell 1,0 holds the unknown symbol"},
      {header + "upper_floors {width: 1 height: 1}} cells: '..'", "floor 1"},
      {header + "upper_floors {width: 1 height: 1}} cells: '....'", "needs 3 cells, but more"},
      {header + "upper_floors {}} cells: '..'", "floor 1 is 0x0"},
      {header + Repeated("upper_floors {width: 1 height: 1}", 256) + "}", "257 floors"},
      {header + Repeated("upper_floors {width: 4096 height: 2048}", 2) + "}", "--max-map-cells"},
      {header + "origin {floor: 1}} cells: '..'", "0,0@1 must have no floor"},
      {header + "} cells: '..' links {name: 'a' start {}}", "Link.end is required"},
      {header + "} cells: '..' links {name: 'a' start {} end {floor: 1}}", "0,0@1"},
      {header + "} cells: '..' fences {coordinates: [0, 0]}", "both cells of each fence"},
      {header + "} cells: '..' fences {coordinates: [0, 0, 1, 0] floors: 0}", "one for each"},
      {header + "grid: GRID_KIND_HEX_ODD_R options {quality: 2}} cells: '..'", "compact"},
      {header + "grid: 7} cells: '..'", "grid has the value 7"},
      {header + "options {quality: 9}} cells: '..'", "quality has the value 9"},
      {header + "rules {diagonals: 9}} cells: '..'", "diagonals has the value 9"},
      {header + "rules {charge: -1}} cells: '..'", "charge has the value -1"},
      {header + "rules {" + kBoatRules + " diagonal_cost: nan}} cells: '..'",
       "diagonal_cost is nan"},
      {header + "lifetime {ttl {seconds: -1}}} cells: '..'", "ttl is -1"},
      {header + "lifetime {ttl {seconds: 9223372036854775807}}} cells: '..'", "ttl is 9.2"},
      {"header {name: 'room' width: -2 height: -1} cells: '..'", "the map is -2x-1"}};
  for (const auto& [request, message] : cases) {
    EXPECT_THAT(server.rpc().Try("UploadMap", request), IsInvalid(message));
  }
  const auto twice = server.rpc().Open("UploadMap");
  twice->Send(header + "}");
  twice->Send(header + "}");
  EXPECT_THAT(twice->Finish(), IsInvalid("only the first message"));
  EXPECT_EQ(server.rpc().Ask<v1::FindPathResponse>("FindPath", kRoomPath).version(),
            server.room_version());
}

TEST(MapRpcTest, ClonesAreListedInPagesAndOutliveTheirSource) {
  const TestServer server;
  for (const char* name : {"match.2", "match.1", "match.3"}) {
    ASSERT_THAT(server.rpc().Try("CloneMap", StrCat("map: 'room' new_name: '", name, "'")),
                Succeeds());
  }
  EXPECT_GT(server.rpc().Ask<v1::DeleteMapResponse>("DeleteMap", "map: 'room'").version(),
            server.room_version());
  EXPECT_THAT(server.rpc().Try("GetMap", "map: 'room'"), FailsWith(StatusCode::kNotFound, "room"));

  const std::string list = "prefix: 'match' page_size: 2 catch_up: true ";
  const auto first = server.rpc().Ask<v1::ListMapsResponse>("ListMaps", list);
  const auto second = server.rpc().Ask<v1::ListMapsResponse>(
      "ListMaps", StrCat(list, "page_token: '", first.next_page_token(), "'"));
  EXPECT_THAT(NamesOn(first), ElementsAre("match.1", "match.2"));
  EXPECT_THAT(NamesOn(second), ElementsAre("match.3"));
  EXPECT_EQ(second.next_page_token(), "");
  EXPECT_THAT(server.rpc().Try("ListMaps", "page_size: -1"), IsInvalid("page_size is -1"));
}

TEST(MapRpcTest, AnEditIsConditionalAndSafeToRepeat) {
  const TestServer server;
  const std::string edit = "map: 'room' edits {area {x: 2 height: 2} terrain: 'ground'} ";
  EXPECT_EQ(server.rpc().Try("EditMap", edit + "if_version: 99999999").code(),
            StatusCode::kAborted);
  const std::string once = StrCat(edit, "request_id: 'a' if_version: ", server.room_version());
  const uint64_t version = server.rpc().Ask<v1::EditMapResponse>("EditMap", once).version();
  EXPECT_EQ(server.rpc().Ask<v1::EditMapResponse>("EditMap", once).version(), version);
  const auto path = server.rpc().Ask<v1::FindPathResponse>("FindPath", kRoomPath);
  EXPECT_EQ(path.version(), version);
  EXPECT_EQ(path.path().cost(), 4);
  EXPECT_THAT(server.rpc().Try("EditMap", "map: 'room' edits {terrain: 'wall'}"),
              IsInvalid("CellEdit.area is required"));
}

TEST(MapRpcTest, AWatchFollowsEveryKindOfChangeAndResumes) {
  const TestServer server;
  const uint64_t edited = server.Touch();
  const auto watch =
      server.rpc().Start("WatchMap", StrCat("map: 'room' after_version: ", server.room_version()));
  const auto next = [&] { return watch->Next<v1::WatchMapResponse>().value(); };
  EXPECT_EQ(next().ShortDebugString(),
            StrCat("kind: CHANGE_KIND_STARTED version: ", server.room_version()));
  EXPECT_EQ(next().ShortDebugString(),
            StrCat("kind: CHANGE_KIND_EDITED version: ", edited,
                   R"( edits { area { x: 1 y: 1 width: 1 height: 1 } terrain: "ground" })",
                   R"( symbols: ".")"));

  ASSERT_THAT(server.rpc().Try("SetRules", StrCat("map: 'room' rules {", kBoatRules, "}")),
              Succeeds());
  EXPECT_EQ(next().rules().agents(0).name(), "boat");
  server.Upload("room", OpenRows(2, 2), "replace: true");
  EXPECT_EQ(next().kind(), v1::CHANGE_KIND_REPLACED);
  ASSERT_THAT(server.rpc().Try("DeleteMap", "map: 'room'"), Succeeds());
  EXPECT_EQ(next().kind(), v1::CHANGE_KIND_DELETED);
  EXPECT_THAT(watch->Finish(), Succeeds());
}

TEST(MapRpcTest, AWatchSendsALargeEditInPieces) {
  const TestServer server;
  const auto watch = server.rpc().Start("WatchMap", "map: 'room'");
  ASSERT_TRUE(watch->NextBytes());
  ASSERT_THAT(server.rpc().Try("EditMap",
                               "map: 'room' " + Repeated("edits {area {} terrain: 'wall'} ", 5000)),
              Succeeds());
  int edits = 0;
  int pieces = 0;
  for (bool more = true; more; ++pieces) {
    const auto piece = watch->Next<v1::WatchMapResponse>().value();
    edits += piece.edits_size();
    more = piece.more();
  }
  EXPECT_EQ(edits, 5000);
  EXPECT_GT(pieces, 1);
  watch->Cancel();
  EXPECT_TRUE(Eventually([&] { return server.rpc().Figure("calls") == 1; }));
}

TEST(MapRpcTest, WaitsForAVersionHoldNoThread) {
  const TestServer server({"--threads", "1"});
  const std::string later = StrCat(kRoomPath, " min_version: ", server.room_version() + 1);
  EXPECT_EQ(server.rpc().Start("FindPath", later, absl::Milliseconds(50))->Finish().code(),
            StatusCode::kDeadlineExceeded);
  std::vector<std::unique_ptr<RpcStream>> waiting(20);
  for (auto& call : waiting) call = server.rpc().Start("FindPath", later);
  ASSERT_TRUE(Eventually([&] { return server.rpc().Figure("waits") == 20; }));
  EXPECT_THAT(server.rpc().Try("FindPath", kRoomPath), Succeeds());

  waiting.pop_back();
  EXPECT_TRUE(Eventually([&] { return server.rpc().Figure("waits") == 19; }));
  const uint64_t version = server.Touch();
  for (auto& call : waiting)
    EXPECT_EQ(call->Next<v1::FindPathResponse>().value().version(), version);
}

TEST(MapRpcTest, ADownloadAboveFourMebibytesComesInPieces) {
  const TestServer server;
  std::vector<std::string> rows(2100, std::string(2100, '@'));
  for (int i = 0; i < 2100; ++i) rows[i][i] = '.';
  server.Upload("large", rows);
  const auto download = server.rpc().Start("DownloadMap", "map: 'large'");
  std::string cells;
  while (const auto piece = download->Next<v1::DownloadMapResponse>()) cells += piece->cells();
  EXPECT_THAT(download->Finish(), Succeeds());
  EXPECT_TRUE(cells == absl::StrJoin(rows, ""));
}

}  // namespace
}  // namespace gridwend::server
