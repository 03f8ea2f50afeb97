#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "core/grid/mobility.h"
#include "core/kernels/layouts.h"

namespace gridwend::core::crowd {

// One leaf's costs by LeafIndex, in as few bytes as hold them exactly.
class PackedField {
 public:
  // Of costs in ticks, each of which costs `tick`.
  template <typename Cost>
  PackedField(std::span<const Cost> costs, double tick) : tick_(tick) {
    Cost least = kUnswept<Cost>;
    Cost most = 0;
    for (const Cost cost : costs) {
      least = std::min(least, cost);
      most = std::max(most, cost & -static_cast<Cost>(cost < kUnswept<Cost>));
    }
    base_ = least;
    if (most - least < kNone<uint16_t>) {
      Pack(costs, least, narrow_);
    } else if (int64_t{most - least} < int64_t{kNone<uint32_t>}) {
      Pack(costs, least, wide_);
    } else {
      for (const Cost cost : costs)
        whole_.push_back(cost < kUnswept<Cost> ? static_cast<double>(cost) * tick : kInfinity);
    }
  }
  explicit PackedField(std::vector<double> costs) : whole_(std::move(costs)) {}

  // Infinity where there is no way.
  double operator[](int index) const {
    if (!narrow_.empty()) return Unpack(narrow_[index]);
    return wide_.empty() ? whole_[index] : Unpack(wide_[index]);
  }

 private:
  template <typename Offset>
  static constexpr Offset kNone = std::numeric_limits<Offset>::max();

  template <typename Cost, typename Offset>
  static void Pack(std::span<const Cost> costs, Cost least, std::vector<Offset>& offsets) {
    offsets.resize(costs.size());
    std::ranges::transform(costs, offsets.begin(), [least](Cost cost) {
      return static_cast<Offset>((cost - least) | -static_cast<Cost>(cost >= kUnswept<Cost>));
    });
  }
  template <typename Offset>
  double Unpack(Offset offset) const {
    return offset == kNone<Offset> ? kInfinity : static_cast<double>(base_ + offset) * tick_;
  }

  int64_t base_ = 0;
  double tick_ = 1;
  // Only one of these is in use. The first two count from the base.
  std::vector<uint16_t> narrow_;
  std::vector<uint32_t> wide_;
  std::vector<double> whole_;
};

}  // namespace gridwend::core::crowd
