#include "server/store/frames.h"

#include <zstd.h>

#include <memory>

#include "absl/strings/str_cat.h"

namespace gridwend::server {

absl::StatusOr<std::string> PackFrame(std::string_view bytes) {
  // Most of it is never touched, and so takes no memory.
  const size_t room = ZSTD_compressBound(bytes.size());
  const auto frame = std::make_unique_for_overwrite<char[]>(room);
  const size_t size =
      ZSTD_compress(frame.get(), room, bytes.data(), bytes.size(), ZSTD_CLEVEL_DEFAULT);
  if (ZSTD_isError(size) != 0)
    return absl::InternalError(absl::StrCat("cannot pack a layer: ", ZSTD_getErrorName(size)));
  return std::string(frame.get(), size);
}

absl::StatusOr<std::string> UnpackFrame(std::string_view frame, size_t most_bytes) {
  const auto unreadable = [] { return absl::DataLossError("a layer does not unpack"); };
  // The library's error values are larger still.
  const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > most_bytes) return unreadable();
  std::string bytes(size, '\0');
  if (ZSTD_decompress(bytes.data(), size, frame.data(), frame.size()) != size) return unreadable();
  return bytes;
}

std::pair<std::string_view, std::string_view> SplitFrames(std::string_view frames) {
  const size_t first = ZSTD_findFrameCompressedSize(frames.data(), frames.size());
  if (ZSTD_isError(first) != 0) return {frames, {}};
  return {frames.substr(0, first), frames.substr(first)};
}

}  // namespace gridwend::server
