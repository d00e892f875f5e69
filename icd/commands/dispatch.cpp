// Records compute dispatches.
#include "icd/commands/command_buffer.h"
#include "icd/memory/buffer.h"
#include "icd/pipelines/pipeline.h"

namespace scoria::icd {
namespace {

struct Grid {
  std::array<uint32_t, 3> base = {};
  std::array<uint32_t, 3> size = {};
  const std::byte* indirect_size = nullptr;
};

void record_dispatch(CommandBuffer& commands, const Grid& grid) {
  const BoundState& bound = commands.bound(VK_PIPELINE_BIND_POINT_COMPUTE);
  const auto* state = commands.arena().make<codegen::DispatchState>(codegen::DispatchState{
      .tables = bound.tables(),
      .num_workgroups = grid.size,
      .base_workgroup = grid.base,
      .push_constants = commands.push_constants(),
  });
  commands.record(engine::command::Dispatch{&bound.pipeline().kernel(), state, grid.indirect_size});
}

}  // namespace

void api::cmd_dispatch(CommandBuffer& commands, uint32_t x, uint32_t y, uint32_t z) {
  record_dispatch(commands, {.size = {x, y, z}});
}

void api::cmd_dispatch_base(CommandBuffer& commands, uint32_t base_x, uint32_t base_y, uint32_t base_z, uint32_t x,
                            uint32_t y, uint32_t z) {
  record_dispatch(commands, {.base = {base_x, base_y, base_z}, .size = {x, y, z}});
}

void api::cmd_dispatch_indirect(CommandBuffer& commands, Buffer* buffer, VkDeviceSize offset) {
  record_dispatch(commands, {.indirect_size = buffer->range(offset, sizeof(VkDispatchIndirectCommand)).data()});
}

}  // namespace scoria::icd
