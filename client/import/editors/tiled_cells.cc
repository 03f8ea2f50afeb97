#include "client/import/editors/tiled_cells.h"

#include <algorithm>
#include <bit>
#include <span>
#include <string>

#include "absl/strings/escaping.h"
#include "client/import/base/unpack.h"
#include "core/base/status_macros.h"

namespace gridwend::importer {
namespace {

absl::Status CheckCellCount(size_t found, size_t wanted) {
  if (found == wanted) return absl::OkStatus();
  if (found > wanted)
    return Invalid("it has more than the ", wanted, " cells that its size calls for");
  return Invalid("the data is truncated: it has ", found, " of the ", wanted,
                 " cells that its size calls for");
}

absl::StatusOr<std::vector<uint32_t>> DecodeCsvGids(absl::string_view text, size_t count) {
  std::vector<uint32_t> gids;
  gids.reserve(std::min(count, text.size()));
  for (text = Trim(text); !text.empty() && gids.size() <= count;) {
    const absl::string_view field = text.substr(0, text.find(','));
    const std::optional<int64_t> gid = ParseInteger(Trim(field));
    if (!gid || *gid < INT32_MIN || *gid > UINT32_MAX) {
      return Invalid("cell number ", gids.size() + 1, " is ", Quoted(Trim(field)),
                     "; it must be a tile's gid");
    }
    gids.push_back(static_cast<uint32_t>(*gid));
    text.remove_prefix(std::min(text.size(), field.size() + 1));
  }
  GRIDWEND_RETURN_IF_ERROR(CheckCellCount(gids.size(), count));
  return gids;
}

absl::StatusOr<std::vector<uint32_t>> DecodeBase64Gids(absl::string_view text,
                                                       absl::string_view compression,
                                                       size_t count) {
  std::string packed;
  if (!absl::Base64Unescape(Trim(text), &packed)) {
    return Invalid("the data is truncated or damaged: it is not valid base64");
  }
  std::vector<uint32_t> gids(count);
  GRIDWEND_RETURN_IF_ERROR(Unpack(packed, compression, std::as_writable_bytes(std::span(gids))));
  if constexpr (std::endian::native == std::endian::big) {
    for (uint32_t& gid : gids) gid = __builtin_bswap32(gid);
  }
  return gids;
}

}  // namespace

absl::StatusOr<std::vector<uint32_t>> DecodeGids(const Node& data, absl::string_view encoding,
                                                 absl::string_view compression, size_t count) {
  if (data.kind == Node::Kind::kArray) {
    if (!data.children.empty()) {
      return Invalid("cell number ", data.cells.size() + 1, " is ", data.children[0].Describe(),
                     "; it must be a tile's gid");
    }
    GRIDWEND_RETURN_IF_ERROR(CheckCellCount(data.cells.size(), count));
    return data.cells;
  }
  if (encoding == "base64") return DecodeBase64Gids(data.text, compression, count);
  if (encoding == "csv" || Trim(data.text).empty()) return DecodeCsvGids(data.text, count);
  return Invalid("unknown encoding ", Quoted(encoding), "; it can be csv or base64");
}

}  // namespace gridwend::importer
