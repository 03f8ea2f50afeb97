#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>

#include "core/grid/mobility.h"
#include "core/kernels/layouts.h"

namespace gridwend::core::crowd {

// One leaf's costs by LeafIndex, in as few bytes as hold them exactly.
class PackedField {
 public:
  // It lasts as long as its field does, wherever that is moved.
  class View {
   public:
    // Infinity where there is no way.
    double operator[](int index) const {
      if (width_ == sizeof(uint16_t)) [[likely]]
        return Unpack(Items<uint16_t>()[index]);
      return width_ == sizeof(uint32_t) ? Unpack(Items<uint32_t>()[index]) : Items<double>()[index];
    }
    const void* RowAt(int y) const { return Items<char>() + y * kLeafSide * width_; }

   private:
    friend class PackedField;

    template <typename Item>
    const Item* Items() const {
      return static_cast<const Item*>(items_);
    }
    template <typename Offset>
    double Unpack(Offset offset) const {
      return offset == kNone<Offset> ? kInfinity : static_cast<double>(base_ + offset) * tick_;
    }

    // Offsets in ticks from the base, or else the costs themselves.
    const void* items_ = nullptr;
    int width_ = 0;
    int64_t base_ = 0;
    double tick_ = 1;
  };

  // Of costs in ticks, each of which costs `tick`.
  template <typename Cost>
  PackedField(std::span<const Cost> costs, double tick) {
    Cost least = kUnswept<Cost>;
    Cost most = 0;
    for (const Cost cost : costs) {
      least = std::min(least, cost);
      most = std::max(most, cost & -static_cast<Cost>(cost < kUnswept<Cost>));
    }
    view_.base_ = least;
    view_.tick_ = tick;
    const auto offset = [least](Cost cost) {
      return (cost - least) | -static_cast<Cost>(cost >= kUnswept<Cost>);
    };
    if (most - least < kNone<uint16_t>) {
      Pack<uint16_t>(costs, offset);
    } else if (int64_t{most - least} < int64_t{kNone<uint32_t>}) {
      Pack<uint32_t>(costs, offset);
    } else {
      Pack<double>(costs, [tick](Cost cost) {
        return cost < kUnswept<Cost> ? static_cast<double>(cost) * tick : kInfinity;
      });
    }
  }
  explicit PackedField(std::span<const double> costs) { Pack<double>(costs, std::identity()); }

  const View& view() const { return view_; }

 private:
  template <typename Offset>
  static constexpr Offset kNone = std::numeric_limits<Offset>::max();

  template <typename Item>
  void Pack(const auto& costs, const auto& item_of) {
    Item* items = new Item[costs.size()];
    memory_ = {items, [](void* own) { delete[] static_cast<Item*>(own); }};
    for (size_t i = 0; i < costs.size(); ++i) items[i] = static_cast<Item>(item_of(costs[i]));
    view_.items_ = items;
    view_.width_ = sizeof(Item);
  }

  View view_;
  std::unique_ptr<void, void (*)(void*)> memory_ = {nullptr, nullptr};
};

}  // namespace gridwend::core::crowd
