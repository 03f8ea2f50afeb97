#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/base/interrupt.h"
#include "gridwend/maps.h"
#include "gridwend/queries.h"
#include "gridwend/types.h"
#include "proto/wire/ways.h"

// How a value that is too long for one message is cut into pieces, which a Reader joins.
namespace gridwend::wire {

inline constexpr int kMostRequestBytes = 64 << 20;
inline constexpr size_t kMostResponseBytes = 4 << 20;

// The most that an item on a map takes on the wire, and about what it takes in memory.
constexpr size_t BytesOf(Point /*point*/) { return 8; }
constexpr size_t BytesOf(uint32_t /*value*/) { return 5; }
constexpr size_t BytesOf(const Fence& fence) { return sizeof(fence); }
constexpr size_t BytesOf(const FieldCell& cell) { return sizeof(cell); }
constexpr size_t BytesOf(const GraphEdge& edge) { return sizeof(edge); }
inline size_t BytesOf(const std::string& name) { return sizeof(std::string) + name.size(); }
inline size_t BytesOf(const LinkUse& use) { return sizeof(use) + use.name.size(); }
inline size_t BytesOf(const CellEdit& edit) { return sizeof(edit) + edit.terrain.size(); }
inline size_t BytesOf(const MapInfo& map) { return 1000 + 40 * map.upper_floors.size(); }
inline size_t BytesOf(const Link& link);
inline size_t BytesOf(const Reason& reason);

template <typename T>
size_t BytesOf(const std::vector<T>& items) {
  size_t bytes = 0;
  for (const T& item : items) bytes += BytesOf(item);
  return bytes;
}
inline size_t BytesOf(const Link& link) {
  return sizeof(link) + link.name.size() + BytesOf(link.agents);
}
inline size_t BytesOf(const Reason& reason) {
  return sizeof(reason) + reason.terrain.size() + reason.link.size() + BytesOf(reason.cells);
}

// Of the items that travel packed.
constexpr int FloorOf(Point point) { return point.floor; }
constexpr int FloorOf(const Fence& fence) { return fence.a.floor; }
constexpr int FloorOf(const FieldCell& cell) { return cell.position.floor; }

// Deals out the items of some lists to pieces, which pass `piece_bytes` by less than an item. Each
// piece takes from the same lists in the same order, and a list starts once the one before is over.
class Cutter {
 public:
  struct Run {
    size_t first;
    size_t count;
  };

  explicit Cutter(size_t piece_bytes) : piece_bytes_(piece_bytes) {}

  // The piece's share of the next list, each as `show` gives it.
  template <typename T, typename Show = std::identity>
  auto Take(const std::vector<T>& items, const Show& show = {}) {
    std::vector<std::decay_t<decltype(show(items[0]))>> share;
    if constexpr (requires { FloorOf(items[0]); }) NoteFloors(items);
    size_t& taken = NextList();
    while (taken < items.size() && used_ < piece_bytes_)
      used_ += BytesOf(share.emplace_back(show(items[taken++])));
    has_more_ |= taken < items.size();
    return share;
  }

  // The same for a list of equal items that the caller reads itself.
  Run TakeRun(size_t items, size_t item_bytes) {
    size_t& taken = NextList();
    const size_t room = piece_bytes_ - std::min(used_, piece_bytes_);
    const Run run = {taken, std::min(items - taken, (room + item_bytes - 1) / item_bytes)};
    taken += run.count;
    used_ += run.count * item_bytes;
    has_more_ |= taken < items;
    return run;
  }

  // The same for a list of numbers of a fixed size, copied at once.
  template <typename T>
  std::vector<T> TakeBlock(const std::vector<T>& numbers) {
    const auto [first, count] = TakeRun(numbers.size(), sizeof(T));
    return {numbers.data() + first, numbers.data() + first + count};
  }

  // Take does this by itself. For a list that the caller reads, call it in the first piece.
  template <typename T>
  void NoteFloors(const std::vector<T>& items) {
    for (size_t i = items.size(); is_first_piece_ && !has_floors_ && i-- > 0;) {
      core::SpendOnTurn(i, 3);
      has_floors_ = FloorOf(items[i]) != 0;
    }
  }

  // For what the piece has taken. All pieces have floors or none, so their lists join end to end.
  Writer writer() const { return Writer(has_floors_); }
  bool is_first_piece() const { return is_first_piece_; }
  // Returns whether another must follow.
  bool EndPiece() {
    used_ = 0;
    list_ = 0;
    is_first_piece_ = false;
    return std::exchange(has_more_, false);
  }

 private:
  size_t& NextList() { return list_++ < taken_.size() ? taken_[list_ - 1] : taken_.emplace_back(); }

  size_t piece_bytes_;
  // From each list, by all pieces so far.
  std::vector<size_t> taken_;
  size_t list_ = 0;
  size_t used_ = 0;
  bool is_first_piece_ = true;
  bool has_floors_ = false;
  bool has_more_ = false;
};

}  // namespace gridwend::wire
