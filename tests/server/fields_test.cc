// Every field of a request is stored, counts in its digest, or is refused: none is ignored.

#include "google/protobuf/text_format.h"
#include "tests/server/reflect.h"
#include "tests/server/test_server.h"

namespace gridwend::server {
namespace {

// They say which map a write is for and when it applies, and not what it writes.
const Names kAddressing = {"name",       "map",         "new_name",     "request_id",
                           "if_version", "min_version", "seen_version", "replace"};
// Only the values that a filler could not guess.
constexpr const char* kNamedRules = R"(rules {
  terrains {name: 'ground' symbols: '.'} terrains {name: 'groundx' symbols: ','}
  terrains {name: 'wall' symbols: '@#'} agents {name: 'a' costs {key: 'ground'}}})";
constexpr const char* kNamedLinksAndFences = R"(links {name: 'ramp' end {x: 4} agents: 'a'}
  fences {coordinates: [2, 2, 2, 3] floors: [1, 1]}
  unlink: 'old' unfence {coordinates: [3, 2, 3, 3] floors: [2, 2]})";

template <typename Request>
Request Filled(const std::string& text, Names skipped = {}) {
  Request request;
  if (!google::protobuf::TextFormat::ParseFromString(text, &request))
    throw std::runtime_error(text);
  skipped.insert(kAddressing.begin(), kAddressing.end());
  Fill(request, skipped);
  return request;
}

// An origin has no floor.
v1::MapHeader FilledHeader(const std::string& text, const Names& skipped) {
  auto header = Filled<v1::MapHeader>(StrCat(text, " width: 9 height: 7 ", kNamedRules), skipped);
  header.mutable_origin()->clear_floor();
  for (v1::Floor& floor : *header.mutable_upper_floors()) floor.mutable_origin()->clear_floor();
  return header;
}

class WriteFieldsTest : public testing::Test {
 protected:
  void SetUp() override { ASSERT_THAT(server_.Start(), Succeeds()); }

  absl::Status Send(const std::string& method, const Message& request) {
    const auto* header = dynamic_cast<const v1::MapHeader*>(&request);
    if (header == nullptr) return RpcClient(server_.address()).Try(method, request.DebugString());
    int cells = header->width() * header->height();
    for (const v1::Floor& floor : header->upper_floors()) cells += floor.width() * floor.height();
    const char* link = header->has_options() ? "" : "links {name: 'old' start {} end {x: 1}}";
    return RpcClient(server_.address())
        .Try(method, StrCat("header {", header->DebugString(), "} cells: '", Repeated(".", cells),
                            "' ", link));
  }

  void SendAll() {
    ASSERT_THAT(Send("UploadMap", upload_), Succeeds());
    ASSERT_THAT(Send("UploadMap", compact_), Succeeds());
    ASSERT_THAT(Send("CloneMap", clone_), Succeeds());
    ASSERT_THAT(Send("EditMap", edit_), Succeeds());
    ASSERT_THAT(Send("SetRules", set_rules_), Succeeds());
  }

  harness::ServerProcess server_;
  const std::string lifetime_ = "lifetime {ttl {seconds: 3600 nanos: 5000000}}";
  // Compact quality takes only one floor of squares.
  v1::MapHeader upload_ = FilledHeader(
      "name: 'm' request_id: 'a' upper_floors {width: 5 height: 4} upper_floors {width: 6 height: "
      "5} " +
          lifetime_,
      {"options"});
  v1::MapHeader compact_ = FilledHeader("name: 'n' request_id: 'a' options {cluster_size: 8}",
                                        {"grid", "upper_floors", "lifetime"});
  v1::CloneMapRequest clone_ =
      Filled<v1::CloneMapRequest>("map: 'm' new_name: 'c' request_id: 'b' " + lifetime_);
  v1::EditMapRequest edit_ = Filled<v1::EditMapRequest>(StrCat(
      "map: 'c' request_id: 'c' edits {terrain: 'wall' symbol: '#'} ", kNamedLinksAndFences));
  v1::SetRulesRequest set_rules_ =
      Filled<v1::SetRulesRequest>(StrCat("map: 'c' request_id: 'd' ", kNamedRules));
};

TEST_F(WriteFieldsTest, EachSurvivesInTheStore) {
  upload_.mutable_lifetime()->clear_ephemeral();
  clone_.mutable_lifetime()->clear_ephemeral();
  SendAll();
  ASSERT_EQ(server_.Stop(), 0);
  ASSERT_THAT(server_.Start(), Succeeds());

  const RpcClient rpc(server_.address());
  for (const v1::MapHeader& header : {upload_, compact_}) {
    const auto uploaded =
        rpc.Ask<v1::GetMapResponse>("GetMap", StrCat("map: '", header.name(), "'"));
    Names stored = Leaves(uploaded);
    stored.merge(Leaves(uploaded.map()));
    EXPECT_THAT(Leaves(header, kAddressing), testing::IsSubsetOf(stored));
  }
  const v1::MapInfo cloned = rpc.Ask<v1::GetMapResponse>("GetMap", "map: 'c'").map();
  EXPECT_THAT(Leaves(clone_, kAddressing), testing::IsSubsetOf(Leaves(cloned)));
  const auto changes =
      rpc.Start("WatchMap", StrCat("map: 'c' after_version: ", cloned.version() - 2));
  ASSERT_TRUE(changes->NextBytes());
  for (const Message* write : std::initializer_list<const Message*>{&edit_, &set_rules_}) {
    auto change = changes->Next<v1::WatchMapResponse>().value();
    for (v1::CellEdit& edit : *change.mutable_edits()) edit.set_symbol(change.symbols());
    EXPECT_THAT(Leaves(*write, kAddressing), testing::IsSubsetOf(Leaves(change)));
  }
}

TEST_F(WriteFieldsTest, EachCountsInTheDigest) {
  SendAll();
  Names changed;
  for (const auto& write : std::multimap<std::string, const Message*>{{"UploadMap", &upload_},
                                                                      {"UploadMap", &compact_},
                                                                      {"CloneMap", &clone_},
                                                                      {"EditMap", &edit_},
                                                                      {"SetRules", &set_rules_}}) {
    EXPECT_THAT(Send(write.first, *write.second), Succeeds()) << "a true repeat";
    ForEachChange(*write.second, kAddressing, [&](const Message& other, const std::string& field) {
      EXPECT_THAT(Send(write.first, other), IsInvalid("request id")) << field;
      changed.insert(field);
    });
  }
  EXPECT_THAT(changed,
              testing::IsSupersetOf({"gridwend.v1.Agent.CostsEntry.key", "gridwend.v1.Rect.floor",
                                     "gridwend.v1.MapHeader.grid", "gridwend.v1.Link.two_way"}));
}

// Adds a field to `part` that no server knows.
void AddUnknownField(Message& part) {
  part.GetReflection()->MutableUnknownFields(&part)->AddVarint(99, 1);
}

// Calls `visit` with each message in `part`, itself too, that is not the entry of a map.
void ForEachPart(Message& part, const std::function<void(Message&)>& visit) {
  visit(part);
  const google::protobuf::Reflection& reflection = *part.GetReflection();
  std::vector<const google::protobuf::FieldDescriptor*> fields;
  reflection.ListFields(part, &fields);
  for (const auto* field : fields) {
    if (field->message_type() == nullptr || field->is_map()) continue;
    ForEachPart(field->is_repeated() ? *reflection.MutableRepeatedMessage(&part, field, 0)
                                     : *reflection.MutableMessage(&part, field),
                visit);
  }
}

TEST(UnknownFieldTest, IsRefusedAtEveryDepthOfEveryRequest) {
  const TestServer server;
  const google::protobuf::ServiceDescriptor& service = *v1::Point::descriptor()->file()->service(0);
  for (int i = 0; i < service.method_count(); ++i) {
    const std::unique_ptr<Message> request(google::protobuf::MessageFactory::generated_factory()
                                               ->GetPrototype(service.method(i)->input_type())
                                               ->New());
    Fill(*request, {"queries", "sights", "verifies", "min_version", "seen_version"});
    // A path query is checked only once its map is found.
    if (auto* path = dynamic_cast<v1::FindPathRequest*>(request.get())) path->set_map("room");
    ForEachPart(*request, [&](Message& part) {
      AddUnknownField(part);
      const auto call = server.rpc().Open(service.method(i)->name());
      call->SendBytes(request->SerializeAsString());
      call->CloseSend();
      EXPECT_THAT(call->Finish(), IsInvalid(part.GetDescriptor()->name() + " has a field 99"))
          << service.method(i)->name();
      part.GetReflection()->MutableUnknownFields(&part)->Clear();
    });
  }
}

TEST(UnknownFieldTest, FailsOnlyItsOwnQueryOfABatchOrAStream) {
  const TestServer server;
  const auto expect_one_answered = [&](const std::string& method, const Message& request) {
    const auto call = server.rpc().Open(method);
    call->SendBytes(request.SerializeAsString());
    call->CloseSend();
    std::map<uint64_t, v1::PathAnswer> answers;
    while (const auto response = call->Next<v1::StreamPathsResponse>()) {
      for (const v1::PathAnswer& answer : response->answers()) answers[answer.id()] = answer;
    }
    EXPECT_THAT(ErrorOf(answers[0]), IsInvalid("Rect has a field 99")) << method;
    EXPECT_EQ(answers[1].path().status(), v1::PATH_STATUS_FOUND) << method;
    EXPECT_THAT(ErrorOf(answers[2]), IsInvalid("SightQuery has a field 99")) << method;
    EXPECT_THAT(ErrorOf(answers[3]), IsInvalid("Mover has a field 99")) << method;
  };
  v1::BatchFindPathsRequest batch;
  ASSERT_TRUE(batch.ParseFromString(RequestBytes(
      "BatchFindPaths", "map: 'room' " + Repeated(StrCat("queries {", kRoomQuery, "}"), 2))));
  AddUnknownField(*batch.mutable_queries(0)->mutable_goals(0));
  AddUnknownField(*batch.add_sights());
  AddUnknownField(*batch.add_verifies()->mutable_mover());
  expect_one_answered("BatchFindPaths", batch);

  v1::StreamPathsRequest stream;
  const auto add = [&] {
    v1::StreamedQuery* streamed = stream.add_queries();
    streamed->set_id(stream.queries_size() - 1);
    streamed->mutable_request()->set_map("room");
    return streamed;
  };
  for (const v1::PathQuery& query : batch.queries())
    *add()->mutable_request()->mutable_query() = query;
  *add()->mutable_sight() = batch.sights(0);
  *add()->mutable_verify() = batch.verifies(0);
  expect_one_answered("StreamPaths", stream);
}

}  // namespace
}  // namespace gridwend::server
