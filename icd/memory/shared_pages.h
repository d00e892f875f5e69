// Memory that other devices and processes can map: an anonymous file, whose descriptor is Vulkan's opaque handle.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace scoria::icd {

class SharedPages {
 public:
  // They are zeroed. Throws ApiError if the system refuses them.
  static std::shared_ptr<SharedPages> create(size_t size);
  // Owns the descriptor from then on. Throws ApiError, and leaves it open, if it is not for this many shared bytes.
  static std::shared_ptr<SharedPages> import(int descriptor, size_t size);

  SharedPages() = default;
  SharedPages(const SharedPages&) = delete;
  SharedPages& operator=(const SharedPages&) = delete;
  ~SharedPages();

  std::span<std::byte> bytes() const { return bytes_; }
  // The caller owns it.
  int new_descriptor() const;

 private:
  bool map(int descriptor, size_t size);

  int descriptor_ = -1;
  std::span<std::byte> bytes_;
};

}  // namespace scoria::icd
