// The commands that bind vertices and indices, and draw them.
#include <algorithm>

#include "icd/commands/command_buffer.h"
#include "icd/memory/buffer.h"
#include "support/error.h"

namespace scoria::icd {
namespace {

enum class Indexed : uint8_t { no, yes };

engine::Draw start_draw(CommandBuffer& commands, Indexed indexed) {
  if (!commands.rendering().is_active) fail(ErrorKind::invalid_input, "a draw must be inside a render pass");
  DrawRecorder& draws = commands.draws();
  engine::Draw draw =
      draws.prepare(commands.bound(VK_PIPELINE_BIND_POINT_GRAPHICS), commands.push_constants(), commands.arena());
  commands.rendering().check_fit(draw);
  if (indexed == Indexed::yes) {
    draw.indices = draws.index_buffer();
    if (draw.indices.index_bytes == 0) fail(ErrorKind::invalid_input, "no index buffer is bound");
  }
  return draw;
}

void record_direct(CommandBuffer& commands, Indexed indexed, const engine::DrawRange& range) {
  if (range.count == 0 || range.instance_count == 0) return;
  engine::Draw draw = start_draw(commands, indexed);
  draw.range = range;
  commands.record(draw);
}

void record_indirect(CommandBuffer& commands, Indexed indexed, const Buffer& buffer, VkDeviceSize offset,
                     engine::IndirectDraws draws) {
  if (draws.max_count == 0) return;
  const size_t size = indexed == Indexed::yes ? sizeof(VkDrawIndexedIndirectCommand) : sizeof(VkDrawIndirectCommand);
  draws.commands = buffer.range(offset, VkDeviceSize{draws.max_count - 1} * draws.stride + size).data();
  engine::Draw draw = start_draw(commands, indexed);
  draw.indirect = commands.arena().make<engine::IndirectDraws>(draws);
  commands.record(draw);
}

// They become indirect commands, which number the draws alike. `infos` has the right count, but not the stride.
template <typename Info, typename ToCommand>
void record_many(CommandBuffer& commands, Indexed indexed, std::span<const Info> infos, size_t stride,
                 const ToCommand& to_command) {
  if (infos.empty()) return;
  const std::span list = commands.arena().make_array<decltype(to_command(infos[0]))>(infos.size());
  for (size_t i = 0; i < list.size(); ++i) {
    list[i] = to_command(*reinterpret_cast<const Info*>(std::as_bytes(infos).data() + i * stride));
  }
  engine::Draw draw = start_draw(commands, indexed);
  draw.indirect = commands.arena().make<engine::IndirectDraws>(
      engine::IndirectDraws{.commands = std::as_bytes(list).data(),
                            .max_count = static_cast<uint32_t>(list.size()),
                            .stride = sizeof list[0]});
  commands.record(draw);
}

const std::byte* count_in(const Buffer& buffer, VkDeviceSize offset) {
  return buffer.range(offset, sizeof(uint32_t)).data();
}

uint32_t index_bytes(VkIndexType type) {
  switch (type) {
    case VK_INDEX_TYPE_UINT8_EXT: return 1;
    case VK_INDEX_TYPE_UINT16: return 2;
    case VK_INDEX_TYPE_UINT32: return 4;
    default: fail(ErrorKind::invalid_input, "{} is no type of index", static_cast<int>(type));
  }
}

}  // namespace

void api::cmd_bind_index_buffer(CommandBuffer& commands, Buffer* buffer, VkDeviceSize offset, VkIndexType type) {
  commands.draws().index_buffer() = {buffer->bytes_from(offset), index_bytes(type)};
}

void api::cmd_bind_vertex_buffers(CommandBuffer& commands, uint32_t first, std::span<const VkBuffer> buffers,
                                  std::span<const VkDeviceSize> offsets) {
  cmd_bind_vertex_buffers2(commands, first, buffers, offsets, {}, {});
}

void api::cmd_bind_vertex_buffers2(CommandBuffer& commands, uint32_t first, std::span<const VkBuffer> buffers,
                                   std::span<const VkDeviceSize> offsets, std::span<const VkDeviceSize> sizes,
                                   std::span<const VkDeviceSize> strides) {
  for (uint32_t i = 0; i < buffers.size(); ++i) {
    const auto bytes = buffers[i] ? unwrap(buffers[i])->bytes_from(offsets[i]) : std::span<std::byte>();
    fixed_function::VertexBuffer& bound = commands.draws().vertex_buffer(first + i);
    bound.address = bytes.data();
    bound.size = std::min<VkDeviceSize>({bytes.size(), sizes.empty() ? VK_WHOLE_SIZE : sizes[i], UINT32_MAX});
    if (!strides.empty()) bound.stride = strides[i];
  }
}

void api::cmd_draw(CommandBuffer& commands, uint32_t count, uint32_t instances, uint32_t first,
                   uint32_t first_instance) {
  record_direct(commands, Indexed::no, {count, instances, first, 0, first_instance});
}

void api::cmd_draw_indexed(CommandBuffer& commands, uint32_t count, uint32_t instances, uint32_t first,
                           int32_t vertex_offset, uint32_t first_instance) {
  record_direct(commands, Indexed::yes, {count, instances, first, vertex_offset, first_instance});
}

void api::cmd_draw_multi(CommandBuffer& commands, std::span<const VkMultiDrawInfoEXT> infos, uint32_t instances,
                         uint32_t first_instance, uint32_t stride) {
  record_many(commands, Indexed::no, infos, stride, [&](const VkMultiDrawInfoEXT& info) {
    return VkDrawIndirectCommand{info.vertexCount, instances, info.firstVertex, first_instance};
  });
}

void api::cmd_draw_multi_indexed(CommandBuffer& commands, std::span<const VkMultiDrawIndexedInfoEXT> infos,
                                 uint32_t instances, uint32_t first_instance, uint32_t stride,
                                 const int32_t* vertex_offset) {
  record_many(commands, Indexed::yes, infos, stride, [&](const VkMultiDrawIndexedInfoEXT& info) {
    return VkDrawIndexedIndirectCommand{info.indexCount, instances, info.firstIndex,
                                        vertex_offset ? *vertex_offset : info.vertexOffset, first_instance};
  });
}

void api::cmd_draw_indirect(CommandBuffer& commands, Buffer* buffer, VkDeviceSize offset, uint32_t count,
                            uint32_t stride) {
  record_indirect(commands, Indexed::no, *buffer, offset, {.max_count = count, .stride = stride});
}

void api::cmd_draw_indexed_indirect(CommandBuffer& commands, Buffer* buffer, VkDeviceSize offset, uint32_t count,
                                    uint32_t stride) {
  record_indirect(commands, Indexed::yes, *buffer, offset, {.max_count = count, .stride = stride});
}

void api::cmd_draw_indirect_count(CommandBuffer& commands, Buffer* buffer, VkDeviceSize offset, Buffer* counts,
                                  VkDeviceSize count_offset, uint32_t max_count, uint32_t stride) {
  record_indirect(commands, Indexed::no, *buffer, offset,
                  {.count = count_in(*counts, count_offset), .max_count = max_count, .stride = stride});
}

void api::cmd_draw_indexed_indirect_count(CommandBuffer& commands, Buffer* buffer, VkDeviceSize offset, Buffer* counts,
                                          VkDeviceSize count_offset, uint32_t max_count, uint32_t stride) {
  record_indirect(commands, Indexed::yes, *buffer, offset,
                  {.count = count_in(*counts, count_offset), .max_count = max_count, .stride = stride});
}

void api::cmd_draw_indirect_byte_count(CommandBuffer& commands, uint32_t instances, uint32_t first_instance,
                                       Buffer* counter, VkDeviceSize offset, uint32_t counter_offset, uint32_t stride) {
  if (stride == 0) fail(ErrorKind::invalid_input, "vertexStride must be greater than 0");
  engine::Draw draw = start_draw(commands, Indexed::no);
  draw.range = {.instance_count = instances, .first_instance = first_instance};
  draw.indirect = commands.arena().make<engine::IndirectDraws>(engine::IndirectDraws{
      .commands = count_in(*counter, offset), .max_count = 1, .stride = stride, .counter_offset = counter_offset});
  commands.record(draw);
}

}  // namespace scoria::icd
