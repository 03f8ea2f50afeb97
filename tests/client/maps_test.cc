#include "tests/client/fixtures.h"

namespace gridwend {
namespace {

using absl::StatusCode;
using testing::ElementsAre;

using ClientMapsTest = RealServerTest;

TEST_F(ClientMapsTest, DownloadGivesBackAllThatWasUploaded) {
  Grid grid = GridOf({".r~", "~.R"});
  grid.origin = {-16, 32};
  const Rules rules = {
      .terrains = {{"land", "."}, {"Straße", "rR"}, {"sea", "~"}},
      .agents = {{"walker", 1, {{"land", 2}, {"Straße", 0.5}}}, {"barge", 2, {{"sea", 1}}}},
      .diagonals = Diagonals::kOneSide,
      .diagonal_cost = 1.5,
      .charge = Charge::kMean};
  double progress = 0;
  Must(client.UploadMap("coast", grid, rules,
                        {.cluster_size = 8,
                         .quality = Quality::kCompact,
                         .lifetime = {.ttl = absl::Milliseconds(600'500), .ephemeral = true},
                         .progress = [&](double fraction) { progress = fraction; }}));
  EXPECT_EQ(progress, 1);

  const MapContents map = Must(client.DownloadMap("coast"));
  EXPECT_EQ(map.grid, grid);
  EXPECT_EQ(map.rules, rules);
  EXPECT_EQ(map.info.cluster_size, 8);
  EXPECT_EQ(map.info.quality, Quality::kCompact);
  EXPECT_EQ(map.info.lifetime.ttl, absl::Milliseconds(600'500));
  EXPECT_TRUE(map.info.lifetime.ephemeral);
  EXPECT_EQ(Must(client.GetMap("coast")).rules, rules);
}

TEST_F(ClientMapsTest, BriefDescriptionDoesNotCountBytes) {
  EXPECT_GT(Must(client.GetMap("m")).info.bytes, 0);
  const MapInfo brief = Must(client.GetMap("m", {.brief = true})).info;
  EXPECT_EQ(brief.bytes, 0);
  EXPECT_EQ(brief.width, town.width);
}

TEST_F(ClientMapsTest, MapAboveFourMebibytesTravelsBothWays) {
  Grid grid = {.width = 2100, .height = 2100, .cells = std::string(size_t{2100} * 2100, '@')};
  for (size_t cell = 0; cell < grid.cells.size(); cell += 100'003) grid.cells[cell] = '.';
  Must(client.UploadMap("big", grid, DefaultRules(), {.cluster_size = 64}));
  EXPECT_TRUE(Must(client.DownloadMap("big")).grid == grid);
}

TEST_F(ClientMapsTest, BadUploadNamesItsFaultAndLeavesTheOldMap) {
  EXPECT_THAT(client.UploadMap("m", {.width = 3, .height = 2, .cells = "....."}, DefaultRules()),
              FailsWith(StatusCode::kInvalidArgument, "3x2 grid has 5 cells"));
  EXPECT_THAT(client.UploadMap("m", GridOf({".?"}), DefaultRules()),
              FailsWith(StatusCode::kInvalidArgument, "?"));
  Rules latin1 = DefaultRules();
  latin1.agents[0].name = "f\xE9\x65";
  EXPECT_THAT(client.UploadMap("m", town, latin1),
              FailsWith(StatusCode::kInvalidArgument, "UTF-8"));
  EXPECT_EQ(Must(client.GetMap("m")).info.version, version);
}

TEST_F(ClientMapsTest, ClonesAreListedInPagesAndOutliveTheirSource) {
  for (const char* name : {"match-3", "match-1", "match-2"}) Must(client.CloneMap("m", name));
  EXPECT_GT(Must(client.DeleteMap("m")), version);
  EXPECT_THAT(client.GetMap("m"), FailsWith(StatusCode::kNotFound, "m"));

  const MapPage first = Must(client.ListMaps({.prefix = "match-", .page_size = 2}));
  const MapPage last =
      Must(client.ListMaps({.prefix = "match-", .page_token = first.next_page_token}));
  const auto named = [](const char* name) { return testing::Field(&MapInfo::name, name); };
  EXPECT_THAT(first.maps, ElementsAre(named("match-1"), named("match-2")));
  EXPECT_THAT(last.maps, ElementsAre(named("match-3")));
  EXPECT_EQ(last.next_page_token, "");
  EXPECT_EQ(Must(client.DownloadMap("match-2")).grid, town);
}

TEST_F(ClientMapsTest, EditHonoursItsConditionAndItsRequestId) {
  const std::vector<CellEdit> shut = {{{3, 2}, "wall"}};
  EXPECT_THAT(client.EditMap("m", shut, {.if_version = version + 1}),
              FailsWith(StatusCode::kAborted, "version"));
  const WriteOptions once = {.request_id = "shut the door", .if_version = version};
  const uint64_t edited = Must(client.EditMap("m", shut, once));
  EXPECT_EQ(Must(client.EditMap("m", shut, once)), edited);

  const Path path = Must(client.FindPath("m", Trip({0, 0}, {4, 0})));
  EXPECT_EQ(path.status, PathStatus::kNoPath);
  EXPECT_EQ(path.version, edited);
}

TEST_F(ClientMapsTest, WatcherReportsEachChangeAndThenTheEnd) {
  Watcher watcher = client.WatchMap("m");
  const auto next = [&] { return Must(watcher.Next(harness::kPatience)).value(); };
  EXPECT_EQ(next().kind, ChangeKind::kStarted);
  EXPECT_FALSE(Must(watcher.Next(absl::ZeroDuration())).has_value());

  const std::vector<CellEdit> edits = {{{0, 0, 2, 2}, "water"}};
  const uint64_t edited = Must(client.EditMap("m", edits));
  const MapChange change = next();
  EXPECT_EQ(change.version, edited);
  EXPECT_EQ(change.edits, edits);

  Rules rules = DefaultRules();
  rules.diagonals = Diagonals::kNone;
  Must(client.SetRules("m", rules));
  EXPECT_EQ(next().rules, rules);
  Must(client.UploadMap("m", town, rules, {.replace = true}));
  EXPECT_EQ(next().kind, ChangeKind::kReplaced);
  Must(client.DeleteMap("m"));
  EXPECT_EQ(next().kind, ChangeKind::kDeleted);
  EXPECT_THAT(watcher.Next(), FailsWith(StatusCode::kNotFound, "deleted"));
}

TEST_F(ClientMapsTest, MetricsCountTheCalls) {
  for (int call = 0; call < 3; ++call) Must(client.GetMap("m"));
  EXPECT_EQ(Must(client.CheckHealth()), Health::kServing);
  // A server may count a call just after it has replied.
  EXPECT_TRUE(harness::Eventually([&] {
    for (const MethodMetrics& method : Must(client.GetMetrics()).methods) {
      if (method.method == "GetMap") return method.requests == 3 && method.p99 > absl::Seconds(0);
    }
    return false;
  }));
}

}  // namespace
}  // namespace gridwend
