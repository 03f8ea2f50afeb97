// Hexagons, floors, links and fences, through the client library and a real server.

#include "tests/client/fixtures.h"

namespace gridwend {
namespace {

using absl::StatusCode;
using testing::ElementsAre;

class ClientWorldsTest : public RealServerTest {
 protected:
  // Stairs lead from 2,0 up to 0,0@1, where a fence makes the way to 1,0@1 go round.
  static Grid Tower() {
    Grid grid = GridOf({"...."});
    grid.upper_floors = {{2, 2, "....", {7, -3}}};
    grid.links = {{"stairs", {2, 0}, {0, 0, 1}, 5, true}};
    grid.fences = {{{0, 0, 1}, {1, 0, 1}}};
    return grid;
  }
};

TEST_F(ClientWorldsTest, EachKindOfGridComesBackWholeFromAClone) {
  for (const GridKind kind : {GridKind::kSquare, GridKind::kHexOddR, GridKind::kHexEvenR,
                              GridKind::kHexOddQ, GridKind::kHexEvenQ}) {
    Grid grid = Tower();
    grid.kind = kind;
    const MapInfo info = Must(client.UploadMap("tower", grid, DefaultRules()));
    EXPECT_EQ(info.grid, kind);
    EXPECT_THAT(info.upper_floors, ElementsAre(FloorInfo{2, 2, {7, -3}}));
    EXPECT_TRUE(info.floors() == 2 && info.links == 1 && info.fences == 1);
    Must(client.CloneMap("tower", "copy"));
    EXPECT_EQ(Must(client.DownloadMap("copy")).grid, grid);
  }
}

TEST_F(ClientWorldsTest, EachAnswerHasItsFloorsAndLinks) {
  Must(client.UploadMap("tower", Tower(), DefaultRules()));
  const Path path = Must(client.FindPath("tower", Trip({0, 0}, {1, 0, 1})));
  EXPECT_THAT(path.points, ElementsAre(Point{0, 0}, Point{1, 0}, Point{2, 0}, Point{0, 0, 1},
                                       Point{0, 1, 1}, Point{1, 1, 1}, Point{1, 0, 1}));
  EXPECT_THAT(path.links, ElementsAre(LinkUse{2, "stairs", {0, 0, 1}}));
  EXPECT_EQ(Must(client.VerifyPath("tower", {.points = path.points})).cost, 10);

  const CostField flow = Must(client.FindFlow("tower", {.goals = {{0, 0}}}));
  EXPECT_EQ(flow.Find({1, 0, 1})->cost, 10);
  EXPECT_THAT(flow.links, ElementsAre(LinkUse{4, "stairs", {2, 0}}));
  EXPECT_EQ(Must(client.FindRange("tower", {.start = {0, 0, 1}, .budget = 5})).cells.size(), 5);
  EXPECT_EQ(
      Must(client.FindCostMatrix("tower", {.starts = {{1, 0, 1}}, .goals = {{3, 0}}})).costs[0][0],
      9);
  EXPECT_EQ(Must(client.CheckSight("tower", {.start = {0, 0, 1}, .end = {1, 0, 1}})).blocked_at,
            (Point{1, 0, 1}));

  Must(client.EditWorld("tower", {.fences = {{{0, 0, 1}, {0, 1, 1}}}}));
  PathQuery why = Trip({0, 0}, {1, 0, 1});
  why.why = true;
  const Reason reason = Must(client.FindPath("tower", why)).reasons.at(0);
  EXPECT_TRUE(reason.kind == ReasonKind::kFence && reason.at.floor == 1 &&
              reason.cells.at(0).floor == 1);
}

TEST_F(ClientWorldsTest, AGraphLiesOnItsWindowsFloor) {
  Grid grid = GridOf({"."});
  grid.upper_floors = {{20, 20, std::string(400, '.')}};
  Must(client.UploadMap("hall", grid, DefaultRules(), {.cluster_size = 8}));
  const Inspection graph =
      Must(client.InspectMap("hall", {.layer = InspectLayer::kGraph, .window = grid.bounds(1)}));
  EXPECT_EQ(graph.transitions.at(0).floor, 1);
  EXPECT_EQ(graph.edges.at(0).to.floor, 1);
}

TEST_F(ClientWorldsTest, LongListsAreCutAndJoined) {
  constexpr int kLinks = 2000;
  Grid grid = {.width = 100, .height = 82, .cells = std::string(8200, '@')};
  grid.upper_floors = {{200, 200, std::string(40'000, '@')}};
  WorldEdit edit;
  const auto stone = [](int i) { return Point{i % 50 * 2, i / 50 * 2, i % 2}; };
  for (int i = 0; i <= kLinks; ++i) {
    edit.cells.push_back({Rect::Of(stone(i)), "ground"});
    if (i < kLinks)
      edit.links.push_back(
          {std::string(120, 'x') + std::to_string(1000 + i), stone(i), stone(i + 1)});
  }
  for (int i = 0; i < 15'000; ++i)
    edit.fences.push_back({{i % 150, 90 + i / 150, 1}, {i % 150 + 1, 90 + i / 150, 1}});
  Watcher watcher = client.WatchMap(
      "steps", {.after_version = Must(client.UploadMap("steps", grid, DefaultRules())).version});
  Must(client.EditWorld("steps", edit));
  Must(watcher.Next(harness::kPatience));
  const MapChange change = Must(watcher.Next(harness::kPatience)).value();
  EXPECT_TRUE((WorldEdit{change.edits, change.links, change.fences}) == edit);
  EXPECT_EQ(change.symbols, std::string(kLinks + 1, '.'));
  grid = Must(client.DownloadMap("steps")).grid;
  EXPECT_TRUE(grid.links == edit.links && grid.fences == edit.fences);

  const Path path = Must(client.FindPathAsync("steps", Trip(stone(0), stone(kLinks))).Get());
  ASSERT_EQ(path.links.size(), kLinks);
  EXPECT_EQ(path.links.back(), (LinkUse{kLinks - 1, edit.links.back().name, stone(kLinks)}));
  EXPECT_EQ(path.points.at(kLinks - 1), stone(kLinks - 1));
  const CostField flow = Must(client.FindFlow("steps", {.goals = {Rect::Of(stone(kLinks))}}));
  ASSERT_EQ(flow.links.size(), kLinks);
  EXPECT_EQ(flow.cells.at(flow.links.back().index).position, stone(kLinks - 1));

  grid.fences.insert(grid.fences.end(), 40'000, grid.fences[0]);
  EXPECT_EQ(Must(client.UploadMap("again", grid, DefaultRules())).fences, 15'000);
}

TEST_F(ClientWorldsTest, AnUploadsLinksAndFencesCountInItsDigestInAnyOrder) {
  Grid grid = Tower();
  grid.links.push_back({"drop", {1, 1, 1}, {3, 0}});
  const UploadOptions once = {.request_id = "tower"};
  const uint64_t first = Must(client.UploadMap("tower", grid, DefaultRules(), once)).version;
  std::swap(grid.links[0], grid.links[1]);
  EXPECT_EQ(Must(client.UploadMap("tower", grid, DefaultRules(), once)).version, first);
  std::vector<Grid> others(3, grid);
  others[0].links[0].cost = 2;
  others[1].fences.clear();
  others[2].upper_floors[0].cells = "@...";
  for (const Grid& other : others) {
    EXPECT_THAT(client.UploadMap("tower", other, DefaultRules(), once),
                FailsWith(StatusCode::kInvalidArgument, "request id"));
  }
}

TEST_F(ClientWorldsTest, AnEditOfLinksIsWholeOrNothingAndGuardsItsMap) {
  const Link ferry = {"ferry", {0, 0}, {7, 0}};
  const auto refused = [&](const WorldEdit& edit, const char* words) {
    EXPECT_THAT(client.EditWorld("m", edit), FailsWith(StatusCode::kInvalidArgument, words));
  };
  refused({.cells = {{{0, 0}, "wall"}}, .links = {ferry}, .unlink = {"bridge"}}, "bridge");
  refused({.links = {{"f\xE9rry", {0, 0}, {7, 0}}}}, "UTF-8");
  refused({.unlink = std::vector(65, std::string(1 << 20, 'x'))}, "64 MiB");
  EXPECT_EQ(Must(client.DownloadMap("m")).grid, town);

  EXPECT_EQ(Must(client.EditWorld("m", {.links = {ferry}})), version + 1);
  EXPECT_THAT(client.UploadMap("m", town, DefaultRules()),
              FailsWith(StatusCode::kFailedPrecondition, "has edits"));
}

}  // namespace
}  // namespace gridwend
