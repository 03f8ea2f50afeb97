// Fails if the conversion loses a field of the API, or a plain type has a member that the API
// lacks.

#include "proto/wire/wire.h"

#include <cstdlib>
#include <regex>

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
      ASSERT_THAT(after, testing::IsSubsetOf(before));
      for (const std::string& leaf : before) {
        static const std::regex kNotEnum("=[^A-Z].*");
        const std::string field = std::regex_replace(leaf, kNotEnum, "");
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
  ExpectRoundTrip<Terrain, v1::Terrain>();
  ExpectRoundTrip<Agent, v1::Agent>();
  ExpectRoundTrip<Rules, v1::Rules>();
  ExpectRoundTrip<AvoidedArea, v1::AvoidedArea>();
  ExpectRoundTrip<Mover, v1::Mover>();
  ExpectRoundTrip<PathQuery, v1::PathQuery>();
  ExpectRoundTrip<BuildOptions, v1::BuildOptions>();
  ExpectRoundTrip<Lifetime, v1::Lifetime>();
  ExpectRoundTrip<MapLoad, v1::MapLoad>();
  ExpectRoundTrip<ReplacedMap, v1::ReplacedMap>();
  ExpectRoundTrip<MapInfo, v1::MapInfo>();
  ExpectRoundTrip<CellEdit, v1::CellEdit>();
  ExpectRoundTrip<MethodMetrics, v1::MethodMetrics>();
  ExpectRoundTrip<Reason, v1::Reason>();
  ExpectRoundTrip<Path, v1::Path>({}, +1 /* version */);
  ExpectRoundTrip<Path, v1::FindPathResponse>({}, +6 /* those of v1::Path */);
  ExpectRoundTrip<Path, v1::PathAnswer>({"id", "error", "more"}, +6);
  ExpectRoundTrip<RangeQuery, v1::FindRangeRequest>(read);
  ExpectRoundTrip<FlowQuery, v1::FindFlowRequest>(read);
  ExpectRoundTrip<MatrixQuery, v1::FindCostMatrixRequest>(read);
  ExpectRoundTrip<NearestQuery, v1::FindNearestRequest>(read);
  ExpectRoundTrip<SightQuery, v1::CheckSightRequest>(read);
  ExpectRoundTrip<VerifyQuery, v1::VerifyPathRequest>(read);
  ExpectRoundTrip<InspectQuery, v1::InspectMapRequest>(read);
  ExpectRoundTrip<CostField, v1::FindRangeResponse>();
  ExpectRoundTrip<CostField, v1::FindFlowResponse>();
  ExpectRoundTrip<CostMatrix, v1::FindCostMatrixResponse>();
  ExpectRoundTrip<Nearest, v1::FindNearestResponse>();
  ExpectRoundTrip<Sight, v1::CheckSightResponse>();
  ExpectRoundTrip<PathVerdict, v1::VerifyPathResponse>();
  ExpectRoundTrip<Inspection, v1::InspectMapResponse>({}, -1 /* edge_costs */);
  ExpectRoundTrip<wire::MapHeader, v1::MapHeader>({"name", "request_id", "if_version", "replace"},
                                                  -1 /* grid */);
  ExpectRoundTrip<MapDescription, v1::GetMapResponse>();
  ExpectRoundTrip<MapDescription, v1::DownloadMapResponse>({"cells"});
  ExpectRoundTrip<MapPage, v1::ListMapsResponse>();
  ExpectRoundTrip<MapChange, v1::WatchMapResponse>({"more"});
  ExpectRoundTrip<Metrics, v1::GetMetricsResponse>();
  EXPECT_EQ(CountMembers<FieldCell>(), v1::FieldCells::descriptor()->field_count());
  tested_.insert("FieldCells");

  // These only address a call, or wrap the messages above. A field that is added to one fails here,
  // until it is handled and tested.
  std::map<std::string, int> envelopes;
  const google::protobuf::FileDescriptor& api = *v1::Point::descriptor()->file();
  for (int i = 0; i < api.message_type_count(); ++i) {
    const google::protobuf::Descriptor& type = *api.message_type(i);
    if (!tested_.contains(type.name())) envelopes[type.name()] = type.field_count();
  }
  EXPECT_EQ(envelopes,
            (std::map<std::string, int>{{"BatchFindPathsRequest", 4}, {"BatchFindPathsResponse", 1},
                                        {"CloneMapRequest", 8},       {"CloneMapResponse", 1},
                                        {"DeleteMapRequest", 3},      {"DeleteMapResponse", 1},
                                        {"DownloadMapRequest", 3},    {"EditMapRequest", 4},
                                        {"EditMapResponse", 1},       {"Error", 2},
                                        {"FindPathRequest", 4},       {"GetMapRequest", 3},
                                        {"GetMetricsRequest", 0},     {"ListMapsRequest", 4},
                                        {"SetRulesRequest", 4},       {"SetRulesResponse", 1},
                                        {"StreamPathsRequest", 2},    {"StreamPathsResponse", 1},
                                        {"StreamedQuery", 3},         {"UploadMapRequest", 2},
                                        {"UploadMapResponse", 2},     {"WatchMapRequest", 3}}));
}

}  // namespace
}  // namespace gridwend::server
