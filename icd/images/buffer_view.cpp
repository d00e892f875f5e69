#include "icd/images/buffer_view.h"

#include "fixed_function/formats/format.h"
#include "icd/api/failure.h"
#include "icd/device/device.h"
#include "icd/memory/buffer.h"

namespace scoria::icd {
namespace {

using namespace fixed_function;

Surface surface_of(const Device& device, const VkBufferViewCreateInfo& info) {
  const Format& format = format_of(info.format);
  if (!format.is_color() || format.is_compressed())
    fail(ErrorKind::invalid_input, "a buffer view cannot have a depth, stencil or compressed format");
  const Buffer& buffer = *unwrap(info.buffer);
  const std::span bytes =
      info.range == VK_WHOLE_SIZE ? buffer.bytes_from(info.offset) : buffer.range(info.offset, info.range);
  const size_t texels = bytes.size() / format.bytes;
  const uint32_t limit = device.physical_device().core_properties().limits.maxTexelBufferElements;
  if (texels > limit) fail(ErrorKind::over_limit, "{} texels are more than maxTexelBufferElements, {}", texels, limit);
  return {.address = bytes.data(), .format = info.format, .width = static_cast<uint32_t>(texels), .height = 1};
}

}  // namespace

BufferView::BufferView(Device& device, const VkBufferViewCreateInfo& info)
    : texture_(device.engine().texture_unit(), std::array{surface_of(device, info)}, ViewState()),
      description_{.texture = &texture_,
                   .address = texture_.data.address,
                   .shape = {.extent = {texture_.extent[0], 1, 1}, .block_bytes = format_of(info.format).bytes},
                   .format = info.format} {}

void api::create_buffer_view(Device& device, const VkBufferViewCreateInfo& info, const VkAllocationCallbacks* callbacks,
                             VkBufferView& view) {
  view = device.create<BufferView>(callbacks, device, info);
}

void api::destroy_buffer_view(Device&, BufferView* view, const VkAllocationCallbacks* callbacks) {
  destroy(view, callbacks);
}

}  // namespace scoria::icd
