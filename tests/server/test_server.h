#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "tests/server/http_client.h"
#include "tests/server/rpc_client.h"
#include "tests/support/server_process.h"

namespace gridwend::server {

using absl::StatusCode;
using absl::StrCat;
using harness::Eventually;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

MATCHER(Succeeds, "") { return arg.ok(); }

MATCHER_P2(FailsWith, code, words, StrCat("is ", absl::StatusCodeToString(code), ": ", words)) {
  return arg.code() == code && absl::StrContains(arg.message(), words);
}

inline auto IsInvalid(const std::string& words) {
  return FailsWith(StatusCode::kInvalidArgument, words);
}

inline absl::Status ErrorOf(const v1::PathAnswer& answer) {
  return {static_cast<StatusCode>(answer.error().code()), answer.error().message()};
}

// `text`, `times` over.
std::string Repeated(const std::string& text, int times);

// An UploadMapRequest in text format. `header` adds fields to its header.
std::string UploadOf(const std::string& name, const std::vector<std::string>& rows,
                     const std::string& header = "");

// An 8x3 map with a wall to walk round, and a pocket at 7,0 that nothing reaches.
std::vector<std::string> RoomRows();
std::vector<std::string> OpenRows(int width, int height);
// One corridor that winds through every other row, from 0,0 to the last of them.
std::vector<std::string> WindingRows(int side);

// On the room, from 0,0 to 4,0: a PathQuery's fields, and a FindPathRequest.
inline constexpr const char* kRoomQuery = "start {} goals {x: 4}";
inline constexpr const char* kRoomPath = "map: 'room' query {start {} goals {x: 4}}";
// Two diagonal steps and four straight ones.
inline constexpr double kRoomCost = 4 + 2 * 1.4142135623730951;

// A real server with a store in memory and both listeners, serving the map "room". The constructor
// throws if it does not come up.
class TestServer {
 public:
  explicit TestServer(const std::vector<std::string>& flags = {},
                      const Credentials& credentials = {});

  const RpcClient& rpc() const { return rpc_; }
  const HttpClient& http() const { return http_; }
  harness::ServerProcess& process() { return process_; }
  const std::string& address() const { return process_.address(); }

  v1::MapInfo Upload(const std::string& name, const std::vector<std::string>& rows,
                     const std::string& header = "") const;
  // Sets 1,1 on the room to ground, and returns the new version.
  uint64_t Touch() const;
  uint64_t room_version() const { return room_version_; }

 private:
  HttpClient http_;
  harness::ServerProcess process_;
  RpcClient rpc_;
  uint64_t room_version_ = 0;
};

// Launches the server, and waits until it says that it is serving. False if it exits instead.
bool LaunchAndWait(harness::ServerProcess& server);

}  // namespace gridwend::server
