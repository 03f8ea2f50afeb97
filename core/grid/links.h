#pragma once

#include <array>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/interrupt.h"
#include "core/base/shared_array.h"
#include "core/grid/frame.h"

namespace gridwend::core {

inline constexpr int kMaxLinks = 65536;
inline constexpr double kMinLinkCost = 0.01;
inline constexpr double kMaxLinkCost = 1e6;

// A Link that has been checked, in the engine's terms.
class PlacedLink {
 public:
  // InvalidArgument names the link and its fault. It does not know which agents there are.
  static absl::StatusOr<std::shared_ptr<const PlacedLink>> Of(const Frame& frame, const Link& link);
  Link Show(const Frame& frame) const;

  std::string_view name() const { return names_.data(); }
  // None stands for all.
  std::vector<std::string_view> agents() const;
  bool Admits(std::string_view agent) const;
  int64_t bytes() const { return sizeof(*this) + BytesOf(names_); }

  friend bool operator==(const PlacedLink&, const PlacedLink&) = default;

  Coord from;
  Coord to;
  double cost = 0;
  bool two_way = false;

 private:
  bool is_for_all_ = true;
  // Its own and then its agents', each with a 0 after it.
  MapVector<char> names_;
};

// A map's links, by name and by place. Immutable; copies and edited versions share what they can.
class Links {
 public:
  using Shared = std::shared_ptr<const PlacedLink>;
  struct End {
    Coord here;
    Coord there;
    const PlacedLink* link;
  };
  struct Difference {
    std::vector<Shared> gone;
    std::vector<Shared> added;
  };

  explicit Links(const Box& bounds) : bounds_(bounds) {}

  // Takes out those that are `gone`, which it must have. The names of the others must then be free.
  Links With(const Difference& difference) const;
  // Quick for sets that share parts.
  Difference DifferenceTo(const Links& other) const;

  int count() const { return count_; }
  bool empty() const { return count_ == 0; }
  // Null if there is none.
  Shared Find(std::string_view name) const;
  // In no order that means anything.
  template <typename Visit>
  void ForEach(const Visit& visit) const {
    for (size_t bucket = 0; bucket < by_name_.size(); ++bucket) {
      Spend(10 * std::ssize(*by_name_[bucket]));
      for (const Shared& link : *by_name_[bucket]) visit(*link);
    }
  }
  // No link costs less for each column and row that it spans.
  double least_rate() const { return summary_->least_rate; }
  // The agents that some link lists, in order.
  const std::vector<std::string>& listed_agents() const { return summary_->listed_agents; }
  // The same for copies, and for no other set.
  std::shared_ptr<const void> identity() const { return summary_; }

  // By `there`, then by cost, and then by name.
  std::span<const End> EndsAt(Coord position) const {
    const Tile* tile = empty() ? nullptr : by_place_[TileOf(position)].get();
    if (tile == nullptr || (tile->rows[position.y % kSide] >> position.x % kSide & 1) == 0)
      return {};
    return tile->EndsIn(Box::Of(position));
  }
  // Calls `visit` with spans that hold all the ends in `area`, those of a position as in EndsAt.
  template <typename Visit>
  void ForEachRowOfEnds(const Box& area, const Visit& visit) const {
    const Box all = area.Intersect(bounds_);
    if (empty() || all.empty()) return;
    for (int top = all.y / kSide * kSide; top < all.bottom(); top += kSide) {
      for (int left = all.x / kSide * kSide; left < all.right(); left += kSide) {
        const Tile* tile = by_place_[TileOf({left, top})].get();
        const Box part = all.Intersect({left, top, kSide, kSide});
        Spend(tile != nullptr ? 10 * part.height : 5);
        for (int y = part.y; tile != nullptr && y < part.bottom(); ++y) {
          if (tile->rows[y % kSide] != 0) visit(tile->EndsIn({part.x, y, part.width, 1}));
        }
      }
    }
  }

  int64_t bytes() const;

 private:
  static constexpr int kSide = 64;
  static constexpr size_t kBuckets = 256;
  // By name.
  using Bucket = MapVector<Shared>;
  struct Summary {
    double least_rate = std::numeric_limits<double>::infinity();
    std::vector<std::string> listed_agents;
  };
  struct Tile {
    std::span<const End> EndsIn(const Box& row) const;

    // [y] bit x
    std::array<uint64_t, kSide> rows{};
    // In reading order.
    MapVector<End> ends;
  };

  int TileOf(Coord p) const { return p.y / kSide * (bounds_.width / kSide + 1) + p.x / kSide; }
  void ChangeBuckets(const Difference& difference);
  void ChangeTiles(const Difference& difference);
  void Summarise();

  Box bounds_;
  int count_ = 0;
  std::shared_ptr<const Summary> summary_ = std::make_shared<Summary>();
  // Both have no parts while there are no links.
  SharedArray<Bucket> by_name_;
  SharedArray<Tile> by_place_;
};

}  // namespace gridwend::core
