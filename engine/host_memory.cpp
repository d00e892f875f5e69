#include "engine/host_memory.h"

#include <sys/mman.h>

#include <cstdint>
#include <cstring>
#include <new>
#include <utility>

#include "support/bits.h"

namespace scoria::engine {
namespace {

constexpr size_t page_size = 4096;
constexpr size_t huge_page_size = size_t{2} << 20;
constexpr size_t smallest_mapping = size_t{64} << 10;

std::byte* map_pages(size_t size) {
  void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  return static_cast<std::byte*>(pages);
}

// The kernel backs only aligned ranges with huge pages, so this maps too much and trims both ends.
std::byte* map_huge_pages(size_t size) {
  if (size > PTRDIFF_MAX) throw std::bad_alloc();
  std::byte* mapping = map_pages(size + huge_page_size);
  const auto address = reinterpret_cast<uintptr_t>(mapping);
  const size_t head = align_up(address, huge_page_size) - address;
  std::byte* data = mapping + head;
  if (head != 0) munmap(mapping, head);
  munmap(data + align_up(size, page_size), huge_page_size - head);
  madvise(data, size, MADV_HUGEPAGE);
  return data;
}

}  // namespace

HostMemory::HostMemory(size_t size) : size_(size) {
  if (size >= huge_page_size) {
    data_ = map_huge_pages(size);
  } else if (size >= smallest_mapping) {
    data_ = map_pages(size);
  } else {
    data_ = static_cast<std::byte*>(operator new (size, std::align_val_t{alignment}));
    std::memset(data_, 0, size);
  }
}

HostMemory::HostMemory(HostMemory&& other) noexcept { *this = std::move(other); }

HostMemory& HostMemory::operator=(HostMemory&& other) noexcept {
  std::swap(data_, other.data_);
  std::swap(size_, other.size_);
  return *this;
}

HostMemory::~HostMemory() {
  if (size_ >= smallest_mapping) {
    munmap(data_, size_);
  } else {
    operator delete (data_, std::align_val_t{alignment});
  }
}

}  // namespace scoria::engine
