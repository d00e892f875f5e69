// Conditional rendering. A secondary's commands are copied into its primary, and so inherit the condition.
#include "icd/commands/command_buffer.h"
#include "icd/memory/buffer.h"

namespace scoria::icd {

void api::cmd_begin_conditional_rendering(CommandBuffer& commands, const VkConditionalRenderingBeginInfoEXT& info) {
  commands.record(engine::command::BeginCondition{unwrap(info.buffer)->range(info.offset, sizeof(uint32_t)).data(),
                                                  (info.flags & VK_CONDITIONAL_RENDERING_INVERTED_BIT_EXT) != 0});
}

void api::cmd_end_conditional_rendering(CommandBuffer& commands) { commands.record(engine::command::EndCondition{}); }

}  // namespace scoria::icd
