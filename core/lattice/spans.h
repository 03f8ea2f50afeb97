#pragma once

#include <algorithm>
#include <utility>

#include "absl/container/inlined_vector.h"

namespace gridwend::core {

// Stretches of a row, each from its first column up to its end. They are in order and apart,
// except for those given to MergeSpans.
using Spans = absl::InlinedVector<std::pair<int, int>, 4>;

inline void MergeSpans(Spans& spans) {
  std::ranges::sort(spans);
  size_t count = 0;
  for (const auto& span : spans) {
    if (count == 0 || span.first > spans[count - 1].second) spans[count++] = span;
    spans[count - 1].second = std::max(spans[count - 1].second, span.second);
  }
  spans.resize(count);
}

// Each is `trim` shorter at both ends.
inline Spans CommonSpans(const Spans& some, const Spans& others, int trim = 0) {
  Spans common;
  for (const auto *a = some.begin(), *b = others.begin(); a != some.end() && b != others.end();) {
    const std::pair both(std::max(a->first, b->first) + trim,
                         std::min(a->second, b->second) - trim);
    if (both.first < both.second) common.push_back(both);
    ++(a->second < b->second ? a : b);
  }
  return common;
}

inline Spans SpansWithout(const Spans& some, const Spans& others) {
  Spans rest;
  const auto* other = others.begin();
  for (auto [begin, end] : some) {
    for (; other != others.end() && other->first < end; ++other) {
      if (other->first > begin) rest.push_back({begin, other->first});
      begin = std::max(begin, other->second);
      if (begin >= end) break;
    }
    if (begin < end) rest.push_back({begin, end});
  }
  return rest;
}

}  // namespace gridwend::core
