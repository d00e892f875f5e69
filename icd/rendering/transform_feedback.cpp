// The commands that bind transform feedback's buffers, and begin and end it.
#include <algorithm>

#include "icd/commands/command_buffer.h"
#include "icd/memory/buffer.h"
#include "support/error.h"

namespace scoria::icd {
namespace {

void check_buffers(uint32_t first, size_t count) {
  if (first + count > ir::max_capture_buffers) {
    fail(ErrorKind::over_limit, "{} buffers from {} on are past maxTransformFeedbackBuffers, {}", count, first,
         ir::max_capture_buffers);
  }
}

const engine::FeedbackCounters* find_counters(CommandBuffer& commands, uint32_t first,
                                              std::span<const VkBuffer> buffers,
                                              std::span<const VkDeviceSize> offsets) {
  check_buffers(first, buffers.size());
  engine::FeedbackCounters counters = {};
  for (size_t i = 0; i < buffers.size(); ++i) {
    if (!buffers[i]) continue;
    counters[first + i] = unwrap(buffers[i])->range(offsets.empty() ? 0 : offsets[i], sizeof(uint32_t)).data();
  }
  return commands.arena().make<engine::FeedbackCounters>(counters);
}

}  // namespace

void api::cmd_bind_transform_feedback_buffers(CommandBuffer& commands, uint32_t first,
                                              std::span<const VkBuffer> buffers, std::span<const VkDeviceSize> offsets,
                                              std::span<const VkDeviceSize> sizes) {
  check_buffers(first, buffers.size());
  for (size_t i = 0; i < buffers.size(); ++i) {
    const auto bytes = buffers[i] ? unwrap(buffers[i])->bytes_from(offsets[i]) : std::span<std::byte>();
    commands.draws().feedback_buffers()[first + i] =
        bytes.first(std::min<VkDeviceSize>({bytes.size(), sizes.empty() ? VK_WHOLE_SIZE : sizes[i], UINT32_MAX}));
  }
}

void api::cmd_begin_transform_feedback(CommandBuffer& commands, uint32_t first, std::span<const VkBuffer> counters,
                                       std::span<const VkDeviceSize> offsets) {
  const auto* buffers = commands.arena().make<engine::FeedbackBuffers>(commands.draws().feedback_buffers());
  commands.record(engine::command::BeginFeedback{buffers, find_counters(commands, first, counters, offsets)});
}

void api::cmd_end_transform_feedback(CommandBuffer& commands, uint32_t first, std::span<const VkBuffer> counters,
                                     std::span<const VkDeviceSize> offsets) {
  commands.record(engine::command::EndFeedback{find_counters(commands, first, counters, offsets)});
}

}  // namespace scoria::icd
