// Memory for objects that die together. No destructor runs, so they may own nothing outside the arena.
#pragma once

#include <memory>
#include <memory_resource>
#include <span>
#include <utility>

namespace scoria {

class Arena final : public std::pmr::monotonic_buffer_resource {
 public:
  Arena() : monotonic_buffer_resource(first_chunk_size) {}

  template <typename T, typename... Args>
  T* make(Args&&... args) {
    return new (allocate(sizeof(T), alignof(T))) T(std::forward<Args>(args)...);
  }

  template <typename T>
  std::span<T> make_array(size_t count) {
    if (count == 0) return {};
    T* items = std::pmr::polymorphic_allocator<T>(this).allocate(count);
    std::uninitialized_value_construct_n(items, count);
    return {items, count};
  }

 private:
  static constexpr size_t first_chunk_size = size_t{32} * 1024;
};

}  // namespace scoria
