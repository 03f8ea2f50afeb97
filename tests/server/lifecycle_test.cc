#include <csignal>

#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "google/protobuf/descriptor.pb.h"
#include "google/protobuf/struct.pb.h"
#include "google/protobuf/util/json_util.h"
#include "grpc/health/v1/health.pb.h"
#include "grpc/reflection/v1/reflection.pb.h"
#include "server/flags.h"
#include "tests/server/test_server.h"

namespace gridwend::server {
namespace {

using HealthReply = grpc::health::v1::HealthCheckResponse;

std::unique_ptr<RpcStream> HalfAnUpload(const TestServer& server) {
  std::unique_ptr<RpcStream> upload = server.rpc().Open("UploadMap");
  upload->Send("header {name: 'late' width: 2 height: 1} cells: '.'");
  EXPECT_TRUE(Eventually([&] { return server.rpc().Figure("calls") >= 2; }));
  return upload;
}

TEST(LifecycleTest, SigtermFinishesWhatIsInFlightAndEndsStreams) {
  TestServer server;
  const std::unique_ptr<RpcStream> upload = HalfAnUpload(server);
  const auto health = server.rpc().Start("/grpc.health.v1.Health/Watch", "");
  const auto watch = server.rpc().Start("WatchMap", "map: 'room'");
  const auto wait = server.rpc().Start("GetMap", "map: 'room' min_version: 999999999999999999");
  const auto stream = server.rpc().Open("StreamPaths");
  stream->Send(StrCat("queries {request {", kRoomPath, "}}"));
  ASSERT_TRUE(watch->NextBytes() && stream->NextBytes());
  ASSERT_EQ(health->Next<HealthReply>().value().status(), HealthReply::SERVING);

  server.process().process().Signal(SIGTERM);
  EXPECT_EQ(health->Next<HealthReply>().value().status(), HealthReply::NOT_SERVING);
  for (RpcStream* call : {watch.get(), wait.get(), stream.get()}) {
    EXPECT_EQ(call->Finish().code(), StatusCode::kUnavailable);
  }
  EXPECT_EQ(server.http().Get("/healthz").status, 503);
  EXPECT_EQ(server.rpc().Try("FindPath", kRoomPath).code(), StatusCode::kUnavailable);

  upload->Send("cells: '.'");
  upload->CloseSend();
  EXPECT_THAT(upload->Finish(), Succeeds());
  EXPECT_EQ(server.process().process().Wait(), 0);
}

TEST(LifecycleTest, ACallThatOutlastsTheGraceIsCancelled) {
  TestServer server({"--shutdown-grace", "0.1"});
  const std::unique_ptr<RpcStream> upload = HalfAnUpload(server);
  EXPECT_EQ(server.process().Stop(), 0);
  EXPECT_FALSE(upload->Finish().ok());
  EXPECT_THAT(server.process().log(), HasSubstr("still in flight: 1"));
}

TEST(LifecycleTest, CallsAreTakenDuringTheDrainDelayUntilASecondSignal) {
  TestServer server({"--drain-delay", "1000"});
  server.process().process().Signal(SIGTERM);
  ASSERT_TRUE(Eventually([&] { return server.rpc().Health() == "NOT_SERVING"; }));
  EXPECT_THAT(server.rpc().Try("FindPath", kRoomPath), Succeeds());
  EXPECT_EQ(server.process().Stop(), 0);
}

TEST(LifecycleTest, HealthIsNotServingWhileTheStoreIsAwayAndSigtermStillWorks) {
  harness::ServerProcess server(
      {.flags = {"--store-wait", "1000", "--store",
                 "postgresql://u:hunter2@" + harness::FreeAddress() + "/db"}});
  server.Launch();
  ASSERT_TRUE(Eventually([&] { return absl::StrContains(server.log(), "waiting for the store"); }));
  EXPECT_EQ(RpcClient(server.address()).Health(), "NOT_SERVING");
  EXPECT_THAT(
      harness::RunProgram({"cat", StrCat("/proc/", server.process().pid(), "/cmdline")}).out,
      testing::AllOf(HasSubstr("postgresql://u@"), Not(HasSubstr("hunter2"))));
  EXPECT_EQ(server.Stop(), 0);
  EXPECT_THAT(server.log(), Not(HasSubstr("hunter2")));
}

TEST(LifecycleTest, AServerWhoseStoreIsRemovedStopsServing) {
  harness::ServerProcess server;
  ASSERT_TRUE(LaunchAndWait(server));
  std::filesystem::remove(server.folder().PathOf("gridwend.db"));
  EXPECT_TRUE(Eventually([&] { return RpcClient(server.address()).Health() == "NOT_SERVING"; }));
  EXPECT_THAT(RpcClient(server.address()).Try("UploadMap", UploadOf("room", RoomRows())),
              FailsWith(StatusCode::kFailedPrecondition, "has been removed"));
}

TEST(LifecycleTest, APauseCountsTowardNoTtl) {
  TestServer server;
  server.Upload("match", RoomRows(), "lifetime {ttl {seconds: 2}}");
  server.process().process().Signal(SIGSTOP);
  absl::SleepFor(absl::Seconds(2.5));
  server.process().process().Signal(SIGCONT);
  server.Upload("brief", RoomRows(), "lifetime {ttl {nanos: 1000000}}");
  ASSERT_TRUE(Eventually([&] { return !server.rpc().Try("GetMap", "map: 'brief'").ok(); }));
  EXPECT_THAT(server.rpc().Try("GetMap", "map: 'match'"), Succeeds());
}

TEST(LifecycleTest, AStoreInMemoryMakesNoVersionOfAnEarlierProcessAgain) {
  TestServer server;
  const uint64_t last = server.Touch();
  server.process().Kill();
  ASSERT_TRUE(LaunchAndWait(server.process()));
  const RpcClient rpc(server.address());
  EXPECT_GT(
      rpc.Ask<v1::UploadMapResponse>("UploadMap", UploadOf("room", OpenRows(2, 2))).map().version(),
      last);
  const auto watch =
      rpc.Start("WatchMap", StrCat("map: 'room' after_version: ", server.room_version()));
  ASSERT_TRUE(watch->NextBytes());
  EXPECT_EQ(watch->Next<v1::WatchMapResponse>().value().kind(), v1::CHANGE_KIND_REPLACED);
}

TEST(LifecycleTest, ASecondServerOnTheSamePortFails) {
  const TestServer first;
  for (const auto& [flag, address] :
       {std::pair("--listen", first.address()), std::pair("--http", first.http().address)}) {
    harness::ServerProcess second({.flags = {flag, address}});
    second.Launch();
    EXPECT_EQ(second.process().Wait(), kExitFailure);
    EXPECT_THAT(second.log(), HasSubstr("cannot listen on " + address));
    EXPECT_TRUE(std::filesystem::is_empty(second.folder().path())) << "it opened no store";
  }
}

TEST(LifecycleTest, CopyStoreCarriesTheMapsOver) {
  harness::ServerProcess server;
  ASSERT_TRUE(LaunchAndWait(server));
  ASSERT_THAT(RpcClient(server.address()).Try("UploadMap", UploadOf("room", RoomRows())),
              Succeeds());
  ASSERT_EQ(server.Stop(), 0);
  const harness::RunResult copied =
      harness::RunProgram({harness::ServerProgram(), "copy-store", "gridwend.db", "copy.db"},
                          {.working_directory = server.folder().path()});
  EXPECT_THAT(copied.out, HasSubstr("copied 1 map to")) << copied.err;
  server.setup().environment = {{"GRIDWEND_STORE", "copy.db"}};
  ASSERT_TRUE(LaunchAndWait(server));
  EXPECT_THAT(server.log(), HasSubstr("copy.db"));
  EXPECT_THAT(RpcClient(server.address()).Try("FindPath", kRoomPath), Succeeds());
}

TEST(LoggingTest, EveryJsonLineParsesWhateverCallersSend) {
  TestServer server({"--log-format", "json", "--log-level", "debug"});
  ASSERT_FALSE(server.rpc().Try("GetMap", R"(map: 'a"b\\c\nforged\x1b')").ok());
  ASSERT_EQ(server.process().Stop(), 0);
  const std::string log = server.process().log();
  EXPECT_THAT(log, HasSubstr("forged"));
  for (const absl::string_view line : absl::StrSplit(log, '\n', absl::SkipEmpty())) {
    if (absl::StrContains(line, "ASan doesn't fully support makecontext")) continue;
    google::protobuf::Struct record;
    ASSERT_TRUE(google::protobuf::util::JsonStringToMessage(std::string(line), &record).ok())
        << line;
    for (const char* key : {"time", "level", "message"}) EXPECT_TRUE(record.fields().contains(key));
  }
}

TEST(StandardServicesTest, HealthKnowsItsServices) {
  const TestServer server;
  const std::string check = "/grpc.health.v1.Health/Check";
  EXPECT_EQ(server.rpc().Ask<HealthReply>(check, "service: 'gridwend.v1.Pathfinder'").status(),
            HealthReply::SERVING);
  EXPECT_EQ(server.rpc().Try(check, "service: 'other'").code(), StatusCode::kNotFound);
}

TEST(StandardServicesTest, HealthWatchesAndOtherCallsAreBoundedApart) {
  const TestServer server({"--max-calls", "3"});
  std::vector<std::unique_ptr<RpcStream>> open;
  const auto opens = [&](const std::string& method, const std::string& request) {
    return open.emplace_back(server.rpc().Start(method, request))->NextBytes().has_value();
  };
  const std::string watch = "/grpc.health.v1.Health/Watch";
  for (int i = 0; i < 4; ++i) EXPECT_EQ(opens(watch, ""), i < 3);
  for (int i = 0; i < 3; ++i)
    EXPECT_TRUE(Eventually([&] { return opens("WatchMap", "map: 'room'"); }));
  EXPECT_FALSE(opens("WatchMap", "map: 'room'"));
  EXPECT_EQ(server.rpc().Health(), "SERVING");
  open.front()->Cancel();
  EXPECT_TRUE(Eventually([&] { return opens(watch, ""); }));
}

TEST(StandardServicesTest, ReflectionDescribesEveryServiceWithItsImports) {
  using Reply = grpc::reflection::v1::ServerReflectionResponse;
  const TestServer server;
  for (const std::string version : {"v1", "v1alpha"}) {
    const auto call =
        server.rpc().Open("/grpc.reflection." + version + ".ServerReflection/ServerReflectionInfo");
    call->Send("list_services: ''");
    const auto services = call->Next<Reply>().value().list_services_response().service();
    EXPECT_EQ(services.size(), 4);
    for (const auto& service : services) {
      call->Send("file_containing_symbol: '" + service.name() + "'");
      const auto files =
          call->Next<Reply>().value().file_descriptor_response().file_descriptor_proto();
      google::protobuf::DescriptorPool pool;
      for (auto bytes = files.rbegin(); bytes != files.rend(); ++bytes) {
        google::protobuf::FileDescriptorProto file;
        ASSERT_TRUE(file.ParseFromString(*bytes) && pool.BuildFile(file) != nullptr);
      }
      EXPECT_NE(pool.FindServiceByName(service.name()), nullptr) << service.name();
    }
    call->Send("file_containing_symbol: 'no.Such'");
    EXPECT_EQ(call->Next<Reply>().value().error_response().error_code(), 5);
  }
}

}  // namespace
}  // namespace gridwend::server
