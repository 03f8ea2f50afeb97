#include "client/import/base/unpack.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <cstring>

#include "core/base/text.h"

namespace gridwend::importer {
namespace {

absl::Status UnpacksBeyond(size_t wanted) {
  return Invalid("the data unpacks to more than the ", wanted, " bytes that its size calls for");
}

absl::Status CheckUnpackedSize(size_t found, size_t wanted) {
  if (found == wanted) return absl::OkStatus();
  if (found > wanted) return UnpacksBeyond(wanted);
  return Invalid("the data is truncated: it has ", found, " of the ", wanted,
                 " bytes that its size calls for");
}

absl::Status Inflate(absl::string_view packed, absl::string_view name, std::span<std::byte> out) {
  z_stream stream{};
  constexpr int kZlibOrGzipHeader = 32;
  if (inflateInit2(&stream, MAX_WBITS + kZlibOrGzipHeader) != Z_OK) {
    return absl::ResourceExhaustedError("there is no memory to unpack the data");
  }
  stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
  stream.avail_in = static_cast<uInt>(packed.size());
  stream.next_out = reinterpret_cast<Bytef*>(out.data());
  stream.avail_out = static_cast<uInt>(out.size());
  int result = inflate(&stream, Z_FINISH);
  Bytef spare = 0;  // Tells data that goes on from data that stops before its checksum.
  if (result == Z_BUF_ERROR && stream.avail_out == 0) {
    stream.next_out = &spare;
    stream.avail_out = 1;
    result = inflate(&stream, Z_FINISH);
  }
  absl::Status status = CheckUnpackedSize(stream.total_out, out.size());
  if (result != Z_STREAM_END && result != Z_BUF_ERROR) {
    status = Invalid("the ", name, " data is damaged: ", stream.msg ? stream.msg : zError(result));
  } else if (status.ok() && result != Z_STREAM_END) {
    status = Invalid("the ", name, " data is truncated before its checksum");
  }
  inflateEnd(&stream);
  return status;
}

absl::Status UnpackZstd(absl::string_view packed, std::span<std::byte> out) {
  const size_t size = ZSTD_decompress(out.data(), out.size(), packed.data(), packed.size());
  if (ZSTD_isError(size) == 0) return CheckUnpackedSize(size, out.size());
  if (ZSTD_getErrorCode(size) == ZSTD_error_dstSize_tooSmall) return UnpacksBeyond(out.size());
  return Invalid("the zstd data is truncated or damaged: ", ZSTD_getErrorName(size));
}

}  // namespace

absl::Status Unpack(absl::string_view packed, absl::string_view compression,
                    std::span<std::byte> out) {
  if (compression == "zlib" || compression == "gzip") return Inflate(packed, compression, out);
  if (compression == "zstd") return UnpackZstd(packed, out);
  if (!compression.empty()) {
    return Invalid("unknown compression ", Quoted(compression), "; it can be zlib, gzip or zstd");
  }
  absl::Status status = CheckUnpackedSize(packed.size(), out.size());
  if (status.ok() && !out.empty()) std::memcpy(out.data(), packed.data(), out.size());
  return status;
}

}  // namespace gridwend::importer
