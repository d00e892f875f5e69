// A block of zeroed memory. A large one takes no physical pages until they are touched.
#pragma once

#include <cstddef>

namespace scoria::engine {

class HostMemory {
 public:
  static constexpr size_t alignment = 64;

  HostMemory() = default;
  explicit HostMemory(size_t size);  // Throws std::bad_alloc.
  HostMemory(HostMemory&& other) noexcept;
  HostMemory& operator=(HostMemory&& other) noexcept;
  ~HostMemory();

  std::byte* data() const { return data_; }
  size_t size() const { return size_; }

 private:
  std::byte* data_ = nullptr;
  size_t size_ = 0;
};

// Memory for one use after another, which grows to the largest.
class Scratch {
 public:
  // Its contents are arbitrary, and it is good until the next call.
  template <typename T>
  T* take(size_t count) {
    if (memory_.size() < count * sizeof(T)) memory_ = HostMemory(count * sizeof(T));
    return reinterpret_cast<T*>(memory_.data());
  }

 private:
  HostMemory memory_;
};

}  // namespace scoria::engine
