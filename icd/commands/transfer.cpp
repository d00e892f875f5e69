// Records copies, fills and updates of buffers.
#include <algorithm>

#include "icd/commands/command_buffer.h"
#include "icd/memory/buffer.h"

namespace scoria::icd {
namespace {

template <typename Region>
void record_copies(CommandBuffer& commands, const Buffer& source, const Buffer& destination,
                   std::span<const Region> regions) {
  for (const Region& region : regions) {
    commands.record(engine::command::Copy{destination.range(region.dstOffset, region.size),
                                          source.range(region.srcOffset, region.size).data()});
  }
}

}  // namespace

void api::cmd_copy_buffer(CommandBuffer& commands, Buffer* source, Buffer* destination,
                          std::span<const VkBufferCopy> regions) {
  record_copies(commands, *source, *destination, regions);
}

void api::cmd_copy_buffer2(CommandBuffer& commands, const VkCopyBufferInfo2& info) {
  record_copies(commands, *unwrap(info.srcBuffer), *unwrap(info.dstBuffer), std::span(info.pRegions, info.regionCount));
}

void api::cmd_update_buffer(CommandBuffer& commands, Buffer* buffer, VkDeviceSize offset,
                            std::span<const std::byte> data) {
  const std::span<std::byte> kept = commands.arena().make_array<std::byte>(data.size());
  std::ranges::copy(data, kept.begin());
  commands.record(engine::command::Copy{buffer->range(offset, data.size()), kept.data()});
}

// With VK_WHOLE_SIZE, the bytes after the last whole word are left alone.
void api::cmd_fill_buffer(CommandBuffer& commands, Buffer* buffer, VkDeviceSize offset, VkDeviceSize size,
                          uint32_t value) {
  const std::span<std::byte> bytes = size == VK_WHOLE_SIZE ? buffer->bytes_from(offset) : buffer->range(offset, size);
  commands.record(
      engine::command::Fill{{reinterpret_cast<uint32_t*>(bytes.data()), bytes.size() / sizeof(uint32_t)}, value});
}

}  // namespace scoria::icd
