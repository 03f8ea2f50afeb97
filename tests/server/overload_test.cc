#include <sys/resource.h>

#include "tests/server/test_server.h"

namespace gridwend::server {
namespace {

// Minutes of work on the map "winding", in one call of the engine.
std::string EndlessMatrix() {
  std::string request = "map: 'winding' exact: true ";
  for (int i = 0; i < 4000; ++i) {
    request += StrCat("starts {x: ", i % 1000, " y: ", i / 1000 * 2, "} goals {x: ", i % 1000,
                      " y: ", 1400 - i / 1000 * 2, "} ");
  }
  return request;
}

TEST(OverloadTest, CancellationAndDeadlinesStopTheEngine) {
  const TestServer server({"--slow-threads", "1", "--max-matrix-pairs", "16000000"});
  server.Upload("winding", WindingRows(1401));
  const auto thread_is_free = [&] {
    return server.rpc().Start("FindFlow", "map: 'room' goals {}", absl::Seconds(30))->Finish();
  };

  const double cpu_before = server.rpc().Figure("process_cpu_seconds_total");
  const auto cancelled = server.rpc().Start("FindCostMatrix", EndlessMatrix());
  ASSERT_TRUE(Eventually(
      [&] { return server.rpc().Figure("process_cpu_seconds_total") > cpu_before + 0.3; }));
  EXPECT_THAT(server.rpc().Try("FindPath", kRoomPath), Succeeds());
  cancelled->Cancel();
  EXPECT_THAT(thread_is_free(), Succeeds());

  EXPECT_EQ(server.rpc()
                .Start("FindCostMatrix", EndlessMatrix(), absl::Milliseconds(300))
                ->Finish()
                .code(),
            StatusCode::kDeadlineExceeded);
  EXPECT_THAT(thread_is_free(), Succeeds());
}

TEST(OverloadTest, AStampedeIsPartlyRefusedAndTheRestIsRight) {
  const TestServer server({"--slow-threads", "1", "--max-queue", "4"});
  server.Upload("winding", WindingRows(601));
  std::vector<std::unique_ptr<RpcStream>> calls(200);
  for (auto& call : calls) {
    call = server.rpc().Start("FindCostMatrix",
                              "map: 'winding' exact: true starts {} goals {x: 600 y: 600}");
  }
  EXPECT_EQ(server.rpc().Health(), "SERVING");
  int refused = 0;
  for (auto& call : calls) {
    if (const auto matrix = call->Next<v1::FindCostMatrixResponse>()) {
      EXPECT_THAT(matrix->costs(), ElementsAre(301 * 601 + 300 - 1));
    } else {
      EXPECT_THAT(call->Finish(), FailsWith(StatusCode::kResourceExhausted, "overloaded"));
      ++refused;
    }
  }
  EXPECT_GT(refused, 0);
  EXPECT_LT(refused, 200);
  EXPECT_EQ(server.rpc().Figure("refusals_total"), refused);
}

TEST(OverloadTest, UnreadResultsAreBoundedAndReleased) {
  // The field holds 32 bytes a cell, so there is room for one.
  const TestServer server({"--max-buffer-memory", "20MB"});
  server.Upload("field", OpenRows(700, 700));
  const std::string flow = "map: 'field' goals {}";
  auto stalled = server.rpc().Start("FindFlow", flow);
  ASSERT_TRUE(stalled->NextBytes());
  EXPECT_THAT(server.rpc().Try("FindFlow", flow),
              FailsWith(StatusCode::kResourceExhausted, "buffers"));
  EXPECT_THAT(server.rpc().Try("FindPath", kRoomPath), Succeeds());
  stalled.reset();
  ASSERT_TRUE(Eventually([&] { return server.rpc().Figure("buffer_bytes") == 0; }));
  EXPECT_THAT(server.rpc().Try("FindFlow", flow), Succeeds());
}

TEST(OverloadTest, AStalledCallIsCancelledWhenBuffersAreShort) {
  const TestServer server({"--max-buffer-memory", "12MB", "--stall-timeout", "0.5"});
  const auto idle = server.rpc().Open("StreamPaths");
  const auto upload = server.rpc().Open("UploadMap");
  upload->Send("header {name: 'm' width: 3000 height: 3000}");
  EXPECT_EQ(upload->Finish().code(), StatusCode::kCancelled);
  EXPECT_TRUE(Eventually([&] { return server.rpc().Figure("buffer_bytes") == 0; }));
  idle->CloseSend();
  EXPECT_THAT(idle->Finish(), Succeeds());
}

TEST(OverloadTest, ServesAgainAfterMoreConnectionsThanItCanHold) {
  TestServer server;
  const rlimit few{.rlim_cur = 100, .rlim_max = 100};
  ASSERT_EQ(prlimit(server.process().process().pid(), RLIMIT_NOFILE, &few, nullptr), 0);
  std::vector<RpcClient> callers;
  int turned_away = 0;
  for (int i = 0; i < 110; ++i) {
    turned_away += static_cast<int>(callers.emplace_back(server.address()).Health() != "SERVING");
  }
  EXPECT_GT(turned_away, 0);
  EXPECT_THAT(server.rpc().Try("FindPath", kRoomPath), Succeeds());
  EXPECT_EQ(server.http().Get("/healthz").status, 200);
  callers.clear();
  EXPECT_TRUE(Eventually([&] { return RpcClient(server.address()).Health() == "SERVING"; }));
}

// Two bytes on the wire make a goal of about forty in memory.
TEST(OverloadTest, ARequestCannotUnpackBeyondTheBuffers) {
  const TestServer server({"--max-buffer-memory", "16MB"});
  const auto call = server.rpc().Open("FindFlow");
  call->SendBytes(Repeated(RequestBytes("FindFlow", "goals {}"), 4'000'000));
  EXPECT_THAT(call->Finish(), FailsWith(StatusCode::kResourceExhausted, "--max-buffer-memory"));
}

}  // namespace
}  // namespace gridwend::server
