#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <ostream>
#include <string>
#include <vector>

#include "gridwend/client.h"
#include "tests/support/server_process.h"

namespace gridwend {

inline void PrintTo(Point point, std::ostream* out) { *out << ToString(point); }

// Throws, which fails the test, if there is no value.
template <typename T>
T Must(absl::StatusOr<T> result) {
  return std::move(result).value();
}

MATCHER_P2(FailsWith, code, words, "") {
  *result_listener << "whose status is " << arg.status();
  return arg.status().code() == code &&
         std::string{arg.status().message()}.find(words) != std::string::npos;
}

inline Grid GridOf(const std::vector<std::string>& rows) {
  Grid grid = {.width = static_cast<int>(rows[0].size()), .height = static_cast<int>(rows.size())};
  for (const std::string& row : rows) grid.cells += row;
  return grid;
}

inline PathQuery Trip(Point start, Point goal) {
  return {.start = start, .goals = {Rect::Of(goal)}};
}

// Its time limits suit a loaded machine.
inline Client PatientClient(ClientOptions options) {
  options.timeout = harness::kPatience;
  options.retry_for = harness::kPatience;
  return Must(Client::Create(std::move(options)));
}

// A real server that has the map "m": a wall with a door at 3,2, and an island at 7,0.
class RealServerTest : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(server.Start(), absl::OkStatus());
    version = Must(client.UploadMap("m", town, DefaultRules())).version;
  }

  const Grid town = GridOf({"...@..@.",  //
                            "...@..@@",  //
                            "........"});
  harness::ServerProcess server;
  Client client = PatientClient({.addresses = {server.address()}});
  uint64_t version = 0;
};

}  // namespace gridwend
