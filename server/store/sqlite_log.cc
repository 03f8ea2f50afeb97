#include "server/store/sqlite_log.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <fstream>
#include <string_view>
#include <system_error>

#include "absl/strings/str_cat.h"

// The layout is that of https://sqlite.org/fileformat2.html#walformat.
namespace gridwend::server {
namespace {

constexpr size_t kLogHeaderBytes = 32;
constexpr size_t kFrameHeaderBytes = 24;
constexpr size_t kSectorBytes = 512;
constexpr size_t kLargestPageBytes = 65536;
// Its lowest bit is set if the checksums read big-endian words.
constexpr uint32_t kLogMagic = 0x377f0682;

using WordPair = std::array<uint32_t, 2>;

uint32_t WordAt(std::string_view bytes, size_t at, bool big_endian = true) {
  uint32_t word = 0;
  for (size_t i = 0; i < 4; ++i) {
    word = word << 8 | static_cast<uint8_t>(bytes[at + (big_endian ? i : 3 - i)]);
  }
  return word;
}

WordPair PairAt(std::string_view bytes, size_t at) {
  return {WordAt(bytes, at), WordAt(bytes, at + 4)};
}

WordPair LogChecksum(WordPair sum, std::string_view bytes, bool big_endian) {
  for (size_t at = 0; at < bytes.size(); at += 8) {
    sum[0] += WordAt(bytes, at, big_endian) + sum[1];
    sum[1] += WordAt(bytes, at + 4, big_endian) + sum[0];
  }
  return sum;
}

struct LogFrame {
  uint32_t page = 0;
  bool commits = false;
  WordPair salt{};
  // Its checksum follows from the one stored before it, whether or not that one is right.
  bool follows = false;
  // No power cut can have mixed its header from two writes.
  bool in_one_sector = false;
};

class FrameReader {
 public:
  FrameReader(std::istream& log, std::string_view header, size_t page_bytes, bool big_endian)
      : log_(log),
        bytes_(kFrameHeaderBytes + page_bytes, 0),
        big_endian_(big_endian),
        checksum_(PairAt(header, 24)) {
    log_.clear();
    log_.seekg(kLogHeaderBytes);
  }

  bool Next(LogFrame& frame) {
    if (!log_.read(bytes_.data(), std::ssize(bytes_))) return false;
    const std::string_view bytes = bytes_;
    const WordPair expected = LogChecksum(LogChecksum(checksum_, bytes.substr(0, 8), big_endian_),
                                          bytes.substr(kFrameHeaderBytes), big_endian_);
    checksum_ = PairAt(bytes, 16);
    frame = {.page = WordAt(bytes, 0),
             .commits = WordAt(bytes, 4) != 0,
             .salt = PairAt(bytes, 8),
             .follows = WordAt(bytes, 0) != 0 && checksum_ == expected,
             .in_one_sector = offset_ % kSectorBytes + kFrameHeaderBytes <= kSectorBytes};
    offset_ += bytes.size();
    return true;
  }

 private:
  std::istream& log_;
  std::string bytes_;
  const bool big_endian_;
  WordPair checksum_;
  size_t offset_ = kLogHeaderBytes;
};

// A commit after a bad frame proves nothing: a disk writes one transaction's frames in any order,
// and failed transactions leave theirs behind. But a frame that follows on from a commit was
// written only after that commit, and all before it, had been synced.
absl::Status CheckFrames(FrameReader frames, WordPair salt) {
  int64_t first_bad = 0;
  LogFrame committed;
  LogFrame frame;
  for (int64_t number = 1; frames.Next(frame); ++number) {
    const bool sound = frame.follows && frame.salt == salt;
    // SQLite may repeat a commit's frame to fill a sector.
    const bool padding = frame.commits && frame.page == committed.page;
    if (first_bad != 0 && committed.commits && sound && !padding) {
      return absl::DataLossError(absl::StrCat(
          "frame ", first_bad, " of its write-ahead log (-wal) is bad, and has commits after it"));
    }
    if (first_bad == 0 && !sound) first_bad = number;
    committed = frame.salt == salt && (sound || frame.in_one_sector) ? frame : LogFrame{};
  }
  return absl::OkStatus();
}

// A header is synced before any of its frames is written, so one commit shows that it was good.
absl::Status CheckNoCommits(std::istream& log, std::string_view bad_header) {
  for (size_t page_bytes = kSectorBytes; page_bytes <= kLargestPageBytes; page_bytes *= 2) {
    for (const bool big_endian : {false, true}) {
      FrameReader frames(log, bad_header, page_bytes, big_endian);
      for (LogFrame frame; frames.Next(frame);) {
        if (frame.commits && frame.follows) {
          return absl::DataLossError(
              "the header of its write-ahead log (-wal) is bad, and has commits after it");
        }
      }
    }
  }
  return absl::OkStatus();
}

// A process that was killed may have left its last commit unsynced, and new ones will follow it.
void SyncLog(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return;
  fsync(file);
  close(file);
}

}  // namespace

absl::Status VerifySqliteLog(const std::string& path) {
  std::ifstream log(path, std::ios::binary);
  if (!log) {
    return absl::FailedPreconditionError(absl::StrCat("its write-ahead log (-wal) cannot be read: ",
                                                      std::generic_category().message(errno)));
  }
  SyncLog(path);
  std::string header(kLogHeaderBytes, 0);
  if (!log.read(header.data(), kLogHeaderBytes)) return absl::OkStatus();
  const bool big_endian = (WordAt(header, 0) & 1) != 0;
  const size_t page_bytes = WordAt(header, 8);
  const bool sound = (WordAt(header, 0) & ~1U) == kLogMagic && page_bytes % kSectorBytes == 0 &&
                     page_bytes <= kLargestPageBytes &&
                     LogChecksum({}, header.substr(0, 24), big_endian) == PairAt(header, 24);
  if (!sound) return CheckNoCommits(log, header);
  return CheckFrames({log, header, page_bytes, big_endian}, PairAt(header, 16));
}

}  // namespace gridwend::server
