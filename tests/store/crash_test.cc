#include <sys/resource.h>

#include <cstdlib>
#include <random>
#include <thread>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "gmock/gmock.h"
#include "tests/store/tally_board.h"
#include "tests/support/server_process.h"

namespace gridwend::harness {
namespace {

using testing::AnyOf;
using testing::HasSubstr;

Client ClientWithoutRetries(const ServerProcess& server) {
  return Client::Create({.addresses = {server.address()},
                         .timeout = kPatience,
                         .retry_for = absl::ZeroDuration()})
      .value();
}

Grid NumberedLevel(int number) {
  std::mt19937 random(number);
  Grid grid{96, 96, std::string(size_t{96} * 96, '.')};
  for (char& symbol : grid.cells) symbol = "......@T"[random() % 8];
  return grid;
}

Rules NumberedRules(int number) {
  Rules rules = DefaultRules();
  rules.agents[0].name = absl::StrCat(number);
  return rules;
}

// Replaces one map again and again.
class Uploader {
 public:
  absl::Status Write(Client& client) {
    const auto info = client.UploadMap("level", NumberedLevel(done_ + 1), NumberedRules(done_ + 1));
    if (info.ok()) ++done_;
    return info.status();
  }

  void Verify(Client& client) {
    const MapContents level = client.DownloadMap("level").value();
    const int number = std::stoi(level.rules.agents[0].name);
    EXPECT_THAT(number, AnyOf(done_, done_ + 1));
    EXPECT_TRUE(level.grid == NumberedLevel(number));
    done_ = number;
  }

  int done() const { return done_; }

 private:
  int done_ = 0;
};

// Clones the board and deletes the oldest clone by turns, which folds and merges the board's
// layers.
class Cloner {
 public:
  absl::Status Write(Client& client) {
    const bool clones = end_ - first_ < 3;
    absl::Status status = clones ? client.CloneMap(TallyBoard::kName, Name(end_)).status()
                                 : client.DeleteMap(Name(first_)).status();
    if (status.ok()) ++(clones ? end_ : first_);
    return status;
  }

  void Verify(Client& client) {
    std::vector<std::string> names;
    for (const MapPage page = client.ListMaps({.prefix = "clone"}).value(); auto& map : page.maps) {
      names.push_back(map.name);
      TallyBoard::Counts(client.DownloadMap(map.name).value().grid);
    }
    if (names != Names()) ++(end_ - first_ < 3 ? end_ : first_);  // The write in flight was stored.
    EXPECT_EQ(names, Names());
  }

  int done() const { return first_ + end_; }

 private:
  static std::string Name(int number) {
    return absl::StrCat("clone", absl::Dec(number, absl::kZeroPad8));
  }
  std::vector<std::string> Names() const {
    std::vector<std::string> names;
    for (int number = first_; number < end_; ++number) names.push_back(Name(number));
    return names;
  }

  int first_ = 0;
  int end_ = 0;
};

TEST(CrashTest, AcknowledgedWritesSurviveSigkillWholeAndOnce) {
  const char* const asked = std::getenv("GRIDWEND_CRASH_ROUNDS");
  const int rounds = asked != nullptr ? std::stoi(asked) : 20;
  std::mt19937 random(rounds);
  const auto pause = [&](int most_ms) {
    absl::SleepFor(absl::Microseconds(random() % (most_ms * 1000)));
  };
  ServerProcess server;
  ASSERT_EQ(server.Start(), absl::OkStatus());
  Client client = ClientWithoutRetries(server);
  TallyBoard board(client);
  Uploader uploader;
  Cloner cloner;
  ASSERT_EQ(uploader.Write(client), absl::OkStatus());

  for (int round = 0; round < rounds && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    std::atomic<bool> killed = false;
    std::vector<std::jthread> writers;
    const auto keep_writing = [&](const std::function<absl::Status()>& write) {
      writers.emplace_back([&killed, write] {
        absl::Status status;
        while (status.ok()) status = write();
        EXPECT_TRUE(killed) << status;
      });
    };
    const int64_t edits_before = board.acknowledged();
    for (int i = 0; i < TallyBoard::kWriters; ++i)
      keep_writing([&, i] { return board.Edit(client, i); });
    keep_writing([&] { return uploader.Write(client); });
    keep_writing([&] { return cloner.Write(client); });
    EXPECT_TRUE(Eventually([&] { return board.acknowledged() > edits_before; }));
    pause(300);
    killed = true;
    server.Kill();
    writers.clear();

    if (round % 4 == 3) {
      server.Launch();  // And killed again, somewhere in its recovery.
      pause(150);
    }
    ASSERT_EQ(server.Start(), absl::OkStatus());
    client = ClientWithoutRetries(server);
    board.Verify(client);
    uploader.Verify(client);
    cloner.Verify(client);
  }
  std::cout << rounds << " rounds: " << board.acknowledged() << " edits, " << uploader.done()
            << " uploads, " << cloner.done() << " clones and deletes\n";
}

TEST(CrashTest, AServerOutOfDiskRefusesWritesAndAnswersQueries) {
  ServerProcess server;
  ASSERT_EQ(server.Start(), absl::OkStatus());
  Client client = ClientWithoutRetries(server);
  TallyBoard board(client);
  const auto limit_files = [&](rlim_t bytes) {
    rlimit limit{};
    ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &limit), 0);
    limit.rlim_cur = std::min(bytes, limit.rlim_max);
    ASSERT_EQ(prlimit(server.process().pid(), RLIMIT_FSIZE, &limit, nullptr), 0);
  };
  limit_files(rlim_t{200} << 10);
  absl::Status status;
  for (int i = 0; i < 1000 && status.ok(); ++i) status = board.Edit(client, 0);
  EXPECT_EQ(status.code(), absl::StatusCode::kResourceExhausted);
  EXPECT_THAT(status.ToString(), HasSubstr("disk is full"));
  EXPECT_EQ(TallyBoard::Counts(client.DownloadMap(TallyBoard::kName).value().grid)[0],
            board.acknowledged());
  EXPECT_TRUE(client.FindPath(TallyBoard::kName, {.start = {0, 0}, .goals = {{99, 20}}})
                  .value()
                  .has_route());

  limit_files(RLIM_INFINITY);
  EXPECT_EQ(board.Edit(client, 0), absl::OkStatus());
  ASSERT_EQ(server.Start(), absl::OkStatus());
  client = ClientWithoutRetries(server);
  board.Verify(client);
}

}  // namespace
}  // namespace gridwend::harness
