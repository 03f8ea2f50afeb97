#include <grpcpp/grpcpp.h>
#include <grpcpp/health_check_service_interface.h>

#include <atomic>
#include <mutex>

#include "gridwend/v1/pathfinder.grpc.pb.h"
#include "tests/client/fixtures.h"

// The client against a mock server, for faults that a real one cannot be made to show on cue.
namespace gridwend {
namespace {

using absl::StatusCode;
using grpc::ServerContext;
using testing::Each;

grpc::Status GoingDown() { return {grpc::UNAVAILABLE, "going down"}; }

// The path 0,0 2,0 2,1 in two pieces.
v1::PathAnswer Piece(uint64_t id, bool first) {
  v1::PathAnswer answer;
  answer.set_id(id);
  answer.set_more(first);
  if (first) answer.mutable_path()->set_status(v1::PATH_STATUS_FOUND);
  for (const int number : first ? std::vector{0, 0, 2, 0} : std::vector{2, 1}) {
    answer.mutable_path()->add_coordinates(number);
  }
  return answer;
}

std::vector<Point> PiecesInCells() { return {{0, 0}, {1, 0}, {2, 0}, {2, 1}}; }

// Breaks off its next `failures` calls halfway.
class MockServer final : public v1::Pathfinder::Service {
 public:
  MockServer() {
    grpc::EnableDefaultHealthCheckService(true);
    grpc::ServerBuilder builder;
    builder.AddListeningPort(address, grpc::InsecureServerCredentials()).RegisterService(this);
    server_ = builder.BuildAndStart();
  }
  ~MockServer() override { server_->Shutdown(std::chrono::system_clock::now()); }

  void SetServing(bool serving) { server_->GetHealthCheckService()->SetServingStatus(serving); }

  std::vector<std::string> request_ids() {
    const std::scoped_lock lock(mutex_);
    return request_ids_;
  }

  grpc::Status EditMap(ServerContext*, const v1::EditMapRequest* request,
                       v1::EditMapResponse* response) override {
    const std::scoped_lock lock(mutex_);
    request_ids_.push_back(request->request_id());
    response->set_version(41);
    return Fails() ? GoingDown() : grpc::Status::OK;
  }

  grpc::Status FindNearest(ServerContext*, const v1::FindNearestRequest* request,
                           v1::FindNearestResponse*) override {
    seen_version = request->seen_version();
    ++calls;
    return grpc::Status::OK;
  }

  grpc::Status FindPath(ServerContext*, const v1::FindPathRequest*,
                        v1::FindPathResponse*) override {
    return {grpc::OUT_OF_RANGE, "too long for one response"};
  }

  // Answers only the first query.
  grpc::Status BatchFindPaths(ServerContext*, const v1::BatchFindPathsRequest* request,
                              grpc::ServerWriter<v1::BatchFindPathsResponse>* writer) override {
    EXPECT_EQ(request->queries(0).goals(0).x(), 2);
    return WritePieces<v1::BatchFindPathsResponse>(0, *writer) ? grpc::Status::OK : GoingDown();
  }

  grpc::Status StreamPaths(
      ServerContext*,
      grpc::ServerReaderWriter<v1::StreamPathsResponse, v1::StreamPathsRequest>* stream) override {
    for (v1::StreamPathsRequest request; stream->Read(&request);) {
      cancellations += request.cancelled_ids_size();
      for (const v1::StreamedQuery& query : request.queries()) {
        ++calls;
        if (query.request().map() == "silent") continue;
        if (!WritePieces<v1::StreamPathsResponse>(query.id(), *stream)) return GoingDown();
      }
    }
    return grpc::Status::OK;
  }

  // Versions 2 to 1000, each an edit in two pieces.
  grpc::Status WatchMap(ServerContext*, const v1::WatchMapRequest* request,
                        grpc::ServerWriter<v1::WatchMapResponse>* writer) override {
    v1::WatchMapResponse change;
    change.set_kind(v1::CHANGE_KIND_STARTED);
    change.set_version(request->has_after_version() ? request->after_version() : 1);
    writer->Write(change);
    change.set_kind(v1::CHANGE_KIND_EDITED);
    change.add_edits()->set_terrain("wall");
    change.mutable_edits(0)->mutable_area()->set_x(1);
    while (change.version() < 1000) {
      change.set_version(change.version() + 1);
      change.set_more(true);
      writer->Write(change);
      if (change.version() % 400 == 0 && Fails()) return GoingDown();
      change.set_more(false);
      writer->Write(change);
      watched_version = change.version();
    }
    return {grpc::NOT_FOUND, "that is all"};
  }

  const std::string address = harness::FreeAddress();
  std::atomic<int> failures = 0;
  std::atomic<int> calls = 0;
  std::atomic<int> cancellations = 0;
  std::atomic<uint64_t> seen_version = 0;
  std::atomic<uint64_t> watched_version = 0;

 private:
  bool Fails() { return failures.fetch_sub(1) > 0; }

  template <typename Response, typename Writer>
  bool WritePieces(uint64_t id, Writer& writer) {
    Response response;
    *response.add_answers() = Piece(id, true);
    writer.Write(response);
    if (Fails()) return false;
    *response.mutable_answers(0) = Piece(id, false);
    return writer.Write(response);
  }

  std::mutex mutex_;
  std::vector<std::string> request_ids_;
  std::unique_ptr<grpc::Server> server_;
};

class ClientFaultsTest : public testing::Test {
 protected:
  MockServer server;
  Client client = PatientClient({.addresses = {server.address}});
  const PathQuery query = Trip({0, 0}, {2, 1});
};

TEST_F(ClientFaultsTest, RetriesOfAWriteShareOneRequestId) {
  server.failures = 7;
  Must(client.EditMap("m", {}));
  const std::vector<std::string> ids = server.request_ids();
  ASSERT_EQ(ids.size(), 8);
  EXPECT_THAT(ids, Each(ids[0]));
  Must(client.EditMap("m", {}));
  EXPECT_NE(server.request_ids().back(), ids[0]);
}

TEST_F(ClientFaultsTest, RefusalIsNotMistakenForAnAbsentServer) {
  server.failures = 1'000'000;
  client =
      Must(Client::Create({.addresses = {server.address}, .retry_for = absl::Milliseconds(50)}));
  for (const absl::Status& status :
       {client.EditMap("m", {}).status(), client.FindPathAsync("m", query).Get().status()}) {
    EXPECT_EQ(status, absl::UnavailableError("going down"));
    EXPECT_FALSE(IsUnreachable(status));
  }
}

TEST_F(ClientFaultsTest, ReadsCarryTheVersionOfTheClientsOwnWrite) {
  Must(client.EditMap("m", {}));
  Must(client.FindNearest("m", {}));
  EXPECT_EQ(server.seen_version, 41);
  Must(client.FindNearest("other", {}));
  EXPECT_EQ(server.seen_version, 0);
}

TEST_F(ClientFaultsTest, PathInPiecesIsWholeAfterAStreamBreaksBetweenThem) {
  server.failures = 2;
  EXPECT_EQ(Must(client.FindPath("m", query)).points, PiecesInCells());
  server.failures = 2;
  EXPECT_EQ(Must(client.FindPathAsync("m", query).Get()).points, PiecesInCells());
}

TEST_F(ClientFaultsTest, BatchThatLacksAnswersIsAnError) {
  EXPECT_THAT(client.FindPaths("m", {query, query}),
              FailsWith(StatusCode::kInternal, "incomplete"));
}

TEST_F(ClientFaultsTest, ServerIsToldOfACancelledQuery) {
  const Pending<Path> call = client.FindPathAsync("silent", query);
  ASSERT_TRUE(harness::Eventually([&] { return server.calls == 1; }));
  call.Cancel();
  EXPECT_TRUE(harness::Eventually([&] { return server.cancellations == 1; }));
}

TEST_F(ClientFaultsTest, SlowWatcherHoldsTheServerBackAndGetsEachChangeOnceAcrossABreak) {
  server.failures = 1;
  Watcher watcher = client.WatchMap("m");
  // Each read tells the server how far the client's watch has got.
  const auto taken_version = [&] {
    Must(client.FindNearest("m", {}));
    return server.seen_version.load();
  };
  constexpr uint64_t kMostUnread = 256;
  ASSERT_TRUE(harness::Eventually(
      [&] { return server.watched_version >= 399 && taken_version() >= kMostUnread; }));
  for (int i = 0; i < 20; ++i) ASSERT_EQ(taken_version(), kMostUnread) << "it must stop reading";
  for (uint64_t version = 1; version <= 1000; ++version) {
    const MapChange change = Must(watcher.Next(harness::kPatience)).value();
    ASSERT_EQ(change.version, version);
    ASSERT_EQ(change.edits.size(), version == 1 ? 0 : 2);
  }
  EXPECT_THAT(watcher.Next(), FailsWith(StatusCode::kNotFound, "that is all"));
}

TEST_F(ClientFaultsTest, CallsGoRoundTheHealthyServersOnly) {
  MockServer second;
  MockServer sick;
  sick.SetServing(false);
  client = PatientClient({.addresses = {server.address, second.address, sick.address}});
  for (const bool pipelined : {false, true}) {
    server.calls = second.calls = 0;
    EXPECT_TRUE(harness::Eventually([&] {
      std::vector<Pending<Path>> paths;
      for (int i = 0; pipelined && i < 20; ++i) paths.push_back(client.FindPathAsync("m", query));
      for (const Pending<Path>& path : paths) Must(path.Get());
      if (!pipelined) Must(client.FindNearest("m", {}));
      return server.calls >= 10 && second.calls >= 10;
    }));
  }
  EXPECT_EQ(sick.calls, 0);
  EXPECT_EQ(Must(client.CheckHealth()), Health::kServing);
  EXPECT_EQ(Must(PatientClient({.addresses = {sick.address}}).CheckHealth()), Health::kNotServing);
  EXPECT_EQ(harness::RunCli({"--server", sick.address, "health"}).exit_status, 1);
}

}  // namespace
}  // namespace gridwend
