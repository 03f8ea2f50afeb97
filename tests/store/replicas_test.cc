#include <random>
#include <thread>

#include "absl/time/clock.h"
#include "gmock/gmock.h"
#include "tests/store/scratch_postgres.h"
#include "tests/store/tally_board.h"
#include "tests/support/server_process.h"

namespace gridwend::harness {
namespace {

using server::ScratchPostgres;

PathQuery AcrossTheBoard(std::mt19937& random) {
  const auto x = [&] { return static_cast<int>(random() % TallyBoard::kWidth); };
  return {.start = {x(), 0}, .goals = {{x(), TallyBoard::kHeight - 1}}};
}

// Edits and queries the board from several threads, until it is destroyed.
class Traffic {
 public:
  Traffic(Client& client, TallyBoard& board) : board_(board) {
    for (int writer = 0; writer < TallyBoard::kWriters; ++writer) {
      threads_.emplace_back(
          [&, writer](const std::stop_token& stop) { Edit(client, writer, stop); });
    }
    for (const bool streamed : {false, true}) {
      threads_.emplace_back(
          [&, streamed](const std::stop_token& stop) { Query(client, streamed, stop); });
    }
  }

  bool QueriesGoOn() const {
    const int64_t before = answers_;
    return Eventually([&] { return answers_ >= before + 60; });
  }
  bool AllGoesOn() const {
    const int64_t before = board_.acknowledged();
    return QueriesGoOn() && Eventually([&] { return board_.acknowledged() >= before + 60; });
  }

 private:
  void Edit(Client& client, int writer, const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      const absl::Status status = board_.Edit(client, writer);
      ASSERT_TRUE(status.ok() || absl::IsUnavailable(status)) << status;
    }
  }

  void Query(Client& client, bool streamed, const std::stop_token& stop) {
    std::mt19937 random(streamed ? 1 : 2);
    while (!stop.stop_requested()) {
      // The upload made version 1, and each edit one more.
      const int64_t written = 1 + board_.acknowledged();
      const PathQuery query = AcrossTheBoard(random);
      const absl::StatusOr<Path> path = streamed
                                            ? client.FindPathAsync(TallyBoard::kName, query).Get()
                                            : client.FindPath(TallyBoard::kName, query);
      ASSERT_EQ(path.status(), absl::OkStatus());
      ASSERT_TRUE(path->has_route());
      ASSERT_GE(path->version, written);
      ++answers_;
    }
  }

  TallyBoard& board_;
  std::atomic<int64_t> answers_ = 0;
  std::vector<std::jthread> threads_;
};

void ExpectTheSamePaths(std::span<ServerProcess> replicas, const TallyBoard& board,
                        uint64_t version) {
  std::mt19937 random(3);
  std::vector<PathQuery> queries(50);
  for (PathQuery& query : queries) query = AcrossTheBoard(random);
  std::vector<std::vector<Point>> first;
  for (ServerProcess& replica : replicas) {
    Client client = Client::Create({.addresses = {replica.address()}}).value();
    // With no version to wait for, the replica must get there by itself.
    EXPECT_TRUE(Eventually(
        [&] { return client.GetMap(TallyBoard::kName).value().info.version == version; }));
    board.Verify(client);
    std::vector<std::vector<Point>> paths;
    for (const PathBatch batch = client.FindPaths(TallyBoard::kName, queries).value();
         auto& path : batch) {
      paths.push_back(path.value().points);
    }
    if (first.empty()) first = paths;
    EXPECT_TRUE(paths == first);
    EXPECT_THAT(replica.log(), testing::Not(testing::HasSubstr(ScratchPostgres::kPassword)));
  }
}

TEST(ReplicasTest, LoseNothingWhenOneIsKilledAndTheDatabaseRestarts) {
  if (!ScratchPostgres::Installed()) GTEST_SKIP() << ScratchPostgres::kMissing;
  ScratchPostgres postgres;
  std::array<ServerProcess, 3> replicas;
  ClientOptions options{.addresses = {}, .timeout = kPatience};
  for (ServerProcess& replica : replicas) {
    replica.setup().flags = {"--store", postgres.Uri()};
    ASSERT_EQ(replica.Start(), absl::OkStatus());
    options.addresses.push_back(replica.address());
  }
  Client client = Client::Create(options).value();
  TallyBoard board(client);
  {
    const Traffic traffic(client, board);
    EXPECT_TRUE(traffic.AllGoesOn());
    replicas[0].Kill();
    EXPECT_TRUE(traffic.AllGoesOn());
    postgres.Crash();
    EXPECT_TRUE(traffic.QueriesGoOn());
    postgres.Start();
    EXPECT_TRUE(traffic.AllGoesOn());
    EXPECT_EQ(replicas[0].Start(), absl::OkStatus());
    EXPECT_TRUE(traffic.AllGoesOn());
  }
  for (int writer = 0; writer < TallyBoard::kWriters; ++writer) {
    ASSERT_EQ(board.Edit(client, writer), absl::OkStatus());
  }
  ExpectTheSamePaths(replicas, board, 1 + board.acknowledged());
}

}  // namespace
}  // namespace gridwend::harness
