#include "tests/store/tally_board.h"

#include <numeric>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"

namespace gridwend::harness {
namespace {

constexpr int kTallyBits = 24;

int TallyRow(int writer) { return 4 + 6 * writer; }

}  // namespace

TallyBoard::TallyBoard(Client& client) {
  const Grid field{kWidth, kHeight, std::string(size_t{kWidth} * kHeight, '.')};
  first_version_ = client.UploadMap(kName, field, DefaultRules()).value().version;
}

absl::Status TallyBoard::Edit(Client& client, int writer) {
  const int count = counts_[writer] + 1;
  std::vector<CellEdit> edits;
  // Only the bits that change, so that no later edit makes up for a lost one.
  for (int bit = 0; (count ^ (count - 1)) >> bit != 0; ++bit) {
    for (const int x : {bit, kWidth - 1 - bit}) {
      edits.push_back({{x, TallyRow(writer)}, (count >> bit & 1) != 0 ? "wall" : "ground"});
    }
  }
  const auto version =
      client.EditMap(kName, edits, {.request_id = absl::StrCat(writer, "/", count)});
  if (version.ok()) counts_[writer] = count;
  return version.status();
}

int64_t TallyBoard::acknowledged() const {
  return std::accumulate(counts_.begin(), counts_.end(), int64_t{0});
}

std::array<int, TallyBoard::kWriters> TallyBoard::Counts(const Grid& grid) {
  std::array<int, kWriters> counts{};
  for (int writer = 0; writer < kWriters; ++writer) {
    for (int bit = 0; bit < kTallyBits; ++bit) {
      const char symbol = grid.at({bit, TallyRow(writer)});
      EXPECT_EQ(symbol, grid.at({kWidth - 1 - bit, TallyRow(writer)})) << "half an edit";
      if (symbol == '@') counts[writer] |= 1 << bit;
    }
  }
  return counts;
}

void TallyBoard::Verify(Client& client) const {
  const MapContents board = client.DownloadMap(kName).value();
  const std::array<int, kWriters> counts = Counts(board.grid);
  for (int writer = 0; writer < kWriters; ++writer) {
    EXPECT_GE(counts[writer], counts_[writer]) << "an acknowledged edit is lost";
    EXPECT_LE(counts[writer], counts_[writer] + 1);
  }
  EXPECT_EQ(board.info.version, std::accumulate(counts.begin(), counts.end(), first_version_));
}

}  // namespace gridwend::harness
