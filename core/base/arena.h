#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

namespace gridwend::core {

// Working memory that is taken and given back like a stack. It keeps what it has grown to.
class Arena {
 public:
  // Gives back all that is taken in its lifetime.
  class Scope {
   public:
    explicit Scope(Arena& arena) : arena_(arena), chunk_(arena.chunk_), used_(arena.used_) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() {
      arena_.chunk_ = chunk_;
      arena_.used_ = used_;
    }

   private:
    Arena& arena_;
    size_t chunk_;
    size_t used_;
  };

  Arena() = default;
  // It takes `first_bytes` when it is first used. `before_growing` is told how many more it is
  // about to take, and may throw.
  Arena(size_t first_bytes, std::function<void(size_t)> before_growing)
      : first_lines_(first_bytes / sizeof(Line)), before_growing_(std::move(before_growing)) {}

  // Unwritten items. Vector loops may run a little beyond either end.
  template <typename T>
  T* Take(size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= sizeof(Line));
    const size_t lines = (count * sizeof(T) + sizeof(Line) - 1) / sizeof(Line) + kSpareLines;
    if (chunks_.empty() || used_ + lines > chunks_[chunk_].size) MoveOn(lines);
    used_ += lines;
    return reinterpret_cast<T*>(&chunks_[chunk_].lines[used_ - lines]);
  }

  void Clear() {
    chunk_ = 0;
    used_ = kSpareLines;
  }

 private:
  struct alignas(64) Line {
    std::byte bytes[64];
  };
  struct Chunk {
    std::unique_ptr<Line[]> lines;
    size_t size = 0;
  };
  static constexpr size_t kSpareLines = 2;

  void MoveOn(size_t lines);

  size_t first_lines_ = 256;
  std::function<void(size_t)> before_growing_;
  std::vector<Chunk> chunks_;
  size_t chunk_ = 0;
  size_t used_ = kSpareLines;
};

}  // namespace gridwend::core
