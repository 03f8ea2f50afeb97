#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace gridwend::core {

// A binary heap of ids by key. A key is lowered by pushing its id again, and the caller skips the
// stale entry when it comes out.
class MinHeap {
 public:
  struct Entry {
    double key;
    uint32_t id;
  };

  bool empty() const { return entries_.empty(); }
  double least_key() const { return entries_.front().key; }
  void Clear() { entries_.clear(); }

  void Push(Entry entry) {
    entries_.push_back(entry);
    Raise(entries_.size() - 1, entry);
  }

  // Moves the hole to the bottom before it places the last entry, which needs no branch a level.
  Entry Pop() {
    const Entry top = entries_.front();
    const size_t last = entries_.size() - 1;
    size_t hole = 0;
    for (size_t child = 1; child < last; child = 2 * hole + 1) {
      child += static_cast<size_t>(entries_[child + 1].key < entries_[child].key);
      entries_[hole] = entries_[child];
      hole = child;
    }
    Raise(hole, entries_[last]);
    entries_.pop_back();
    return top;
  }

 private:
  void Raise(size_t hole, Entry entry) {
    while (hole > 0 && entry.key <= entries_[(hole - 1) / 2].key) {
      entries_[hole] = entries_[(hole - 1) / 2];
      hole = (hole - 1) / 2;
    }
    entries_[hole] = entry;
  }

  std::vector<Entry> entries_;
};

}  // namespace gridwend::core
