#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"
#include "tests/support/server_process.h"

namespace gridwend::cli {

using Json = nlohmann::json;

inline std::vector<std::string> Words(const std::string& line) { return absl::StrSplit(line, ' '); }

inline std::vector<Json> JsonLines(const std::string& text) {
  std::vector<Json> objects;
  for (const absl::string_view line : absl::StrSplit(text, '\n', absl::SkipEmpty())) {
    objects.push_back(Json::parse(std::string{line}));
  }
  return objects;
}

MATCHER_P2(ExitsSaying, status, words, "") {
  *result_listener << "which exits " << arg.exit_status << " saying: " << arg.out << arg.err;
  return arg.exit_status == status &&
         (status < 2 ? arg.out : arg.err).find(words) != std::string::npos;
}

// A real server that has the map "m": a wall with a door at 3,2, and an island at 7,0.
class CliTest : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(server.Start(), absl::OkStatus());
    server.folder().Write("town.txt", "...@..@.\n...@..@@\n........\n");
    version = Ask("upload m town.txt")["version"];
  }

  harness::RunResult Gridwend(const std::string& line, const std::string& input = "") {
    return server.Cli(Words(line), input);
  }

  // The one object that the command prints with --json.
  Json Ask(const std::string& line, int exit_status = 0) {
    const harness::RunResult run = Gridwend(line + " --json");
    EXPECT_EQ(run.exit_status, exit_status) << line << ": " << run.err;
    EXPECT_EQ(run.out.find('\n'), run.out.size() - 1) << line << ": " << run.out;
    return Json::parse(run.out);
  }

  int RequestsOf(const std::string& method) {
    return Ask("metrics").value(Json::json_pointer("/methods/" + method + "/requests"), 0);
  }

  harness::ServerProcess server{{.flags = {"--store", "memory"}}};
  uint64_t version = 0;
};

}  // namespace gridwend::cli
