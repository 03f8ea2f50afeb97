#include "tests/server/test_server.h"

#include "absl/strings/str_join.h"

namespace gridwend::server {
namespace {

harness::ServerSetup SetupWith(const std::string& http, const std::vector<std::string>& flags) {
  harness::ServerSetup setup{.flags = {"--store", "memory", "--http", http}};
  setup.flags.insert(setup.flags.end(), flags.begin(), flags.end());
  return setup;
}

}  // namespace

std::string Repeated(const std::string& text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

std::string UploadOf(const std::string& name, const std::vector<std::string>& rows,
                     const std::string& header) {
  return StrCat("header {name: '", name, "' width: ", rows[0].size(), " height: ", rows.size(), " ",
                header, "} cells: '", absl::StrJoin(rows, ""), "'");
}

std::vector<std::string> RoomRows() {
  return {"..@...@.",  //
          "..@...@@",  //
          "........"};
}

std::vector<std::string> OpenRows(int width, int height) {
  return {static_cast<size_t>(height), std::string(width, '.')};
}

std::vector<std::string> WindingRows(int side) {
  std::vector<std::string> rows = OpenRows(side, side);
  for (int y = 1; y < side; y += 2) {
    rows[y].assign(side, '@');
    rows[y][y % 4 == 1 ? side - 1 : 0] = '.';
  }
  return rows;
}

bool LaunchAndWait(harness::ServerProcess& server) {
  server.Launch();
  const auto is_serving = [&] { return absl::StrContains(server.log(), "serving "); };
  Eventually([&] { return is_serving() || !server.process().running(); });
  return is_serving();
}

TestServer::TestServer(const std::vector<std::string>& flags, const Credentials& credentials)
    : http_{harness::FreeAddress(), credentials},
      process_(SetupWith(http_.address, flags)),
      rpc_(process_.address(), credentials) {
  if (!LaunchAndWait(process_)) throw std::runtime_error("no server: " + process_.log());
  room_version_ = Upload("room", RoomRows()).version();
}

v1::MapInfo TestServer::Upload(const std::string& name, const std::vector<std::string>& rows,
                               const std::string& header) const {
  return rpc_.Ask<v1::UploadMapResponse>("UploadMap", UploadOf(name, rows, header)).map();
}

uint64_t TestServer::Touch() const {
  return rpc_
      .Ask<v1::EditMapResponse>("EditMap", "map: 'room' edits {area {x: 1 y: 1} terrain: 'ground'}")
      .version();
}

}  // namespace gridwend::server
