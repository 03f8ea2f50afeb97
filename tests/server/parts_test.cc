#include <future>
#include <list>
#include <random>

#include "server/calls/errors.h"
#include "server/calls/worker_pool.h"
#include "server/catalog/budget.h"
#include "server/machine.h"
#include "server/metrics/latency_histogram.h"
#include "server/net/address.h"
#include "server/net/tokens.h"
#include "server/web/http_rpc.h"
#include "server/web/site_guard.h"
#include "tests/server/test_server.h"

namespace gridwend::server {
namespace {

TEST(LatencyHistogramTest, PercentilesAreWithinAnEighthOfTheTruth) {
  std::mt19937 random(1);
  std::lognormal_distribution<double> microseconds(7, 2);
  LatencyHistogram histogram(kBucketsPerDoubling);
  EXPECT_EQ(Percentile(histogram.Collect(), 0.5), 0);
  std::vector<int64_t> samples(20000);
  for (int64_t& sample : samples) {
    sample = static_cast<int64_t>(microseconds(random));
    histogram.Record(std::chrono::microseconds(sample));
  }
  std::sort(samples.begin(), samples.end());
  for (const double fraction : {0.1, 0.5, 0.9, 0.99}) {
    const double truth = static_cast<double>(samples[static_cast<size_t>(fraction * 20000)]) / 1e6;
    EXPECT_NEAR(Percentile(histogram.Collect(), fraction), truth, truth / 8);
  }

  histogram.Record(std::chrono::hours(100000));
  EXPECT_EQ(histogram.Collect().sample_count, 20001);
  EXPECT_NEAR(Percentile(histogram.Collect(), 1), 4000, 300);
}

TEST(TokensTest, ReadsAFileAsEditorsSaveIt) {
  Tokens tokens;
  ASSERT_THAT(tokens.Load("\xEF\xBB\xBF"
                          "alpha\r\n\r\n# note\r\n  beta \t read-only \r\n"),
              Succeeds());
  EXPECT_THAT(tokens.Check(BearerOf("Bearer alpha"), Access::kWrite), Succeeds());
  EXPECT_THAT(tokens.Check(BearerOf("bearer beta"), Access::kRead), Succeeds());
  EXPECT_EQ(tokens.Check(BearerOf("Bearer beta"), Access::kWrite).code(),
            StatusCode::kPermissionDenied);
  for (const char* wrong : {"", "alpha", "Bearer ", "Bearer alph", "Bearer alphaa", "Bearer #",
                            "Bearer read-only", "Bearer beta read-only", "Basic alpha"}) {
    EXPECT_EQ(tokens.Check(BearerOf(wrong), Access::kRead).code(), StatusCode::kUnauthenticated)
        << wrong;
  }
}

TEST(TokensTest, ABadFileNamesTheLineButNoTokenAndKeepsTheOldOnesThatItHas) {
  Tokens tokens;
  ASSERT_THAT(tokens.Load("old"), Succeeds());
  for (const char* text : {"a\nsecret readonly", "a\nsecret read-only x", "a\n read-only",
                           "secret\nsecret read-only", "a\nsecret\xFF"}) {
    const absl::Status loaded = tokens.Load(StrCat(text, "\nold"));
    EXPECT_THAT(loaded, IsInvalid("line 2"));
    EXPECT_THAT(loaded.ToString(), Not(HasSubstr("secret")));
  }
  EXPECT_THAT(tokens.Check(BearerOf("Bearer old"), Access::kWrite), Succeeds());
  EXPECT_THAT(tokens.Load("# none\n"), IsInvalid("no token"));
  EXPECT_FALSE(tokens.Check(BearerOf("Bearer old"), Access::kRead).ok());
}

TEST(WorkerPoolTest, RefusesNewWorkButNotResumedWorkWhenFull) {
  std::promise<void> release;
  std::atomic<int> done = 0;
  WorkerPool pool({.name = "test", .max_queue = 2});
  pool.Resume([&] { release.get_future().wait(); });
  ASSERT_TRUE(Eventually([&] { return pool.queued() == 0; }));
  EXPECT_THAT(pool.TrySubmit([&] { ++done; }), Succeeds());
  EXPECT_THAT(pool.TrySubmit([&] { ++done; }), Succeeds());
  EXPECT_THAT(pool.TrySubmit([&] { ++done; }),
              FailsWith(StatusCode::kResourceExhausted, "test queue"));
  pool.Resume([&] { ++done; });
  release.set_value();
  pool.Stop();
  EXPECT_EQ(done, 3);
}

TEST(PaceTest, FollowsSlowJobsButNotOneStrayPause) {
  const PoolOptions pool{.threads = 2, .max_wait = Seconds(0.5)};
  Pace pace;
  for (int i = 0; i < 100; ++i) pace.Record(Seconds(10e-6));
  pace.Record(Seconds(5));
  const Seconds stood(0.2);
  EXPECT_FALSE(pace.IsTooLong({1000, stood}, pool));
  for (int i = 0; i < 100; ++i) pace.Record(Seconds(0.02));
  EXPECT_FALSE(pace.IsTooLong({45, stood}, pool));
  EXPECT_TRUE(pace.IsTooLong({55, stood}, pool));
  EXPECT_FALSE(pace.IsTooLong({200, Seconds(0.01)}, pool));
  EXPECT_FALSE(pace.IsTooLong({55, stood, 20, Seconds(0.1)}, pool));
  for (int i = 0; i < 100; ++i) pace.Record(Seconds(10));
  EXPECT_FALSE(pace.IsTooLong({7, stood}, pool));
}

TEST(BudgetTest, SmallLeasesGoOnForAWhileWhenLargeOnesHaveUsedItUp) {
  Budget budget(1 << 20, "buffers", "--max-buffer-memory");
  {
    Budget::Lease large(budget);
    ASSERT_THAT(large.GrowTo(1 << 20), Succeeds());
    EXPECT_THAT(Budget::Lease(budget).GrowTo(65 << 10),
                FailsWith(StatusCode::kResourceExhausted, "--max-buffer-memory"));
    std::list<Budget::Lease> small;
    while (small.size() < 1000 && small.emplace_back(budget).TryGrowTo(64 << 10)) {
    }
    EXPECT_NEAR(small.size(), 546, 2);
  }
  EXPECT_EQ(budget.used(), 0);
}

TEST(AddressTest, ReadsHostAndPort) {
  for (const char* good : {"127.0.0.1:0", "[::1]:65535", "game-1.example:80"}) {
    EXPECT_EQ(Address::Parse(good).value_or(Address{}).ToString(), good);
  }
  for (const char* bad : {"", "80", ":80", "host", "host:", "host:65536", "host:-1", "::1:80",
                          "[::1:80", "unix:/tmp/a:1", "http://host:80"}) {
    EXPECT_FALSE(Address::Parse(bad)) << bad;
  }
}

TEST(AddressTest, KnowsLoopback) {
  for (const char* host : {"127.0.0.1", "127.9.8.7", "::1", "localhost"}) {
    EXPECT_TRUE(Address{host}.IsLoopback().value()) << host;
  }
  for (const char* host : {"0.0.0.0", "0", "::", "192.0.2.1"}) {
    EXPECT_FALSE(Address{host}.IsLoopback().value()) << host;
  }
}

TEST(MachineTest, TakesTheTightestLimitAmongACgroupAndItsAncestors) {
  const harness::ScratchFolder root;
  std::filesystem::create_directories(root.path() / "proc/self");
  std::filesystem::create_directories(root.path() / "sys/fs/cgroup/pod/server");
  std::filesystem::create_directories(root.path() / "sys/fs/cgroup/memory");
  root.Write("proc/self/cgroup", "0::/pod/server\n");
  root.Write("sys/fs/cgroup/pod/memory.max", "3000\n");
  root.Write("sys/fs/cgroup/pod/cpu.max", "max 100000\n");
  root.Write("sys/fs/cgroup/pod/server/memory.max", "max\n");
  root.Write("sys/fs/cgroup/pod/server/cpu.max", "250000 100000\n");
  const MachineShare share = WithinCgroup({.cores = 16, .memory_bytes = 9000}, root.path());
  EXPECT_EQ(share.cores, 3);
  EXPECT_EQ(share.memory_bytes, 3000);

  root.Write("proc/self/cgroup", "4:memory:/docker/abc\n");
  root.Write("sys/fs/cgroup/memory/memory.limit_in_bytes", "5000\n");
  EXPECT_EQ(WithinCgroup({.cores = 16, .memory_bytes = 9000}, root.path()).memory_bytes, 5000);
}

TEST(TextTest, KeepsAnyTextOnOneLineOfUtf8) {
  EXPECT_EQ(Printable("wäld\n\x1b[2J"), R"(wäld\x0a\x1b[2J)");
  EXPECT_EQ(Printable("a\xFF"), R"(a\xff)");
  EXPECT_EQ(Printable("\xC2\x9B\xED\xA0\x80\xC3"), R"(\xc2\x9b\xed\xa0\x80\xc3)");
  EXPECT_THAT(ErrorJson(absl::NotFoundError("\"a\"\\\n\xFF")), HasSubstr(R"("\"a\"\\\\x0a\\xff")"));
  const std::string cut = StatusText(absl::NotFoundError("x" + Repeated("ä", 5000)));
  EXPECT_LT(cut.size(), 2010);
  EXPECT_EQ(Printable(cut), cut);
}

TEST(SiteGuardTest, AllowsOnlyItsOwnNames) {
  const SiteGuard guard({"paths.example"});
  for (const char* host :
       {"localhost", "LOCALHOST:8080", "10.1.2.3:80", "[::1]:8080", "[::1]", "Paths.Example:443"}) {
    EXPECT_THAT(guard.CheckHost(host), Succeeds()) << host;
  }
  for (const char* host :
       {"", "other.example", "localhost.other.example", "127.0.0.1.other.example",
        "localhost:80@other.example", "x.paths.example"}) {
    EXPECT_THAT(guard.CheckHost(host), FailsWith(StatusCode::kPermissionDenied, "--http-host"))
        << host;
  }
  EXPECT_THAT(SiteGuard({"*"}).CheckHost("other.example"), Succeeds());
}

}  // namespace
}  // namespace gridwend::server
