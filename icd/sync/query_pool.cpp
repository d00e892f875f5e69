// VkQueryPool. Occlusion counts are always precise, and timestamps are nanoseconds of the host's monotonic clock.
#include <bit>
#include <vector>

#include "icd/commands/command_buffer.h"
#include "icd/device/device.h"
#include "icd/memory/buffer.h"
#include "support/error.h"

namespace scoria::icd {

using engine::Tally;
using engine::TallySet;

class QueryPool : public Object {
 public:
  explicit QueryPool(const VkQueryPoolCreateInfo& info)
      : type_(info.queryType),
        statistics_(info.pipelineStatistics & (set_of(Tally::samples_passed) - 1)),
        count_(info.queryCount),
        value_count_(type_ == VK_QUERY_TYPE_TIMESTAMP ? 1 : std::popcount(tallies(0))),
        words_(size_t{count_} * (value_count_ + 1)) {}

  engine::Queries queries(uint32_t first, uint32_t count) {
    if (size_t{first} + count > count_) {
      fail(ErrorKind::invalid_input, "{} queries from {} on do not fit in a pool of {}", count, first, count_);
    }
    return {words_.data() + size_t{first} * (value_count_ + 1), count, value_count_};
  }

  TallySet tallies(uint32_t stream) const {
    if (stream >= ir::max_streams) {
      fail(ErrorKind::over_limit, "stream {} is past maxTransformFeedbackStreams, {}", stream, ir::max_streams);
    }
    switch (type_) {
      case VK_QUERY_TYPE_OCCLUSION: return set_of(Tally::samples_passed);
      case VK_QUERY_TYPE_PIPELINE_STATISTICS: return statistics_;
      case VK_QUERY_TYPE_TRANSFORM_FEEDBACK_STREAM_EXT:
        return (set_of(Tally::primitives_written) | set_of(Tally::primitives_needed)) << stream;
      case VK_QUERY_TYPE_PRIMITIVES_GENERATED_EXT: return set_of(Tally::primitives_generated) << stream;
      default: fail(ErrorKind::unsupported, "Scoria counts nothing for query type {}", static_cast<int>(type_));
    }
  }

 private:
  VkQueryType type_;
  TallySet statistics_;
  uint32_t count_;
  uint32_t value_count_;
  std::vector<engine::Counter> words_;
};

namespace {

engine::QueryResultLayout result_layout(VkDeviceSize stride, VkQueryResultFlags flags) {
  return {.stride = stride,
          .wide = (flags & VK_QUERY_RESULT_64_BIT) != 0,
          .with_availability = (flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT) != 0,
          .partial = (flags & VK_QUERY_RESULT_PARTIAL_BIT) != 0};
}

}  // namespace

void api::create_query_pool(Device& device, const VkQueryPoolCreateInfo& info, const VkAllocationCallbacks* callbacks,
                            VkQueryPool& pool) {
  pool = device.create<QueryPool>(callbacks, info);
}

void api::destroy_query_pool(Device&, QueryPool* pool, const VkAllocationCallbacks* callbacks) {
  destroy(pool, callbacks);
}

void api::reset_query_pool(Device&, QueryPool* pool, uint32_t first, uint32_t count) {
  engine::reset_queries(pool->queries(first, count));
}

VkResult api::get_query_pool_results(Device& device, QueryPool* pool, uint32_t first, uint32_t count,
                                     std::span<std::byte> data, VkDeviceSize stride, VkQueryResultFlags flags) {
  device.engine().poll();
  const engine::Queries queries = pool->queries(first, count);
  if (flags & VK_QUERY_RESULT_WAIT_BIT) {
    for (uint32_t i = 0; i < count; ++i) device.engine().wait_for({&queries.available(i)});
  }
  return engine::write_query_results(queries, data.data(), result_layout(stride, flags)) ? VK_SUCCESS : VK_NOT_READY;
}

void api::cmd_reset_query_pool(CommandBuffer& commands, QueryPool* pool, uint32_t first, uint32_t count) {
  commands.record(engine::command::ResetQueries{pool->queries(first, count)});
}

void api::cmd_write_timestamp(CommandBuffer& commands, VkPipelineStageFlagBits, QueryPool* pool, uint32_t query) {
  cmd_write_timestamp2(commands, {}, pool, query);
}

void api::cmd_write_timestamp2(CommandBuffer& commands, VkPipelineStageFlags2, QueryPool* pool, uint32_t query) {
  commands.record(engine::command::WriteTimestamp{pool->queries(query, commands.rendering().query_count())});
}

void api::cmd_begin_query(CommandBuffer& commands, QueryPool* pool, uint32_t query, VkQueryControlFlags flags) {
  cmd_begin_query_indexed(commands, pool, query, flags, 0);
}

void api::cmd_begin_query_indexed(CommandBuffer& commands, QueryPool* pool, uint32_t, VkQueryControlFlags,
                                  uint32_t stream) {
  commands.record(engine::command::BeginQuery{pool->tallies(stream)});
}

void api::cmd_end_query(CommandBuffer& commands, QueryPool* pool, uint32_t query) {
  cmd_end_query_indexed(commands, pool, query, 0);
}

void api::cmd_end_query_indexed(CommandBuffer& commands, QueryPool* pool, uint32_t query, uint32_t stream) {
  commands.record(
      engine::command::EndQuery{pool->tallies(stream), pool->queries(query, commands.rendering().query_count())});
}

// VK_QUERY_RESULT_WAIT_BIT asks for nothing here, since every earlier command has ended.
void api::cmd_copy_query_pool_results(CommandBuffer& commands, QueryPool* pool, uint32_t first, uint32_t count,
                                      Buffer* buffer, VkDeviceSize offset, VkDeviceSize stride,
                                      VkQueryResultFlags flags) {
  const engine::QueryResultLayout layout = result_layout(stride, flags);
  const engine::Queries queries = pool->queries(first, count);
  commands.record(
      engine::command::CopyQueryResults{queries, buffer->range(offset, layout.total_size(queries)).data(), layout});
}

}  // namespace scoria::icd
