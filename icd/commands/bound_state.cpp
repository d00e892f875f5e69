#include "icd/commands/bound_state.h"

#include <algorithm>

#include "icd/commands/command_buffer.h"
#include "icd/descriptors/descriptor_set.h"
#include "icd/descriptors/pipeline_layout.h"
#include "icd/descriptors/update_template.h"
#include "icd/pipelines/pipeline.h"
#include "support/error.h"

namespace scoria::icd {
namespace {

// The copy has at least `size` bytes. Those that are new are null descriptors.
codegen::MemoryRange copy_table(codegen::MemoryRange table, uint32_t size, Arena& arena) {
  size = std::max(size, table.size);
  auto* copy = static_cast<std::byte*>(arena.allocate(size, engine::HostMemory::alignment));
  std::fill(std::copy_n(table.address, table.size, copy), copy + size, std::byte{0});
  return {copy, size};
}

}  // namespace

Pipeline& BoundState::pipeline() const {
  if (!pipeline_) fail(ErrorKind::invalid_input, "no pipeline is bound");
  return *pipeline_;
}

void BoundState::bind_sets(const PipelineLayout& layout, uint32_t first_set, std::span<const VkDescriptorSet> sets,
                           std::span<const uint32_t> dynamic_offsets, Arena& arena) {
  codegen::MemoryRange& dynamic_table = tables_[ir::dynamic_buffer_table];
  if (!dynamic_offsets.empty()) dynamic_table = copy_table(dynamic_table, layout.dynamic_table_size(), arena);
  for (uint32_t i = 0; i < sets.size(); ++i) {
    if (!sets[i]) continue;
    const PipelineLayout::Set& place = layout.set(first_set + i);
    const DescriptorTable table = unwrap(sets[i])->table();
    tables_[first_set + i] = table.memory();

    const uint32_t count = table.layout().dynamic_buffer_count();
    if (count == 0) continue;
    if (count != place.layout->dynamic_buffer_count() || count > dynamic_offsets.size()) {
      fail(ErrorKind::invalid_input, "the dynamic buffers of set {} do not match the layout or the offsets",
           first_set + i);
    }
    table.resolve_dynamic_buffers(dynamic_offsets.first(count), dynamic_table.address + place.dynamic_table_offset);
    dynamic_offsets = dynamic_offsets.subspan(count);
  }
}

DescriptorTable BoundState::push_set(const PipelineLayout& layout, uint32_t set, Arena& arena) {
  const SetLayout& set_layout = *layout.set(set).layout;
  tables_[set] = pushed_ = copy_table(pushed_, set_layout.table_size(0), arena);
  const DescriptorTable table(set_layout, {pushed_.address, pushed_.size});
  table.write_fixed_descriptors();
  return table;
}

void api::cmd_bind_pipeline(CommandBuffer& commands, VkPipelineBindPoint bind_point, Pipeline* pipeline) {
  if (pipeline->library()) fail(ErrorKind::invalid_input, "a pipeline library cannot be bound");
  commands.bound(bind_point).bind_pipeline(*pipeline);
}

void api::cmd_bind_descriptor_sets(CommandBuffer& commands, VkPipelineBindPoint bind_point, PipelineLayout* layout,
                                   uint32_t first_set, std::span<const VkDescriptorSet> sets,
                                   std::span<const uint32_t> dynamic_offsets) {
  commands.bound(bind_point).bind_sets(*layout, first_set, sets, dynamic_offsets, commands.arena());
}

void api::cmd_push_descriptor_set(CommandBuffer& commands, VkPipelineBindPoint bind_point, PipelineLayout* layout,
                                  uint32_t set, std::span<const VkWriteDescriptorSet> writes) {
  const DescriptorTable table = commands.bound(bind_point).push_set(*layout, set, commands.arena());
  for (const VkWriteDescriptorSet& write : writes) table.write(write);
}

void api::cmd_push_descriptor_set_with_template(CommandBuffer& commands, DescriptorUpdateTemplate* update_template,
                                                PipelineLayout* layout, uint32_t set, const void* data) {
  update_template->apply(commands.bound(update_template->bind_point()).push_set(*layout, set, commands.arena()), data);
}

// All stages share one block, since a push must name every stage that uses the bytes it changes.
void api::cmd_push_constants(CommandBuffer& commands, PipelineLayout*, VkShaderStageFlags, uint32_t offset,
                             std::span<const std::byte> values) {
  if (offset + values.size() > ir::push_constant_bytes) {
    fail(ErrorKind::over_limit, "the push constants end at byte {}, past maxPushConstantsSize, {}",
         offset + values.size(), ir::push_constant_bytes);
  }
  std::ranges::copy(values, commands.push_constants().begin() + offset);
}

}  // namespace scoria::icd
