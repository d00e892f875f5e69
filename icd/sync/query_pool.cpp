// VkQueryPool, for occlusion counts, which are always precise, and timestamps, in nanoseconds of the host's monotonic
// clock.
#include <vector>

#include "icd/api/failure.h"
#include "icd/commands/command_buffer.h"
#include "icd/device/device.h"
#include "icd/memory/buffer.h"

namespace scoria::icd {

class QueryPool : public Object {
 public:
  explicit QueryPool(const VkQueryPoolCreateInfo& info) : queries_(info.queryCount) {
    if (info.queryType == VK_QUERY_TYPE_PIPELINE_STATISTICS) fail_missing("pipeline statistics");
  }

  std::span<engine::Query> queries(uint32_t first, uint32_t count) {
    if (size_t{first} + count > queries_.size()) {
      fail(ErrorKind::invalid_input, "{} queries from {} on do not fit in a pool of {}", count, first, queries_.size());
    }
    return std::span(queries_).subspan(first, count);
  }

 private:
  std::vector<engine::Query> queries_;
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
  device.engine().throw_if_lost();
  const std::span<engine::Query> queries = pool->queries(first, count);
  if (flags & VK_QUERY_RESULT_WAIT_BIT) {
    for (engine::Query& query : queries) device.engine().wait_for({&query.available});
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
  for (engine::Query& each : pool->queries(query, commands.rendering().query_count())) {
    commands.record(engine::command::WriteTimestamp{&each});
  }
}

void api::cmd_begin_query(CommandBuffer& commands, QueryPool*, uint32_t, VkQueryControlFlags) {
  commands.record(engine::command::BeginOcclusion{});
}

void api::cmd_end_query(CommandBuffer& commands, QueryPool* pool, uint32_t query) {
  commands.record(engine::command::EndOcclusion{pool->queries(query, commands.rendering().query_count())});
}

// VK_QUERY_RESULT_WAIT_BIT asks for nothing here, since every earlier command has ended.
void api::cmd_copy_query_pool_results(CommandBuffer& commands, QueryPool* pool, uint32_t first, uint32_t count,
                                      Buffer* buffer, VkDeviceSize offset, VkDeviceSize stride,
                                      VkQueryResultFlags flags) {
  const engine::QueryResultLayout layout = result_layout(stride, flags);
  commands.record(engine::command::CopyQueryResults{pool->queries(first, count),
                                                    buffer->range(offset, layout.total_size(count)).data(), layout});
}

}  // namespace scoria::icd
