#pragma once

#include <array>
#include <atomic>
#include <string>

#include "gridwend/client.h"

namespace gridwend::harness {

// A map in which each of a few writers keeps a count of its edits, in walls, at both ends of a row.
// So the cells show an edit that is lost or only partly there, and the version one applied twice.
class TallyBoard {
 public:
  static constexpr const char* kName = "board";
  static constexpr int kWriters = 3;
  static constexpr int kWidth = 160;
  static constexpr int kHeight = 24;

  explicit TallyBoard(Client& client);

  // Sends the writer's next edit. After a failure, that is the same request again.
  absl::Status Edit(Client& client, int writer);
  int64_t acknowledged() const;

  // Expects each count to be whole, and to be that acknowledged or one more. No writer may be busy.
  void Verify(Client& client) const;
  // For a copy of the board at some time: expects each count to be whole. Returns them.
  static std::array<int, kWriters> Counts(const Grid& grid);

 private:
  uint64_t first_version_;
  std::array<std::atomic<int>, kWriters> counts_{};
};

}  // namespace gridwend::harness
