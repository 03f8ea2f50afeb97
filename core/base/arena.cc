#include "core/base/arena.h"

#include <algorithm>

namespace gridwend::core {

void Arena::MoveOn(size_t lines) {
  const size_t next = chunks_.empty() ? 0 : chunk_ + 1;
  if (next == chunks_.size()) chunks_.emplace_back();
  if (chunks_[next].size < lines + kSpareLines) {
    constexpr size_t kMostLinesAhead = (4 << 20) / sizeof(Line);
    const size_t ahead = next == 0 ? first_lines_ : 2 * chunks_[chunk_].size;
    const size_t size = std::max(lines + kSpareLines, std::min(ahead, kMostLinesAhead));
    if (before_growing_) before_growing_((size - chunks_[next].size) * sizeof(Line));
    chunks_[next] = {std::make_unique_for_overwrite<Line[]>(size), size};
  }
  chunk_ = next;
  used_ = kSpareLines;
}

}  // namespace gridwend::core
