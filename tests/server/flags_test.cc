#include "server/flags.h"

#include <cstdlib>
#include <regex>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "tests/server/test_server.h"

namespace gridwend::server {
namespace {

Config ConfigFrom(std::vector<const char*> words) {
  words.insert(words.begin(), "gridwend-server");
  return std::get<Config>(ParseCommandLine(static_cast<int>(words.size()), words.data()));
}

TEST(FlagsTest, DefaultsStayOnLoopback) {
  const Config config = ConfigFrom({});
  EXPECT_EQ(config.listen.ToString(), "127.0.0.1:50051");
  EXPECT_EQ(config.http->ToString(), "127.0.0.1:8080");
  EXPECT_EQ(config.store, "gridwend.db");
  EXPECT_FALSE(config.health_listen || config.insecure);
}

TEST(FlagsTest, ReadsSizesTimesAndLists) {
  const Config config =
      ConfigFrom({"--max-memory", "1.5GiB", "--max-buffer-memory", "2 MB", "--drain-delay", "2.5s",
                  "--store-wait", "1m", "--max-queue-wait", "250ms", "--threads", "3", "--http",
                  "off", "--http-host", "a,b", "--http-host", "c"});
  EXPECT_EQ(config.max_map_bytes, int64_t{3} << 29);
  EXPECT_EQ(config.backend.max_buffer_bytes, 2'000'000);
  EXPECT_EQ(config.drain_delay.count(), 2.5);
  EXPECT_EQ(config.store_wait.count(), 60);
  EXPECT_EQ(config.backend.max_queue_wait.count(), 0.25);
  EXPECT_EQ(config.backend.slow_threads, 3);
  EXPECT_FALSE(config.http);
  EXPECT_THAT(config.http_hosts, ElementsAre("a", "b", "c"));
}

TEST(FlagsTest, AFlagBeatsItsEnvironmentVariable) {
  const std::map<std::string, std::string> variables = {{"GRIDWEND_THREADS", "7"},
                                                        {"GRIDWEND_SLOW_THREADS", "2"},
                                                        {"GRIDWEND_INSECURE", "false"},
                                                        {"GRIDWEND_HTTP_HOST", "a,b"},
                                                        {"GRIDWEND_MAX_CALLS", "5"}};
  for (const auto& [name, value] : variables) setenv(name.c_str(), value.c_str(), 1);
  const Config config = ConfigFrom({"--max-calls", "9"});
  for (const auto& [name, value] : variables) unsetenv(name.c_str());
  EXPECT_EQ(config.backend.quick_threads, 7);
  EXPECT_EQ(config.backend.slow_threads, 2);
  EXPECT_EQ(config.backend.max_calls, 9);
  EXPECT_THAT(config.http_hosts, ElementsAre("a", "b"));
  EXPECT_FALSE(config.insecure);
}

TEST(FlagsTest, EveryFlagHasAnEnvironmentVariable) {
  const std::string help = harness::RunProgram({harness::ServerProgram(), "--help"}).out;
  const std::regex flag_line("\n  --([a-z-]+)");
  int flags = 0;
  for (std::sregex_iterator line(help.begin(), help.end(), flag_line), end; line != end; ++line) {
    const std::string name = absl::StrReplaceAll((*line)[1].str(), {{"-", "_"}});
    if (name == "version") continue;
    EXPECT_THAT(help, HasSubstr("GRIDWEND_" + absl::AsciiStrToUpper(name)));
    ++flags;
  }
  EXPECT_GE(flags, 27);
}

TEST(FlagsTest, AnEmptyVariableTurnsNothingOff) {
  for (const std::string name : {"STORE", "TOKEN_FILE", "TLS_CERT", "TLS_KEY", "TLS_CLIENT_CA"}) {
    harness::ServerProcess server({.environment = {{"GRIDWEND_" + name, ""}}});
    server.Launch();
    EXPECT_EQ(server.process().Wait(), kExitBadInput);
    EXPECT_THAT(server.log(), HasSubstr(name + " is set but empty"));
  }
}

TEST(FlagsTest, NoUsageErrorShowsAPassword) {
  const std::string uri = "postgresql://u:SEKRET@127.0.0.1/x";
  const std::vector<std::vector<std::string>> cases = {{uri},
                                                       {"--stor", uri},
                                                       {"--stor=" + uri},
                                                       {"--threads", uri},
                                                       {"--insecure=" + uri},
                                                       {"--token-file", uri},
                                                       {"password=SEKRET"},
                                                       {"copy-store", "a", "b", uri}};
  for (const std::vector<std::string>& flags : cases) {
    harness::ServerProcess server({.flags = flags});
    server.Launch();
    EXPECT_EQ(server.process().Wait(), kExitBadInput) << flags[0];
    EXPECT_THAT(absl::AsciiStrToUpper(server.log()), Not(HasSubstr("SEKRET")));
  }
}

TEST(FlagsTest, ABadValueIsNamed) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{"--threads", "0"}, R"(--threads is "0"; it must be a whole number from 1 to 1024)"},
      {{"--listen", "50051"}, R"(--listen is "50051"; it must be HOST:PORT)"},
      {{"--listen", "off"}, R"(--listen is "off")"},
      {{"--max-memory", "lots"}, R"(--max-memory is "lots"; it must be a size)"},
      {{"--drain-delay", "nan"}, R"(--drain-delay is "nan")"},
      {{"--log-format", "xml"}, "one of text, json"},
      {{"--token-file", ""}, "--token-file"},
      {{"--tls-cert", "cert.pem"}, "--tls-key"},
      {{"--tls-client-ca", "ca.pem"}, "--tls-cert"},
      {{"--port", "1"}, "--port"}};
  for (const auto& [flags, message] : cases) {
    harness::ServerProcess server({.flags = flags});
    server.Launch();
    EXPECT_EQ(server.process().Wait(), kExitBadInput) << message;
    EXPECT_THAT(server.log(), HasSubstr(message));
  }
}

}  // namespace
}  // namespace gridwend::server
