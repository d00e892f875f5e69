#include "engine/transfer/buffers.h"

#include <algorithm>
#include <cstring>
#include <cwchar>

#include "engine/worker_pool.h"

namespace scoria::engine {
namespace {

// One thread moves a block in about the time that another takes to wake.
constexpr size_t block_bytes = size_t{256} << 10;

// Calls `action(first, count)` on pieces that cover the elements. The last block takes the remainder.
template <typename T, typename Action>
void share_blocks(std::span<T> elements, WorkerPool& workers, const Action& action) {
  constexpr size_t block = block_bytes / sizeof(T);
  const size_t block_count = std::max<size_t>(elements.size() / block, 1);
  const auto task = [&](ItemRange blocks, Worker&) {
    const size_t first = blocks.begin * block;
    action(first, blocks.end == block_count ? elements.size() - first : blocks.size() * block);
  };
  workers.share({0, block_count}, std::ref(task));
}

}  // namespace

void copy_memory(std::span<std::byte> destination, const std::byte* source, WorkerPool& workers) {
  share_blocks(destination, workers,
               [&](size_t first, size_t count) { std::memcpy(destination.data() + first, source + first, count); });
}

void fill_memory(std::span<uint32_t> destination, uint32_t value, WorkerPool& workers) {
  // wmemset is the C library's tuned 32-bit fill.
  static_assert(sizeof(wchar_t) == sizeof(value));
  share_blocks(destination, workers, [&](size_t first, size_t count) {
    std::wmemset(reinterpret_cast<wchar_t*>(destination.data() + first), static_cast<wchar_t>(value), count);
  });
}

}  // namespace scoria::engine
