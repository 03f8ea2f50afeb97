// Fails if the conversion loses a field of the API, or a plain type has a member that the API
// lacks.

#include "proto/wire/wire.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "absl/strings/ascii.h"
#include "proto/wire/cutter.h"
#include "server/calls/query_runner.h"
#include "server/handlers/slices.h"
#include "tests/server/reflect.h"
#include "tests/server/test_server.h"

namespace gridwend::server {
namespace {

struct AnyMember {
  template <typename T>
  operator T&() const {  // NOLINT(google-explicit-constructor)
    std::abort();
  }
};

template <typename Plain, typename... Members>
constexpr int CountMembers() {
  if constexpr (requires { Plain{Members{}..., AnyMember{}}; }) {
    return CountMembers<Plain, Members..., AnyMember>();
  } else {
    return sizeof...(Members);
  }
}

class WireTest : public testing::Test {
 protected:
  // `envelope` names the fields that are not part of the plain type. `extra_members` is how many
  // more members that has than the message has other fields.
  template <typename Plain, typename Wire>
  void ExpectRoundTrip(const Names& envelope = {}, int extra_members = 0) {
    SCOPED_TRACE(Wire::descriptor()->name());
    tested_.insert(Wire::descriptor()->name());
    EXPECT_EQ(CountMembers<Plain>(),
              Wire::descriptor()->field_count() - std::ssize(envelope) + extra_members);
    // Some fields count only beside a certain status, so each must come through in some round.
    Names sent, kept;
    std::mt19937 random(1);
    for (int round = 0; round < 200; ++round) {
      Wire filled;
      Fill(filled, envelope, &random);
      Wire again;
      wire::Write(wire::Read<Plain>(filled).value(), again);
      const Names before = Leaves(filled);
      const Names after = Leaves(again);
      ASSERT_TRUE(std::ranges::includes(before, after)) << filled.DebugString() << "became\n"
                                                        << again.DebugString();
      for (const std::string& leaf : before) {
        // Each value of an enum counts as a field.
        const size_t equals = leaf.find('=');
        const std::string field =
            absl::ascii_isupper(leaf[equals + 1]) ? leaf : leaf.substr(0, equals);
        sent.insert(field);
        if (after.contains(leaf)) kept.insert(field);
      }
    }
    EXPECT_EQ(kept, sent);
  }

  Names tested_;
};

TEST_F(WireTest, EveryFieldOfEveryMessageSurvivesTheRoundTrip) {
  const Names read = {"map", "min_version", "seen_version"};
  ExpectRoundTrip<Point, v1::Point>();
  ExpectRoundTrip<Rect, v1::Rect>();
  ExpectRoundTrip<Link, v1::Link>();
  ExpectRoundTrip<LinkUse, v1::LinkUse>();
  ExpectRoundTrip<FloorInfo, v1::Floor>();
  ExpectRoundTrip<Terrain, v1::Terrain>();
  ExpectRoundTrip<Agent, v1::Agent>();
  ExpectRoundTrip<Rules, v1::Rules>();
  ExpectRoundTrip<AvoidedArea, v1::AvoidedArea>();
  ExpectRoundTrip<Mover, v1::Mover>();
  ExpectRoundTrip<Obstacles, v1::Obstacles>();
  ExpectRoundTrip<PathQuery, v1::PathQuery>();
  ExpectRoundTrip<SightQuery, v1::SightQuery>();
  ExpectRoundTrip<VerifyQuery, v1::VerifyQuery>({}, -1 /* floors */);
  ExpectRoundTrip<BuildOptions, v1::BuildOptions>();
  ExpectRoundTrip<Lifetime, v1::Lifetime>();
  ExpectRoundTrip<MapLoad, v1::MapLoad>();
  ExpectRoundTrip<ReplacedMap, v1::ReplacedMap>();
  ExpectRoundTrip<MapInfo, v1::MapInfo>({}, +1 /* options holds two */);
  ExpectRoundTrip<CellEdit, v1::CellEdit>();
  ExpectRoundTrip<MethodMetrics, v1::MethodMetrics>();
  ExpectRoundTrip<Reason, v1::Reason>({}, -1 /* floors */);
  ExpectRoundTrip<Path, v1::Path>({}, +1 /* version */ - 1 /* floors */);
  ExpectRoundTrip<Path, v1::FindPathResponse>({}, +10 /* those of v1::Path */);
  ExpectRoundTrip<Path, v1::PathAnswer>({"id", "error", "more", "sight", "verdict"}, +10);
  ExpectRoundTrip<RangeQuery, v1::FindRangeRequest>(read);
  ExpectRoundTrip<FlowQuery, v1::FindFlowRequest>(read);
  ExpectRoundTrip<DenseFlowQuery, v1::FindDenseFlowRequest>(read);
  ExpectRoundTrip<MatrixQuery, v1::FindCostMatrixRequest>(read);
  ExpectRoundTrip<NearestQuery, v1::FindNearestRequest>(read);
  ExpectRoundTrip<SightQuery, v1::CheckSightRequest>(read);
  ExpectRoundTrip<VerifyQuery, v1::VerifyPathRequest>(read, -1 /* floors */);
  ExpectRoundTrip<FieldOfViewQuery, v1::FindFieldOfViewRequest>(read);
  ExpectRoundTrip<CrowdUnit, v1::CrowdUnit>();
  ExpectRoundTrip<CrowdQuery, v1::PlanCrowdRequest>(read);
  ExpectRoundTrip<InspectQuery, v1::InspectMapRequest>(read);
  ExpectRoundTrip<CostField, v1::FindRangeResponse>();
  ExpectRoundTrip<CostField, v1::FindFlowResponse>({}, +1 /* passing */);
  ExpectRoundTrip<DenseFlow, v1::FindDenseFlowResponse>();
  ExpectRoundTrip<CostMatrix, v1::FindCostMatrixResponse>();
  ExpectRoundTrip<Nearest, v1::FindNearestResponse>();
  ExpectRoundTrip<Sight, v1::CheckSightResponse>();
  ExpectRoundTrip<PathVerdict, v1::VerifyPathResponse>();
  ExpectRoundTrip<FieldOfView, v1::FindFieldOfViewResponse>({}, -1 /* floors */);
  ExpectRoundTrip<UnitPlan, v1::UnitPlan>({}, -1 /* floors */);
  // At random ticks, its units would be read as pieces of one. SlicesTest has that field.
  ExpectRoundTrip<CrowdPlan, v1::PlanCrowdResponse>({"ticks"}, +1);
  ExpectRoundTrip<Inspection, v1::InspectMapResponse>({}, -1 /* edge_costs */);
  ExpectRoundTrip<wire::MapHeader, v1::MapHeader>({"name", "request_id", "if_version", "replace"});
  ExpectRoundTrip<MapDescription, v1::GetMapResponse>();
  ExpectRoundTrip<MapDescription, v1::DownloadMapResponse>({"cells", "links", "fences"});
  ExpectRoundTrip<Grid, v1::DownloadMapResponse>({"map", "rules", "cells"},
                                                 +6 /* cells and shape */);
  ExpectRoundTrip<Grid, v1::UploadMapRequest>({"header", "cells"}, +6);
  ExpectRoundTrip<WorldEdit, v1::EditMapRequest>({"map", "if_version", "request_id"});
  ExpectRoundTrip<MapPage, v1::ListMapsResponse>();
  ExpectRoundTrip<MapChange, v1::WatchMapResponse>({"more"});
  ExpectRoundTrip<Metrics, v1::GetMetricsResponse>();
  EXPECT_EQ(CountMembers<FieldCell>() + 1 /* floors */,
            v1::FieldCells::descriptor()->field_count());
  EXPECT_EQ(CountMembers<Fence>(), 2);
  tested_.insert({"FieldCells", "Fences"});

  // These only address a call, or wrap the messages above. A field that is added to one fails here,
  // until it is handled and tested.
  std::map<std::string, int> envelopes;
  const google::protobuf::FileDescriptor& api = *v1::Point::descriptor()->file();
  for (int i = 0; i < api.message_type_count(); ++i) {
    const google::protobuf::Descriptor& type = *api.message_type(i);
    if (!tested_.contains(type.name())) envelopes[type.name()] = type.field_count();
  }
  EXPECT_EQ(
      envelopes,
      (std::map<std::string, int>{
          {"BatchFindPathsRequest", 7}, {"BatchFindPathsResponse", 1}, {"CloneMapRequest", 8},
          {"CloneMapResponse", 1},      {"DeleteMapRequest", 3},       {"DeleteMapResponse", 1},
          {"DownloadMapRequest", 3},    {"EditMapResponse", 1},        {"Error", 2},
          {"FindPathRequest", 4},       {"GetMapRequest", 4},          {"GetMetricsRequest", 0},
          {"ListMapsRequest", 4},       {"SetRulesRequest", 4},        {"SetRulesResponse", 1},
          {"StreamPathsRequest", 3},    {"StreamPathsResponse", 1},    {"StreamedQuery", 5},
          {"UploadMapResponse", 2},     {"WatchMapRequest", 3}}));
}

TEST(PackedFloorsTest, TakeNoBytesOnFloorZeroAndAreJoinedPieceByPiece) {
  const Path below = {.status = PathStatus::kFound, .points = {{1, 2}, {3, 4}}};
  const Path up = {.status = PathStatus::kFound, .points = {{5, 6}, {7, 8, 2}, {9, 9}}};
  Path joined;
  for (const Path& piece : {below, up, below}) {
    v1::Path message;
    wire::Write(piece, message);
    EXPECT_EQ(message.floors_size(), piece.points == up.points ? 3 : 0);
    ASSERT_THAT(wire::ReadInto(message, joined), Succeeds());
  }
  EXPECT_TRUE(joined.points ==
              (std::vector<Point>{{1, 2}, {3, 4}, {5, 6}, {7, 8, 2}, {9, 9}, {1, 2}, {3, 4}}));
  EXPECT_EQ(wire::Serialise<v1::EditMapRequest>(WorldEdit{}), "");
}

TEST(CutterTest, GivesFloorsToAllPiecesOrToNone) {
  for (const int last_floor : {0, 3}) {
    std::vector<Fence> fences(100, {{1, 1}, {1, 2}});
    fences.back() = {{1, 1, last_floor}, {1, 2, last_floor}};
    v1::DownloadMapResponse joined;
    wire::Cutter cutter(100);
    do {
      const Grid piece = {.fences = cutter.Take(fences)};
      ASSERT_TRUE(
          joined.MergeFromString(wire::Serialise<v1::DownloadMapResponse>(piece, cutter.writer())));
    } while (cutter.EndPiece());
    EXPECT_EQ(joined.fences().floors_size(), last_floor == 0 ? 0 : 200);
    EXPECT_TRUE(wire::Read<Grid>(joined).value().fences == fences);
  }
}

TEST(CutterTest, DealsEachItemOnceAndInOrderWithinTheSizeOfAPiece) {
  std::vector<std::string> names;
  names.reserve(200);
  for (int i = 0; i < 200; ++i) names.emplace_back(i, 'n');
  std::vector<std::string> joined;
  size_t bytes = 0;
  wire::Cutter cutter(1000);
  do {
    const std::vector<std::string> share = cutter.Take(names);
    joined.insert(joined.end(), share.begin(), share.end());
    const auto [first, count] = cutter.TakeRun(2500, 1);
    EXPECT_EQ(first, bytes);
    EXPECT_TRUE(count == 0 || joined == names);
    EXPECT_LT(wire::BytesOf(share) + count, 1000 + wire::BytesOf(names.back()));
    bytes += count;
  } while (cutter.EndPiece());
  EXPECT_EQ(joined, names);
  EXPECT_EQ(bytes, 2500);
}

// Cuts an answer as the server does, and joins it as a client does. Gives the pieces.
template <typename Response, typename Answer>
std::vector<Response> ExpectJoinedWhole(const Answer& answer) {
  std::vector<Response> pieces;
  Answer joined;
  wire::Cutter cutter(kPieceBytes);
  do {
    const Answer slice = NextSlice(answer, cutter);
    wire::Write(slice, pieces.emplace_back(), cutter.writer());
    EXPECT_LE(pieces.back().ByteSizeLong(), wire::kMostResponseBytes);
    EXPECT_THAT(wire::ReadInto(pieces.back(), joined), Succeeds());
  } while (cutter.EndPiece());
  EXPECT_TRUE(wire::Serialise<Response>(joined) == wire::Serialise<Response>(answer));
  return pieces;
}

TEST(SlicesTest, TurnEndsAndPassingAreCutWithTheOtherLists) {
  std::vector<int> indices(100'000);
  std::iota(indices.begin(), indices.end(), 0);
  const Path path = {.status = PathStatus::kFound,
                     .points = {{1, 2}},
                     .turns = 9,
                     .turn_ends = indices,
                     .points_left = 2};
  EXPECT_EQ(ExpectJoinedWhole<v1::FindPathResponse>(path).size(), 2);
  EXPECT_GT(HeldBytes(path), kPieceBytes);
  const CostField range = {.cells = {FieldCell{}}, .passing = indices};
  EXPECT_EQ(ExpectJoinedWhole<v1::FindRangeResponse>(range).size(), 2);
}

TEST(SlicesTest, APlanIsCutWithinAUnitEvenIfEveryMoveIsALink) {
  constexpr int kTicks = 30'000;
  CrowdPlan plan = {.version = 3, .ticks = kTicks};
  plan.units.assign(
      3, {UnitStatus::kArrived, "state", std::vector<Point>(kTicks + 1, {32766, 32766})});
  plan.units[2].cells.back().floor = 1;
  for (int tick = 0; tick < kTicks; ++tick)
    plan.units[1].links.push_back({tick, std::string(128, 'n'), {32766, 32766, 255}});
  for (const auto& piece : ExpectJoinedWhole<v1::PlanCrowdResponse>(plan)) {
    EXPECT_EQ(piece.ticks(), kTicks);
    EXPECT_EQ(2 * piece.units(0).floors_size(), piece.units(0).coordinates_size());
  }
}

TEST(SlicesTest, APlanOfNoUnitsOrNoTicksComesThrough) {
  EXPECT_EQ(ExpectJoinedWhole<v1::PlanCrowdResponse>(CrowdPlan{}).size(), 1);
  const CrowdPlan resting = {.units = std::vector<UnitPlan>(20'000, {.cells = {{1, 2}}})};
  EXPECT_EQ(ExpectJoinedWhole<v1::PlanCrowdResponse>(resting).size(), 2);
}

}  // namespace
}  // namespace gridwend::server
